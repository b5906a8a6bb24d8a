//! Why a shape cannot exist.

use crate::math::Coordinates;

/// The largest size or coordinate of a shape, in world units. A moment of inertia goes with the
/// fifth power of size, and must fit in an `f32`.
const LARGEST: f32 = 1e7;

/// Why a shape cannot exist.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A length that must be positive is not, or is too large.
    #[error("the {what} is {found}; it must be more than 0 and at most {LARGEST}")]
    Size {
        /// Which length.
        what: &'static str,
        /// Its value.
        found: f32,
    },
    /// A capsule is shorter than it is wide, or too long.
    #[error(
        "the capsule's straight part is {length} long; it must be from 0 to {LARGEST}, \
         so the height must be at least twice the radius"
    )]
    CapsuleLength {
        /// The height, less both caps.
        length: f32,
    },
    /// A box's edges are rounded by half its size, or more.
    #[error("the box's edges are rounded by {radius}; that must be less than half its least size")]
    Rounding {
        /// The radius of the edges.
        radius: f32,
    },
    /// The shape does not exist in this dimension.
    #[error("the shape exists only in {needed}D")]
    Dimension {
        /// The dimension that it exists in.
        needed: usize,
    },
    /// A plane's normal is not a unit vector.
    #[error("the plane's normal has length {length}; it must have length 1")]
    Normal {
        /// The length of the normal.
        length: f32,
    },
    /// A point is not finite, or is too far out.
    #[error("point {index} has the coordinate {found}; each must be within ±{LARGEST}")]
    Point {
        /// The position of the point in its list.
        index: usize,
        /// The coordinate at fault.
        found: f32,
    },
    /// There are not enough points to make the shape.
    #[error("there are {found} points; at least {needed} are needed")]
    TooFewPoints {
        /// How many were given.
        found: usize,
        /// The fewest that will do.
        needed: usize,
    },
    /// A hull's points enclose nothing.
    #[error("the points are flat: they lie on one line or, in 3D, one plane, and enclose nothing")]
    Flat,
    /// A triangle or segment of a mesh names a vertex that does not exist.
    #[error("piece {piece} names vertex {index}; it must be less than {vertices}, their number")]
    Index {
        /// The position of the triangle or segment in its list.
        piece: usize,
        /// The index at fault.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A mesh has nothing to collide with.
    #[error("the mesh is empty ({skipped} degenerate pieces were skipped); it needs at least one")]
    Empty {
        /// How many pieces had no area or length.
        skipped: usize,
    },
    /// A compound has no part.
    #[error("the compound has no part; it needs at least one")]
    EmptyCompound,
    /// A height field's heights do not fill its grid.
    #[error(
        "the height field has {heights} heights for {columns} columns and {rows} rows; \
         it needs at least 2 of each, and one height for each crossing"
    )]
    Grid {
        /// How many heights were given.
        heights: usize,
        /// The number of columns.
        columns: usize,
        /// The number of rows.
        rows: usize,
    },
    /// A grid or height field has no cell, or too many.
    #[error(
        "there are {found} cells; there must be from 1 to 268435456, and no more than 16777216 along one axis"
    )]
    CellCount {
        /// How many there are in all.
        found: usize,
    },
    /// A list does not have one value for each triangle, segment or cell.
    #[error("there are {found} {what}; there must be {needed}")]
    Length {
        /// What the list holds.
        what: &'static str,
        /// How many were given.
        found: usize,
        /// How many there must be.
        needed: usize,
    },
    /// An edit names a place that the shape does not have.
    #[error("there is no {what} {index}; it must be less than {count}, their number")]
    OutOfRange {
        /// What is counted.
        what: &'static str,
        /// The position at fault.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// An edit is for another kind of shape.
    #[error("the collider is not {needed}")]
    Kind {
        /// The kind that the edit is for.
        needed: &'static str,
    },
    /// A mesh file is missing or broken.
    #[error("{} cannot be read as a mesh: {problem}", path.display())]
    File {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The shape cannot take a scale.
    #[error("the shape cannot take that scale: {reason}")]
    Scale {
        /// Why not.
        reason: &'static str,
    },
}

pub fn check_scale<V: Coordinates>(scale: V) -> Result<(), ShapeError> {
    match scale.numbers().all(|factor| (1e-7..=LARGEST).contains(&factor.abs())) {
        true => Ok(()),
        false => Err(ShapeError::Scale {
            reason: "each factor must be from 1e-7 to 1e7, of either sign",
        }),
    }
}

#[inline]
pub(super) fn check_coordinate(index: usize, found: f32) -> Result<(), ShapeError> {
    if (-LARGEST..=LARGEST).contains(&found) {
        Ok(())
    } else {
        Err(ShapeError::Point { index, found })
    }
}

pub(super) fn check_size(what: &'static str, found: f32) -> Result<(), ShapeError> {
    if found > 0.0 && found <= LARGEST { Ok(()) } else { Err(ShapeError::Size { what, found }) }
}

pub(super) fn check_capsule_length(length: f32) -> Result<(), ShapeError> {
    let allowed = (0.0..=LARGEST).contains(&length);
    if allowed { Ok(()) } else { Err(ShapeError::CapsuleLength { length }) }
}

pub(super) fn check_points<V: Coordinates>(points: &[V], needed: usize) -> Result<(), ShapeError> {
    if points.len() < needed {
        return Err(ShapeError::TooFewPoints { found: points.len(), needed });
    }
    for (index, point) in points.iter().enumerate() {
        point.numbers().try_for_each(|found| check_coordinate(index, found))?;
    }
    Ok(())
}

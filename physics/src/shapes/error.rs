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
        if let Some(found) = point.numbers().find(|x| !(-LARGEST..=LARGEST).contains(x)) {
            return Err(ShapeError::Point { index, found });
        }
    }
    Ok(())
}

//! The part of a convex shape that is under a plane.
//!
//! Each face is clipped, and joined to a point of the plane, so the cut itself adds no volume. A
//! ball in space and a capsule have closed forms; any other curved shape is taken as a polytope of
//! its own volume.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use super::convex::{Core, CoreBuffer, radial};
use super::fixed_vec::Each;
use super::submerged_capsule::submerged_capsule;
use super::{Dim, Placed, Shape};
use crate::math::{Coordinates, max};

/// The sides of the polygon that stands for a circle in space, and in the plane.
const SIDES: usize = 24;
const SIDES_IN_2D: usize = 2 * SIDES;

/// What is under the surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Submersion<D: Dim> {
    pub volume: f32,
    /// The centre of that volume.
    pub centre: D::Vector,
    /// The integral, over the cut, of the function that was given.
    pub waterplane: f32,
}

/// What is under the plane through `surface` with the unit normal `up`, if anything is.
///
/// `weight` is integrated over the cut, exactly if it is a polynomial of the second degree.
pub(crate) fn submersion<D: Dim>(
    Placed { shape, pose }: Placed<D>,
    surface: D::Vector,
    up: D::Vector,
    weight: impl Fn(D::Vector) -> f32,
) -> Option<Submersion<D>> {
    let (level, up) = ((surface - pose.position).dot(up), D::unrotate(pose.rotation, up));
    if shape.support(-up).dot(up) >= level {
        return None;
    }
    let (whole, weight) = (shape.mass(), |point| weight(pose.point(point)));
    let local: Submersion<D> = match *shape {
        _ if shape.support(up).dot(up) <= level => {
            Submersion { volume: whole.mass, centre: whole.centre, waterplane: 0.0 }
        }
        Shape::Ball { radius } if D::AXES == 3 => spherical_cap(radius, level, up, weight),
        Shape::Capsule { radius, half_segment } => {
            let (volume, moment, waterplane) =
                submerged_capsule::<D>([radius, half_segment], level, up, weight);
            Submersion { volume, centre: moment / volume, waterplane }
        }
        _ => {
            let apex = whole.centre + up * (level - whole.centre.dot(up));
            let mut clip =
                Clip::<D, _> { apex, up, weight, sums: Submersion::default(), whole: 0.0 };
            boundary(&shape.core(&mut CoreBuffer::default()), |facet| clip.add(facet));
            let Submersion::<D> { volume, centre, waterplane } = clip.sums;
            Submersion {
                volume: volume / clip.whole * whole.mass,
                centre: apex + centre / volume,
                waterplane,
            }
        }
    };
    (local.volume.is_normal() && local.volume > 0.0 && local.centre.is_finite())
        .then(|| Submersion { centre: pose.point(local.centre), ..local })
}

fn spherical_cap<D: Dim>(
    radius: f32,
    level: f32,
    up: D::Vector,
    weight: impl Fn(D::Vector) -> f32,
) -> Submersion<D> {
    let (depth, dry) = (radius + level, radius - level);
    let squared = max(depth * dry, 0.0);
    // Four points, at the root of a half of its radius, integrate a quadratic over a disc.
    let arms = D::tangents(up).map(|tangent| tangent * (0.5 * squared).sqrt());
    let sum: f32 =
        arms.into_iter().map(|arm| weight(up * level + arm) + weight(up * level - arm)).sum();
    Submersion {
        volume: PI * depth * depth * (radius - depth / 3.0),
        centre: up * (-0.75 * dry * dry / (3.0 * radius - depth)),
        waterplane: PI * squared * 0.25 * sum,
    }
}

/// Sums over the facets of a closed surface. `sums.centre` is the first moment about the apex.
struct Clip<D: Dim, W> {
    apex: D::Vector,
    up: D::Vector,
    weight: W,
    sums: Submersion<D>,
    whole: f32,
}

impl<D: Dim, W: Fn(D::Vector) -> f32> Clip<D, W> {
    /// Adds a triangle, or in 2D the segment between its first two corners.
    #[inline]
    fn add(&mut self, facet: [D::Vector; 3]) {
        let mut corners = facet.each(|corner| corner - self.apex);
        if D::AXES == 2 {
            corners[2] = D::Vector::ZERO;
        }
        self.whole += Self::volume(corners);
        let heights = corners.each(|corner| corner.dot(self.up));
        let wet = (0..D::AXES).fold(0, |wet, at| wet + usize::from(heights[at] < 0.0));
        if wet == 0 {
            return;
        } else if wet == D::AXES {
            return self.add_simplex(corners, 1.0);
        }
        // The plane cuts off one corner: the only wet one, or else the only dry one.
        let Some(lone) = (0..D::AXES).find(|&at| (heights[at] < 0.0) == (wet == 1)) else { return };
        let mut tip = corners;
        for other in (0..D::AXES).filter(|&other| other != lone) {
            let share = heights[lone] / (heights[lone] - heights[other]);
            tip[other] = corners[lone] + (corners[other] - corners[lone]) * share;
        }
        let sign = if wet == 1 { 1.0 } else { -1.0 };
        if wet > 1 {
            self.add_simplex(corners, 1.0);
        }
        self.add_simplex(tip, sign);

        // The simplex from the apex to this side of the cut, by the cone under it of unit height.
        let [p, q] = [1, 2].each(|nth| tip[(lone + nth) % D::AXES]);
        tip[lone] = -self.up;
        let area = sign * Self::volume(tip) * D::AXES as f32;
        let at = |arm: D::Vector| (self.weight)(self.apex + arm);
        self.sums.waterplane += area
            * match D::AXES {
                2 => (at(D::Vector::ZERO) + 4.0 * at(p * 0.5) + at(p)) / 6.0,
                _ => (at(p * 0.5) + at(q * 0.5) + at((p + q) * 0.5)) / 3.0,
            };
    }

    #[inline]
    fn add_simplex(&mut self, [a, b, c]: [D::Vector; 3], sign: f32) {
        let volume = sign * Self::volume([a, b, c]);
        self.sums.volume += volume;
        self.sums.centre += (a + b + c) * (volume / (D::AXES + 1) as f32);
    }

    #[inline(always)]
    fn volume([a, b, c]: [D::Vector; 3]) -> f32 {
        match D::AXES {
            2 => D::cross(a, b).axis(0) / 2.0,
            _ => D::cross(a, b).dot(D::about(c)) / 6.0,
        }
    }
}

/// The cosine and sine of the middle of each side of a regular polygon, and how far out its corners
/// must be for it to have the area of the unit circle.
fn polygon<const N: usize>() -> ([[f32; 2]; N], f32) {
    let step = TAU / N as f32;
    let corner = |nth| [libm::cosf, libm::sinf].map(|of| of((nth as f32 + 0.5) * step));
    (std::array::from_fn(corner), (step / libm::sinf(step)).sqrt())
}

/// Visits the facets of a shape, anticlockwise as seen from outside.
fn boundary<D: Dim>(core: &Core<D>, mut visit: impl FnMut([D::Vector; 3])) {
    static FINE: LazyLock<([[f32; 2]; SIDES_IN_2D], f32)> = LazyLock::new(polygon);
    static COARSE: LazyLock<([[f32; 2]; SIDES], f32)> = LazyLock::new(polygon);
    let vector = |numbers: [f32; 3]| D::Vector::from_fn(|axis| numbers[axis]);

    if core.radius == 0.0 && !core.is_curved() {
        for face in (0..core.planes.len()).map(|face| core.topology.face(face)) {
            for side in face[1..].windows(D::AXES - 1) {
                visit([face[0], side[0], side[D::AXES - 2]].each(|corner| core.vertex(corner)));
            }
        }
    } else if D::AXES == 2 {
        let (circle, stretch) = &*FINE;
        let ring = circle.each(|[x, y]| {
            let outward = vector([x, y, 0.0]);
            core.support_point(outward) + outward * (core.radius * stretch)
        });
        (0..ring.len()).for_each(|at| visit([ring[at], ring[(at + 1) % ring.len()], ring[at]]));
    } else {
        let (circle, stretch) = &*COARSE;
        // From the bottom to the top. The two rims are all that there is to a cylinder or cone.
        let ring = |[rise, spread]: [f32; 2]| {
            circle.each(|[z, x]| {
                let (level, up) = (vector([x, 0.0, z]), D::Vector::unit(1));
                if core.is_curved() {
                    let end = usize::from(rise < 0.0);
                    return core.vertices[end] + level * (core.rims[end] * stretch);
                }
                let outward = level * spread - up * rise;
                let rounding =
                    (outward + radial(outward) * (stretch - 1.0)) * (core.radius * stretch);
                core.support_point(outward) + rounding
            })
        };
        let step = if core.is_curved() { SIDES / 2 - 1 } else { 1 };
        let mut below = ring(circle[0]);
        (2..SIDES).for_each(|at| visit([below[0], below[at], below[at - 1]]));
        for above in
            circle[..SIDES / 2].iter().step_by(step).skip(1).map(|&latitude| ring(latitude))
        {
            for (at, next) in (0..SIDES).map(|at| (at, (at + 1) % SIDES)) {
                visit([below[at], below[next], above[next]]);
                visit([below[at], above[next], above[at]]);
            }
            below = above;
        }
        (2..SIDES).for_each(|at| visit([below[0], below[at - 1], below[at]]));
    }
}

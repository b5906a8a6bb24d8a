//! The part of a capsule that is under a plane.
//!
//! Each slice along both its axis and the plane's normal is a stadium, whose wet part has a closed
//! form. A few of them are summed across its width.

use std::f32::consts::PI;

use super::Dim;
use super::convex::sign;
use crate::math::{Coordinates, clamp, max, min};

/// The sines of the middles of six equal parts of a right angle. In reverse they are the cosines.
const SINES: [f32; 6] =
    [0.130_526_2, 0.382_683_4, 0.608_761_4, 0.793_353_3, 0.923_879_5, 0.991_444_9];

/// The wet part of a slice, with x across the surface and z up.
#[derive(Default)]
struct Slice {
    area: f32,
    /// The first moments along x and z.
    moments: [f32; 2],
    /// The x of each end of the waterline.
    ends: [f32; 2],
}

/// The volume under `level` along the unit vector `up`, its first moment, and the integral of a
/// quadratic `weight` over the cut.
pub(super) fn submerged_capsule<D: Dim>(
    [radius, half_segment]: [f32; 2],
    level: f32,
    up: D::Vector,
    weight: impl Fn(D::Vector) -> f32,
) -> (f32, D::Vector, f32) {
    let axis = D::Vector::unit(1) * sign(up.axis(1));
    // Built on the tangents, so that it is level however nearly upright the capsule is.
    let [u, v] = D::tangents(up);
    let level_part = u * axis.dot(u) + v * if D::AXES == 3 { axis.dot(v) } else { 0.0 };
    let across = level_part.direction().unwrap_or(u);
    let (aside, lean) = (D::spin_at(D::about(up), across), [axis.dot(across), axis.dot(up)]);
    let (mut volume, mut moment, mut waterplane) = (0.0, D::Vector::ZERO, 0.0);
    let mut add = |offset: f32, width: f32| {
        let own = max(radius * radius - offset * offset, f32::MIN_POSITIVE).sqrt();
        let Slice { area, moments: [x, z], ends: [from, to] } =
            slice(own, half_segment, lean, level);
        let at = |x: f32| {
            let middle = up * level + across * x;
            weight(middle + aside * offset) + weight(middle - aside * offset)
        };
        volume += area * width;
        moment += (across * x + up * z) * width;
        waterplane +=
            (at(from) + 4.0 * at(0.5 * (from + to)) + at(to)) * (to - from) * width / 12.0;
    };
    if D::AXES == 2 {
        add(0.0, 1.0);
    } else {
        let dry = min(level + half_segment * lean[1], 0.0);
        let half_width = max(radius * radius - dry * dry, 0.0).sqrt();
        for (sine, cosine) in SINES.into_iter().zip(SINES.into_iter().rev()) {
            add(half_width * sine, half_width * cosine * (PI / SINES.len() as f32));
        }
    }
    (volume, moment, waterplane)
}

/// Integrates up each side of a stadium: round its lower end, straight, and round its upper end.
/// `lean` is the direction of its axis, with neither part negative.
fn slice(radius: f32, half_segment: f32, lean: [f32; 2], level: f32) -> Slice {
    let ([x, z], mut sum) = (lean.map(|part| part * half_segment), Slice::default());
    // Heights on a circle, in radii.
    let [lower, upper] = [level + z, level - z].map(|height| clamp(height / radius, -1.0, 1.0));
    for (nth, side) in [-1.0, 1.0].into_iter().enumerate() {
        let joint = clamp(-side * lean[0], -1.0, 1.0);
        sum.ends[nth] = sum.add_arc([-x, -z], radius, side, [-1.0, min(lower, joint)]);
        if lower > joint {
            let from = [side * lean[1] * radius - x, joint * radius - z];
            let share = clamp((level - from[1]) / (2.0 * z), 0.0, 1.0);
            let to = [from[0] + 2.0 * x * share, from[1] + 2.0 * z * share];
            sum.ends[nth] = sum.add_line(from, to, side);
        }
        if upper > joint {
            sum.ends[nth] = sum.add_arc([x, z], radius, side, [joint, upper]);
        }
    }
    sum
}

/// Each adds what lies between a piece of one `side` and x = 0, and gives the x that it ends at.
impl Slice {
    fn add_arc(&mut self, [x, z]: [f32; 2], radius: f32, side: f32, heights: [f32; 2]) -> f32 {
        // With q the half-width at height t: q, and the integrals of 1, t, q, t q and q².
        let [from, to] = heights.map(|t| {
            let q = ((1.0 - t) * (1.0 + t)).sqrt();
            let segment = 0.5 * (t * q + libm::asinf(t));
            [q, t, 0.5 * t * t, segment, -q * q * q / 3.0, t - t * t * t / 3.0]
        });
        let [_, one, t, q, tq, qq] = std::array::from_fn(|at| radius * (to[at] - from[at]));
        let area = side * x * one + radius * q;
        self.area += area;
        self.moments[0] += 0.5 * side * (x * x * one + radius * radius * qq) + x * radius * q;
        self.moments[1] += z * area + radius * (side * x * t + radius * tq);
        x + side * radius * to[0]
    }

    fn add_line(&mut self, [x, z]: [f32; 2], [to_x, to_z]: [f32; 2], side: f32) -> f32 {
        let rise = side * (to_z - z);
        self.area += rise * 0.5 * (x + to_x);
        self.moments[0] += rise * (x * x + x * to_x + to_x * to_x) / 6.0;
        self.moments[1] += rise * (x * (2.0 * z + to_z) + to_x * (z + 2.0 * to_z)) / 6.0;
        to_x
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::math::{D3, Random};

    #[test]
    fn the_wet_part_is_that_of_a_fine_lattice() {
        let (mut random, step) = (Random::new(7), 0.02);
        let along = |half: i16| (-half..half).map(move |at| (f32::from(at) + 0.5) * step);
        let points = along(20)
            .flat_map(|x| along(50).flat_map(move |y| along(20).map(move |z| Vec3::new(x, y, z))));
        let inside: Vec<_> = points
            .filter(|point| point.distance(Vec3::Y * point.y.clamp(-0.6, 0.6)) < 0.4)
            .collect();
        for nth in 0..12 {
            let any = Vec3::from_array([(); 3].map(|()| random.between(-1.0, 1.0))).normalize();
            let up = [Vec3::Y, Vec3::X, -Vec3::Y].get(nth).copied().unwrap_or(any);
            let level = step * random.between(-18.0, 18.0).round();
            let wet = inside.iter().filter(|point| point.dot(up) < level);
            let (count, sum) =
                wet.fold((0.0, Vec3::ZERO), |(count, sum), &it| (count + 1.0, sum + it));
            let under = |level| submerged_capsule::<D3>([0.4, 0.6], level, up, |_| 1.0);
            let (volume, moment, waterplane) = under(level);
            assert!((volume - count * step.powi(3)).abs() < 0.004, "{up} {level} {volume}");
            assert!(moment.distance(sum * step.powi(3)) < 0.002, "{up} {level} {moment}");
            let slope = (under(level + 0.005).0 - under(level - 0.005).0) / 0.01;
            assert!((waterplane / slope - 1.0).abs() < 0.03, "{up} {level} {waterplane} {slope}");
        }
    }
}

//! The depth of one convex body in another, from their poses alone. No engine is asked.
//!
//! The depth is the least overlap of the two along any direction (the separating axis theorem).
//! Among balls, capsules, boxes and hulls, only a few directions can give it. The rim of a cylinder
//! needs a search.

use protocol::{DVec3, Layout, Shape, State};

/// Golden sections in a search along one tangent. They leave 2e-5 radians.
const SECTIONS: usize = 24;

/// The hull of some corners in the world, swept by a ball or by a disc.
#[derive(Default)]
pub struct Solid {
    pub corners: Vec<DVec3>,
    /// A ball has one, of no length.
    edges: Vec<[DVec3; 2]>,
    /// Of its faces, each in either sense and of any length.
    normals: Vec<DVec3>,
    /// Of the ball.
    pub rounding: f64,
    /// The axis of the disc, as long as its radius.
    pub disc: Option<DVec3>,
    flat: bool,
}

impl Solid {
    pub fn new(shape: Shape, state: &State, layout: &Layout) -> Self {
        let (turn, origin) = (state.rotation.as_dquat().normalize(), state.position.as_dvec3());
        let place = |local: DVec3| origin + turn * local;
        let along_y = |half: f32| {
            let ends = [-half, half].map(|y| place(DVec3::Y * f64::from(y)));
            Self { corners: ends.into(), edges: vec![ends], ..Self::default() }
        };
        let mut solid = match shape {
            Shape::Ball { radius } => Self { rounding: radius.into(), ..along_y(0.0) },
            Shape::Capsule { radius, half_segment } => {
                Self { rounding: radius.into(), ..along_y(half_segment) }
            }
            Shape::Cylinder { radius, half_height } => {
                let axis = turn * DVec3::Y * f64::from(radius);
                Self { normals: vec![axis], disc: Some(axis), ..along_y(half_height) }
            }
            Shape::Box { half_size } => {
                // Each bit of a corner's number is its side along one axis.
                let sides = |at: usize| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 });
                let corner = |at| place(half_size.as_dvec3() * DVec3::from(sides(at)));
                let corners: Vec<_> = (0..1 << layout.dimension).map(corner).collect();
                let pairs = (0..corners.len()).flat_map(|at| [1, 2, 4].map(|bit| [at & !bit, at]));
                let edges = pairs.filter(|[a, b]| a != b).map(|ends| ends.map(|at| corners[at]));
                let normals = DVec3::AXES.map(|axis| turn * axis).into();
                Self { edges: edges.collect(), corners, normals, ..Self::default() }
            }
            Shape::Hull { index, .. } => {
                let hull = &layout.hulls[index as usize];
                let corners = hull.vertices.iter().map(|at| place(at.as_dvec3())).collect();
                Self::with_faces(corners, &hull.faces)
            }
        };
        solid.flat = layout.dimension == 2;
        if solid.flat {
            solid.normals = solid.edges.iter().map(|[a, b]| (b - a).cross(DVec3::Z)).collect();
        }
        solid
    }

    fn with_faces(corners: Vec<DVec3>, faces: &[Vec<u32>]) -> Self {
        let (mut edges, mut normals) = (Vec::new(), Vec::new());
        for face in faces {
            let sides = face.iter().zip(face.iter().cycle().skip(1));
            let ends = |(&a, &b): (&u32, &u32)| [corners[a as usize], corners[b as usize]];
            // Each edge is met once in each sense.
            edges.extend(sides.clone().filter(|(a, b)| a < b).map(ends));
            normals.push(sides.map(ends).map(|[a, b]| a.cross(b)).sum());
        }
        Self { corners, edges, normals, ..Self::default() }
    }

    /// The support function: how far it extends along `way`, times the length of `way`.
    fn extent(&self, way: DVec3) -> f64 {
        let core = self.corners.iter().map(|corner| corner.dot(way)).fold(f64::MIN, f64::max);
        core + self.rounding * way.length() + self.disc.map_or(0.0, |axis| axis.cross(way).length())
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        [-1.0, 1.0].map(|sign| DVec3::AXES.map(|axis| sign * self.extent(sign * axis)).into())
    }

    /// The radius of what is round, and half the least thickness from a face of what is not.
    pub fn radius(&self) -> f64 {
        if self.rounding > 0.0 {
            return self.rounding;
        }
        let normals = self.normals.iter().filter_map(|normal| normal.try_normalize());
        let halves = normals.map(|normal| (self.extent(normal) + self.extent(-normal)) / 2.0);
        halves.fold(self.disc.map_or(f64::INFINITY, DVec3::length), f64::min)
    }

    /// The length of the shortest move that parts the two; `None` if they are apart.
    pub fn depth(&self, other: &Self) -> Option<f64> {
        let overlap = |way: DVec3| self.extent(way) + other.extent(-way);
        let least = |ways: &mut dyn Iterator<Item = DVec3>| {
            let ways = ways.filter_map(DVec3::try_normalize).flat_map(|way| [way, -way]);
            ways.map(|way| (overlap(way), way)).try_fold((f64::INFINITY, DVec3::Y), |best, next| {
                (next.0 > 0.0).then_some(if next.0 < best.0 { next } else { best })
            })
        };
        let mut best = least(&mut self.directions(other))?;
        if self.disc.or(other.disc).is_some() {
            // These six searches cover every direction, and the rest close in on the best.
            let all_round = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            best = least(&mut all_round.map(|way| tilt(way, overlap)).chain([best.1]))?;
            for _ in 0..3 {
                best = least(&mut [tilt(best.1, overlap), best.1].into_iter())?;
            }
        }
        Some(best.0)
    }

    /// The normals at which faces, edges and rounded corners can meet.
    fn directions<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = DVec3> + 'a {
        let is_rounded = self.rounding + other.rounding > 0.0;
        let pairs = self.edges.iter().flat_map(|&a| other.edges.iter().map(move |&b| (a, b)));
        let of_edges = pairs.flat_map(move |(a, b)| {
            let across = (!self.flat).then(|| (a[1] - a[0]).cross(b[1] - b[0]));
            let from_ends = is_rounded.then(|| [a.map(|end| to(b, end)), b.map(|end| to(a, end))]);
            from_ends.into_iter().flatten().flatten().chain(across)
        });
        // Balls with one centre have no direction of their own.
        self.normals.iter().chain(&other.normals).copied().chain(of_edges).chain([DVec3::Y])
    }
}

/// From a point to the nearest of a segment.
fn to([a, b]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    a.lerp(b, along.clamp(0.0, 1.0)) - point
}

/// Where a support function is least on the face at `way` of a cube round the unit sphere. On a
/// plane it is convex, so that one search can be nested in another.
fn tilt(way: DVec3, support: impl Fn(DVec3) -> f64) -> DVec3 {
    let (u, v) = way.any_orthonormal_pair();
    let across = |s: f64| golden_section(|t| support(way + s * u + t * v));
    let s = golden_section(|s| across(s).1).0;
    way + s * u + across(s).0 * v
}

/// Where a convex function is least from −1 to 1, and its value there.
fn golden_section(function: impl Fn(f64) -> f64) -> (f64, f64) {
    const RATIO: f64 = 0.618_033_988_749_895;
    let probe = |from: f64, to: f64| {
        let at = from + RATIO * (to - from);
        (at, function(at))
    };
    // The best probe so far is always nearer to `near`, which may be either end.
    let (mut far, mut near, mut best) = (-1.0, 1.0, probe(-1.0, 1.0));
    for _ in 0..SECTIONS {
        let next = probe(near, far);
        if next.1 < best.1 { (near, best) = (best.0, next) } else { (far, near) = (near, next.0) }
    }
    best
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, SQRT_2};

    use protocol::{Hull, Quat, Vec3};

    use super::*;

    const CUBE: Shape = Shape::Box { half_size: Vec3::ONE };
    const BALL: Shape = Shape::Ball { radius: 1.0 };
    const DRUM: Shape = Shape::Cylinder { radius: 1.0, half_height: 1.0 };
    const CORNER: Shape = Shape::Hull { index: 0, reach: 1.0 };

    /// The hull is the corner of a unit square or cube.
    fn solid(dimension: usize, shape: Shape, position: Vec3, rotation: Quat) -> Solid {
        let vertices = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z][..=dimension].into();
        let faces = match dimension {
            2 => [[0, 1], [1, 2], [2, 0]].map(Vec::from).into(),
            _ => [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(Vec::from).into(),
        };
        let layout = Layout { dimension, hulls: vec![Hull { vertices, faces }], ..<_>::default() };
        Solid::new(shape, &State { position, rotation, ..State::default() }, &layout)
    }

    #[test]
    fn depths_are_those_of_geometry() {
        let (level, xy) = (Quat::IDENTITY, Vec3::new(1.0, 1.0, 0.0));
        let [about_x, about_z] = [Vec3::X, Vec3::Z].map(|it| Quat::from_axis_angle(it, FRAC_PI_4));
        let square = Shape::Box { half_size: xy };
        // Each second body would just touch the first, and parts from it along the last vector.
        let cases = [
            (2, (square, level), (square, about_z), Vec3::Y * (1.0 + SQRT_2), Vec3::Y),
            (2, (CORNER, level), (square, level), xy * 1.5, xy),
            (2, (CORNER, level), (BALL, level), -xy * FRAC_1_SQRT_2, -xy),
            (2, (CORNER, level), (BALL, level), Vec3::new(-1.0, 0.5, 0.0), -Vec3::X),
            (3, (CUBE, about_x), (CUBE, about_z), Vec3::Y * 2.0 * SQRT_2, Vec3::Y),
            (3, (CORNER, level), (CUBE, level), Vec3::splat(4.0 / 3.0), Vec3::ONE),
            (3, (CUBE, level), (BALL, level), xy * (1.0 + FRAC_1_SQRT_2), xy),
            (3, (DRUM, level), (BALL, level), xy * (1.0 + FRAC_1_SQRT_2), xy),
            (3, (DRUM, level), (DRUM, about_z), Vec3::X * (1.0 + SQRT_2), Vec3::X),
            (3, (DRUM, level), (DRUM, Quat::from_rotation_x(FRAC_PI_2)), Vec3::X * 2.0, Vec3::X),
        ];
        for (nth, (dimension, a, b, touching, away)) in cases.into_iter().enumerate() {
            let a = solid(dimension, a.0, Vec3::ZERO, a.1);
            let depth =
                |by: f32| a.depth(&solid(dimension, b.0, touching - away.normalize() * by, b.1));
            assert!((depth(0.02).unwrap() - 0.02).abs() < 1e-4, "{nth}: {:?}", depth(0.02));
            assert_eq!(depth(-0.001), None, "{nth}");
        }
    }

    /// The best of 20,000 directions stands in for the best of all.
    #[test]
    fn no_direction_parts_two_bodies_sooner() {
        let shapes = [CUBE, DRUM, CORNER, Shape::Capsule { radius: 0.5, half_segment: 1.0 }];
        let scatter =
            |nth: usize| (Vec3::new(1.1, 2.3, 3.7) * nth as f32).map(f32::sin).normalize();
        let ways: Vec<_> = (1..20_000).map(|nth| scatter(nth).as_dvec3()).collect();
        let turn = |nth: usize| Quat::from_scaled_axis(scatter(nth) * 2.0);
        for nth in 0..160 {
            let a = solid(3, shapes[nth % 4], Vec3::ZERO, turn(3 * nth + 1));
            let b = |at| solid(3, shapes[nth / 4 % 4], at, turn(3 * nth + 2));
            let start = scatter(3 * nth + 3);
            let first = b(start);
            let overlaps = ways.iter().map(|&way| (a.extent(way) + first.extent(-way), way));
            let (overlap, way) = overlaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let depth = a.depth(&b(start + (way * (overlap - 0.02)).as_vec3()));
            assert!(depth.unwrap_or(0.0) < 0.0201, "{nth}: {depth:?}");
        }
    }
}

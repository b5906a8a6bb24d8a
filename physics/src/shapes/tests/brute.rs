//! Distances by trying every direction that could matter, in `f64`.

use glam::DVec3;

use crate::math::{Coordinates, Pose};
use crate::shapes::convex::widen;
use crate::shapes::{Dim, Placed, Shape};

/// The points whose hull, grown by the radius, is a convex shape.
pub fn core<D: Dim>(shape: &Shape<D>) -> (Vec<D::Vector>, f32) {
    match *shape {
        Shape::Ball { radius } => (vec![D::Vector::ZERO], radius),
        Shape::Capsule { radius, half_segment } => {
            ([-half_segment, half_segment].map(|y| D::Vector::unit(1) * y).into(), radius)
        }
        Shape::Box { half_size } => {
            let signs = |bits: usize| D::Vector::from_fn(|axis| [-1.0, 1.0][bits >> axis & 1]);
            ((0..1 << D::AXES).map(|bits| half_size.times(signs(bits))).collect(), 0.0)
        }
        Shape::Hull(ref hull) => (hull.vertices().into(), 0.0),
        Shape::RoundedBox { half_size, radius } => (core(&Shape::<D>::Box { half_size }).0, radius),
        Shape::RoundedHull { ref hull, radius } => (hull.vertices().into(), radius),
        _ => unreachable!("not convex"),
    }
}

/// A convex shape in the world.
pub struct Cloud {
    pub points: Vec<DVec3>,
    pub radius: f64,
    axes: usize,
}

impl Cloud {
    pub fn new<D: Dim>(points: &[D::Vector], radius: f32, pose: &Pose<D>) -> Self {
        let world = |&point| widen(D::rotate(pose.rotation, point)) + widen(pose.position);
        Self { points: points.iter().map(world).collect(), radius: radius.into(), axes: D::AXES }
    }

    pub fn of<D: Dim>(placed: Placed<D>) -> Self {
        let (points, radius) = core(placed.shape);
        Self::new(&points, radius, &placed.pose)
    }

    /// The gap from this to `other` along a unit vector.
    pub fn gap(&self, other: &Self, normal: DVec3) -> f32 {
        let foremost = |cloud: &Self, along: DVec3| {
            cloud.points.iter().map(|point| point.dot(along)).fold(f64::MIN, f64::max)
                + cloud.radius
        };
        (-foremost(self, normal) - foremost(other, -normal)) as f32
    }

    /// The signed distance: the largest gap along any direction.
    pub fn distance(&self, other: &Self) -> f32 {
        let mut lines = if self.axes == 2 { vec![DVec3::Z] } else { vec![DVec3::X, DVec3::Y] };
        for cloud in [self, other] {
            for (index, a) in cloud.points.iter().enumerate() {
                lines.extend(cloud.points[..index].iter().map(|b| a - b));
            }
        }
        let mut directions = vec![DVec3::X];
        for offset in self.points.iter().flat_map(|a| other.points.iter().map(move |b| b - a)) {
            directions.push(offset);
            directions.extend(lines.iter().map(|&line| line.cross(offset).cross(line)));
        }
        for (index, a) in lines.iter().enumerate().take(if self.axes == 2 { 1 } else { usize::MAX })
        {
            directions.extend(lines[index + 1..].iter().map(|&b| a.cross(b)));
        }
        let normals = directions.into_iter().filter_map(DVec3::try_normalize);
        normals
            .flat_map(|normal| [normal, -normal])
            .map(|n| self.gap(other, n))
            .fold(f32::MIN, f32::max)
    }

    pub fn distance_to<V: Coordinates>(&self, point: V) -> f32 {
        self.distance(&Self { points: vec![widen(point)], radius: 0.0, axes: self.axes })
    }
}

/// The signed distance from a convex shape to any other.
pub fn distance<D: Dim>(a: Placed<D>, b: Placed<D>) -> f32 {
    let local = Cloud::of(Placed { shape: a.shape, pose: b.pose.local_pose(&a.pose) });
    let least = |height: &dyn Fn(DVec3) -> f64| {
        (local.points.iter().map(|&point| height(point)).fold(f64::MAX, f64::min) - local.radius)
            as f32
    };
    match *b.shape {
        Shape::Plane { normal } => least(&|point| point.dot(widen(normal))),
        Shape::InsideBall { radius } => least(&|point| f64::from(radius) - point.length()),
        Shape::InsideBox { half_size } => least(&|point| {
            (0..D::AXES).map(|axis| (widen(half_size) - point.abs())[axis]).fold(f64::MAX, f64::min)
        }),
        Shape::Mesh(ref mesh) => {
            let facet =
                |facet| Cloud::new::<D>(&super::meshes::corners(mesh, facet), 0.0, &Pose::IDENTITY);
            (0..mesh.indexed().1.len() as u32)
                .map(|i| local.distance(&facet(i)))
                .fold(f32::MAX, f32::min)
        }
        _ => Cloud::of(a).distance(&Cloud::of(b)),
    }
}

/// The signed distance from a point to a shape.
pub fn height<D: Dim>(point: D::Vector, shape: Placed<D>) -> f32 {
    distance(Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(point) }, shape)
}

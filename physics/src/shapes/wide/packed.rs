//! A convex part, laid out for eight to be gathered at once.

use bytemuck::{Pod, Zeroable};

use crate::math::{Coordinates, Lanes, Pose, Quad, Wide, WideCoordinates, Xyz};
use crate::shapes::convex::{Core, CoreBuffer};
use crate::shapes::{Dim, Shape};

/// The most corners that lanes go through, in the plane and in space. Beyond it, a search that
/// passes over most of them is quicker.
pub const MOST_SIDES: usize = 12;
pub const MOST_VERTICES: usize = 32;

/// The ways in which pairs are collided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    /// `DimGeometry::search_eight`.
    Search,
    /// [`super::round`].
    Round,
    /// A closed form that the lanes do not have.
    OneByOne,
}

/// The shapes that have closed forms, simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Ball,
    Capsule,
    Box,
    RoundedBox,
    Other,
}

/// A shape, and where it is from its body's centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedShape<D: Dim> {
    pub(super) shape: Shape<D>,
    /// The numbers of its position and of its rotation.
    pub(super) pose: [Quad; 2],
    pub(super) is_offset: bool,
    pub(super) extent: Extent,
    form: Form,
    /// The half size of its core, if that is a box of any width; and the number of its form.
    pub(super) round_box: Quad,
    /// In the plane, each vertex and the normal of the side that starts there. In space, each
    /// vertex and the radius of the disc about it. Empty if there are too many.
    pub(super) corners: Box<[Quad]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Extent {
    pub rounding: f32,
    /// A bound on how far it reaches from its origin.
    pub reach: f32,
    /// The widest disc of a cylinder or cone; otherwise zero.
    pub rim: f32,
    /// The length of [`PackedShape::corners`].
    pub corners: f32,
}

impl<D: Dim> PackedShape<D> {
    /// `None` unless the shape is convex.
    pub fn new(shape: &Shape<D>, pose: Pose<D>) -> Option<Self> {
        let mut buffer = CoreBuffer::default();
        let core = shape.is_convex().then(|| shape.core(&mut buffer))?;
        let corners = corners(&core);
        let extent = Extent {
            rounding: core.radius,
            reach: shape.reach(),
            rim: core.rims[0],
            corners: corners.len() as f32,
        };
        let form = match shape {
            Shape::Ball { .. } => Form::Ball,
            Shape::Capsule { .. } => Form::Capsule,
            Shape::Box { .. } => Form::Box,
            Shape::RoundedBox { .. } => Form::RoundedBox,
            _ => Form::Other,
        };
        let Xyz([x, y, z]) = shape.round_box().map_or(Xyz::ZERO, |it| Xyz::new(it.half_size));
        Some(Self {
            form,
            round_box: Quad([x, y, z, f32::from(form as u8)]),
            shape: shape.clone(),
            pose: [Quad::new(pose.position), Quad(D::rotation_numbers(pose.rotation))],
            is_offset: pose != Pose::IDENTITY,
            extent,
            corners,
        })
    }

    /// Whether it has its corners, and they bound it better than a box with a rounded skin.
    #[inline(always)]
    pub fn is_known_by_corners(&self) -> bool {
        !self.corners.is_empty() && (self.is_offset || self.form == Form::Other)
    }

    /// How far it reaches against each of eight directions in its body's frame, and along each.
    #[inline(always)]
    pub fn reaches<L: Lanes>(&self, mut directions: D::WideVector<L>) -> [L; 2] {
        let middle = directions.dot(WideCoordinates::splat(self.pose[0].get()));
        if self.pose[1].0 != D::rotation_numbers(D::NO_ROTATION) {
            let Quad([x, y, z, w]) = self.pose[1];
            let rotation = Wide([L::splat(x), L::splat(y), L::splat(z), L::splat(w)]);
            directions = D::wide_rotate(D::wide_inverse(rotation), directions);
        }
        let ([x, _, z, _], rounding) = (directions.pack(middle), L::splat(self.extent.rounding));
        let (mut least, mut most) = (L::splat(f32::MAX), L::splat(f32::MIN));
        for corner in &self.corners {
            let along = directions.dot(WideCoordinates::splat(corner.get()));
            (least, most) = (least.min(along), most.max(along));
            if D::AXES == 3 && self.extent.rim > 0.0 {
                let rim = (x * x + z * z).sqrt() * L::splat(corner.0[3]);
                (least, most) = (least.min(along - rim), most.max(along + rim));
            }
        }
        [rounding - (least + middle), rounding + (most + middle)]
    }

    /// What collides a pair.
    #[inline(always)]
    pub fn kernel([a, b]: [&Self; 2]) -> Kernel {
        let (simpler, other) = (a.form.min(b.form), a.form.max(b.form));
        let is_round = (simpler <= Form::Capsule) & (other <= Form::RoundedBox);
        let is_closed = (simpler == Form::Ball) | (other <= Form::Box);
        match D::AXES {
            2 => Kernel::Search,
            _ => [Kernel::Search, Kernel::OneByOne, Kernel::Round]
                [usize::from(is_round | is_closed) + usize::from(is_round)],
        }
    }
}

fn corners<D: Dim>(core: &Core<D>) -> Box<[Quad]> {
    let vertex = |at: D::Vector, z: f32, w: f32| {
        let Xyz([x, y, own]) = Xyz::new(at);
        Quad([x, y, if D::AXES == 2 { z } else { own }, w])
    };
    match D::AXES {
        2 if core.planes.len() > MOST_SIDES => Box::default(),
        2 if core.planes.is_empty() => [vertex(core.vertices[0], 0.0, 0.0)].into(),
        2 => {
            let side = |face: usize| {
                let normal = core.planes[face].normal;
                vertex(core.vertex(core.topology.face(face)[0]), normal.axis(0), normal.axis(1))
            };
            let mut sides: Box<[Quad]> = (0..core.planes.len()).map(side).collect();
            sides.sort_by(|Quad(a), Quad(b)| bearing(a[2], a[3]).total_cmp(&bearing(b[2], b[3])));
            sides
        }
        _ if core.vertices.len() > MOST_VERTICES => Box::default(),
        _ => {
            let rims = core.rims.into_iter().chain(std::iter::repeat(0.0));
            core.vertices.iter().zip(rims).map(|(&at, rim)| vertex(at, 0.0, rim)).collect()
        }
    }
}

/// Puts normals in anticlockwise order.
fn bearing(x: f32, y: f32) -> f64 {
    libm::atan2(y.into(), x.into())
}

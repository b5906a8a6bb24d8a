//! A convex part, laid out for eight to be gathered at once.

use bytemuck::{Pod, Zeroable};

use crate::math::{Coordinates, Pose, Quad, Xyz};
use crate::shapes::convex::{Core, CoreBuffer};
use crate::shapes::{Dim, Shape};

/// The most corners that lanes go through, in the plane and in space. Beyond it, a search that
/// passes over most of them is quicker.
pub const MOST_SIDES: usize = 12;
pub const MOST_VERTICES: usize = 32;

/// A shape, and where it is from its body's centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedShape<D: Dim> {
    pub(super) shape: Shape<D>,
    /// The numbers of its position and of its rotation.
    pub(super) pose: [Quad; 2],
    pub(super) is_offset: bool,
    pub(super) extent: Extent,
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
        Some(Self {
            shape: shape.clone(),
            pose: [Quad::new(pose.position), Quad(D::rotation_numbers(pose.rotation))],
            is_offset: pose != Pose::IDENTITY,
            extent,
            corners,
        })
    }

    /// Whether the lanes search for this pair's closest points, which in space they leave to a
    /// closed form if there is one.
    #[inline(always)]
    pub fn needs_search([a, b]: [&Self; 2]) -> bool {
        D::AXES == 2
            || !matches!(
                (&a.shape, &b.shape),
                (Shape::Ball { .. }, _)
                    | (_, Shape::Ball { .. })
                    | (
                        Shape::Box { .. } | Shape::Capsule { .. },
                        Shape::Box { .. } | Shape::Capsule { .. }
                    )
            )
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

//! The triangles that shapes are drawn from.

use std::any::Any;
use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use scree_physics::Dim;
use scree_physics::generic::{Collider, PartShape};
use scree_physics::glam::{Vec2, Vec3};

use super::instance::Instance;

/// The facets round a capsule, cylinder or dome, and from its equator to a pole.
const FACETS: [u8; 2] = [24, 6];

/// `Vertex` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// On a capsule, which end: -1 or 1. On a polygon, the distance from its side.
    end: f32,
}

pub struct Model {
    /// Never that of another model.
    pub id: u64,
    pub vertices: Vec<Vertex>,
    pub solid: Vec<Instance>,
    /// Solid, but casting no shadow.
    pub backdrop: Vec<Instance>,
    pub glass: Vec<Instance>,
    /// Keeps a hull or mesh alive, so that no other can take its address.
    _owner: Option<Box<dyn Any>>,
}

/// The models that every scene shares. Each reaches from -1 to 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Primitive {
    Cube,
    Capsule,
    Cylinder,
    Cone,
    /// A cube, seen from within.
    Room,
    /// A sphere, seen from within.
    Dome,
    /// A square that faces +y.
    Floor,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Primitive(Primitive),
    /// The address of the vertices of a hull or mesh.
    Own(usize),
    /// The same for a rounded hull, or 0 for a box; and the bits of its size and radius.
    Rounded(usize, [u32; 4]),
}

/// The models in use, each with this frame's instances.
#[derive(Default)]
pub struct Models {
    all: BTreeMap<Key, Model>,
    built: u64,
}

impl Models {
    /// Starts a frame, and forgets the models that the last did not use.
    pub fn clear(&mut self) {
        self.all.retain(|_, model| {
            let was_used = model.instance_count() > 0;
            [&mut model.solid, &mut model.backdrop, &mut model.glass]
                .into_iter()
                .for_each(Vec::clear);
            was_used
        });
    }

    /// Those that have a triangle.
    pub fn iter(&self) -> impl Iterator<Item = &Model> {
        self.all.values().filter(|model| !model.vertices.is_empty())
    }

    pub fn primitive(&mut self, primitive: Primitive) -> &mut Model {
        self.get(Key::Primitive(primitive), || (primitive.vertices(), None))
    }

    /// The model of the hull or mesh of `owner` that has these `corners`.
    pub fn own<D: Dim>(
        &mut self,
        owner: &Collider<D>,
        corners: &[D::Vector],
        build: impl FnOnce() -> Vec<Vertex>,
    ) -> &mut Model {
        self.get(Key::Own(corners.as_ptr().addr()), || (build(), Some(Box::new(owner.clone()))))
    }

    /// The model of all within `radius` of the hull of `owner` that has these `corners`.
    pub fn rounded<D: Dim>(
        &mut self,
        owner: &Collider<D>,
        corners: &[D::Vector],
        radius: f32,
        build: impl FnOnce() -> Vec<Vertex>,
    ) -> &mut Model {
        let key = Key::Rounded(corners.as_ptr().addr(), [radius.to_bits(); 4]);
        self.get(key, || (build(), Some(Box::new(owner.clone()))))
    }

    /// The model of a box whose edges are rounded by `radius`.
    pub fn rounded_box(&mut self, size: Vec3, radius: f32) -> &mut Model {
        self.get(Key::Rounded(0, size.extend(radius).to_array().map(f32::to_bits)), || {
            let corner =
                |bits: u8| Vec3::from([0, 1, 2].map(|axis| f32::from(bits >> axis & 1) - 0.5));
            let corners: Vec<_> = (0..8).map(|bits| corner(bits) * (size - 2.0 * radius)).collect();
            (rounded(&corners, radius), None)
        })
    }

    fn get(
        &mut self,
        key: Key,
        build: impl FnOnce() -> (Vec<Vertex>, Option<Box<dyn Any>>),
    ) -> &mut Model {
        self.all.entry(key).or_insert_with(|| {
            self.built += 1;
            let (vertices, _owner) = build();
            let (solid, backdrop, glass) = Default::default();
            Model { id: self.built, vertices, solid, backdrop, glass, _owner }
        })
    }
}

impl Model {
    pub fn instance_count(&self) -> usize {
        self.solid.len() + self.backdrop.len() + self.glass.len()
    }

    pub fn add(&mut self, instance: Instance) {
        if instance.is_opaque() { &mut self.solid } else { &mut self.glass }.push(instance);
    }
}

impl Primitive {
    fn vertices(self) -> Vec<Vertex> {
        let square = |centre: Vec3, u: Vec3, v: Vec3| {
            facet(&[centre - u - v, centre + u - v, centre + u + v, centre - u + v])
        };
        match self {
            Self::Cube => (0..3)
                .map(|axis| [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]))
                .flat_map(|[out, u, v]| [square(out, u, v), square(-out, v, u)].concat())
                .collect(),
            Self::Capsule => capsule(),
            Self::Cylinder => frustum(1.0),
            Self::Cone => frustum(0.0),
            Self::Room => inside_out(&Self::Cube.vertices()),
            Self::Dome => inside_out(&capsule()),
            Self::Floor => square(Vec3::ZERO, Vec3::Z, Vec3::X),
        }
    }
}

/// A flat convex face, whose corners run anticlockwise.
pub fn facet(corners: &[Vec3]) -> Vec<Vertex> {
    let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
    let area: Vec3 = fan.clone().map(|[a, b, c]| (b - a).cross(c - a)).sum();
    let normal = area.normalize_or_zero().into();
    fan.flatten().map(|corner| Vertex { position: corner.into(), normal, end: 0.0 }).collect()
}

/// The same triangles, seen from the other side.
pub fn inside_out(vertices: &[Vertex]) -> Vec<Vertex> {
    let turned = |vertex: &Vertex| Vertex { normal: vertex.normal.map(|x| -x), ..*vertex };
    vertices.iter().rev().map(turned).collect()
}

/// A convex polygon of a 2D scene, whose corners run anticlockwise.
pub fn polygon(corners: &[Vec3]) -> Vec<Vertex> {
    let centre = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let vertex = |at: Vec3, end| Vertex { position: at.into(), normal: Vec3::Z.into(), end };
    let wedge = |(&a, &b): (&Vec3, &Vec3)| {
        let depth = (centre - a).reject_from(b - a).length();
        [vertex(centre, depth), vertex(a, 0.0), vertex(b, 0.0)]
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(wedge).collect()
}

/// Two half spheres, and a band between them that has no height until the shader parts the ends.
fn capsule() -> Vec<Vertex> {
    let [around, up] = FACETS;
    let lower = (0..=up).rev().map(|ring| (-f32::from(ring), -1.0));
    let rings: Vec<_> = lower.chain((0..=up).map(|ring| (f32::from(ring), 1.0))).collect();
    let vertex = |(ring, end): (f32, f32), step: u8| {
        let (y, radius) = (FRAC_PI_2 * ring / f32::from(up)).sin_cos();
        let (x, z) = (TAU * f32::from(step) / f32::from(around)).sin_cos();
        let position = [x * radius, y, z * radius];
        Vertex { position, normal: position, end }
    };
    let patch = |pair: &[(f32, f32)], step| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(v, u)| vertex(pair[v], step + u))
    };
    rings.windows(2).flat_map(|pair| (0..around).flat_map(move |step| patch(pair, step))).collect()
}

/// A cylinder or cone from -1 to 1, whose top has this radius.
fn frustum(top: f32) -> Vec<Vertex> {
    let around = FACETS[0];
    let spoke = |step: u8| {
        let (x, z) = (TAU * f32::from(step) / f32::from(around)).sin_cos();
        Vec3::new(x, 0.0, z)
    };
    let at = |end: usize, step: u8| spoke(step) * [1.0, top][end] + Vec3::Y * [-1.0, 1.0][end];
    let vertex = |end: usize, step: u8| {
        let normal = (spoke(step) * 2.0 + Vec3::Y * (1.0 - top)).normalize();
        Vertex { position: at(end, step).into(), normal: normal.into(), end: 0.0 }
    };
    let side = (0..around).flat_map(|step| {
        [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(end, next)| vertex(end, step + next))
    });
    let rim = |end| (0..around).map(|step| at(end, step)).collect::<Vec<_>>();
    side.chain(inside_out(&facet(&rim(0)))).chain(facet(&rim(1))).collect()
}

/// All within `radius` of the hull of `corners`: the hull of a ball at each.
pub fn rounded(corners: &[Vec3], radius: f32) -> Vec<Vertex> {
    let mut ball: Vec<_> = capsule().iter().map(|vertex| vertex.position).collect();
    ball.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    ball.dedup();
    let points: Vec<_> = corners
        .iter()
        .flat_map(|&corner| ball.iter().map(move |&out| corner + Vec3::from(out) * radius))
        .collect();
    let Ok(hull) = Collider::hull(&points) else { return Vec::new() };
    let Some(PartShape::Hull(faces)) = hull.parts().next().map(|part| part.shape()) else {
        return Vec::new();
    };
    let corners = |face: &[u32]| {
        face.iter().map(|&index| faces.vertices()[index as usize]).collect::<Vec<_>>()
    };
    faces.iter().flat_map(|face| facet(&corners(face))).collect()
}

/// The outline of all within `radius` of a polygon, whose corners run anticlockwise.
pub fn rounded_outline(corners: &[Vec2], radius: f32) -> Vec<Vec3> {
    let outward =
        |side: usize| -(corners[(side + 1) % corners.len()] - corners[side]).perp().normalize();
    let arc = |corner: usize| {
        let before = outward((corner + corners.len() - 1) % corners.len());
        let step = before.angle_to(outward(corner)) / f32::from(FACETS[1]);
        (0..=FACETS[1]).map(move |nth| {
            corners[corner] + Vec2::from_angle(step * f32::from(nth)).rotate(before) * radius
        })
    };
    (0..corners.len()).flat_map(arc).map(|point| point.extend(0.0)).collect()
}

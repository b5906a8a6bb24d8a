//! One contact of the current pass.

use hecs::Entity;

use crate::bodies::{Flags, Geometry, StepParams, TouchedPart};
use crate::contacts::{ContactPoint, Contacts};
use crate::math::{Coordinates, Xyz, min};
use crate::settings::Layer;
use crate::shapes::Dim;

/// The widest gap that counts as touching, as a share of the first body's margin.
const TOUCHING: f32 = 0.5;

/// Two bodies that touch in this pass, along one normal.
///
/// The first body is dynamic, and two bodies come in the same order for as long as both live.
/// Compounds and meshes can have several contacts with one body.
#[derive(Clone, Copy)]
pub struct PassContact<'a, D: Dim> {
    geometry: &'a Geometry<D>,
    bodies: [usize; 2],
    normal: D::Vector,

    points: &'a [ContactPoint],
    impulse: f32,
}

impl<D: Dim> PassContact<'_, D> {
    /// The two entities.
    #[inline]
    pub fn entities(&self) -> [Entity; 2] {
        self.bodies.map(|body| self.geometry.entities[body])
    }

    /// The index of each body in the [`Columns`](crate::generic::Columns).
    #[inline]
    pub fn indices(&self) -> [usize; 2] {
        self.bodies
    }

    /// The layer of each body's collider; for a compound, that of the [part](Self::parts) that touches.
    #[inline]
    pub fn layers(&self) -> [Layer; 2] {
        [0, 1].map(|side| match self.geometry.flags[self.bodies[side]] {
            flags if flags.has(Flags::COMPOUND) => self.part(side).layer,
            flags => Layer::from_index(flags.layer()),
        })
    }

    /// The part of each body's collider at the contact, with its element and material. For a compound
    /// or a mesh this is a small query.
    pub fn parts(&self) -> [TouchedPart; 2] {
        [0, 1].map(|side| self.part(side))
    }

    fn part(&self, side: usize) -> TouchedPart {
        let to_skin = self.normal * (self.gap() * [-0.5, 0.5][side]);
        self.geometry.part_at(self.bodies[side], self.point() + to_skin)
    }

    /// The unit vector from the first body towards the second.
    #[inline]
    pub fn normal(&self) -> D::Vector {
        self.normal
    }

    /// One to four points in the world, each midway between the skins as they were at the start
    /// of the pass.
    #[inline]
    pub fn points(&self) -> impl ExactSizeIterator<Item = D::Vector> {
        let (centre, normal) = (self.geometry.centre(self.bodies[0]), self.normal);
        self.points
            .iter()
            .map(move |point| centre + point.arm.get::<D::Vector>() + normal * (0.5 * point.gap))
    }

    /// The mean of the [`points`](Self::points).
    #[inline]
    pub fn point(&self) -> D::Vector {
        self.points().fold(D::Vector::ZERO, |sum, point| sum + point) / self.points.len() as f32
    }

    /// The least distance between the skins at the start of the pass; negative if they overlapped.
    #[inline]
    pub fn gap(&self) -> f32 {
        self.points.iter().map(|point| point.gap).fold(f32::INFINITY, min)
    }

    /// The impulse with which the solver has pushed the two apart in this pass. Over
    /// `PhysicsTime::delta`, it is the load.
    #[inline]
    pub fn impulse(&self) -> f32 {
        self.impulse
    }
}

/// Calls `visit` on each contact of one block that touches, or has pushed.
#[inline]
pub(super) fn visit_block<D: Dim>(
    contacts: &Contacts<D>,
    geometry: &Geometry<D>,
    params: &StepParams,
    block: usize,
    mut visit: impl FnMut(PassContact<'_, D>),
) {
    let mut offer = |bodies: [u32; 2], normal, points: &[ContactPoint], impulse: f32| {
        let bodies = bodies.map(|body| body as usize);
        let contact = PassContact { geometry, bodies, normal, points, impulse };
        let touching = TOUCHING * params.margin(geometry.radius(bodies[0]));
        let teleported = (geometry.flags[bodies[0]] | geometry.flags[bodies[1]]).has(Flags::FRESH);
        if (impulse > 0.0 || contact.gap() <= touching) && !teleported {
            visit(contact);
        }
    };
    for (cache, both_dynamic) in [(&contacts.round, true), (&contacts.sphere_static, false)] {
        for (owner, other, touch) in cache.lists()[block].iter() {
            // Either may have found the pair; a patch has the lower index first, and so must this.
            let (bodies, normal) = match both_dynamic && other < owner {
                true => ([other, owner], -touch.normal.get::<D::Vector>()),
                false => ([owner, other], touch.normal.get()),
            };
            let arm = Xyz::new(normal * geometry.radius(bodies[0] as usize));
            offer(bodies, normal, &[ContactPoint { arm, gap: touch.gap }], touch.total_impulse);
        }
    }
    for manifold in
        contacts.general.lists()[block].data.iter().filter(|manifold| manifold.is_solid())
    {
        offer(manifold.bodies, manifold.normal.get(), manifold.points(), manifold.total_impulse);
    }
}

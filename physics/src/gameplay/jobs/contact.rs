//! One contact of the current pass.

use hecs::Entity;

use crate::bodies::{Flags, Geometry, Tuning};
use crate::contacts::Contacts;
use crate::math::{Coordinates, Quad, min};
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
    /// From the first body's centre of mass to each point on its skin, and the gap there.
    arms: &'a [Quad],
    impulse: f32,
}

impl<D: Dim> PassContact<'_, D> {
    /// The two entities.
    #[inline]
    pub fn entities(&self) -> [Entity; 2] {
        self.bodies.map(|body| self.geometry.entities[body])
    }

    /// The index of each body in the [`Columns`](super::Columns).
    #[inline]
    pub fn indices(&self) -> [usize; 2] {
        self.bodies
    }

    /// The layer of each body's collider, or of the first part of a compound.
    #[inline]
    pub fn layers(&self) -> [Layer; 2] {
        self.bodies.map(|body| Layer::from_index(self.geometry.flags[body].layer()))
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
        self.arms
            .iter()
            .map(move |arm| centre + arm.get::<D::Vector>() + normal * (0.5 * arm.tag()))
    }

    /// The mean of the [`points`](Self::points).
    #[inline]
    pub fn point(&self) -> D::Vector {
        self.points().fold(D::Vector::ZERO, |sum, point| sum + point) / self.arms.len() as f32
    }

    /// The least distance between the skins at the start of the pass; negative if they overlapped.
    #[inline]
    pub fn gap(&self) -> f32 {
        self.arms.iter().map(|arm| arm.tag()).fold(f32::INFINITY, min)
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
    tuning: &Tuning,
    block: usize,
    mut visit: impl FnMut(PassContact<'_, D>),
) {
    let mut offer = |bodies: [u32; 2], normal, arms: &[Quad], impulse: f32| {
        let bodies = bodies.map(|body| body as usize);
        let contact = PassContact { geometry, bodies, normal, arms, impulse };
        let touching = TOUCHING * tuning.margin(geometry.radius(bodies[0]));
        let teleported = (geometry.flags[bodies[0]] | geometry.flags[bodies[1]]).has(Flags::FRESH);
        if (impulse > 0.0 || contact.gap() <= touching) && !teleported {
            visit(contact);
        }
    };
    for (cache, both_dynamic) in [(&contacts.round, true), (&contacts.grounded, false)] {
        for (owner, other, touch) in cache.lists()[block].iter() {
            // Either may have found the pair; a patch has the lower index first, and so must this.
            let (bodies, normal) = match both_dynamic && other < owner {
                true => ([other, owner], -touch.normal.get::<D::Vector>()),
                false => ([owner, other], touch.normal.get()),
            };
            let arm = Quad::new(normal * geometry.radius(bodies[0] as usize), touch.gap());
            offer(bodies, normal, &[arm], touch.total_impulse());
        }
    }
    for patch in contacts.general.lists()[block].data.iter().filter(|patch| patch.is_solid()) {
        offer(patch.bodies, patch.normal.get(), patch.points(), patch.total_impulse());
    }
}

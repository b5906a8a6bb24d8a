//! The game's say in a contact, before it is solved.

use hecs::Entity;

use super::material::ContactMaterial;
use crate::bodies::TouchedPart;
use crate::math::{Coordinates, clamp};
use crate::settings::Layer;
use crate::shapes::Dim;

type Function<D> = dyn Fn(&mut ContactEdit<D>) + Send + Sync;

/// The function that contacts go through when one of their colliders asks for it.
pub struct ContactFilter<D: Dim>(pub Option<Box<Function<D>>>);

impl<D: Dim> ContactFilter<D> {
    pub(super) fn apply(&self, mut contact: ContactEdit<D>) -> Option<ContactMaterial<D>> {
        if let Some(filter) = &self.0 {
            filter(&mut contact);
        }
        contact.kept.then_some(contact.material)
    }
}

/// A contact that is about to be solved, as the contact filter sees it.
///
/// The setters keep a value within its range, and ignore one that is not finite.
#[derive(Debug)]
pub struct ContactEdit<D: Dim> {
    entities: [Entity; 2],
    parts: [TouchedPart; 2],
    normal: D::Vector,
    point: D::Vector,
    material: ContactMaterial<D>,
    kept: bool,
}

/// The largest friction or surface speed that a filter can set.
const LARGEST: f32 = 1e6;

impl<D: Dim> ContactEdit<D> {
    pub(super) fn new(
        entities: [Entity; 2],
        parts: [TouchedPart; 2],
        normal: D::Vector,
        point: D::Vector,
        material: ContactMaterial<D>,
    ) -> Self {
        Self { entities, parts, normal, point, material, kept: true }
    }

    /// The two entities. The first is a dynamic body or a character.
    pub fn entities(&self) -> [Entity; 2] {
        self.entities
    }

    /// The layers of the two parts that touch.
    pub fn layers(&self) -> [Layer; 2] {
        self.parts.map(|part| part.layer)
    }

    /// The two parts that touch, each with its element and material.
    pub fn parts(&self) -> [TouchedPart; 2] {
        self.parts
    }

    /// The unit normal, from the first entity to the second.
    pub fn normal(&self) -> D::Vector {
        self.normal
    }

    /// A point of the contact, in the world.
    pub fn point(&self) -> D::Vector {
        self.point
    }

    /// The pair's coefficient of friction.
    pub fn friction(&self) -> f32 {
        self.material.friction
    }

    /// Sets [`friction`](Self::friction).
    pub fn set_friction(&mut self, friction: f32) {
        if friction.is_finite() {
            self.material.friction = clamp(friction, 0.0, LARGEST);
        }
    }

    /// The pair's restitution.
    pub fn restitution(&self) -> f32 {
        self.material.restitution
    }

    /// Sets [`restitution`](Self::restitution).
    pub fn set_restitution(&mut self, restitution: f32) {
        if restitution.is_finite() {
            self.material.restitution = clamp(restitution, 0.0, 1.0);
        }
    }

    /// The velocity, in the world, at which friction carries the first entity along the second.
    pub fn surface_velocity(&self) -> D::Vector {
        self.material.surface_velocity
    }

    /// Sets [`surface_velocity`](Self::surface_velocity).
    pub fn set_surface_velocity(&mut self, velocity: D::Vector) {
        if velocity.is_finite() {
            self.material.surface_velocity = velocity.map(|speed| clamp(speed, -LARGEST, LARGEST));
        }
    }

    /// Drops the contact: in this pass the two go through each other.
    pub fn discard(&mut self) {
        self.kept = false;
    }
}

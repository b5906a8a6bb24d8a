//! One table of a scene file, ready to spawn.

use std::sync::Arc;

use hecs::{Entity, EntityBuilder, World};

use super::lattice::Lattice;
use super::{Extra, SceneId};
use crate::components::{
    Collider, GravitySource, LodCamera, Name, RenderTransform, RigidBody, Surface, Transform,
    Velocity,
};
use crate::shapes::Dim;

/// What one table makes: one entity, or the bodies or joints of a lattice.
#[derive(Clone)]
pub(super) struct Entry<D: Dim> {
    pub name: Name,
    pub extra: Option<Extra>,
    pub role: Role<D>,
    pub places: Lattice<D>,
}

#[derive(Clone)]
pub(super) enum Role<D: Dim> {
    Body(RigidBody, Collider<D>),
    Surface(Surface<D>),
    GravitySource(GravitySource),
    Camera(LodCamera<D>),
    /// It has no place, and gets its component from a [`Link`].
    Joint,
}

/// Work that must wait until the entities exist, because it names them. It is given them by
/// [`SceneId`], with `None` for each that a hook left out.
pub(super) type Link = Arc<dyn Fn(&mut World, &[Option<Entity>]) + Send + Sync>;

impl<D: Dim> Entry<D> {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn is_body(&self) -> bool {
        matches!(self.role, Role::Body(..))
    }

    /// Gathers the components of one of its entities.
    pub fn gather(
        &self,
        components: &mut EntityBuilder,
        id: SceneId,
        (transform, velocity): (Transform<D>, Velocity<D>),
        interpolate: bool,
    ) {
        components.add_bundle((id, self.name.clone()));
        if !matches!(self.role, Role::Joint) {
            components.add(transform);
        }
        match &self.role {
            Role::Body(body, collider) => {
                components.add_bundle((body.clone(), collider.clone(), velocity))
            }
            Role::Surface(surface) => components.add(surface.clone()),
            Role::GravitySource(source) => components.add(*source),
            Role::Camera(camera) => components.add(*camera),
            Role::Joint => components,
        };
        if interpolate && matches!(self.role, Role::Body(..) | Role::Surface(_)) {
            components.add(RenderTransform(transform));
        }
        if let Some(extra) = &self.extra {
            components.add(extra.clone());
        }
    }
}

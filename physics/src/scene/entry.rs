//! One table of a scene file, ready to spawn.

use std::sync::Arc;

use hecs::{Entity, EntityBuilder, World};

use super::components::{Extra, SceneId};
use super::lattice::Places;
use crate::components::{
    Collider, GravitySource, LodCamera, Name, RenderTransform, RigidBody, Surface, Transform,
    Velocity,
};
use crate::shapes::Dim;

/// What one table makes: one entity, or the bodies or joints of a lattice. A file may hold ten
/// million, so it is kept small.
#[derive(Clone)]
pub(super) struct Entry<D: Dim> {
    pub name: Name,
    pub extra: Option<Extra>,
    pub template: Arc<Template<D>>,
    pub places: Places<D>,
}

/// The components that tell what an entity is. Tables that are alike share one.
#[derive(PartialEq)]
pub(super) enum Template<D: Dim> {
    Body(RigidBody, Collider<D>),
    Surface(Surface<D>),
    GravitySource(GravitySource),
    Camera(LodCamera<D>),
    /// It has no place, and gets its component from a [`DeferredStep`].
    Joint,
}

/// Work that must wait until the entities exist, because it names them. It is given them by
/// [`SceneId`], with `None` for each that a hook left out.
pub(super) type DeferredStep = Arc<dyn Fn(&mut World, &[Option<Entity>]) + Send + Sync>;

impl<D: Dim> Entry<D> {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn is_body(&self) -> bool {
        matches!(*self.template, Template::Body(..))
    }

    /// Adds the components of one of its entities.
    pub fn add_components(
        &self,
        components: &mut EntityBuilder,
        id: SceneId,
        (transform, velocity): (Transform<D>, Velocity<D>),
        interpolate: bool,
    ) {
        components.add_bundle((id, self.name.clone()));
        if !matches!(*self.template, Template::Joint) {
            components.add(transform);
        }
        match &*self.template {
            Template::Body(body, collider) => {
                components.add_bundle((body.clone(), collider.clone(), velocity))
            }
            Template::Surface(surface) => components.add(surface.clone()),
            Template::GravitySource(source) => components.add(*source),
            Template::Camera(camera) => components.add(*camera),
            Template::Joint => components,
        };
        if interpolate && matches!(*self.template, Template::Body(..) | Template::Surface(_)) {
            components.add(RenderTransform(transform));
        }
        if let Some(extra) = &self.extra {
            components.add(extra.clone());
        }
    }
}

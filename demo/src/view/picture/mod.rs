//! What a frame shows, as lists of instances. Nothing here knows of the graphics card.

pub mod flat;
mod instance;
mod models;
pub mod palette;
pub mod solid;

use scree_physics::generic::{Bodies, Collider, PartShape, RenderTransform, Surface, Transform};
use scree_physics::hecs::Entity;
use scree_physics::scheduler::{Query, SystemParam};
use scree_physics::{BodyKind, RigidBody};

use super::camera::Camera;
use super::dimension::Shown;
use crate::games::Tint;
pub use instance::Instance;
use instance::Marking;
use models::Models;
pub use models::{Model, Vertex};
use palette::{Colour, Colouring};

#[derive(Default)]
pub struct Picture {
    pub balls: Vec<Instance>,
    pub models: Models,
    pub tiles_behind: Vec<Instance>,
    pub tiles: Vec<Instance>,
    pub lines: Vec<Instance>,
    /// Of the scene as it was loaded.
    pub scene_radius: f32,
    /// The first id of a dynamic body in that scene, and how many ids they span.
    pub strata: (f32, f32),
}

/// One part of a collider or surface, about to be drawn.
pub struct Piece<'a, D: Shown> {
    shape: PartShape<'a, D>,
    /// Its place and colour.
    instance: Instance,
    moves: bool,
    owner: Option<&'a Collider<D>>,
}

/// What decides the look of a frame, besides the world.
pub struct Look<'a> {
    pub camera: &'a Camera,
    pub colouring: Colouring,
    pub held: Option<Entity>,
}

/// There is no `RenderTransform` when `time.interpolate` is false.
type Placed<D> =
    (Option<&'static RenderTransform<D>>, &'static Transform<D>, Option<&'static Tint>);
type Solid<D> = (Entity, &'static Collider<D>, Option<&'static RigidBody>, Placed<D>);

/// All that there is to draw.
#[derive(SystemParam)]
pub struct Sights<'a, D: Shown> {
    colliders: Query<'a, Solid<D>>,
    surfaces: Query<'a, (&'static Surface<D>, Placed<D>)>,
    bodies: Bodies<'a, D>,
}

impl Picture {
    pub fn instance_count(&self) -> usize {
        let lists = [&self.balls, &self.tiles_behind, &self.tiles, &self.lines].map(Vec::len);
        self.models.iter().map(Model::instance_count).chain(lists).sum()
    }

    /// Replaces all that it shows.
    pub fn paint<D: Shown>(
        &mut self,
        Sights { colliders, surfaces, bodies }: &Sights<D>,
        look: &Look,
    ) {
        [&mut self.balls, &mut self.tiles_behind, &mut self.tiles, &mut self.lines]
            .into_iter()
            .for_each(Vec::clear);
        self.models.clear();
        let (first, count) = self.strata;

        for (surface, (drawn, transform, tint)) in surfaces.iter().filter(|(it, _)| it.enabled()) {
            let colour = tint.map_or(palette::SURFACE, |tint| tint.0);
            let instance = placed(drawn.map_or(transform, |drawn| drawn), colour);
            let piece =
                Piece { shape: surface.part().shape(), instance, moves: false, owner: None };
            D::draw(self, piece, look.camera);
        }
        for (entity, collider, body, (drawn, transform, tint)) in colliders.iter() {
            if !collider.enabled() || body.is_some_and(|body| !body.enabled()) {
                continue;
            }
            let kind = body.map_or(BodyKind::Static, RigidBody::kind);
            let told = (kind == BodyKind::Dynamic).then(|| look.tells(entity, bodies)).flatten();
            let chosen = told.or(tint.map(|tint| tint.0));
            let whole = placed(drawn.map_or(transform, |drawn| drawn), palette::STATIC);
            for part in collider.parts() {
                let colour = chosen.unwrap_or(match kind {
                    _ if part.sensor() => palette::SENSOR,
                    BodyKind::Dynamic => palette::stratum((entity.id() as f32 - first) / count),
                    BodyKind::Kinematic => palette::KINEMATIC,
                    BodyKind::Static if part.one_way() => palette::ONE_WAY,
                    BodyKind::Static => palette::STATIC,
                });
                let (mut instance, offset) = (whole.coloured(colour), part.offset());
                if offset != Transform::IDENTITY {
                    instance = instance.offset(D::lift(offset.position), D::quat(offset.rotation));
                }
                let (moves, owner) = (kind != BodyKind::Static, Some(collider));
                D::draw(self, Piece { shape: part.shape(), instance, moves, owner }, look.camera);
            }
        }
    }
}

impl Look<'_> {
    /// The colour of a dynamic body, if it is to tell something.
    fn tells<D: Shown>(&self, entity: Entity, bodies: &Bodies<D>) -> Option<Colour> {
        match self.colouring {
            _ if self.held == Some(entity) => Some(palette::HELD),
            Colouring::Body => None,
            Colouring::Sleep => Some(palette::SLEEP[usize::from(bodies.get(entity)?.is_asleep())]),
            Colouring::Tier => Some(palette::TIERS[bodies.get(entity)?.tier()]),
        }
    }
}

fn placed<D: Shown>(transform: &Transform<D>, colour: Colour) -> Instance {
    Instance::new(D::lift(transform.position), D::quat(transform.rotation), colour)
}

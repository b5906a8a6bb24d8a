//! From the world to a [`Picture`].

use scree_physics::generic::{Bodies, Collider, RenderTransform, Surface, Transform};
use scree_physics::hecs::Entity;
use scree_physics::scheduler::{Query, SystemParam};
use scree_physics::{BodyKind, D2, D3, RigidBody};

use super::instance::Instance;
use super::lists::{DrawnPart, Picture};
use super::palette::{self, Colour, Colouring};
use super::{d2, d3};
use crate::games::Tint;
use crate::view::camera::Camera;
use crate::view::dimension::ViewDim;

/// A dimension whose shapes can be drawn.
pub trait DrawDim: ViewDim {
    fn draw(picture: &mut Picture, part: DrawnPart<Self>, camera: &Camera);
}

impl DrawDim for D2 {
    fn draw(picture: &mut Picture, part: DrawnPart<Self>, camera: &Camera) {
        d2::draw(picture, part, camera);
    }
}

impl DrawDim for D3 {
    fn draw(picture: &mut Picture, part: DrawnPart<Self>, camera: &Camera) {
        d3::draw(picture, part, camera);
    }
}

/// What decides the look of a frame, besides the world.
pub struct DrawOptions<'a> {
    pub camera: &'a Camera,
    pub colouring: Colouring,
    pub held: Option<Entity>,
    pub selected: Option<Entity>,
}

/// There is no `RenderTransform` when `time.interpolate` is false.
type Placed<D> =
    (Option<&'static RenderTransform<D>>, &'static Transform<D>, Option<&'static Tint>);
type Solid<D> = (Entity, &'static Collider<D>, Option<&'static RigidBody>, Placed<D>);

/// All that there is to draw.
#[derive(SystemParam)]
pub struct DrawQueries<'a, D: ViewDim> {
    colliders: Query<'a, Solid<D>>,
    surfaces: Query<'a, (&'static Surface<D>, Placed<D>)>,
    bodies: Bodies<'a, D>,
}

impl Picture {
    /// Replaces all that it shows.
    pub fn paint<D: DrawDim>(
        &mut self,
        DrawQueries { colliders, surfaces, bodies }: &DrawQueries<D>,
        look: &DrawOptions,
    ) {
        [&mut self.balls, &mut self.tiles_behind, &mut self.tiles, &mut self.lines]
            .into_iter()
            .for_each(Vec::clear);
        self.models.clear();
        let (first, count) = self.strata;

        for (surface, (drawn, transform, tint)) in surfaces.iter().filter(|(it, _)| it.enabled()) {
            let colour = tint.map_or(palette::SURFACE, |tint| tint.0);
            let instance = placed(drawn.map_or(transform, |drawn| drawn), colour);
            let part =
                DrawnPart { shape: surface.part().shape(), instance, moves: false, owner: None };
            D::draw(self, part, look.camera);
        }
        for (entity, collider, body, (drawn, transform, tint)) in colliders.iter() {
            if !collider.enabled() || body.is_some_and(|body| !body.enabled()) {
                continue;
            }
            let kind = body.map_or(BodyKind::Static, RigidBody::kind);
            let told =
                (kind == BodyKind::Dynamic).then(|| look.state_colour(entity, bodies)).flatten();
            let chosen = told.or(tint.map(|tint| tint.0));
            let is_selected = look.selected == Some(entity);
            let whole = placed(drawn.map_or(transform, |drawn| drawn), palette::STATIC);
            for part in collider.parts() {
                let colour = chosen.unwrap_or(match kind {
                    _ if part.sensor() => palette::SENSOR,
                    BodyKind::Dynamic => palette::stratum((entity.id() as f32 - first) / count),
                    BodyKind::Kinematic => palette::KINEMATIC,
                    BodyKind::Static if part.one_way() => palette::ONE_WAY,
                    BodyKind::Static => palette::STATIC,
                });
                let colour = if is_selected { palette::highlighted(colour) } else { colour };
                let (mut instance, offset) = (whole.coloured(colour), part.offset());
                if offset != Transform::IDENTITY {
                    instance = instance.offset(D::lift(offset.position), D::quat(offset.rotation));
                }
                let (moves, owner) = (kind != BodyKind::Static, Some(collider));
                D::draw(
                    self,
                    DrawnPart { shape: part.shape(), instance, moves, owner },
                    look.camera,
                );
            }
        }
    }
}

impl DrawOptions<'_> {
    /// The colour of a dynamic body, if it is to tell something.
    fn state_colour<D: ViewDim>(&self, entity: Entity, bodies: &Bodies<D>) -> Option<Colour> {
        match self.colouring {
            _ if self.held == Some(entity) => Some(palette::HELD),
            Colouring::Body => None,
            Colouring::Sleep => Some(palette::SLEEP[usize::from(bodies.get(entity)?.is_asleep())]),
            Colouring::Tier => Some(palette::TIERS[bodies.get(entity)?.tier()]),
        }
    }
}

fn placed<D: ViewDim>(transform: &Transform<D>, colour: Colour) -> Instance {
    Instance::new(D::lift(transform.position), D::quat(transform.rotation), colour)
}

//! A running scene of either dimension.

use std::path::Path;

use scree_physics::generic::{
    Bodies, DebugDraw, LodCamera, Physics, Queries, QueryHit, RenderTransform, Scene, Transform,
};
use scree_physics::glam::{Vec2, Vec3};
use scree_physics::hecs::Or;
use scree_physics::scheduler::prelude::*;
use scree_physics::{BodyKind, D2, D3, Name, RigidBody, SettingsWatch};

use super::camera::Camera;
use super::dimension::ViewDim;
use super::extent;
use super::grab::{Grab, drag};
use super::history::History;
use super::inspection::{Inspection, Physical};
use super::overlay::{Lines, Overlay};
use super::picture::{DrawDim, DrawOptions, DrawQueries, Instance, Picture, palette};
use super::source::Source;
use crate::error::Result;
use crate::games::{Follow, Game};
use crate::input::Playable;

/// The shape of the view, until it is known.
const USUAL_ASPECT: f32 = 1.3;
/// How fast the camera closes on what it follows, as a share of the gap each second.
const FOLLOWING: f32 = 5.0;
/// The length of a drawn normal, in half heights of the view.
const MARK: f32 = 0.08;

pub struct Stage {
    pub world: World,
    pub schedule: Schedule,
    pub camera: Camera,
    pub picture: Picture,
    pub history: History,
    pub selected: Option<Entity>,
    /// Of what is selected, as of the last picture.
    pub inspection: Option<Inspection>,
    /// The box to frame once the shape of the view is known, unless the camera has been placed.
    pub unframed: Option<[Vec3; 2]>,
}

/// Calls a method that is generic over the dimension, in that of the stage.
macro_rules! in_its_dimension {
    ($stage:ident.$method:ident($($argument:expr),*)) => {
        match $stage.camera.is_flat {
            true => $stage.$method::<D2>($($argument),*),
            false => $stage.$method::<D3>($($argument),*),
        }
    };
}

impl Stage {
    /// Starts a scene file or sample. Saving the `settings` file will change it as it runs.
    pub fn open(source: &Source, settings: Option<&Path>) -> Result<Self> {
        let watch = settings.map(SettingsWatch::new).transpose()?;
        let base = watch.as_ref().map(|watch| watch.settings().clone()).unwrap_or_default();
        match source.read(&base)? {
            (Playable::D2(scene), game) => Self::start(&scene, game, watch),
            (Playable::D3(scene), game) => Self::start(&scene, game, watch),
        }
    }

    fn start<D: ViewDim>(
        scene: &Scene<D>,
        game: Option<Game>,
        watch: Option<SettingsWatch>,
    ) -> Result<Self> {
        let mut world = World::new();
        scene.spawn(&mut world);
        game.inspect(|game| (game.spawn)(&mut world));
        let physics = Physics::<D>::new(scene.settings().clone());
        let mut schedule = Schedule::builder().add((physics, game, watch, drag::<D>)).build()?;
        schedule.record_timings(true);
        History::install::<D>(schedule.resources_mut());
        // A frame of no length, in which a game can load its first level.
        schedule.update(&mut world, 0.0)?;

        let bounds = extent::of::<D>(&world);
        let mut camera = Camera::framing(D::AXES == 2, bounds, USUAL_ASPECT);
        if let Some(first) = world.query_mut::<&LodCamera<D>>().into_iter().next() {
            camera.place(D::lift(first.position), D::lift(first.forward));
        }
        let is_placed =
            world.query_mut::<Or<&LodCamera<D>, &Follow>>().into_iter().next().is_some();
        let is_dynamic = |(_, body): &(Entity, &RigidBody)| body.kind() == BodyKind::Dynamic;
        let ids = world.query_mut::<(Entity, &RigidBody)>().into_iter().filter(is_dynamic);
        let ids =
            ids.fold((u32::MAX, 0), |(low, high), (it, _)| (it.id().min(low), it.id().max(high)));
        let strata = (ids.0 as f32, ids.1.saturating_sub(ids.0).max(1) as f32);
        let scene_radius = bounds[0].distance(bounds[1]) / 2.0;
        let picture = Picture { scene_radius, strata, ..Picture::default() };

        let mut stage = Self {
            world,
            schedule,
            camera,
            picture,
            history: History::default(),
            selected: None,
            inspection: None,
            unframed: (!is_placed).then_some(bounds),
        };
        if let Some(follow) = stage.world.query_mut::<&Follow>().into_iter().next() {
            stage.camera.zoom(stage.camera.half_height() / follow.half_height, Vec2::ZERO);
        }
        stage.steer::<D>(1.0);
        Ok(stage)
    }

    /// Frames the scene, the first time that it is given the shape of the view.
    pub fn fit(&mut self, aspect: f32) {
        if let Some(bounds) = self.unframed.take() {
            self.camera = Camera::framing(self.camera.is_flat, bounds, aspect);
        }
    }

    /// Runs a frame of `seconds`.
    pub fn update(&mut self, seconds: f64) -> Result {
        if seconds > 0.0 {
            in_its_dimension!(self.record())?;
        }
        let outcome = self.schedule.update(&mut self.world, seconds);
        in_its_dimension!(self.steer(1.0 - (-FOLLOWING * seconds as f32).exp()));
        Ok(outcome?)
    }

    fn record<D: ViewDim>(&mut self) -> Result {
        self.history.record::<D>(&mut self.schedule, &mut self.world)
    }

    /// Goes back to the start of the frame that led to `tick`, as far as the history reaches.
    pub fn rewind(&mut self, tick: u64) -> Result {
        in_its_dimension!(self.rewind_in(tick))
    }

    fn rewind_in<D: ViewDim>(&mut self, tick: u64) -> Result {
        self.history.rewind::<D>(tick, &mut self.schedule, &mut self.world)
    }

    pub fn state_hash(&mut self) -> Result<u64> {
        in_its_dimension!(self.state_hash_in())
    }

    fn state_hash_in<D: ViewDim>(&mut self) -> Result<u64> {
        Ok(self.schedule.run(&mut self.world, |bodies: Bodies<D>| bodies.state_hash())?)
    }

    /// Moves the camera a `share` of the way to what it follows, and tells physics where it is.
    fn steer<D: ViewDim>(&mut self, share: f32) {
        type Followed<'a, D> = (Option<&'a RenderTransform<D>>, &'a Transform<D>);
        let camera = &mut self.camera;
        for (drawn, at) in self.world.query_mut::<With<Followed<D>, &Follow>>() {
            let position = D::lift(drawn.map_or(at.position, |drawn| drawn.position));
            camera.target =
                camera.target.lerp(position + Vec3::Y * 0.2 * camera.half_height(), share);
        }
        if let Some(first) = self.world.query_mut::<&mut LodCamera<D>>().into_iter().next() {
            first.position = D::lower(camera.eye());
            // A flat view keeps the direction that the scene gave it.
            if !camera.is_flat {
                first.forward = D::lower(camera.forward());
            }
        }
    }

    /// Brings [`Self::picture`] and [`Self::inspection`] up to date.
    pub fn paint(&mut self, overlay: &Overlay) -> Result {
        in_its_dimension!(self.paint_in(overlay))
    }

    fn paint_in<D: DrawDim>(&mut self, overlay: &Overlay) -> Result {
        let held = self.schedule.resources().get::<Grab>().map(|grab| grab.entity);
        let look = DrawOptions {
            camera: &self.camera,
            colouring: overlay.colouring,
            held,
            selected: self.selected,
        };
        let paint = |(queries, lines): (DrawQueries<D>, Lines<D>)| {
            self.picture.paint(&queries, &look);
            overlay.draw(lines, &mut self.picture.lines);
        };
        self.schedule.run(&mut self.world, paint)?;
        self.inspection = None;
        self.selected.map_or(Ok(()), |entity| self.inspect::<D>(entity))
    }

    fn inspect<D: ViewDim>(&mut self, entity: Entity) -> Result {
        let Self { schedule, world, .. } = self;
        let contacts = schedule.run(world, |debug: DebugDraw<D>| debug.contacts_of(entity))?;
        let length = MARK * self.camera.half_height();
        self.picture.lines.extend(contacts.iter().map(|it| {
            let end = it.point + it.normal * length;
            Instance::line(D::lift(it.point), D::lift(end), palette::CONTACT)
        }));
        self.inspection = schedule.run(world, |(world, physical): (&World, Physical<D>)| {
            Inspection::of(entity, world, &physical, contacts)
        })?;
        Ok(())
    }

    /// Selects what is seen at `place`, or nothing. What moves comes first, even behind a wall.
    pub fn select(&mut self, place: Vec2) -> Result {
        in_its_dimension!(self.select_in(place))
    }

    fn select_in<D: ViewDim>(&mut self, place: Vec2) -> Result {
        let pick = |(queries, bodies): (Queries<D>, Bodies<D>)| {
            let mut hits = [QueryHit::default(); 8];
            let count = D::seen_at(place, &self.camera, &queries, &mut hits);
            let seen = hits.iter().take(count).filter_map(|hit| bodies.get(hit.entity));
            seen.min_by_key(|body| body.kind() == BodyKind::Static).map(|body| body.entity())
        };
        self.selected = self.schedule.run(&mut self.world, pick)?;
        Ok(())
    }

    /// Selects the first entity with this name.
    pub fn select_named(&mut self, name: &str) -> Result {
        let all = self.world.query_mut::<(Entity, &Name)>().into_iter();
        let named = all.filter(|(_, its)| its.as_str() == name).map(|(entity, _)| entity);
        let first = named.min_by_key(|entity| entity.id());
        self.selected = Some(first.ok_or(format!("--select {name}: no body has this name"))?);
        Ok(())
    }

    /// Takes hold of the body that is seen at `place`, if there is one.
    pub fn grab(&mut self, place: Vec2) -> Result {
        in_its_dimension!(self.grab_in(place))
    }

    fn grab_in<D: ViewDim>(&mut self, place: Vec2) -> Result {
        let grab =
            self.schedule.run(&mut self.world, |(queries, bodies): (Queries<D>, Bodies<D>)| {
                Grab::at(place, &self.camera, &queries, &bodies)
            })?;
        if let Some(grab) = grab {
            self.schedule.resources_mut().insert(grab);
        }
        Ok(())
    }

    /// Pulls the held body towards `place`. False if none is held.
    pub fn drag(&mut self, place: Vec2) -> bool {
        let grab = self.schedule.resources().get_mut::<Grab>();
        grab.map(|mut grab| grab.goal = self.camera.point_at(place, grab.goal)).is_some()
    }

    pub fn release(&mut self) {
        self.schedule.resources_mut().remove::<Grab>();
    }
}

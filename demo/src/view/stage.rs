//! A running scene of either dimension.

use std::path::Path;

use scree_physics::generic::{
    Bodies, LodCamera, Physics, Queries, RenderTransform, Scene, Transform,
};
use scree_physics::glam::{Vec2, Vec3};
use scree_physics::scheduler::prelude::*;
use scree_physics::{BodyKind, D2, D3, RigidBody, SettingsWatch};

use super::camera::Camera;
use super::dimension::ViewDim;
use super::extent;
use super::grab::{Grab, drag};
use super::overlay::{Lines, Overlay};
use super::picture::{DrawDim, DrawOptions, DrawQueries, Picture};
use crate::error::Result;
use crate::games::{Follow, Game};
use crate::input::{self, Playable};

/// The shape of the view in a window that has just opened.
const USUAL_ASPECT: f32 = 1.3;
/// How fast the camera closes on what it follows, as a share of the gap each second.
const FOLLOWING: f32 = 5.0;

pub struct Stage {
    pub world: World,
    pub schedule: Schedule,
    pub camera: Camera,
    pub picture: Picture,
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
    pub fn open(name: &Path, settings: Option<&Path>) -> Result<Self> {
        let watch = settings.map(SettingsWatch::new).transpose()?;
        let base = watch.as_ref().map(|watch| watch.settings().clone()).unwrap_or_default();
        match input::playable(name, &base)? {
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
        // A frame of no length, in which a game can load its first level.
        schedule.update(&mut world, 0.0)?;

        let bounds = extent::of::<D>(&world);
        let mut camera = Camera::framing(D::AXES == 2, bounds, USUAL_ASPECT);
        if let Some(first) = world.query_mut::<&LodCamera<D>>().into_iter().next() {
            camera.place(D::lift(first.position), D::lift(first.forward));
        }
        let is_dynamic = |(_, body): &(Entity, &RigidBody)| body.kind() == BodyKind::Dynamic;
        let ids = world.query_mut::<(Entity, &RigidBody)>().into_iter().filter(is_dynamic);
        let ids =
            ids.fold((u32::MAX, 0), |(low, high), (it, _)| (it.id().min(low), it.id().max(high)));
        let strata = (ids.0 as f32, ids.1.saturating_sub(ids.0).max(1) as f32);
        let scene_radius = bounds[0].distance(bounds[1]) / 2.0;
        let picture = Picture { scene_radius, strata, ..Picture::default() };

        let mut stage = Self { world, schedule, camera, picture };
        if let Some(follow) = stage.world.query_mut::<&Follow>().into_iter().next() {
            stage.camera.zoom(stage.camera.half_height() / follow.half_height, Vec2::ZERO);
        }
        stage.steer::<D>(1.0);
        Ok(stage)
    }

    /// Runs a frame of `seconds`.
    pub fn update(&mut self, seconds: f64) -> Result {
        let outcome = self.schedule.update(&mut self.world, seconds);
        in_its_dimension!(self.steer(1.0 - (-FOLLOWING * seconds as f32).exp()));
        Ok(outcome?)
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

    /// Brings [`Self::picture`] up to date.
    pub fn paint(&mut self, overlay: &Overlay) -> Result {
        in_its_dimension!(self.paint_in(overlay))
    }

    fn paint_in<D: DrawDim>(&mut self, overlay: &Overlay) -> Result {
        let held = self.schedule.resources().get::<Grab>().map(|grab| grab.entity);
        let look = DrawOptions { camera: &self.camera, colouring: overlay.colouring, held };
        let paint = |(queries, lines): (DrawQueries<D>, Lines<D>)| {
            self.picture.paint(&queries, &look);
            overlay.draw(lines, &mut self.picture.lines);
        };
        Ok(self.schedule.run(&mut self.world, paint)?)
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

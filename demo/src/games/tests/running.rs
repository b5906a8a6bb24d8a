//! Starting a sample, and looking into it.

use scree_physics::generic::{Physics, Scene, Transform};
use scree_physics::scheduler::prelude::*;
use scree_physics::{Dim, Name, Settings};

use crate::games::GAMES;
use crate::samples;

/// A sample that is running.
pub struct RunningSample {
    pub world: World,
    pub schedule: Schedule,
}

impl RunningSample {
    pub fn new<D: Dim>(name: &str) -> Self {
        let sample = samples::all().find(|sample| sample.name == name).unwrap();
        let game = GAMES.iter().copied().find(|game| game.name == name);
        let scene = Scene::<D>::from_toml(sample.text, &Settings::default()).unwrap();
        let mut world = World::new();
        scene.spawn(&mut world);
        game.inspect(|game| (game.spawn)(&mut world));
        let physics = Physics::<D>::new(scene.settings().clone());
        // A sample is there to be copied, so it leaves no order to chance.
        let mut schedule = Schedule::builder().add((physics, game)).strict(true).build().unwrap();
        schedule.update(&mut world, 0.0).unwrap();
        Self { world, schedule }
    }

    /// Runs frames of one tick.
    pub fn run(&mut self, ticks: u32) {
        let seconds = self.schedule.resource::<Time>().fixed_delta();
        for _ in 0..ticks {
            self.schedule.update(&mut self.world, seconds).unwrap();
        }
    }

    pub fn named(&self, name: &str) -> Vec<Entity> {
        let mut names = self.world.query::<(Entity, &Name)>();
        names.iter().filter(|(_, its)| its.as_str() == name).map(|(entity, _)| entity).collect()
    }

    /// Of all that have this name. There must be some.
    pub fn positions<D: Dim>(&self, name: &str) -> Vec<D::Vector> {
        let position = |entity| self.world.get::<&Transform<D>>(entity).unwrap().position;
        let positions: Vec<_> = self.named(name).into_iter().map(position).collect();
        assert!(!positions.is_empty(), "nothing is named {name}");
        positions
    }
}

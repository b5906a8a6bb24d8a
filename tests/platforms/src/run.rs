//! Playing one scene in one way.

use scree_physics::generic::{Physics, Rollback, Transform, Velocity};
use scree_physics::scheduler::{ScheduleBuilder, Time};
use scree_physics::{D2, Dim, Simd, Snapshot, StateHashes};
use scree_tests::{Game, settings};
use serde::{Deserialize, Serialize};

use crate::witness::{Witness, digest};

/// A small game whose only input is the number of the tick.
#[derive(Clone, Copy)]
pub struct Scene<D: Dim> {
    pub name: &'static str,
    pub settings: &'static str,
    pub ticks: u64,
    pub systems: fn(Physics<D>) -> ScheduleBuilder,
    pub populate: fn(&mut Game<D>),
    /// Asserts, at the end, that the features which the scene is for have come into play.
    pub verify: fn(&mut Game<D>, &Witness),
}

/// All that must make no difference.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    pub threads: usize,
    pub simd: Simd,
    pub pace: Pace,
}

#[derive(Clone, Copy, Debug)]
pub enum Pace {
    FramesASecond(f64),
    /// Before each tick: save, run ahead, and restore.
    Rollback,
}

/// All that is compared.
#[derive(Debug, Serialize, Deserialize)]
pub struct Observation {
    pub tick: u64,
    state: StateHashes,
    components: u64,
    witness: Witness,
}

impl Observation {
    /// Names the first thing in which two differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let part = self.state.first_difference(&other.state).map(|part| format!("{part:?}"));
        part.or((self.components != other.components).then(|| "the components".into()))
            .or((self.witness != other.witness).then(|| "the events or queries".into()))
    }
}

pub struct Run<D: Dim> {
    pub game: Game<D>,
    pace: Pace,
    rollback: Rollback<D>,
}

impl<D: Dim> Run<D> {
    /// With the scene's systems and none of its entities.
    pub fn empty(scene: Scene<D>, Manner { threads, simd, pace }: Manner) -> Self {
        let mut settings = settings(scene.settings);
        settings.world.threads = threads;
        let builder = (scene.systems)(Physics::new(settings).with_simd(simd));
        let game = Game::of(builder.insert_resource(Witness::default()));
        Self { game, pace, rollback: Rollback::new().with_resource::<Witness>("witness") }
    }

    pub fn new(scene: Scene<D>, manner: Manner) -> Self {
        let mut run = Self::empty(scene, manner);
        (scene.populate)(&mut run.game);
        run
    }

    pub fn play_until(&mut self, tick: u64) -> Observation {
        self.game.schedule.resource_mut::<Time>().set_tick_limit(Some(tick));
        while self.tick() < tick {
            match self.pace {
                Pace::FramesASecond(rate) => self.game.frames(1, rate),
                Pace::Rollback => {
                    let snapshot = self.save();
                    self.step(self.tick() as u32 % 3);
                    self.restore(&snapshot);
                    self.step(1);
                }
            }
        }
        self.observe()
    }

    pub fn save(&mut self) -> Snapshot {
        let (Game { schedule, world, .. }, mut snapshot) = (&mut self.game, Snapshot::default());
        self.rollback.save(schedule, world, &mut snapshot).unwrap();
        snapshot
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.rollback.restore(&mut self.game.schedule, &mut self.game.world, snapshot).unwrap();
    }

    fn tick(&self) -> u64 {
        self.game.schedule.resource::<Time>().tick()
    }

    fn step(&mut self, ticks: u32) {
        self.game.schedule.run_ticks(&mut self.game.world, ticks).unwrap();
    }

    fn observe(&mut self) -> Observation {
        // Only a save or the next frame would bring in what the last tick spawned.
        self.step(0);
        let bodies = self.game.world.query_mut::<(&Transform<D>, &Velocity<D>)>();
        let components = bodies.into_iter().map(|body| digest(0, body)).fold(0, u64::wrapping_add);
        let witness = self.game.schedule.resource::<Witness>().clone();
        let state = self.game.bodies(|bodies| bodies.state_hashes());
        Observation { tick: self.tick(), state, components, witness }
    }
}

/// The name of what [`Simd::Auto`] chooses here.
pub fn widest_instructions() -> &'static str {
    let mut game = Game::<D2>::new("world.threads = 1");
    game.ticks(1);
    game.stats().simd
}

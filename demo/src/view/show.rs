//! The scene in the window: running it, swapping it for another, and following its files.

use std::path::{Path, PathBuf};

use scree_physics::scheduler::Time;
use scree_physics::{
    FileWatch, PhysicsStats, PhysicsTime, SceneLoadFailed, Settings, SettingsReloadFailed,
    SettingsReloaded,
};

use super::mistake::Mistake;
use super::panels::order::Order;
use super::panels::plot::Plot;
use super::source::Source;
use super::stage::Stage;
use crate::error::Result;

pub struct Show {
    pub source: Source,
    pub stage: Stage,
    pub plot: Plot,
    pub order: Order,
    pub is_paused: bool,
    /// The last thing that went wrong, until it is put right or dismissed.
    pub mistake: Option<Mistake>,
    settings: Option<PathBuf>,
    scene_file: Option<FileWatch>,
    /// The state hash, if it has been asked for since the last tick.
    hash: Option<u64>,
}

impl Show {
    pub fn new(source: Source, settings: Option<&Path>) -> Result<Self> {
        let is_file = source.text.is_none() && source.name.is_file();
        let scene_file = is_file.then(|| FileWatch::new(&source.name)).transpose()?;
        let stage = Stage::open(&source, settings)?;
        Ok(Self {
            source,
            order: Order::of(&stage.schedule),
            stage,
            plot: Plot::default(),
            is_paused: false,
            mistake: None,
            settings: settings.map(Path::to_owned),
            scene_file,
            hash: None,
        })
    }

    /// Swaps in another scene. If it cannot start, this one goes on.
    pub fn open(&mut self, source: Source) {
        match Self::new(source, self.settings.as_deref()) {
            Ok(show) => *self = Self { is_paused: self.is_paused, ..show },
            Err(error) => self.note(Err(error)),
        }
    }

    /// Starts the scene again, seen from where the camera is now.
    pub fn restart(&mut self) {
        let camera = self.stage.camera;
        self.open(self.source.clone());
        if self.stage.camera.is_flat == camera.is_flat {
            (self.stage.camera, self.stage.unframed) = (camera, None);
        }
    }

    /// Runs exactly `ticks` ticks, each in a frame of its own, whether paused or not.
    pub fn skip(&mut self, ticks: u64) -> Result {
        (0..ticks).try_for_each(|_| self.run_to(self.tick() + 1))
    }

    /// Runs up to the tick `end`, in as few frames as it can.
    fn run_to(&mut self, end: u64) -> Result {
        while self.tick() < end {
            let mut time = self.stage.schedule.resource_mut::<Time>();
            let seconds = time.fixed_delta() * (end - time.tick()) as f64;
            time.set_tick_limit(Some(end));
            drop(time);
            let outcome = self.frame(seconds);
            self.stage.schedule.resource_mut::<Time>().set_tick_limit(None);
            outcome?;
        }
        Ok(())
    }

    pub fn can_step_back(&self) -> bool {
        self.stage.history.first_tick().is_some_and(|first| first < self.tick())
    }

    /// Pauses, and goes back one tick. The settings and the time scale stay as they are now.
    pub fn step_back(&mut self) {
        self.is_paused = true;
        if !self.can_step_back() {
            return;
        }
        let settings = self.stage.schedule.resource::<Settings>().clone();
        let scale = self.stage.schedule.resource::<PhysicsTime>().scale();
        let tick = self.tick() - 1;
        let outcome = self.stage.rewind(tick).and_then(|()| self.run_to(tick));
        *self.stage.schedule.resource_mut::<Settings>() = settings;
        self.stage.schedule.resource_mut::<PhysicsTime>().set_scale(scale);
        self.hash = None;
        self.note(outcome);
    }

    /// The state hash as `scree run` prints it, while paused. It visits every body.
    pub fn hash(&mut self) -> Option<String> {
        if !self.is_paused {
            return None;
        }
        self.hash = self.hash.or_else(|| self.stage.state_hash().ok());
        self.hash.map(|hash| format!("{hash:016x}"))
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        self.is_paused = true;
        let outcome = self.skip(1);
        self.note(outcome);
    }

    /// Runs the frame that follows `seconds` after the last.
    pub fn advance(&mut self, seconds: f64) {
        if self.scene_file.as_mut().is_some_and(FileWatch::was_saved) {
            self.restart();
        }
        let outcome = self.frame(if self.is_paused { 0.0 } else { seconds });
        self.note(outcome);
    }

    /// Shows a failure, if this is one.
    pub fn note(&mut self, outcome: Result) {
        if let Err(error) = outcome {
            self.mistake = Some(Mistake::of(&*error));
        }
    }

    pub fn tick(&self) -> u64 {
        self.stage.schedule.resource::<Time>().tick()
    }

    fn frame(&mut self, seconds: f64) -> Result {
        let before = self.tick();
        self.stage.update(seconds)?;
        let schedule = &self.stage.schedule;
        if self.tick() > before {
            self.hash = None;
            self.plot.add(&schedule.resource::<PhysicsStats>());
            self.order.measure(schedule);
        }
        if !schedule.events::<SettingsReloaded>().is_empty() {
            self.mistake = None;
        }
        let settings = schedule.events::<SettingsReloadFailed>().last().map(|it| it.error.clone());
        let scene = schedule.events::<SceneLoadFailed>().last().map(|it| it.error.clone());
        settings.or(scene).map_or(Ok(()), |error| Err(error.into()))
    }
}

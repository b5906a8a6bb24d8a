//! The scene in the window: running it, swapping it for another, and following its files.

use std::path::{Path, PathBuf};

use scree_physics::scheduler::Time;
use scree_physics::{
    FileWatch, PhysicsStats, SceneLoadFailed, SettingsReloadFailed, SettingsReloaded,
};

use super::panels::order::Order;
use super::panels::plot::Plot;
use super::stage::Stage;
use crate::error::Result;

pub struct Show {
    /// The scene file or sample.
    pub name: PathBuf,
    pub stage: Stage,
    pub plot: Plot,
    pub order: Order,
    pub is_paused: bool,
    /// The last thing that went wrong, until it is put right or dismissed.
    pub mistake: Option<String>,
    settings: Option<PathBuf>,
    scene_file: Option<FileWatch>,
}

impl Show {
    pub fn new(name: &Path, settings: Option<&Path>) -> Result<Self> {
        let scene_file = name.is_file().then(|| FileWatch::new(name)).transpose()?;
        let stage = Stage::open(name, settings)?;
        Ok(Self {
            name: name.to_owned(),
            order: Order::of(&stage.schedule),
            stage,
            plot: Plot::default(),
            is_paused: false,
            mistake: None,
            settings: settings.map(Path::to_owned),
            scene_file,
        })
    }

    /// Swaps in another scene. If it cannot start, this one goes on.
    pub fn open(&mut self, name: &Path) {
        match Self::new(name, self.settings.as_deref()) {
            Ok(show) => *self = Self { is_paused: self.is_paused, ..show },
            Err(error) => self.mistake = Some(error.to_string()),
        }
    }

    /// Starts the scene again, seen from where the camera is now.
    pub fn restart(&mut self) {
        let camera = self.stage.camera;
        self.open(&self.name.clone());
        if self.stage.camera.is_flat == camera.is_flat {
            self.stage.camera = camera;
        }
    }

    /// Runs exactly `ticks` ticks, each in a frame of its own, whether paused or not.
    pub fn skip(&mut self, ticks: u64) -> Result {
        let end = self.tick().saturating_add(ticks);
        while self.tick() < end {
            let mut time = self.stage.schedule.resource_mut::<Time>();
            let seconds = time.fixed_delta();
            time.set_tick_limit(Some(end));
            drop(time);
            let outcome = self.frame(seconds);
            self.stage.schedule.resource_mut::<Time>().set_tick_limit(None);
            outcome?;
        }
        Ok(())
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
            self.mistake = Some(error.to_string());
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

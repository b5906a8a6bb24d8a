//! The settings, as part of a snapshot.

use std::marker::PhantomData;

use scree_scheduler::Resources;

use super::encoding::{Encode, record};
use super::section::installed;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext};
use crate::pipeline::{Active, adopt};
use crate::settings::Settings;
use crate::shapes::Dim;

/// The settings in force, and the resource, which the game may have edited for the next frame.
#[derive(Clone, Debug, Default)]
pub struct SavedSettings<D: Dim> {
    pub active: Settings,
    pub edited: Option<Settings>,
    pub dimension: PhantomData<D>,
}

/// As the text of `physics.toml`, which has a version and checks of its own.
impl Encode for Settings {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.to_toml_without_game().encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Self::from_toml(&String::decode(input)?).map_err(Corrupt::because)
    }
}

/// `saved`, but for the keys that belong to this machine and never reach the simulation.
fn localised(saved: &Settings, running: &Settings) -> Settings {
    let mut settings = saved.clone();
    settings.world.threads = running.world.threads;
    settings.time.interpolate = running.time.interpolate;
    settings.time.max_frame_delta = running.time.max_frame_delta;
    settings.debug = running.debug.clone();
    settings.game = running.game.clone();
    settings
}

impl<D: Dim> SavedSettings<D> {
    /// The settings as they are now.
    pub fn running(resources: &Resources) -> Self {
        let mut running = Self::default();
        running.read(resources);
        running
    }

    fn read(&mut self, resources: &Resources) {
        let active = &installed::<Active>(resources).0;
        if self.active != *active {
            self.active = active.clone();
        }
        // A wrong edit is undone at the next frame, so it is as good as none.
        let edited = resources.get::<Settings>().filter(|it| **it != *active && it.check().is_ok());
        self.edited = edited.map(|edited| edited.clone());
    }

    /// Makes these the running settings, but for the keys of this machine.
    pub fn put_in_force(&self, resources: &Resources) {
        let edited = self.edited.as_ref().unwrap_or(&self.active);
        if let Some(mut running) = resources.get_mut::<Settings>().filter(|it| **it != *edited) {
            *running = localised(edited, &running);
        }
        let running = installed::<Active>(resources);
        let changed = (running.0 != self.active).then(|| localised(&self.active, &running.0));
        drop(running);
        if let Some(settings) = changed {
            // They have been checked, and all that they are written to is there.
            _ = adopt::<D>(resources, settings);
        }
    }
}

impl<D: Dim> Section for SavedSettings<D> {
    fn save(&mut self, from: &Saving) {
        self.read(from.resources);
    }

    fn restore(&self, to: &mut Restoring) {
        self.put_in_force(to.resources);
    }
}

impl<D: Dim> Stored for SavedSettings<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        context.metre = self.active.world.length_unit;
        Ok(())
    }
}

record!(SavedSettings<D: Dim> { active, edited } skip { dimension });

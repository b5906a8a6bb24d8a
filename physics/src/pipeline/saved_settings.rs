//! The settings, as part of a snapshot.

use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::bootstrap::{Active, adopt};
use crate::settings::Settings;
use crate::shapes::Dim;
use crate::sync::{Damage, Outline, Restoring, Saving, Section, Stored};

/// The settings in force, and the resource, which the game may have edited for the next frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct SavedSettings<D: Dim> {
    active: AsText,
    edited: Option<AsText>,
    #[serde(skip)]
    dimension: PhantomData<D>,
}

/// Stored as the text of `physics.toml`, which has a version and checks of its own.
#[derive(Clone, Debug, Default)]
struct AsText(Settings);

impl Serialize for AsText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_toml().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AsText {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let text = String::deserialize(deserializer)?;
        Settings::from_toml(&text).map(Self).map_err(de::Error::custom)
    }
}

/// `saved`, but for the keys that belong to this machine and never reach the simulation.
fn localised(saved: &Settings, running: &Settings) -> Settings {
    let mut settings = saved.clone();
    settings.world.threads = running.world.threads;
    settings.time.interpolate = running.time.interpolate;
    settings.time.max_frame_delta = running.time.max_frame_delta;
    settings.debug = running.debug.clone();
    settings
}

impl<D: Dim> Section for SavedSettings<D> {
    fn save(&mut self, from: &Saving) {
        let active = &from.get::<Active>().0;
        if self.active.0 != *active {
            self.active.0 = active.clone();
        }
        // A wrong edit is undone at the next frame, so it is as good as none.
        let edited =
            from.resources.get::<Settings>().filter(|it| **it != *active && it.check().is_ok());
        self.edited = edited.map(|edited| AsText(edited.clone()));
    }

    fn restore(&self, to: &mut Restoring) {
        let edited = &self.edited.as_ref().unwrap_or(&self.active).0;
        if let Some(mut running) = to.resources.get_mut::<Settings>().filter(|it| **it != *edited) {
            *running = localised(edited, &running);
        }
        let running = to.get::<Active>();
        let changed = (running.0 != self.active.0).then(|| localised(&self.active.0, &running.0));
        drop(running);
        if let Some(settings) = changed {
            // They have been checked, and all that they are written to is there.
            _ = adopt::<D>(to.resources, settings);
        }
    }
}

impl<D: Dim> Stored for SavedSettings<D> {
    fn open(&mut self, _: &mut Outline) -> Result<(), Damage> {
        Ok(())
    }
}

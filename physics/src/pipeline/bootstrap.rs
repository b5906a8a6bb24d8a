//! Taking over the settings: once at the start, and again whenever they change.

use scree_scheduler::{Initialization, ResMut, Resources, Time, system};

use super::PhysicsReady;
use crate::bodies::{BodySet, ForceFields, Motion, StepParams};
use crate::config::ConfigError;
use crate::events::EventDetector;
use crate::gameplay::PhysicsTime;
use crate::settings::Settings;
use crate::shapes::Dim;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The settings in force.
pub struct Active(pub Settings);

/// Starts physics as soon as there are settings.
#[system(name = "Bootstrap", group = Initialization, first, once, requires = Settings, in_run_ticks)]
pub fn bootstrap<D: Dim>(resources: &mut Resources) -> Result<(), Failure> {
    let settings = resources.get::<Settings>().map(|settings| settings.clone()).unwrap_or_default();
    settings.check()?;
    adopt::<D>(resources, settings)?;
    resources.insert(PhysicsReady);
    Ok(())
}

/// Takes over what the game has changed in the settings. A wrong change is undone, and reported.
#[system(name = "ApplySettings", just_after = bootstrap::<D>, requires = PhysicsReady, in_run_ticks)]
pub fn apply_settings<D: Dim>(resources: &mut Resources) -> Result<(), Failure> {
    let changed = {
        let (Some(mut settings), Some(active)) =
            (resources.get_mut::<Settings>(), resources.get::<Active>())
        else {
            return Ok(());
        };
        if *settings == active.0 {
            return Ok(());
        }
        let checked = settings
            .check()
            .and_then(|()| active.0.check_change(&settings).map_err(ConfigError::from));
        checked.inspect_err(|_| *settings = active.0.clone())?;
        settings.clone()
    };
    adopt::<D>(resources, changed)
}

/// Puts checked settings in force.
pub fn adopt<D: Dim>(resources: &Resources, new: Settings) -> Result<(), Failure> {
    fn ours<T: scree_scheduler::Resource>(resources: &Resources) -> Result<ResMut<'_, T>, Failure> {
        resources
            .get_mut()
            .ok_or_else(|| format!("{} has been removed", std::any::type_name::<T>()).into())
    }
    let (mut active, mut params) = (ours::<Active>(resources)?, ours::<StepParams>(resources)?);
    let (old, first) = (&active.0, !resources.contains::<PhysicsReady>());

    // Only what has changed, so that a reload does not undo what the game has set from code.
    let (mut time, mut physics_time) = (ours::<Time>(resources)?, ours::<PhysicsTime>(resources)?);
    if new.time.fixed_delta != old.time.fixed_delta {
        time.set_fixed_delta(new.time.fixed_delta)?;
    }
    if new.time.max_frame_delta != old.time.max_frame_delta {
        time.set_max_frame_delta(new.time.max_frame_delta)?;
    }
    time.retime_frame();
    if new.time.time_scale != old.time.time_scale {
        physics_time.set_scale(new.time.time_scale);
    }
    physics_time.substeps = new.time.substeps;

    *params = StepParams::new(&new, params.isa);
    ours::<ForceFields<D>>(resources)?.configure(&new.world);
    ours::<Motion<D>>(resources)?.invalidate_accelerations();
    ours::<BodySet<D>>(resources)?.freezes = params.freezes;
    let unsettles = new.world.gravity != old.world.gravity
        || new.world.sleep != old.world.sleep
        || new.layers != old.layers
        || old.lod.iter().any(|tier| tier.freeze_resting) && !params.freezes;
    if unsettles && !first {
        ours::<BodySet<D>>(resources)?.changes.wake_everywhere();
    }
    ours::<EventDetector<D>>(resources)?.sensors.stale |= new.layers != old.layers;
    active.0 = new;
    Ok(())
}

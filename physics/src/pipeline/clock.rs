//! The threads and the clock that the settings ask of a schedule.

use scree_scheduler::{ScheduleBuilder, Time};

use crate::settings::Settings;

/// Gives the schedule the settings' threads and clock.
pub fn configure_schedule(mut builder: ScheduleBuilder, settings: Settings) -> ScheduleBuilder {
    fn deltas(time: &Time) -> [f64; 2] {
        [time.fixed_delta(), time.max_frame_delta()]
    }
    fn clock(builder: &ScheduleBuilder) -> Option<[f64; 2]> {
        builder.resources().get::<Time>().map(|time| deltas(&time))
    }
    const CLASH: &str = "with physics, the clock comes from its settings: set `time.fixed_delta` \
        and `time.max_frame_delta` there, and not on the builder";

    let (before, unset) = (clock(&builder), Some(deltas(&Time::default())));
    if settings.world.threads > 0 {
        builder = builder.threads(settings.world.threads);
    }
    builder = builder
        .fixed_delta(settings.time.fixed_delta)
        .max_frame_delta(settings.time.max_frame_delta)
        .insert_resource(settings);
    let wanted = clock(&builder);
    builder.on_build(move |_, builder| {
        let agrees = (before == unset || before == wanted) && clock(&builder) == wanted;
        if agrees { builder } else { builder.refuse(CLASH) }
    })
}

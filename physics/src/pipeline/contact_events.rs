//! The systems that raise collision and trigger events.

use hecs::Entity;
use scree_scheduler::{Pool, Query, Res, ResMut, SystemBundle, SystemParam, system};

use super::integrate_velocity::integrate_velocity;
use super::system_params::ContextParam;
use super::tick::begin_tick;
use super::{PhysicsReady, PhysicsStepGroup};
use crate::bodies::{BodySet, Geometry, Motion};
use crate::components::Character;
use crate::contacts::Contacts;
use crate::events::{ActivePairs, ContactHandler, EventDetector, PairEventWriters};
use crate::gameplay::{FrameStats, PhysicsTime, Stage};
use crate::shapes::Dim;

pub fn bundle<D: Dim>() -> impl SystemBundle {
    (begin_events::<D>, report_contacts::<D>, report_overlaps::<D>)
}

/// All that reporting changes.
#[derive(SystemParam)]
pub struct Reports<'a, D: Dim> {
    active_pairs: ResMut<'a, ActivePairs<D>>,
    detector: ResMut<'a, EventDetector<D>>,
    writers: PairEventWriters<'a, D>,
    frame_stats: ResMut<'a, FrameStats>,
}

/// Finds the characters and the entities with a handler, and ends the pairs of bodies that have left.
/// At any time scale.
#[system(name = "BeginEvents", just_after = begin_tick::<D>, before = PhysicsStepGroup, requires = PhysicsReady)]
pub fn begin_events<D: Dim>(
    (mut geometry, mut body_set): (ResMut<Geometry<D>>, ResMut<BodySet<D>>),
    mut handlers: Query<(Entity, &mut ContactHandler<D>)>,
    characters: Query<(Entity, &Character<D>)>,
    mut reports: Reports<D>,
) {
    let Reports { active_pairs, detector, writers, frame_stats } = &mut reports;
    detector.sensors.note_edited(&body_set.changes.flagged);
    if !(handlers.is_empty() && characters.is_empty() && detector.is_idle(active_pairs)) {
        frame_stats.time(Stage::Events, || {
            detector.begin_tick(
                active_pairs,
                (&mut *geometry, &mut body_set.changes),
                &mut handlers,
                characters.iter().map(|(entity, _)| entity),
                writers,
            )
        });
    }
}

/// Compares this pass's solid contacts with the last's.
#[system(name = "ReportContacts", just_before = integrate_velocity::<D>, requires = PhysicsReady)]
pub fn report_contacts<D: Dim>(
    context: ContextParam<D>,
    (motion, contacts): (Res<Motion<D>>, Res<Contacts<D>>),
    mut body_set: ResMut<BodySet<D>>,
    mut reports: Reports<D>,
    pool: Pool,
) {
    let Reports { active_pairs, detector, writers, frame_stats } = &mut reports;
    let context = context.context();
    if std::mem::take(&mut body_set.changes.event_sources) {
        frame_stats.time(Stage::Events, || detector.find_reporters(context.geometry));
    }
    if !detector.is_idle(active_pairs) {
        let solved = (&context, &*motion, &*contacts);
        frame_stats
            .time(Stage::Events, || detector.report_contacts(solved, active_pairs, writers, pool));
    }
}

/// Tests the sensors, along the paths that the bodies took in this pass.
#[system(name = "ReportOverlaps", just_after = integrate_velocity::<D>, requires = PhysicsReady)]
pub fn report_overlaps<D: Dim>(
    context: ContextParam<D>,
    (motion, time, body_set): (Res<Motion<D>>, Res<PhysicsTime>, Res<BodySet<D>>),
    mut reports: Reports<D>,
    pool: Pool,
) {
    let Reports { active_pairs, detector, writers, frame_stats } = &mut reports;
    if detector.has_sensors() {
        let substeps = u64::from(time.substeps());
        let step = (time.passes() % substeps == 0).then(|| time.passes() / substeps);
        let moved = (&context.context(), &*motion);
        frame_stats.time(Stage::Events, || {
            detector.report_overlaps(
                moved,
                (&body_set.changes.flagged, step),
                active_pairs,
                writers,
                pool,
            )
        });
        frame_stats.count_capped_sensors(detector.sensors.capped());
    }
}

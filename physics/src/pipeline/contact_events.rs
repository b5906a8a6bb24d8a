//! The systems that raise collision and trigger events.

use hecs::Entity;
use scree_scheduler::{Pool, Query, Res, ResMut, SystemBundle, SystemParam, system};

use super::integrate_velocity::integrate_velocity;
use super::params::SceneParam;
use super::tick::begin_tick;
use super::{PhysicsReady, PhysicsStepGroup};
use crate::bodies::{Geometry, Motion, Roster};
use crate::contacts::Contacts;
use crate::gameplay::events::{ContactHandler, Outbox, Register, Watch};
use crate::gameplay::{PhysicsTime, Stage, Tally};
use crate::shapes::Dim;

pub fn bundle<D: Dim>() -> impl SystemBundle {
    (begin_events::<D>, report_contacts::<D>, report_overlaps::<D>)
}

/// All that reporting changes.
#[derive(SystemParam)]
pub struct Reports<'a, D: Dim> {
    register: ResMut<'a, Register<D>>,
    watch: ResMut<'a, Watch<D>>,
    outbox: Outbox<'a, D>,
    tally: ResMut<'a, Tally>,
}

/// Finds the entities with a handler, and ends the pairs of bodies that have left. At any time scale.
#[system(name = "BeginEvents", just_after = begin_tick::<D>, before = PhysicsStepGroup, requires = PhysicsReady)]
pub fn begin_events<D: Dim>(
    mut geometry: ResMut<Geometry<D>>,
    mut handlers: Query<(Entity, &mut ContactHandler<D>)>,
    mut reports: Reports<D>,
) {
    let Reports { register, watch, outbox, tally } = &mut reports;
    if !(handlers.is_empty() && watch.is_idle(register)) {
        tally.time(Stage::Events, || {
            register.begin_tick(watch, &mut geometry, &mut handlers, outbox)
        });
    }
}

/// Compares this pass's solid contacts with the last's.
#[system(name = "ReportContacts", just_before = integrate_velocity::<D>, requires = PhysicsReady)]
pub fn report_contacts<D: Dim>(
    scene: SceneParam<D>,
    (motion, contacts): (Res<Motion<D>>, Res<Contacts<D>>),
    mut roster: ResMut<Roster<D>>,
    mut reports: Reports<D>,
    pool: Pool,
) {
    let Reports { register, watch, outbox, tally } = &mut reports;
    let scene = scene.scene();
    if std::mem::take(&mut roster.watchers_changed) {
        tally.time(Stage::Events, || watch.survey(scene.geometry));
    }
    if !watch.is_idle(register) {
        let solved = (&scene, &*motion, &*contacts);
        tally.time(Stage::Events, || watch.report_contacts(solved, register, outbox, pool));
    }
}

/// Tests the sensors, along the paths that the bodies took in this pass.
#[system(name = "ReportOverlaps", just_after = integrate_velocity::<D>, requires = PhysicsReady)]
pub fn report_overlaps<D: Dim>(
    scene: SceneParam<D>,
    (motion, time): (Res<Motion<D>>, Res<PhysicsTime>),
    mut reports: Reports<D>,
    pool: Pool,
) {
    let Reports { register, watch, outbox, tally } = &mut reports;
    if watch.has_sensors() {
        let substeps = u64::from(time.substeps());
        let step = (time.passes() % substeps == 0).then(|| time.passes() / substeps);
        let moved = (&scene.scene(), &*motion);
        tally.time(Stage::Events, || watch.report_overlaps(moved, step, register, outbox, pool));
    }
}

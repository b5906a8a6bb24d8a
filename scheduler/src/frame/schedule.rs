//! The built schedule, and what a game does with it.

use std::fmt;
use std::panic::Location;
use std::time::Duration;

use hecs::World;

use super::Time;
use super::executor::Executor;
use super::mirroring::Stores;
use crate::error::{ScheduleError, SystemFailure};
use crate::graph::{Data, NodeId};
use crate::system::{Caller, Lend, Lent, LentStates};
use crate::{
    CommandQueue, DefaultFloats, FrameEvents, Graph, ParamError, ParamFnOnce, ParamSource,
};
use crate::{Pool, Res, ResMut, Resource, Resources, SystemInfo, SystemParam, Target};

/// The ordered systems of a game, with their resources and worker threads.
pub struct Schedule {
    executor: Executor,
    resources: Resources,
    /// For `run`: the state of each list of parameters seen so far, and a queue for its commands.
    lent_states: LentStates,
    lent_commands: parking_lot::Mutex<CommandQueue>,
}

impl Schedule {
    pub(super) fn new(executor: Executor, mut resources: Resources) -> Self {
        for system in executor.graph.iter() {
            let member = &executor.members[system.node];
            for reader in member.readers.iter().filter(|_| member.in_run_ticks) {
                resources.events.add_tick_reader(reader, system.name());
            }
        }
        Self {
            executor,
            resources,
            lent_states: LentStates::default(),
            lent_commands: Default::default(),
        }
    }

    /// Runs one frame, `seconds` after the last.
    ///
    /// A system that fails or panics does not stop the frame; the error names it afterwards.
    pub fn update(
        &mut self,
        world: &mut World,
        seconds: impl Into<f64>,
    ) -> Result<(), ScheduleError> {
        let _mode = DefaultFloats::enter();
        // Keeps arithmetic on the argument from being moved ahead of the change of mode.
        let seconds = std::hint::black_box(seconds).into();
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(ScheduleError::FrameTime(seconds));
        }
        self.time().begin_frame(seconds);
        self.run_frame(world, false)
    }

    /// Runs exactly `ticks` ticks, whatever the clock says, and around them the members marked
    /// `in_run_ticks`.
    ///
    /// With no ticks it is a sync and not a frame: no time passes, and the events of the last
    /// frame stay as they are.
    pub fn run_ticks(&mut self, world: &mut World, ticks: u32) -> Result<(), ScheduleError> {
        let _mode = DefaultFloats::enter();
        self.time().begin_steps(ticks);
        if ticks > 0 {
            return self.run_frame(world, true);
        }
        let outcome = self.executor.run(world, &mut self.resources, true);
        self.time().end_frame();
        outcome
    }

    /// Lends system parameters to a closure between frames, then applies its commands.
    ///
    /// Closures with the same parameters share their `Local`s. Only the first of them allocates.
    ///
    /// ```
    /// use scree_scheduler::prelude::*;
    ///
    /// let mut world = hecs::World::new();
    /// let mut schedule = Schedule::builder().build().unwrap();
    /// let coin = schedule.run(&mut world, |mut commands: Commands| commands.spawn((5u32,))).unwrap();
    /// let value = schedule.run(&mut world, |values: Query<&u32>| values.get(coin).copied());
    /// assert_eq!(value.unwrap(), Some(5));
    /// ```
    #[track_caller]
    pub fn run<P: SystemParam + 'static, R>(
        &mut self,
        world: &mut World,
        closure: impl ParamFnOnce<P, R>,
    ) -> Result<R, ScheduleError> {
        let _mode = DefaultFloats::enter();
        let Lent { state, access } = self.lent_states.of::<P>(&mut self.resources)?;
        let Executor { mirrors, workers, .. } = &mut self.executor;
        let (commands, pool, location) =
            (&self.lent_commands, workers.handle(), Location::caller());
        let sync_failed = |fault| {
            ScheduleError::Systems(vec![SystemFailure { name: "run".into(), location, fault }])
        };
        let stores = Stores { world, resources: &mut self.resources, commands, pool };
        mirrors.before_closure(access, stores).map_err(sync_failed)?;
        let may_clear = access.writes(Data::Entities) && access.writes(Data::Commands);
        let witnesses = may_clear.then(|| self.lent_commands.get_mut().watch(world));
        let mut source = ParamSource {
            world: Lend::Exclusive(world),
            resources: Lend::Exclusive(&mut self.resources),
            commands: &self.lent_commands,
            pool,
            caller: Caller::default(),
        };
        let result = P::fetch(state, &mut source).map(|params| closure.call(params));
        let commands = self.lent_commands.get_mut();
        if let Some(witnesses) = witnesses {
            commands.end_watch(world, witnesses);
        }
        commands.apply(world, &mut self.resources);
        let commands = &self.lent_commands;
        let stores = Stores { world, resources: &mut self.resources, commands, pool };
        mirrors.finish(stores).map_err(sync_failed)?;
        result.map_err(ScheduleError::Parameter)
    }

    /// Switches a system or group off, or on again.
    pub fn set_enabled(&mut self, target: impl Target, enabled: bool) -> Result<(), ScheduleError> {
        let label = target.label();
        let node = self.graph().tree.find(&label).ok_or(ScheduleError::NotAdded(label))?;
        let gate = &mut self.executor.members[node].gate;
        gate.enabled = enabled;
        gate.can_close = true;
        Ok(())
    }

    /// All resources.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// All resources, to insert or remove.
    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.resources
    }

    /// One resource. Panics if it does not exist; [`Resources::get`] does not.
    #[track_caller]
    pub fn resource<T: Resource>(&self) -> Res<'_, T> {
        let Some(resource) = self.resources.get() else { panic!("{}", ParamError::missing::<T>()) };
        resource
    }

    /// One resource, mutably. Panics if it does not exist; [`Resources::get_mut`] does not.
    #[track_caller]
    pub fn resource_mut<T: Resource>(&mut self) -> ResMut<'_, T> {
        let Some(resource) = self.resources.get_mut() else {
            panic!("{}", ParamError::missing::<T>())
        };
        resource
    }

    /// The events of the last frame.
    pub fn events<T: Resource>(&self) -> FrameEvents<'_, T> {
        self.resources.events()
    }

    /// The workers.
    pub fn pool(&self) -> Pool<'_> {
        self.executor.workers.handle()
    }

    /// The sorted tree: to list, draw, report on and ask why.
    pub fn graph(&self) -> &Graph {
        &self.executor.graph
    }

    /// Starts or stops timing each system. It costs two readings of the clock for each run.
    pub fn record_timings(&mut self, record: bool) {
        self.executor.records_timings = record;
    }

    /// The time of the last frame in the system called `name`, or in all systems of that group.
    ///
    /// `None` if there is no such name, or timings are not being recorded. Zero on wasm, without
    /// the `web` feature.
    pub fn timing(&self, name: &str) -> Option<Duration> {
        let member = self.graph().iter().find(|member| member.name() == name)?;
        self.executor.records_timings.then(|| self.time_in(member.node))
    }

    /// Every system and group in running order, with its [`timing`](Self::timing).
    pub fn timings(&self) -> impl Iterator<Item = (SystemInfo<'_>, Duration)> {
        let members = self.graph().iter().filter(|_| self.executor.records_timings);
        members.map(|member| (member, self.time_in(member.node)))
    }

    fn time_in(&self, node: NodeId) -> Duration {
        let members = self.graph().subtree(node).iter().map(|&node| &self.executor.members[node]);
        members.map(|member| member.task.lock().this_frame).sum()
    }

    /// A frame cannot do without a clock, so one that was removed starts anew.
    fn time(&mut self) -> &mut Time {
        if !self.resources.contains::<Time>() {
            self.resources.insert(Time::default());
        }
        self.resources.exclusive().expect("it was just inserted")
    }

    fn run_frame(&mut self, world: &mut World, ticks_only: bool) -> Result<(), ScheduleError> {
        let _span =
            tracing::info_span!(target: "scree_scheduler", "frame", number = self.time().frame())
                .entered();
        self.resources.events.begin_frame();
        let outcome = self.executor.run(world, &mut self.resources, ticks_only);
        self.resources.events.end_frame();
        self.time().end_frame();
        outcome
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.graph().fmt(f)
    }
}

//! Collects systems, groups and resources, and checks them all at once.

use std::any::type_name;
use std::collections::HashSet;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use tracing::Level;

use super::definition::{Code, Definition, mention};
use super::executor::Executor;
use super::state_machine::StateMachine;
use super::{Mirror, Schedule, Simulation, Time, TimeError, phases};
use crate::graph::{At, Data, Declaration, Home, Mention, Problems, Tree, TypeKey};
use crate::system::Reader;
use crate::warning::has_subscriber;
use crate::{BuildError, Graph, GroupTarget, Label, ProblemKind, Resource, Resources};
use crate::{DefaultFloats, Side, SystemInfo, Target, WorkerPool};

/// Ambiguities grow with the square of the systems. A build lists this many; a report, all.
const AMBIGUITIES_LISTED: usize = 100;

type Hook = Box<dyn FnOnce(&[SystemInfo<'_>], ScheduleBuilder) -> ScheduleBuilder>;

/// Systems, groups and resources that are added together.
///
/// A system, a group, and a tuple, array, `Vec` or `Option` of bundles are all bundles.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// struct Score(u32);
///
/// #[system]
/// fn count(mut score: ResMut<Score>) {
///     score.0 += 1;
/// }
///
/// struct Scoring;
///
/// impl SystemBundle for Scoring {
///     fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
///         builder.insert_resource(Score(0)).add(count)
///     }
/// }
///
/// Schedule::builder().add(Scoring).build().unwrap();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system, a group or a bundle",
    note = "mark a function with #[system], or a unit struct with #[group]"
)]
pub trait SystemBundle {
    /// True for what is only a part of the bundle that adds it, where sealing is concerned.
    #[doc(hidden)]
    const TRANSPARENT: bool = false;

    /// True for a library's bundle, whose systems are not the game's concern. The graph's text
    /// gives them by name alone, and the report leaves their order out. They must not clear the
    /// world, unless they also take commands.
    const INTERNAL: bool = false;

    /// Adds the contents to `builder`.
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder;
}

/// Why the builder is being given what it is given now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Adding {
    Plainly,
    /// It was required, and is left out if it is there already.
    IfAbsent,
    /// It is part of a bundle that was required, and absent.
    PartOfRequired,
}

/// Builds a [`Schedule`]. The order of its calls has no effect on the order of the systems.
#[must_use = "call `build` to get the schedule"]
pub struct ScheduleBuilder {
    pub(super) declarations: Vec<Declaration>,
    /// By `Declaration::origin`.
    code: Vec<(Code, Vec<Reader>)>,
    resources: Resources,
    anchors: Vec<(Mention, Side, Mention)>,
    hooks: Vec<(Vec<u32>, Hook)>,
    machines: Vec<Box<dyn StateMachine>>,
    mirrors: Vec<Mirror>,
    required: Vec<Box<dyn FnOnce(Self) -> Self>>,
    adding: Adding,
    /// The type of each bundle added so far. By name, because a bundle may borrow.
    bundle_types: HashSet<&'static str>,
    problems: Problems,
    /// The bundles being added right now, outermost first.
    open_bundles: Vec<u32>,
    /// For each bundle seen so far, whether it is internal.
    internal_bundles: Vec<bool>,
    threads: usize,
    strict: bool,
    shuffle: Option<u64>,
    always_parallel: bool,
}

impl Schedule {
    /// Starts a schedule that has the five phases and a [`Time`].
    pub fn builder() -> ScheduleBuilder {
        ScheduleBuilder::new()
    }
}

impl ScheduleBuilder {
    fn new() -> Self {
        let builder = Self {
            declarations: Vec::new(),
            code: Vec::new(),
            resources: Resources::default(),
            anchors: Vec::new(),
            hooks: Vec::new(),
            machines: Vec::new(),
            mirrors: Vec::new(),
            required: Vec::new(),
            adding: Adding::Plainly,
            bundle_types: HashSet::new(),
            problems: Problems::default(),
            open_bundles: Vec::new(),
            internal_bundles: Vec::new(),
            threads: 0,
            strict: false,
            shuffle: None,
            always_parallel: false,
        };
        builder.insert_resource(Time::default()).add(phases::definitions())
    }

    /// Adds a system, a group, a tuple of them, or a [`SystemBundle`].
    ///
    /// For a sealed group, what one outermost call adds counts as a bundle too.
    #[expect(clippy::should_implement_trait, reason = "this is not a sum")]
    pub fn add<B: SystemBundle>(mut self, bundle: B) -> Self {
        if B::TRANSPARENT && !self.open_bundles.is_empty() {
            return bundle.add_to(self);
        }
        let (outer, _mode) = (self.adding, DefaultFloats::enter());
        if !B::TRANSPARENT {
            let is_new = self.bundle_types.insert(type_name::<B>());
            match outer {
                Adding::IfAbsent if is_new => self.adding = Adding::PartOfRequired,
                Adding::IfAbsent => return self,
                Adding::Plainly | Adding::PartOfRequired => {}
            }
        }
        self.open_bundles.push(self.internal_bundles.len() as u32);
        self.internal_bundles.push(B::INTERNAL);
        self = bundle.add_to(self);
        self.open_bundles.pop();
        self.adding = outer;
        self
    }

    /// Adds `bundle` at the start of `build`, unless one of its type has been added by then.
    ///
    /// So several plugins can need the same one, and the game can still add that with settings of
    /// its own. A resource that exists already is kept. A system or group counts by its name.
    pub fn require(mut self, bundle: impl SystemBundle + 'static) -> Self {
        self.required.push(Box::new(|builder| builder.add(bundle)));
        self
    }

    /// Inserts a resource, replacing any of its type.
    pub fn insert_resource<T: Resource>(mut self, resource: T) -> Self {
        if self.may_insert::<T>() {
            self.resources.insert(resource);
        }
        self
    }

    /// Inserts a resource that cannot leave this thread; see [`NonSend`](crate::NonSend).
    pub fn insert_non_send<T: 'static>(mut self, resource: T) -> Self {
        if self.may_insert::<T>() {
            self.resources.insert_non_send(resource);
        }
        self
    }

    /// The resources inserted so far.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// Whether any [`States`](crate::States) have been added so far.
    pub fn has_states(&self) -> bool {
        !self.machines.is_empty()
    }

    /// Makes room for events of type `T`. A parameter that names them does so too, as does the
    /// first one sent.
    pub fn add_event<T: Resource>(mut self) -> Self {
        self.resources.events.register::<T>();
        self
    }

    /// Keeps some components and a library's copy of them in step.
    pub fn mirror(mut self, mirror: Mirror) -> Self {
        self.mirrors.push(mirror);
        self
    }

    /// Sets the number of threads, the calling one included. 0, the default, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Sets the length of a tick, in seconds.
    #[track_caller]
    pub fn fixed_delta(self, seconds: f64) -> Self {
        self.set_time(|time| time.set_fixed_delta(seconds))
    }

    /// Sets the length at which a frame is clamped, in seconds.
    #[track_caller]
    pub fn max_frame_delta(self, seconds: f64) -> Self {
        self.set_time(|time| time.set_max_frame_delta(seconds))
    }

    /// Gives an anchor to a group declared elsewhere, such as a phase.
    #[track_caller]
    pub fn anchor(mut self, group: impl GroupTarget, member: impl Target, side: Side) -> Self {
        self.anchors.push((mention(group), side, mention(member)));
        self
    }

    /// Makes two unordered systems in conflict an error, and not a warning: of `build`, or of the
    /// frame in which their commands overwrite each other.
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Breaks ties by `seed` and not by name, to flush out order that was never declared.
    pub fn shuffle(mut self, seed: u64) -> Self {
        self.shuffle = Some(seed);
        self
    }

    /// Offers independent systems to the workers even when they are too quick to gain by it.
    pub fn always_parallel(mut self, always: bool) -> Self {
        self.always_parallel = always;
        self
    }

    /// Makes the build fail with `message`, beside any other problems.
    pub fn refuse(mut self, message: impl fmt::Display) -> Self {
        self.problems.add(ProblemKind::Refused, message.to_string());
        self
    }

    /// Calls `hook` at the start of `build`, with every system added until then.
    ///
    /// What it adds belongs to the bundle that is being added now. Hooks do not see what other
    /// hooks add.
    pub fn on_build(
        mut self,
        hook: impl FnOnce(&[SystemInfo<'_>], Self) -> Self + 'static,
    ) -> Self {
        self.hooks.push((self.open_bundles.clone(), Box::new(hook)));
        self
    }

    /// Sorts and checks everything. The error holds every problem found.
    pub fn build(mut self) -> Result<Schedule, BuildError> {
        let _mode = DefaultFloats::enter();
        self = self.add_required();
        while !self.hooks.is_empty() {
            self = self.run_hooks().add_required();
        }
        self = self.add_transitions();
        self.attach_anchors();
        for mirror in &self.mirrors {
            self.declarations.iter_mut().for_each(|declared| mirror.declare(declared));
        }
        let Self { declarations, code, mut resources, mut problems, mut machines, .. } = self;
        let tree = Tree::new(declarations, &default_group(), &mut problems);
        let mut graph =
            Graph::new(tree, &|id| resources.contains_id(id), self.shuffle, &mut problems);
        graph.clock = Some(Data::Resource(TypeKey::of::<Time>()));
        if self.strict {
            list_ambiguities(&graph, |text| problems.add(ProblemKind::Ambiguity, text));
        }
        problems.into_result()?;

        tracing::info!(target: "scree_scheduler", "the frame, in order:\n{graph}");
        let is_heard =
            !has_subscriber() || tracing::enabled!(target: "scree_scheduler", Level::WARN);
        if !self.strict && is_heard {
            list_ambiguities(&graph, |text| crate::warn!(target: "scree_scheduler", "{text}"));
        }
        let workers = Arc::new(WorkerPool::new(self.threads));
        resources.workers = Some(Arc::clone(&workers));
        machines.sort_by_key(|machine| machine.state().name);
        let mut executor =
            Executor::new(graph, code, machines, self.mirrors, &mut resources, workers);
        (executor.always_parallel, executor.audit.strict) = (self.always_parallel, self.strict);
        Ok(Schedule::new(executor, resources))
    }

    pub(super) fn define(mut self, mut definition: Definition) -> Self {
        let label = &definition.declared.label;
        if self.adding == Adding::IfAbsent && self.declarations.iter().any(|it| it.is(label)) {
            return self;
        }
        let readers = definition.init(&mut self.resources);
        let Definition { mut declared, code } = definition;
        declared.bundles = self.open_bundles.clone();
        declared.internal = self.open_bundles.iter().any(|&it| self.internal_bundles[it as usize]);
        declared.origin = self.code.len();
        self.declarations.push(declared);
        self.code.push((code, readers));
        self
    }

    pub(super) fn add_machine(mut self, machine: Box<dyn StateMachine>) -> Self {
        let state = machine.state();
        if self.machines.iter().any(|it| it.state() == state) {
            let message = format!("the states of {state} were added more than once");
            self.problems.add(ProblemKind::Duplicate, message);
        }
        self.machines.push(machine);
        self
    }

    fn may_insert<T: 'static>(&self) -> bool {
        self.adding == Adding::Plainly || !self.resources.contains::<T>()
    }

    fn add_required(mut self) -> Self {
        self.open_bundles.clear();
        self.adding = Adding::IfAbsent;
        while !self.required.is_empty() {
            self = std::mem::take(&mut self.required).into_iter().fold(self, |it, add| add(it));
        }
        self.adding = Adding::Plainly;
        self
    }

    /// Adds each `OnEnter` and `OnExit` that has a member.
    fn add_transitions(mut self) -> Self {
        let mut groups: Vec<Mention> = Vec::new();
        for declared in &self.declarations {
            let Home::Group(group) = &declared.home else { continue };
            let Some(state) = group.label.state() else { continue };
            if !self.machines.iter().any(|machine| machine.state() == state) {
                let message = format!(
                    "{declared} is in {}, but the schedule has no states of {state}; \
                     add `States::new(..)`",
                    group.label
                );
                self.problems.add(ProblemKind::MissingTarget, message);
            }
            if !groups.iter().any(|it| it.label == group.label) {
                groups.push(group.clone());
            }
        }
        groups.into_iter().map(Definition::of_transition).fold(self, Self::define)
    }

    #[track_caller]
    fn set_time(mut self, set: impl FnOnce(&mut Time) -> Result<(), TimeError>) -> Self {
        match self.resources.exclusive().map(set) {
            Some(Err(error)) => self.refuse(format!("{}: {error}", At(Location::caller()))),
            _ => self,
        }
    }

    fn run_hooks(mut self) -> Self {
        // Whatever is wrong with this draft is found again in the final tree, unless a hook mends it.
        let draft =
            Tree::new(self.declarations.clone(), &default_group(), &mut Problems::default());
        let members = (0..draft.declarations.len()).map(|node| SystemInfo { tree: &draft, node });
        let systems: Vec<_> = members.filter(|member| !member.is_group()).collect();
        for (bundles, hook) in std::mem::take(&mut self.hooks) {
            self.open_bundles = bundles;
            self = hook(&systems, self);
        }
        self
    }

    fn attach_anchors(&mut self) {
        for (group, side, member) in self.anchors.drain(..) {
            let mut groups = self.declarations.iter_mut().filter(|declared| declared.is_group);
            match groups.find(|declared| declared.label == group.label) {
                Some(declared) => declared.anchors.push((side, member)),
                None => {
                    let (name, at) = (group.label, At(group.at));
                    let message =
                        format!("{name} is given an anchor ({at}), but no such group was added");
                    self.problems.add(ProblemKind::MissingTarget, message);
                }
            }
        }
    }
}

fn default_group() -> Label {
    Simulation.label()
}

fn list_ambiguities(graph: &Graph, mut list: impl FnMut(String)) {
    let mut found = 0;
    graph.for_each_ambiguity(|ambiguity| {
        found += 1;
        let has_room = found <= AMBIGUITIES_LISTED;
        list(match has_room {
            true => ambiguity.to_string(),
            false => "yet more systems are unordered; `Graph::report` lists them all".into(),
        });
        has_room
    });
}

impl fmt::Debug for ScheduleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScheduleBuilder").field("members", &self.code.len()).finish_non_exhaustive()
    }
}

//! A system or group before it is added. The options of the macros are the methods here.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;

use tracing::Span;

use super::condition::{Formula, IntoCondition};
use crate::graph::{Access, Declaration, Home, Mention, TypeKey};
use crate::system::{Reader, Runnable, boxed, boxed_with_state};
use crate::{GroupTarget, Label, ParamFn, ParamSetup, Resources, Side, StatefulFn};
use crate::{SystemOutput, SystemParam, Target};

/// What the macros know about an item. Made by `__identity!`.
#[doc(hidden)]
pub struct Identity {
    pub name: &'static str,
    pub module: &'static str,
    /// A span's name is fixed at compile time, so each item brings its own.
    pub span: fn() -> Span,
}

/// Decides whether a repeating group runs again.
pub(super) type Repeat = fn(&mut Resources, u32) -> bool;

/// The parts of a definition that run.
#[derive(Default)]
pub(super) struct Code {
    pub system: Option<Box<dyn Runnable<()>>>,
    pub conditions: Vec<Formula>,
    pub acts_on: Vec<fn(&mut ParamSetup<'_>)>,
    pub repeat: Option<Repeat>,
    pub span: Option<fn() -> Span>,
}

pub(super) struct Definition {
    pub declared: Declaration,
    pub code: Code,
}

impl Definition {
    #[track_caller]
    fn named(name: Cow<'static, str>) -> Self {
        let declared = Declaration::new(Label::named(name.clone()), name, "", Location::caller());
        Self { declared, code: Code::default() }
    }

    #[track_caller]
    fn of_item(label: Label, Identity { name, module, span }: Identity) -> Self {
        let declared = Declaration::new(label, name.into(), module, Location::caller());
        Self { declared, code: Code { span: Some(span), ..Code::default() } }
    }

    /// The group that runs when a state is entered or left.
    pub fn of_transition(Mention { label, at, .. }: Mention) -> Self {
        let mut declared = Declaration::new(label.clone(), label.to_string().into(), "", at);
        (declared.is_group, declared.in_run_ticks) = (true, true);
        (declared.home, declared.calling_thread) = (Home::Transition, Some(true));
        Self { declared, code: Code::default() }
    }

    /// Sets every parameter up, and notes its access. Returns the readers of events among them.
    pub fn init(&mut self, resources: &mut Resources) -> Vec<Reader> {
        let (Self { declared, code }, mut readers) = (self, Vec::new());
        if let Some(system) = &mut code.system {
            let access = &mut declared.access;
            system.init(&mut ParamSetup { access, resources, readers: Some(&mut readers) });
        }
        for condition in &mut code.conditions {
            condition.for_each_predicate(&mut |predicate| {
                let (mut access, first) = (Access::default(), readers.len());
                let enrolled = Some(&mut readers);
                let mut setup = ParamSetup { access: &mut access, resources, readers: enrolled };
                predicate.code.init(&mut setup);
                predicate.readers = first..readers.len();
                declared.predicates.push(access);
            });
        }
        for init in &code.acts_on {
            let access = declared.acts_on.get_or_insert_default();
            init(&mut ParamSetup { access, resources, readers: None });
        }
        readers
    }

    fn into_system(mut self, system: Box<dyn Runnable<()>>) -> SystemDef {
        self.code.system = Some(system);
        SystemDef(self)
    }

    fn into_group(mut self) -> GroupDef {
        self.declared.is_group = true;
        GroupDef(self)
    }
}

/// A system with its options, ready to be added. [`#[system]`](crate::system) makes one.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// let mut frames = 0;
/// let count = SystemDef::new("count", move || frames += 1).group(Presentation);
/// let schedule = Schedule::builder().add(count).build().unwrap();
/// assert!(schedule.graph().get("count").is_some());
/// ```
#[must_use = "a system does nothing until it is added to a schedule"]
pub struct SystemDef(pub(super) Definition);

impl SystemDef {
    /// A system from a closure or a plain function. Others refer to it by `name`.
    #[track_caller]
    pub fn new<P: SystemParam + 'static, R: SystemOutput + 'static>(
        name: impl Into<Cow<'static, str>>,
        function: impl ParamFn<P, R> + Send + 'static,
    ) -> Self {
        Definition::named(name.into()).into_system(boxed(function, R::into_result))
    }

    /// A system from a struct and one of its methods, which takes `&mut self` and parameters.
    #[track_caller]
    pub fn with_state<S: Send + 'static, P: SystemParam + 'static, R: SystemOutput>(
        name: impl Into<Cow<'static, str>>,
        state: S,
        method: impl StatefulFn<S, P, R> + Send + 'static,
    ) -> Self {
        Definition::named(name.into()).into_system(boxed_with_state(state, method))
    }

    /// Makes it a system of its own, known by `name`, so that one function can be added twice.
    ///
    /// ```
    /// use scree_scheduler::prelude::*;
    ///
    /// #[system(group = FixedStep)]
    /// fn tidy() {}
    ///
    /// let twice = (tidy, tidy().named("tidy again").group(Presentation));
    /// assert_eq!(Schedule::builder().add(twice).build().unwrap().graph().systems().count(), 2);
    /// ```
    pub fn named(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        let declared = &mut self.0.declared;
        declared.name = name.into();
        declared.label = Label::named(declared.name.clone());
        self.0.code.span = None;
        self
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn __from_item<Item: 'static, P: SystemParam + 'static, R: SystemOutput + 'static>(
        _: &Item,
        identity: Identity,
        function: impl ParamFn<P, R> + Send + 'static,
    ) -> Self {
        Definition::of_item(Label::of_type::<Item>(), identity)
            .into_system(boxed(function, R::into_result))
    }
}

impl<F: Fn() -> SystemDef + 'static> Target for F {
    fn label(&self) -> Label {
        // A function item is known by its type, without a call that could lead back here. A
        // function pointer's type says nothing.
        if size_of::<F>() == 0 { Label::of_type::<F>() } else { self().0.declared.label }
    }
}

/// A unit struct marked with [`#[group]`](crate::group).
pub trait Group: GroupTarget + 'static {
    /// The group with its declared options.
    fn definition() -> GroupDef;
}

impl Label {
    #[doc(hidden)]
    pub fn of_group<G: Group>() -> Self {
        Self::of_type::<G>()
    }
}

/// A group with its options, ready to be added. [`#[group]`](crate::group) makes one.
#[must_use = "a group does nothing until it is added to a schedule"]
pub struct GroupDef(pub(super) Definition);

impl GroupDef {
    /// A group made at run time. Others refer to it by `name`.
    #[track_caller]
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Definition::named(name.into()).into_group()
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn __from_type<G: Group>(identity: Identity) -> Self {
        Definition::of_item(Label::of_type::<G>(), identity).into_group()
    }

    /// Only the bundle that adds this group may put members directly in it.
    pub fn sealed(mut self) -> Self {
        self.0.declared.sealed = true;
        self
    }

    /// Runs the members for as long as `again(resources, runs so far)` says so, maybe never.
    pub fn repeat(mut self, again: fn(&mut Resources, u32) -> bool) -> Self {
        self.0.declared.repeats = true;
        self.0.code.repeat = Some(again);
        self
    }

    /// Puts each member with no declared order against `member` on `side` of it.
    #[track_caller]
    pub fn anchor(mut self, member: impl Target, side: Side) -> Self {
        self.0.declared.anchors.push((side, mention(member)));
        self
    }
}

#[track_caller]
pub(super) fn mention(target: impl Target) -> Mention {
    let (label, optional) = (target.label(), target.is_optional());
    Mention { label, at: Location::caller(), optional, chained: false }
}

macro_rules! shared_options {
    ($Def:ident) => {
        impl $Def {
            /// Makes it a member of `group`, in place of `Simulation`.
            #[track_caller]
            pub fn group(mut self, group: impl GroupTarget) -> Self {
                self.0.declared.home = Home::Group(mention(group));
                self
            }

            /// It ends before `target` starts.
            #[track_caller]
            pub fn before(mut self, target: impl Target) -> Self {
                self.0.declared.orders.push((Side::Before, mention(target)));
                self
            }

            /// It starts after `target` ends.
            #[track_caller]
            pub fn after(mut self, target: impl Target) -> Self {
                self.0.declared.orders.push((Side::After, mention(target)));
                self
            }

            /// It runs before every sibling that is not also `first`.
            #[track_caller]
            pub fn first(mut self) -> Self {
                self.0.declared.pin = Some((Side::Before, Location::caller()));
                self
            }

            /// It runs after every sibling that is not also `last`.
            #[track_caller]
            pub fn last(mut self) -> Self {
                self.0.declared.pin = Some((Side::After, Location::caller()));
                self
            }

            /// It joins the group of `target`, and runs after all else that runs before `target`.
            #[track_caller]
            pub fn just_before(mut self, target: impl Target) -> Self {
                self.0.declared.home = Home::Beside(Side::Before, mention(target));
                self
            }

            /// It joins the group of `target`, and runs before all else that runs after `target`.
            #[track_caller]
            pub fn just_after(mut self, target: impl Target) -> Self {
                self.0.declared.home = Home::Beside(Side::After, mention(target));
                self
            }

            /// Accepts conflicts with `target`, or anything inside it, in no declared order.
            #[track_caller]
            pub fn ambiguous_with(mut self, target: impl Target) -> Self {
                self.0.declared.ambiguous_with.push(mention(target));
                self
            }

            /// It is skipped while the resource `T` does not exist.
            pub fn requires<T: 'static>(mut self) -> Self {
                self.0.declared.requires.push(TypeKey::of::<T>());
                self
            }

            /// It is skipped while `condition` is false: a function of system parameters, or a
            /// [`Condition`](crate::Condition).
            #[track_caller]
            pub fn run_if<M>(mut self, condition: impl IntoCondition<M>) -> Self {
                let condition = condition.into_condition();
                self.0.declared.conditions.push(condition.name);
                self.0.declared.states.extend(condition.implies);
                self.0.code.conditions.push(condition.formula);
                self
            }

            /// Applies pending commands just before it, even when it is then skipped.
            pub fn apply_commands(mut self) -> Self {
                self.0.declared.applies_commands = true;
                self
            }

            /// Accepts that it sees the work of `target`, or of anything inside that, late.
            #[track_caller]
            pub fn accepts_lag(mut self, target: impl Target) -> Self {
                self.0.declared.accepts_lag.push(mention(target));
                self
            }

            /// Has the search for lag treat it as if it took the parameters `P`. This is for one
            /// that works through `&mut World`, which tells nothing. It changes no order.
            pub fn acts_on<P: SystemParam>(mut self) -> Self {
                self.0.code.acts_on.push(|setup| _ = P::init(setup));
                self
            }

            /// It runs the first time that it is not skipped, and never again.
            pub fn once(mut self) -> Self {
                self.0.declared.once = true;
                self
            }

            /// It runs on the thread that calls the schedule.
            pub fn calling_thread(mut self) -> Self {
                self.0.declared.calling_thread = Some(true);
                self
            }

            /// It may run on a worker, even in `Initialization` or `Presentation`.
            pub fn any_thread(mut self) -> Self {
                self.0.declared.calling_thread = Some(false);
                self
            }

            /// It also runs in [`Schedule::run_ticks`](crate::Schedule::run_ticks).
            pub fn in_run_ticks(mut self) -> Self {
                self.0.declared.in_run_ticks = true;
                self
            }
        }

        impl fmt::Debug for $Def {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0.declared, f)
            }
        }
    };
}

shared_options!(SystemDef);
shared_options!(GroupDef);

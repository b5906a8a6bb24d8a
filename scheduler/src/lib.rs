//! An ordered, parallel frame for games built on [`hecs`].
//!
//! Each system says where it runs. The schedule sorts them, runs independent ones in parallel with
//! the result of running them in order, and tells you where the order is missing or impossible.
//!
//! ```
//! use scree_scheduler::prelude::*;
//!
//! struct Position(f32);
//! struct Speed(f32);
//!
//! #[system(group = FixedStep)]
//! fn accelerate(mut speeds: Query<&mut Speed>, time: Res<Time>) {
//!     speeds.iter_mut().for_each(|speed| speed.0 += time.delta());
//! }
//!
//! #[system(group = FixedStep, after = accelerate)]
//! fn advance(mut movers: Query<(&mut Position, &Speed)>, time: Res<Time>) {
//!     movers.par_for_each(|(position, speed)| position.0 += speed.0 * time.delta());
//! }
//!
//! let mut world = hecs::World::new();
//! world.spawn((Position(0.0), Speed(0.0)));
//! let mut schedule = Schedule::builder().add((advance, accelerate)).build()?;
//! schedule.update(&mut world, 0.1)?;
//! assert_eq!(schedule.resource::<Time>().tick(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The macros write `::scree_scheduler`, here as anywhere.
extern crate self as scree_scheduler;

/// Calls `$apply!(A a, B b, ..)` for every tuple of up to 16 elements.
macro_rules! for_each_tuple {
    ($apply:ident) => {
        for_each_tuple!($apply: P0 p0, P1 p1, P2 p2, P3 p3, P4 p4, P5 p5, P6 p6, P7 p7, P8 p8,
            P9 p9, P10 p10, P11 p11, P12 p12, P13 p13, P14 p14, P15 p15);
    };
    ($apply:ident:) => {
        $apply!();
    };
    ($apply:ident: $Head:ident $head:ident $(, $Tail:ident $tail:ident)*) => {
        $apply!($Head $head $(, $Tail $tail)*);
        for_each_tuple!($apply: $($Tail $tail),*);
    };
}

mod error;
mod floats;
mod frame;
mod graph;
mod pool;
mod stopwatch;
mod system;
mod warning;

pub use error::{ScheduleError, SystemFailure};
pub use floats::DefaultFloats;
pub use frame::{
    Chain, Condition, During, FixedStep, Group, GroupDef, Initialization, IntoCondition,
    LateSimulation, Mirror, NextState, OnEnter, OnExit, Presentation, Schedule, ScheduleBuilder,
    SimulatedTime, Simulation, State, StateType, States, SystemBundle, SystemDef, Time, TimeError,
    chain, in_state, not,
};
pub use graph::{
    Ambiguity, BuildError, Explanation, Graph, GroupTarget, ImpliedEdge, Label, Lag, LagKind, Link,
    Problem, ProblemKind, Rendering, Report, Side, SystemInfo, Target, if_added,
};
pub use hecs;
pub use pool::{MAX_THREADS, Pool, TimedJob, WorkerPool};
pub use scree_scheduler_macros::{SystemParam, group, system};
pub use system::{
    Backlog, CommandQueue, Commands, Deferred, EventWriter, Events, FrameEvents, FrameEventsIter,
    HeldEvent, InputFn, Lender, Local, NonSend, NonSendMut, ParamError, ParamFn, ParamFnOnce,
    ParamSetup, ParamSource, Placement, Query, QueryView, Res, ResMut, Resource, Resources,
    StatefulFn, SystemOutput, SystemParam,
};

/// What a game needs.
pub mod prelude {
    pub use hecs::{self, Entity, With, Without, World};
    pub use scree_scheduler_macros::{group, system};

    pub use crate::{
        CommandQueue, Commands, Condition, During, EventWriter, Events, FixedStep, GroupDef,
        Initialization, IntoCondition, LateSimulation, Local, NextState, NonSend, NonSendMut,
        OnEnter, OnExit, Pool, Presentation, Query, Res, ResMut, Resources, Schedule,
        ScheduleBuilder, Side, Simulation, State, States, SystemBundle, SystemDef, SystemParam,
        Time, chain, if_added, in_state, not,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/ordering.md")]
struct OrderingManual;

/// For the macros and `scree-physics` only.
#[doc(hidden)]
pub mod __private {
    pub use tracing;

    pub use crate::frame::Identity;
    pub use crate::stopwatch::Stopwatch;
    pub use crate::warning::{has_subscriber, print_warning};

    pub fn is_param<P: crate::SystemParam>() {}
}

#[doc(hidden)]
#[macro_export]
macro_rules! __identity {
    ($name:literal) => {
        $crate::__private::Identity {
            name: $name,
            module: ::core::module_path!(),
            span: || $crate::__private::tracing::info_span!(target: "scree_scheduler", $name),
        }
    };
}

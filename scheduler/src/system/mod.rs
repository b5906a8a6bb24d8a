//! What systems are made of: parameters and their access, resources, events and commands.

mod command_queue;
mod commands;
mod event_queue;
mod events;
mod function;
mod lender;
mod local;
mod param;
mod placement;
mod query;
mod query_names;
mod res;
mod resources;
mod whole;

pub use command_queue::CommandQueue;
pub use commands::{Commands, Deferred};
pub(crate) use event_queue::Reader;
pub use events::{EventWriter, Events, FrameEvents};
pub(crate) use function::{Failure, Runnable, boxed, boxed_with_state, panic_message};
pub use function::{InputFn, ParamFn, ParamFnOnce, StatefulFn, SystemOutput};
pub use lender::Lender;
pub(crate) use lender::LentStates;
pub use local::Local;
pub(crate) use param::{Caller, Lend};
pub use param::{ParamError, ParamSetup, ParamSource, SystemParam};
pub use placement::Placement;
pub use query::Query;
pub use res::{NonSend, NonSendMut, Res, ResMut};
pub use resources::{Resource, Resources};

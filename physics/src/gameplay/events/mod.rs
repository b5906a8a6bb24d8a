//! Telling a game what began and ceased to touch.
//!
//! Nothing here moves a body. After each pass, [`Watch`] reads the contacts of the bodies that
//! report and asks the map what each sensor holds. [`Register`] compares those findings with the
//! pairs that stood before, and each difference becomes an event, and a notice for the handlers
//! that are called at the end of the tick.
//!
//! A pair is known by the serials of its bodies. That orders the events alike on every run, and
//! keeps a body from inheriting the pairs of one whose index or `Entity` it took.

mod dispatch;
mod handler;
mod pairs;
mod records;
mod register;
mod roll;
mod sensing;
mod sensors;
mod sides;
mod touches;
mod touching;
mod watch;

pub(crate) use dispatch::{Dispatcher, has_calls};
pub use handler::ContactHandler;
pub(crate) use pairs::{Contact, Overlap, Pair, Party};
pub use records::{CollisionEnter, CollisionExit, TriggerEnter, TriggerExit};
pub(crate) use register::{Outbox, Register};
pub use sides::{Collision, Trigger};
pub use touching::Touching;
pub(crate) use watch::Watch;

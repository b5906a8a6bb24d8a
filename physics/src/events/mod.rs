//! Telling a game what began and ceased to touch.
//!
//! Nothing here moves a body. After each pass, [`EventDetector`] reads the contacts of the bodies that
//! report and asks the map what each sensor holds. [`ActivePairs`] compares those findings with the
//! pairs that stood before, and each difference becomes an event, and a notice for the handlers
//! that are called at the end of the tick.
//!
//! A pair is known by the serials of its bodies. That orders the events alike on every run, and
//! keeps a body from inheriting the pairs of one whose index or `Entity` it took.

mod active_pairs;
mod detector;
mod dispatch;
mod handler;
mod pair_set;
mod pairs;
mod records;
mod sensing;
mod sensors;
mod sides;
mod touches;
mod touching;

pub(crate) use active_pairs::{ActivePairs, Outbox};
pub(crate) use detector::EventDetector;
pub(crate) use dispatch::{Dispatcher, has_calls};
pub use handler::ContactHandler;
pub(crate) use pairs::{BodyRef, Contact, Overlap, Pair};
pub use records::{CollisionEnter, CollisionExit, TriggerEnter, TriggerExit};
pub use sides::{Collision, Trigger};
pub use touching::Touching;

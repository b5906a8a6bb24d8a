//! Collision and trigger events, and contact handlers.
//!
//! Nothing here moves a body. After each pass, [`EventDetector`] scans the contacts of the bodies
//! that report, and queries the map for each sensor's overlaps. It compares what it detects with
//! the [`ActivePairs`]. Each difference becomes an event, and a call of the two entities' handlers
//! at the end of the tick.
//!
//! A pair is keyed by the serials of its bodies. That orders the events alike on every run, and
//! keeps a body from inheriting the pairs of one whose index or `Entity` it took.

mod active_pairs;
mod contact_scan;
mod detector;
mod dispatch;
mod handler;
mod overlap_search;
mod pair_set;
mod pairs;
mod records;
mod sensor_query;
mod sensors;
mod sides;
mod start_velocities;
mod swept_part;
mod touching;
mod writers;

pub(crate) use active_pairs::ActivePairs;
pub(crate) use detector::EventDetector;
pub(crate) use dispatch::{Dispatcher, has_calls};
pub use handler::ContactHandler;
pub(crate) use pairs::{BodyRef, ContactPair, OverlapPair, Pair};
pub use records::{CollisionEnter, CollisionExit, Impact, TriggerEnter, TriggerExit};
pub use sides::{Collision, Trigger};
pub use touching::Touching;
pub(crate) use writers::PairEventWriters;

//! The narrow phase: which pairs touch, and how.
//!
//! The grid's entries are cut into blocks, and one task takes a block from the search for pairs to
//! finished contacts. Each pass makes its contacts anew, and warm starts them from the last.

mod block;
mod cache;
mod candidate;
mod contact_budget;
mod context;
mod convex;
mod dops;
mod easing;
mod filter;
mod general;
mod list;
mod material;
mod one_way;
mod path;
mod previous;
mod records;
mod refined;
mod rim_lead;
mod round;
mod seams;
mod set;
mod speculative;
mod sphere_static;
mod validate;
mod warm_start;

pub use self::cache::ContactCache;
pub use self::context::{CollisionContext, PlacedPart, SLOP_OVER_MARGIN};
pub use self::filter::{ContactEdit, ContactFilter};
pub use self::list::ContactList;
pub use self::one_way::{LANDING_COSINE, Way};
pub use self::path::Path;
pub use self::records::{ContactManifold, ContactPoint, SphereContact, SphereImpulse};
pub use self::set::Contacts;

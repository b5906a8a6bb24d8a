//! Parallel work over bodies, contacts and surface hits.
//!
//! A job is cut into pieces by size, never by thread count. Each piece writes only its own bodies
//! and its own buffer, and the buffers are emptied in the order of the pieces.

mod contact;
mod entry;
mod joined;
mod mid_pass;
mod outlet;
mod over_bodies;
mod over_contacts;
mod over_surface_hits;
mod pass_map;
mod pushes;

pub use self::contact::PassContact;
pub use self::joined::JoinedJob;
pub(crate) use self::mid_pass::MidPass;
pub use self::outlet::Outlet;
pub use self::over_bodies::BodyJob;
pub use self::over_contacts::PassContacts;
pub use self::over_surface_hits::{SurfaceHit, SurfaceHits};
pub use self::pass_map::PassMap;
pub use self::pushes::Pushes;

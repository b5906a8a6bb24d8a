//! The simulated state, saved.
//!
//! A snapshot is its [`Entities`] and a list of named [`Section`]s. The stored form of each says what
//! is so, not how the pipeline lays it out. What can be derived (the map, masses, accelerations) is
//! left out and worked out again. Saving and restoring in memory encode nothing, and copy the bodies
//! by column.
//!
//! # Adding to the format
//!
//! The current format is the `record!` and `variants!` lists beside each section. The compiler asks
//! for each step but the copy of a column and the last two.
//!
//! - **A field or variant:** add it to its list. For a field, say under `new` in its conversion in
//!   [`v1`] what an old snapshot gets. Never edit `v1/types.rs`.
//! - **A column of bodies:** give [`slot::SavedBody`] a field, and `bodies.rs` a line that copies it.
//! - **A section:** implement [`Section`] and [`Stored`], give it a `record!`, and list it in
//!   `rollback.rs`. A snapshot that lacks it restores its default.
//! - **Other warm starts:** raise the revision of that cache in `rollback.rs`. Those of another
//!   revision are dropped.
//! - **After a release:** freeze its format as [`v1`] does, and raise [`envelope::VERSION`], before
//!   changing any list but a cache's. [`component_serde`] must then read the frozen lists too.

mod bodies;
mod characters;
mod clock;
mod codec;
mod colliders;
mod columns;
mod component_serde;
mod components;
mod contacts;
mod detail;
mod encoding;
mod entities;
mod envelope;
mod error;
mod joint_serde;
mod joints;
mod layers;
mod lineage;
mod meshes;
mod pairs;
mod pending;
mod registered;
mod registry;
mod section;
mod settings;
mod settling;
mod shared;
mod sleep;
mod slot;
mod state;
mod states;
mod stored;
mod stored_bodies;
mod stored_components;
mod stored_entity;
mod unread;
mod v1;
mod vehicles;

pub use self::bodies::SavedBodies;
pub use self::characters::FaultyCharacters;
pub use self::clock::Clock;
pub use self::contacts::SavedContacts;
pub use self::detail::Detail;
#[cfg(test)]
pub use self::encoding::Encode;
pub use self::entities::{Entities, Moved, Purpose};
pub use self::error::{Corrupt, SnapshotError, require};
pub use self::joints::{JointImpulses, SavedJoints};
pub use self::layers::LayerMoves;
pub use self::lineage::Lineage;
pub use self::pairs::SavedPairs;
pub use self::pending::Pending;
pub use self::registered::{SavedComponent, SavedResource};
pub use self::registry::Registry;
pub use self::section::{Restoring, Saving, Section, Stored, ValidationContext};
pub use self::settings::SavedSettings;
pub use self::settling::Settling;
pub use self::sleep::Sleep;
pub use self::state::Snapshot;

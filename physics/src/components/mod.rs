//! What a game puts on entities.

mod character;
mod collider;
mod gravity_source;
mod joint;
mod level;
mod lod_camera;
mod name;
mod parts;
mod property;
mod rigid_body;
mod stamp;
mod surface;
mod transform;
mod velocity;

pub use character::{Character, Ground};
pub(crate) use character::{LEVEL, default_braking};
pub use collider::Collider;
pub use gravity_source::GravitySource;
pub use joint::Joint;
pub use lod_camera::LodCamera;
pub use name::Name;
pub use parts::{ColliderPart, Faces, GridCells, PartShape};
pub use rigid_body::RigidBody;
pub(crate) use stamp::Stamp;
pub use surface::Surface;
pub use transform::{RenderTransform, Transform};
pub use velocity::Velocity;

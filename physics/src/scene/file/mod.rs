//! A scene as it is written, and the way from that to components.
//!
//! The comments on these fields are what an editor shows, through the schema. A new kind of table
//! is a file here with a `build`, and its lines in `root`; if it names bodies, it finds them with
//! `SceneBuilder::body_named` and defers a step.
//!
//! After a mistake, a table is built again without the wrong key, to find its other mistakes. So a
//! `build` checks everything before it adds to the scene.

mod actuators;
mod body;
mod builder;
mod camera;
mod character;
mod gravity_source;
mod ignore;
mod joint;
mod level;
mod material;
mod mesh_files;
mod pairing;
mod placement;
mod repeat;
mod root;
mod shape;
mod shape_memory;
mod size;
mod surface;
mod vehicle;
mod water;

#[cfg(feature = "schema")]
pub(super) use root::SceneFile;
pub(super) use root::{Dimension, is_scene, read_scene};

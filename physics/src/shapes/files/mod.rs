//! Triangles from the files that modelling tools write.

mod gltf;
mod obj;
mod triangles;

use std::path::Path;

pub use self::triangles::Triangles;
use self::triangles::read;
use super::ShapeError;

impl Triangles {
    /// All triangles of an OBJ file, or of the default scene of a glTF file, in the order written.
    pub fn load(path: &Path) -> Result<Self, ShapeError> {
        let mut all = Self::default();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let outcome = match extension.to_str() {
            Some("obj") => read(path).and_then(|bytes| obj::add(&bytes, &mut all)),
            Some("gltf" | "glb") => read(path).and_then(|bytes| gltf::add(&bytes, path, &mut all)),
            _ => Err("its name must end in .obj, .gltf or .glb".into()),
        };
        let outcome = outcome.and_then(|()| {
            if all.triangles.is_empty() { Err("it has no triangles".into()) } else { Ok(all) }
        });
        outcome
            .map_err(|problem| ShapeError::File { path: path.into(), problem: problem.to_string() })
    }
}

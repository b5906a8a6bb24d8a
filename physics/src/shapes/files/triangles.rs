//! What the readers gather.

use std::path::Path;

/// A file may make this many vertices, and as many triangles. Nested copies in a small glTF file
/// could otherwise make any number.
const MAX_ITEMS: usize = 50_000_000;

/// Vertices, and three of their indices for each triangle.
#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<glam::Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub(super) type Problem = Box<dyn std::error::Error>;

impl Triangles {
    /// Adds triangles whose indices count from the first of their own `vertices`.
    pub(super) fn add(
        &mut self,
        vertices: impl ExactSizeIterator<Item = glam::Vec3>,
        triangles: impl Iterator<Item = [u32; 3]>,
    ) -> Result<(), Problem> {
        let (first, count) = (self.vertices.len(), vertices.len());
        let too_many = || Err(format!("it has more than {MAX_ITEMS} vertices or triangles").into());
        if count > MAX_ITEMS - first {
            return too_many();
        }
        self.vertices.extend(vertices);
        for triangle in triangles {
            if let Some(index) = triangle.iter().find(|&&index| index as usize >= count) {
                return Err(format!("a triangle names vertex {index} of {count}").into());
            } else if self.triangles.len() == MAX_ITEMS {
                return too_many();
            }
            self.triangles.push(triangle.map(|index| first as u32 + index));
        }
        Ok(())
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    // A pipe or a device might never end.
    if !std::fs::metadata(path)?.is_file() {
        return Err("it is not a file".into());
    }
    Ok(std::fs::read(path)?)
}

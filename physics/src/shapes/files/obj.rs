//! Wavefront OBJ, through `tobj`.

use glam::Vec3;

use super::triangles::{Problem, Triangles};

pub fn add(bytes: &[u8], to: &mut Triangles) -> Result<(), Problem> {
    // Only names and comments can be in another encoding, and neither matters here.
    let text = String::from_utf8_lossy(bytes);
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let no_materials = |_: &std::path::Path| Ok(Default::default());
    let (models, _) = tobj::load_obj_buf(
        &mut text.trim_start_matches('\u{feff}').as_bytes(),
        &options,
        no_materials,
    )?;
    models.iter().try_for_each(|tobj::Model { mesh, .. }| {
        let vertices = mesh.positions.chunks_exact(3).map(Vec3::from_slice);
        to.add(vertices, mesh.indices.as_chunks().0.iter().copied())
    })
}

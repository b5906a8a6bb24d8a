//! glTF 2.0, as text or binary, through `gltf`. Images are never read.

use std::path::Path;

use base64::Engine;
use glam::{DMat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};

use super::triangles::{Problem, Triangles, read};

pub fn add(bytes: &[u8], path: &Path, to: &mut Triangles) -> Result<(), Problem> {
    let Gltf { document, mut blob } = parse(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let load = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| "its binary chunk is missing".into()),
        Source::Uri(uri) => load_uri(uri, path),
    };
    let buffers = document.buffers().map(load).collect::<Result<Vec<_>, Problem>>()?;
    let scene =
        document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;

    let mut parents = vec![0_u8; document.nodes().len()];
    let mut stack: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    stack.reverse();
    while let Some((node, parent)) = stack.pop() {
        if std::mem::replace(&mut parents[node.index()], 1) != 0 {
            return Err(format!("node {} is in its scene twice", node.index()).into());
        }
        // In `f64`, which glam works out alike on every platform.
        let own = DMat4::from_cols_array_2d(
            &node.transform().matrix().map(|column| column.map(f64::from)),
        );
        let transform = parent * own;
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_primitive(&primitive, &transform, &buffers, to)
                .map_err(|problem| format!("at node {}, {problem}", node.index()))?;
        }
        let first = stack.len();
        stack.extend(node.children().map(|child| (child, transform)));
        stack[first..].reverse();
    }
    Ok(())
}

/// Parses and validates a file, once it has refused what `gltf` would panic on in doing so.
fn parse(bytes: &[u8]) -> Result<Gltf, Problem> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return Err("it is shorter than its own header".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)?;
    let root = document.into_json();
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut accessors = primitives.flat_map(|it| it.attributes.values()).map(|it| it.value());
    if let Some(index) = accessors.find(|&index| index >= root.accessors.len()) {
        return Err(format!("accessor {index} is missing").into());
    }
    Ok(Gltf { document: Document::from_json(root)?, blob })
}

fn load_uri(uri: &str, beside: &Path) -> Result<Vec<u8>, Problem> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => Ok(base64::prelude::BASE64_STANDARD.decode(data)?),
        None => {
            let path =
                beside.with_file_name(&*percent_encoding::percent_decode_str(uri).decode_utf8()?);
            read(&path).map_err(|problem| {
                format!("its buffer {} cannot be read: {problem}", path.display()).into()
            })
        }
    }
}

fn add_primitive(
    primitive: &Primitive,
    transform: &DMat4,
    buffers: &[Vec<u8>],
    to: &mut Triangles,
) -> Result<(), Problem> {
    let mode = primitive.mode();
    let is_surface = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| is_surface) else {
        return Ok(());
    };
    check(&positions, Dimensions::Vec3, &[DataType::F32])?;
    if let Some(indices) = primitive.indices() {
        check(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])?;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let cut_short = "a buffer is cut short";
    let vertices: Vec<_> = reader.read_positions().ok_or(cut_short)?.collect();
    let indices: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or(cut_short)?.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let triangles = indices.windows(3).step_by(if mode == Mode::Triangles { 3 } else { 1 });
    let triangles = triangles
        .map(|run| [if mode == Mode::TriangleFan { indices[0] } else { run[0] }, run[1], run[2]]);
    let place = |vertex| transform.transform_point3(Vec3::from(vertex).as_dvec3()).as_vec3();
    to.add(vertices.into_iter().map(place), triangles)
}

/// Refuses what `gltf`'s reader would panic on.
fn check(accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> Result<(), Problem> {
    let is_typed = accessor.dimensions() == dimensions && types.contains(&accessor.data_type());
    let fits = accessor.view().is_some_and(|view| {
        let stride = view.stride().unwrap_or(accessor.size());
        stride >= accessor.size()
            && (1..=view.length()).contains(&accessor.count())
            && accessor.offset() < view.length()
            && u32::try_from(view.offset().saturating_add(view.length())).is_ok()
    });
    let is_whole =
        accessor.sparse().is_none_or(|sparse| (1..=accessor.count()).contains(&sparse.count()));
    match is_typed && fits && is_whole {
        true => Ok(()),
        false => {
            Err(format!("accessor {} has an impossible type or size", accessor.index()).into())
        }
    }
}

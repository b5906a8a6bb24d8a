use std::path::PathBuf;

use scree_physics::ShapeError;

use super::both::under;
use super::scenes::{scene, spawned};
use super::*;

/// Writes a file into a folder of the test's own.
fn write(test: &str, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// A square at y = 1, as a strip of two triangles.
fn square_bytes() -> Vec<u8> {
    [-1_f32, 1., -1., 1., 1., -1., -1., 1., 1., 1., 1., 1.].map(f32::to_le_bytes).concat()
}

/// That square, twice as large in a node that its parent lifts by 3.
fn gltf(buffer: &str) -> String {
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"translation": [0, 3, 0], "children": [1]}}, {{"scale": [2, 2, 2], "mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": 5}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
            "min": [-1, 1, -1], "max": [1, 1, 1]}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 48}}], "buffers": [{{{buffer}"byteLength": 48}}]}}"#
    )
}

fn glb() -> Vec<u8> {
    let mut json = gltf("").into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(json.len() + 76), word(json.len()), *b"JSON"].concat();
    [header, json, [word(48), *b"BIN\0"].concat(), square_bytes()].concat()
}

#[test]
fn a_scene_reads_each_kind_of_file_from_its_own_folder() {
    let obj = "\u{feff}mtllib gone.mtl\r\nv -2 5 -2\r\nv 2 5 -2\r\nv 2 5 2\r\nv -2 5 2\r\nusemtl x\r\nf 1 2 3 4\r\n";
    let inline = r#""uri": "data:application/octet-stream;base64,AACAvwAAgD8AAIC/AACAPwAAgD8AAIC/AACAvwAAgD8AAIA/AACAPwAAgD8AAIA/","#;
    write("kinds", "my data.bin", square_bytes());
    for (name, bytes) in [
        ("a.OBJ", obj.into()),
        ("b.gltf", gltf(r#""uri": "my%20data.bin","#).into_bytes()),
        ("c.gltf", gltf(inline).into_bytes()),
        ("d.glb", glb()),
    ] {
        write("kinds", name, bytes);
        let text = format!("dimension = 3\n[[body]]\nkind = 'static'\nshape.mesh.file = '{name}'");
        let mut game =
            spawned(&Scene::load(write("kinds", "scene.toml", text), &settings("")).unwrap());
        let heights = [-1.9, 1.9, 2.1].map(|x| under(&mut game, x).map(|hit| hit.point.y.round()));
        assert_eq!(heights, [Some(5.0), Some(5.0), None], "{name}");
    }
}

#[test]
fn a_missing_or_broken_file_is_an_error_that_names_it() {
    let broken = [
        write("broken", "index.obj", "v 0 0 0\nf 1 2 3"),
        write("broken", "empty.obj", ""),
        write("broken", "text.gltf", "{"),
        write("broken", "buffer.gltf", gltf(r#""uri": "gone.bin","#)),
        write(
            "broken",
            "loop.gltf",
            gltf(r#""uri": "loop.gltf","#).replace(r#""mesh": 0"#, r#""children": [0]"#),
        ),
        write("broken", "short.glb", &glb()[..100]),
        write("broken", "header.glb", b"glTF\x02\0\0\0\x04\0\0\0"),
        write("broken", "level.fbx", ""),
        write("broken", "here.obj", "").with_file_name("gone.obj"),
    ];
    for path in broken {
        let error = Collider::mesh_file(&path).unwrap_err();
        assert!(
            matches!(&error, ShapeError::File { path: named, .. } if *named == path),
            "{error}"
        );
    }
    let error = scene("kind = 'static'\nshape.mesh.file = 'gone.glb'").err().unwrap().to_string();
    assert!(error.contains("gone.glb") && error.contains("shape.mesh.file"), "{error}");
}

#[test]
fn no_damage_to_a_binary_file_causes_a_panic() {
    let (whole, mut random, mut refused) = (glb(), Random::new(1), 0);
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (random.next_u64() % 4);
        refused += usize::from(Collider::mesh_file(write("damaged", "a.glb", bytes)).is_err());
    }
    assert!(refused > 100);
}

#[test]
fn a_decomposed_trough_holds_a_ball_that_its_hull_would_not() {
    let section = [
        [-1.5, 0.0],
        [1.5, 0.0],
        [1.5, 2.0],
        [1.0, 2.0],
        [1.0, 0.5],
        [-1.0, 0.5],
        [-1.0, 2.0],
        [-1.5, 2.0],
    ];
    let vertices: Vec<_> =
        [-1.0, 1.0].into_iter().flat_map(|z| section.map(|it| Vec2::from(it).extend(z))).collect();
    let end = [[0, 1, 4], [0, 4, 5], [1, 2, 3], [1, 3, 4], [0, 5, 6], [0, 6, 7]];
    let sides = (0..8)
        .flat_map(|at| [[at, (at + 1) % 8, at + 8], [(at + 1) % 8, (at + 1) % 8 + 8, at + 8]]);
    let triangles: Vec<_> = sides.chain(end).chain(end.map(|it| it.map(|at| at + 8))).collect();
    let mut game = Game::new("");
    game.spawn(floor());
    let trough = game.dynamic(at(0.0, 0.0), Collider::decomposed(&vertices, &triangles).unwrap());
    let held = game.dynamic(at(0.0, 3.0), ball(0.3));
    game.ticks(90);
    assert_near(game.position(held).y, 0.8, 0.15);
    assert_near(game.bodies(|bodies| bodies.get(trough).unwrap().mass()), 6.0, 1.0);
}

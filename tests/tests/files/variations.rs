//! The same file, as other people and other editors write it.

use scree_physics::d3::{Collider, Scene};
use scree_physics::hecs::World;
use scree_physics::{BodyKind, Locks, RigidBody, Settings};

use crate::{SCENE_3D, SETTINGS, component, named, scratch_file};

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for lines in [text.to_owned(), text.replace('\n', "\r\n"), text.trim_end().to_owned()] {
        let marked = format!("\u{feff}{lines}");
        all.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        all.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
        all.extend([marked, lines].map(String::into_bytes));
    }
    all
}

#[test]
fn every_encoding_and_line_end_gives_the_same_settings() {
    let expected = Settings::from_toml(SETTINGS).unwrap();
    for bytes in encodings(SETTINGS) {
        assert_eq!(Settings::load(scratch_file("encoded.toml", bytes)).unwrap(), expected);
    }
}

#[test]
fn utf_16_without_its_mark_is_refused_with_the_cure() {
    for text in ["version = 1", "# é\nversion = 1"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
            let error = Settings::load(scratch_file("unmarked.toml", bytes)).unwrap_err();
            assert!(error.message().contains("byte-order mark"), "{error}");
        }
    }
}

#[test]
fn every_encoding_keeps_a_scene_s_names() {
    for bytes in encodings(&SCENE_3D.replace("\"hammer\"", "\"Mjölnir 🔨\"")) {
        let scene = Scene::load(scratch_file("encoded-scene.toml", bytes), &Settings::default());
        let mut world = World::new();
        assert_eq!(scene.unwrap().spawn(&mut world)[4], named(&world, "Mjölnir 🔨"));
    }
}

#[test]
fn a_mistake_has_the_same_place_in_every_encoding() {
    for bytes in encodings("# é\nlayers = { names = [\"弾\", 5] }\n") {
        let error = Settings::load(scratch_file("encoded-mistake.toml", bytes)).unwrap_err();
        assert_eq!((error.line(), error.column()), (Some(2), Some(26)), "{error}");
    }
}

#[test]
fn every_form_of_a_number_is_that_number() {
    for four in ["4", "4.0", "+4", "4e0", "0.4E1", "0x4", "0o4", "0b100", "4.0_0"] {
        let text = format!(
            "time = {{ substeps = {four}, time_scale = {four}, max_frame_delta = {four} }}
             map.cell_width = {four}
             lod = [{{ range = {four}, pairs_per_body = {four}, cells_per_body = [{four}, 1, 1] }}]"
        );
        let Settings { time, map, lod, .. } = Settings::from_toml(&text).unwrap();
        assert_eq!((time.substeps, time.time_scale.factor(), time.max_frame_delta), (4, 4, 4.0));
        assert_eq!((map.cell_width, lod[0].range), (Some(4.0), Some(4.0)));
        assert_eq!((lod[0].pairs_per_body, lod[0].cells_per_body), (Some([4; 3]), Some([4, 1, 1])));
    }
}

#[test]
fn words_match_in_any_letter_case() {
    let text = r#"
        dimension = 3.0
        settings = { map.cell_width = "AUTO", layers.names = ["Default", "Éclair"] }
        body = [{ shape.sphere.radius = 1, kind = "KineMatic", locks = ["Rotation_X"], layer = "éCLAIR" }]
    "#;
    let mut world = World::new();
    Scene::from_toml(text, &Settings::default()).unwrap().spawn(&mut world);
    let body: RigidBody = component(&world, "body");
    assert_eq!((body.kind(), body.locks()), (BodyKind::Kinematic, Locks::ROTATION_X));
    assert_eq!(component::<Collider>(&world, "body").layer().index(), 1);
}

//! What settings hold, read from a file or set from code.

use scree_physics::d3::Scene;
use scree_physics::glam::Vec3;
use scree_physics::{Layer, LayerMask, Layers, Settings, TimeScale};

use crate::{SETTINGS, repository};

#[test]
fn the_shipped_file_and_an_empty_one_give_the_defaults() {
    assert_eq!(Settings::load(repository("config/physics.toml")).unwrap(), Settings::default());
    assert_eq!(Settings::from_toml("").unwrap(), Settings::default());
}

#[test]
fn every_key_of_version_1_is_read() {
    let Settings { time, world, solver, map, layers, lod, debug, .. } = SETTINGS.parse().unwrap();
    assert_eq!((time.fixed_delta, time.max_frame_delta), (1.0 / 120.0, 0.25));
    assert_eq!((time.time_scale, time.substeps, time.interpolate), (TimeScale::Double, 3, false));
    assert_eq!(world.gravity, Vec3::new(1.0, -500.0, 2.5));
    assert_eq!((world.air_friction, world.air_angular_friction), (0.1, 0.2));
    assert_eq!((world.max_bodies, world.length_unit, world.limit), (5000, 50.0, 2000.0));
    assert_eq!((world.sleep, world.seed, world.threads), (false, 7, 3));
    assert_eq!((solver.iterations, solver.max_push_out_speed), (8, 1.5));
    assert_eq!(map.cell_width, Some(64.0));
    assert!(layers.names().eq(["Default", "Player", "Éclair", "弾"]));
    let collide = |a, b| layers.collides(layers.layer(a).unwrap(), layers.layer(b).unwrap());
    assert!(!collide("弾", "弾") && !collide("Player", "Éclair") && collide("Player", "弾"));
    assert_eq!((lod[0].range, lod[0].view_angle_degrees), (Some(40.0), Some(120.0)));
    assert_eq!(lod[0].pairs_per_body, None);
    assert_eq!((lod[1].dynamics_in_cell, lod[1].cells_per_body), (Some([8, 4, 2]), Some([8; 3])));
    assert_eq!((lod[1].pairs_per_body, lod[1].contacts_per_body), (Some([4, 2, 1]), Some([4; 3])));
    assert!(debug.show_queries);
}

#[test]
fn settings_come_back_equal_from_toml_and_from_bytes() {
    let mut awkward: Settings = SETTINGS.parse().unwrap();
    awkward.time.fixed_delta = 0.013;
    awkward.world.seed = u64::MAX;
    awkward.world.air_friction = 1e-9;
    awkward.layers = Layers::new(["a \"quote\"", "back\\slash", "new\nline"]).unwrap();
    for settings in [Settings::default(), SETTINGS.parse().unwrap(), awkward] {
        assert_eq!(Settings::from_toml(&settings.to_toml()).unwrap(), settings);
        let bytes = postcard::to_stdvec(&settings).unwrap();
        assert_eq!(postcard::from_bytes::<Settings>(&bytes).unwrap(), settings);
    }
}

#[test]
fn length_unit_scales_the_default_gravity_and_no_other() {
    let gravity = |text| Settings::from_toml(text).unwrap().world.gravity;
    assert!(gravity("world.length_unit = 100").abs_diff_eq(Vec3::Y * -981.0, 1e-3));
    assert_eq!(gravity("world = { length_unit = 100, gravity = [0, -5] }"), Vec3::Y * -5.0);
}

#[test]
fn a_scene_lays_its_settings_over_the_base_key_by_key() {
    let base: Settings = SETTINGS.parse().unwrap();
    let text = "dimension = 3\n[settings]\ntime.fixed_delta = 0.01\nworld.seed = 9";
    let mut expected = base.clone();
    (expected.time.fixed_delta, expected.world.seed) = (0.01, 9);
    assert_eq!(Scene::from_toml(text, &base).unwrap().settings(), &expected);
}

#[test]
fn a_value_set_from_code_is_held_to_the_same_range() {
    let mut settings = Settings::default();
    assert_eq!(settings.check(), Ok(()));
    settings.time.substeps = 5;
    let error = settings.check().unwrap_err().to_string();
    assert_eq!(error, "time.substeps is 5; it must be a whole number from 1 to 4");
    settings.time.substeps = 4;
    settings.world.gravity.y = f32::NAN;
    assert!(settings.check().unwrap_err().to_string().starts_with("world.gravity[1] is NaN"));
}

#[test]
fn there_may_be_64_layers_and_their_matrix_is_symmetric() {
    let names = |count: usize| (0..count).map(|index| format!("layer {index}"));
    assert!(Layers::new(names(65)).is_err());
    let mut layers = Layers::new(names(64)).unwrap();
    let (first, last) = (Layer::DEFAULT, layers.layer("layer 63").unwrap());
    layers.ignore(last, first);
    assert!(!layers.collides(first, last) && !layers.collides(last, first));
    assert_eq!(layers.partners(last), !LayerMask::from(first));
    assert_eq!(layers.mask(["layer 0", "layer 63"]).unwrap().bits(), 1 << 63 | 1);
    layers.allow(first, last);
    assert_eq!(layers.partners(last), LayerMask::ALL);
}

#[test]
fn an_unknown_layer_comes_with_a_suggestion() {
    let error = Layers::new(["Default", "Enemy"]).unwrap().mask(["Enmey"]).unwrap_err();
    assert!(error.to_string().ends_with("did you mean \"Enemy\"?"), "{error}");
}

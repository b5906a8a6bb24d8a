//! Bodies, colliders and surfaces, stored by themselves.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;

type Catalogue = (Vec<RigidBody>, Vec<Collider>, Vec<Surface>);

/// What the fixtures hold: every shape, and every property away from its default. Never edit it.
fn catalogue() -> Catalogue {
    let unusual = RigidBody::kinematic()
        .with_enabled(false)
        .with_linear_damping(0.25)
        .with_angular_damping(0.5)
        .with_gravity_scale(-2.0)
        .with_locks(Locks::TRANSLATION_X | Locks::ROTATION_Z)
        .with_softness(0.75)
        .with_bullet(true)
        .with_ignore_one_way(true)
        .with_can_sleep(false)
        .with_start_asleep(true)
        .with_mass(3.0)
        .with_pinned_tier(2);
    let part = cube(2.0)
        .with_offset(at(1.0, 2.0).with_rotation(turn(0.5)))
        .with_density(7.0)
        .with_friction(0.125)
        .with_restitution(0.375)
        .with_rolling_resistance(0.0625)
        .with_surface_velocity(xy(1.0, 0.0))
        .with_layer(Layer::try_from(5).unwrap())
        .with_one_way(true)
        .with_friction_mix(MixRule::Min)
        .with_restitution_mix(MixRule::Product);
    let compound = Collider::compound([part, ball(0.5).with_sensor(true)])
        .unwrap()
        .with_enabled(false)
        .with_report_contacts(true)
        .with_filter_contacts(true)
        .with_sense_statics(true)
        .with_sense_sensors(true)
        .with_sense_interval(3)
        .with_ignored([Entity::from_bits(2 << 32 | 9).unwrap()])
        .with_water(Water::new(800.0))
        .with_impact_speed(4.0)
        .with_centre_of_mass(xy(0.0, -0.5))
        .with_inertia(about_z(2.0));
    let ice = ColliderMaterial::DEFAULT.with_friction(0.02);
    let mut hills = landscape(&[0.0, 1.0, 0.5], 8.0).with_materials([ice]);
    hills.set_element_material(1, 1).unwrap();
    let corners = [xy(0.0, 0.0), xy(1.0, 0.0), xy(0.0, 1.0), xyz(0.2, 0.2, 1.0)];
    let mut colliders = vec![
        compound,
        Collider::capsule(0.3, 1.8),
        Collider::rounded_cuboid(xyz(1.0, 2.0, 3.0), 0.25),
        convex(&corners).scaled(xyz(2.0, -1.0, 1.0)).unwrap(),
        Collider::compound([hills.scaled(xyz(2.0, 2.0, 2.0)).unwrap(), hills]).unwrap(),
    ];
    colliders.extend(own_shapes());
    let surfaces = vec![
        Surface::plane(xy(0.0, 1.0)).with_friction(0.25).with_report_contacts(true),
        Surface::inside_cuboid(xyz(4.0, 5.0, 6.0)),
        Surface::capsule(1.0, 6.0),
        inside_ball(9.0),
    ];
    (vec![RigidBody::dynamic(), unusual], colliders, surfaces)
}

fn fixture(extension: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/fixtures");
    format!("{folder}/components-{AXES}d-v2.{extension}")
}

fn refusal<T: DeserializeOwned + std::fmt::Debug>(stored: Value) -> String {
    serde_json::from_value::<T>(stored).unwrap_err().to_string()
}

#[test]
fn components_come_back_equal_from_binary_and_text_formats() {
    let all = catalogue();
    assert!(all == postcard::from_bytes(&postcard::to_stdvec(&all).unwrap()).unwrap());
    assert!(all == serde_json::from_str(&serde_json::to_string(&all).unwrap()).unwrap());
    assert!(all == serde_yaml::from_str(&serde_yaml::to_string(&all).unwrap()).unwrap());
}

#[test]
fn components_of_version_2_open() {
    let [binary, text] = ["bin", "json"].map(|it| std::fs::read(fixture(it)).unwrap());
    assert_eq!(postcard::from_bytes::<Catalogue>(&binary).unwrap(), catalogue());
    assert_eq!(serde_json::from_slice::<Catalogue>(&text).unwrap(), catalogue());
}

#[test]
fn a_stored_body_that_replaces_a_running_one_is_noticed() {
    let mut game = Game::new("");
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    let mut stored = game.get::<RigidBody>(body).with_gravity_scale(-1.0);
    stored = serde_json::from_value(json!(stored)).unwrap();
    game.world.insert_one(body, stored).unwrap();
    game.ticks(1);
    assert_near(game.get::<Velocity>(body).linear.y, 0.0, 1e-5);
}

#[test]
fn a_component_that_is_newer_damaged_or_of_another_kind_is_refused_with_the_cause() {
    let with = |key: &str, value: Value| {
        let mut stored = json!(ball(1.0));
        stored[key] = value;
        refusal::<Collider>(stored)
    };
    let start = format!("the stored {AXES}D Collider cannot be read");
    let newer = format!("{start}: it has format version 3; this build reads up to version 2");
    assert_eq!(with("version", json!(3)), newer);
    assert!(with("version", json!(1)).ends_with("holds only snapshots"));
    assert!(with("data", json!([1, 2, 3])).ends_with("the checksum does not match"));
    assert!(refusal::<Collider>(json!(RigidBody::dynamic())).ends_with("it is a RigidBody"));
    assert!(refusal::<Collider>(json!(inside_ball(1.0))).ends_with("D Surface"));
    let flat = json!(scree_physics::d2::Collider::circle(1.0));
    assert!(refusal::<scree_physics::d3::Collider>(flat).ends_with("it is a 2D Collider"));
}

#[test]
fn a_collider_with_any_byte_changed_is_refused_or_can_be_simulated() {
    let (mut game, mut random) = (Game::new(""), Random::new(21));
    let mut opened = 0;
    for collider in catalogue().1 {
        let bytes: Vec<u8> = serde_json::from_value(json!(collider)["data"].take()).unwrap();
        for _ in 0..40 {
            let mut data = bytes.clone();
            data[random.between(0.0, bytes.len() as f32 - 0.5) as usize] =
                random.between(0.0, 256.0) as u8;
            let stored = json!({ "version": 2, "checksum": crc32fast::hash(&data), "data": data });
            let Ok(collider) = serde_json::from_value::<Collider>(stored) else { continue };
            game.world.clear();
            game.spawn((at(0.0, 0.0), collider));
            let visitor = game.dynamic(at(0.0, 0.5), ball(0.5));
            game.ticks(1);
            assert!(game.position(visitor).is_finite());
            opened += 1;
        }
    }
    assert!(opened > 40, "{opened}");
}

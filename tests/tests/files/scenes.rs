//! A scene spawns what the same code would.

use std::f32::consts::FRAC_PI_2;

use scree_physics::d3::{
    Collider, LodCamera, RenderTransform, Scene, Surface, Transform, Velocity,
};
use scree_physics::glam::{Vec2, Vec3, vec2, vec3};
use scree_physics::hecs::World;
use scree_physics::{
    BodyKind, ConfigFile, Extra, GravitySource, Locks, Name, RigidBody, SceneId, Settings, d2,
};

use crate::{SCENE_2D, SCENE_3D, component, named, repository};

fn spawn(text: &str) -> (World, Scene) {
    let (mut world, scene) = (World::new(), Scene::from_toml(text, &Settings::default()).unwrap());
    scene.spawn(&mut world);
    (world, scene)
}

/// Where each body of a lattice starts, and how fast.
fn lattice(keys: &str) -> Vec<(Vec3, Vec3)> {
    let text = format!("dimension = 3\n[[body]]\nshape.box.size = [1, 2, 3]\n{keys}");
    let mut world = World::new();
    let entities = Scene::from_toml(&text, &Settings::default()).unwrap().spawn(&mut world);
    let start = |entity| {
        let (transform, velocity) = world.query_one_mut::<(&Transform, &Velocity)>(entity).unwrap();
        (transform.position, velocity.linear)
    };
    entities.into_iter().map(start).collect()
}

#[test]
fn every_key_of_a_body_reaches_its_components() {
    let (world, scene) = spawn(SCENE_3D);
    let body = RigidBody::dynamic()
        .with_mass(12.0)
        .with_linear_damping(0.5)
        .with_angular_damping(1.5)
        .with_gravity_scale(-2.0)
        .with_locks(Locks::TRANSLATION_Z | Locks::ROTATION_X)
        .with_softness(0.5)
        .with_bullet(true)
        .with_can_sleep(false)
        .with_pinned_tier(1)
        .with_ignore_one_way(true);
    assert_eq!(component::<RigidBody>(&world, "ball"), body);
    let collider = Collider::sphere(0.5)
        .with_friction(0.25)
        .with_restitution(0.75)
        .with_rolling_resistance(0.125)
        .with_layer(scene.settings().layers.layer("Player").unwrap())
        .with_report_contacts(true)
        .with_filter_contacts(true)
        .with_ignored([named(&world, "belt")]);
    assert_eq!(component::<Collider>(&world, "ball"), collider);
    let velocity = Velocity { linear: vec3(1.0, 2.0, 3.0), angular: vec3(4.0, 5.0, 6.0) };
    assert_eq!(component::<Velocity>(&world, "ball"), velocity);

    let extra: Extra = component(&world, "ball");
    assert_eq!((extra.read("coin"), extra.read::<u8>("key")), (Ok(Some(10)), Ok(None)));
    assert_eq!(extra["owner"]["name"].as_str(), Some("Zoë"));
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&extra).unwrap()), Ok(extra));

    let belt: Collider = component(&world, "belt");
    assert!(belt.one_way() && belt.surface_velocity() == Vec3::X * 2.0);
    assert_eq!(component::<RigidBody>(&world, "belt"), RigidBody::kinematic().with_enabled(false));
    let zone = Collider::capsule(0.5, 3.0).with_sensor(true).with_sense_interval(5);
    let zone = zone.with_sense_statics(true).with_sense_sensors(true);
    assert_eq!(component::<Collider>(&world, "zone"), zone);
    assert_eq!(component::<RigidBody>(&world, "zone").kind(), BodyKind::Static);
    assert_eq!(component::<RigidBody>(&world, "wedge").locks(), Locks::ROTATION);
}

#[test]
fn every_shape_is_the_one_that_code_builds() {
    let (world, _) = spawn(SCENE_3D);
    let collider = |name| component::<Collider>(&world, name);
    let wedge = Collider::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    assert_eq!(collider("wedge"), wedge.with_density(3.0));
    let head = Collider::cuboid(vec3(1.0, 0.5, 0.5)).with_offset(Transform::at(0.0, 1.0, 0.0));
    let parts =
        [head.with_density(8.0).with_friction(0.9), Collider::capsule(0.1, 2.0).with_friction(0.2)];
    assert_eq!(collider("hammer"), Collider::compound(parts).unwrap());
    let corners = [Vec3::ZERO, Vec3::Z * 4.0, vec3(4.0, 1.0, 0.0)];
    assert_eq!(collider("ramp"), Collider::mesh(&corners, &[[0, 1, 2]]).unwrap());
    let hills = Collider::height_field(&[0.0, 1.0, 0.0, 1.0, 2.0, 1.0], 3, 2, vec2(8.0, 4.0));
    assert_eq!(collider("hills"), hills.unwrap());
}

#[test]
fn surfaces_gravity_sources_and_cameras_are_spawned() {
    let (world, scene) = spawn(SCENE_3D);
    let surface = |name| component::<Surface>(&world, name);
    let ground = Surface::plane(Vec3::Y)
        .with_friction(0.8)
        .with_restitution(0.1)
        .with_rolling_resistance(0.01)
        .with_surface_velocity(Vec3::X)
        .with_layer(scene.settings().layers.layer("Player").unwrap())
        .with_report_contacts(true);
    assert_eq!(surface("ground"), ground);
    assert_eq!(component::<Transform>(&world, "ground"), Transform::at(0.0, -1.0, 0.0));
    assert_eq!(surface("dome"), Surface::inside_sphere(500.0).with_enabled(false));
    assert_eq!(surface("room"), Surface::inside_cuboid(vec3(200.0, 100.0, 200.0)));
    assert_eq!(surface("pillar"), Surface::capsule(1.0, 10.0));
    assert_eq!(component::<GravitySource>(&world, "moon"), GravitySource::new(50.0, 1.62));
    assert_eq!(component::<Transform>(&world, "moon"), Transform::at(0.0, -100.0, 0.0));
    let eye = LodCamera::perspective(vec3(0.0, 20.0, 60.0), vec3(0.0, -1.0, -1.0));
    assert_eq!(component::<LodCamera>(&world, "eye"), eye);
}

#[test]
fn a_2d_scene_has_2d_shapes_and_turns() {
    let mut world = World::new();
    d2::Scene::from_toml(SCENE_2D, &Settings::default()).unwrap().spawn(&mut world);
    let collider = |name| component::<d2::Collider>(&world, name);
    assert_eq!(collider("wheel"), d2::Collider::circle(0.5));
    assert_eq!(collider("wedge"), d2::Collider::polygon(&[Vec2::ZERO, Vec2::X, Vec2::Y]).unwrap());
    let points = [Vec2::X * -10.0, Vec2::NEG_Y, Vec2::X * 10.0];
    assert_eq!(collider("track"), d2::Collider::chain(&points, true).unwrap());
    assert!(
        (component::<d2::Transform>(&world, "wheel").rotation.angle() - FRAC_PI_2).abs() < 1e-6
    );
    assert_eq!(component::<d2::Velocity>(&world, "wheel").angular, -3.0);
    assert_eq!(component::<d2::Surface>(&world, "bowl"), d2::Surface::inside_circle(50.0));
    assert_eq!(component::<d2::LodCamera>(&world, "eye").orthographic_radius, Some(20.0));
}

#[test]
fn a_rotation_is_about_the_world_s_x_then_y_then_z() {
    // A quarter turn about x takes y to z, and one about y takes that to x.
    let ball: Transform = component(&spawn(SCENE_3D).0, "ball");
    assert!(ball.transform_point(Vec3::Y).abs_diff_eq(vec3(1.0, 5.0, 0.0), 1e-6));
}

#[test]
fn bodies_come_first_in_file_order_and_ids_count_up() {
    let scene = Scene::from_toml(SCENE_3D, &Settings::default()).unwrap();
    let mut world = World::new();
    let entities = scene.spawn(&mut world);
    assert_eq!((scene.body_count(), scene.entity_count()), (19, 48));
    let names = entities.iter().map(|&entity| world.get::<&Name>(entity).unwrap().to_string());
    let bodies = ["ball", "belt", "zone", "wedge", "hammer", "ramp", "hills"];
    let others = ["ground", "dome", "room", "pillar", "moon", "eye"];
    let joints = ["shoulder", "tether"].into_iter().chain(["web"; 20]).chain(["rail"]);
    assert!(names.eq(bodies.into_iter().chain(["crowd"; 12]).chain(others).chain(joints)));
    assert!(
        entities.iter().map(|&entity| world.get::<&SceneId>(entity).unwrap().index()).eq(0..48)
    );
}

#[test]
fn in_a_lattice_x_varies_fastest_then_y() {
    let starts =
        lattice("position = [1, 1, 1]\nrepeat = { count = [2, 3, 2], spacing = [1, 10, 100] }");
    let mut expected = Vec::new();
    for z in [1.0, 101.0] {
        for y in [1.0, 11.0, 21.0] {
            expected.extend([1.0, 2.0].map(|x| (vec3(x, y, z), Vec3::ZERO)));
        }
    }
    assert_eq!(starts, expected);
}

#[test]
fn without_a_spacing_the_bodies_of_a_lattice_just_touch() {
    assert_eq!(lattice("repeat.count = [2, 2, 2]")[7].0, vec3(1.0, 2.0, 3.0));
}

#[test]
fn jitter_is_uniform_either_way_and_follows_the_seed() {
    let keys =
        "repeat = { count = [20, 20, 20], spacing = 0, jitter = [2, 0, 2], velocity_jitter = 2 }";
    let starts = lattice(keys);
    assert!(starts.iter().all(|(position, _)| position.y == 0.0));
    for pick in [|start: &(Vec3, Vec3)| start.0.x, |start: &(Vec3, Vec3)| start.1.y] {
        for low in [-2.0, -1.0, 0.0, 1.0] {
            // A quarter of 8,000, to within five standard deviations.
            let count = starts.iter().map(pick).filter(|x| (low..low + 1.0).contains(x)).count();
            assert!(count.abs_diff(2000) < 200, "{count} from {low}");
        }
    }
    assert_eq!(lattice(keys), starts);
    assert_ne!(lattice(&format!("{keys}\n[settings.world]\nseed = 1")), starts);
}

#[test]
fn a_lattice_allocates_its_columns_and_nothing_for_each_body() {
    let text = "dimension = 3\nbody = [{ shape.sphere.radius = 1, repeat.count = [50, 20, 100] }]";
    let memory = allocation_counter::measure(|| drop(spawn(text)));
    assert!(memory.count_total < 200 && memory.bytes_max < 250 * 100_000, "{memory:?}");
}

#[test]
fn bodies_can_be_drawn_at_once_unless_interpolation_is_off() {
    let (world, _) = spawn(SCENE_3D);
    for name in ["ball", "wedge", "ground"] {
        assert_eq!(*component::<RenderTransform>(&world, name), component(&world, name));
    }
    let (world, _) = spawn(&SCENE_3D.replace("time.tick_rate = 60", "time.interpolate = false"));
    assert_eq!(world.query::<&RenderTransform>().iter().count(), 0);
}

#[test]
fn every_shipped_scene_opens() {
    let paths =
        std::fs::read_dir(repository("config/scenes")).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> =
        paths.map(|path| ConfigFile::load(path, &Settings::default()).unwrap()).collect();
    assert!(!files.is_empty() && !files.iter().any(|file| matches!(file, ConfigFile::Settings(_))));
}

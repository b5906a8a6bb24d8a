//! `[[joint]]` makes the joints that the same code would.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use scree_physics::d3::prelude::*;
use scree_physics::glam::vec3;
use scree_physics::hecs::World;
use scree_physics::{Extra, d2};
use scree_tests::assert_near;
use scree_tests::d3::Game;

use crate::mistakes::assert_errors;
use crate::{SCENE_2D, SCENE_3D, component, named};

fn spawn(text: &str) -> World {
    let mut world = World::new();
    Scene::from_toml(text, &Settings::default()).unwrap().spawn(&mut world);
    world
}

/// A point of the joint's frame in each body, in the world.
fn points(world: &World, joint: &Joint, local: Vec3) -> [Vec3; 2] {
    let (ends, frames) = (joint.ends(), joint.local_frames().unwrap());
    let body = |side: usize| *world.get::<&Transform>(ends[side]).unwrap();
    [0, 1].map(|side| body(side).transform_point(frames[side].transform_point(local)))
}

#[track_caller]
fn assert_at(found: [Vec3; 2], expected: [Vec3; 2]) {
    assert!((0..2).all(|side| found[side].abs_diff_eq(expected[side], 1e-4)), "{found:?}");
}

#[test]
fn every_key_of_a_joint_reaches_its_component() {
    let world = spawn(SCENE_3D);
    let shoulder: Joint = component(&world, "shoulder");
    let [first, second] = shoulder.local_frames().unwrap();
    let expected = Joint::ball(named(&world, "ball"), named(&world, "hammer"))
        .with_local_frames(first, second)
        .with_limits(-FRAC_PI_4, FRAC_PI_2)
        .with_swing_limit(PI)
        .with_rest(FRAC_PI_4)
        .with_spring(Spring::tuned(2.0, 0.5))
        .with_motor(Motor::friction(3.0))
        .with_break_force(1000.0)
        .with_break_torque(500.0)
        .with_collide(true)
        .with_enabled(false);
    assert_eq!(shoulder, expected);
    assert_at(points(&world, &shoulder, Vec3::ZERO), [vec3(-10.0, 3.0, 0.0); 2]);
    assert_at(points(&world, &shoulder, Vec3::X), [vec3(-10.0, 2.0, 0.0); 2]);
    assert_eq!(component::<Extra>(&world, "shoulder")["part"].as_str(), Some("left"));

    let tether: Joint = component(&world, "tether");
    assert_at(points(&world, &tether, Vec3::ZERO), [vec3(-5.0, 2.0, 0.0), vec3(-9.0, 2.0, 0.0)]);
    assert_eq!(
        (tether.kind(), tether.limits(), tether.rest(), tether.spring()),
        (JointKind::Distance, Some([1.0, 6.0]), Some(3.0), Some(Spring::linear(40.0, 4.0)))
    );

    let mut world = World::new();
    d2::Scene::from_toml(SCENE_2D, &Settings::default()).unwrap().spawn(&mut world);
    let axle: d2::Joint = component(&world, "axle");
    assert_eq!((axle.kind(), axle.motor()), (JointKind::Hinge, Some(Motor::new(-3.0, 20.0))));
    assert_eq!(axle.local_anchors(), Some([Vec2::X * -3.0, Vec2::ZERO]));
}

/// The origins of the ends of each joint, sorted. Each must be held midway between them.
fn joined(tables: &str) -> Vec<[[i32; 3]; 2]> {
    let world = spawn(&format!(
        "dimension = 3
        body = [
          {{ name = 'peg', shape.sphere.radius = 0.1, position = [-7, 3, 5], repeat = {{ count = [3, 1, 1], spacing = 9 }} }},
          {{ name = 'knot', shape.sphere.radius = 0.1, repeat = {{ count = [3, 2, 4], spacing = [2, 4, 6] }} }},
        ]
        joint = [{tables}]"
    ));
    let ends = |joint: &Joint| {
        let [a, b] = joint.ends().map(|end| world.get::<&Transform>(end).unwrap().position);
        assert_at(points(&world, joint, Vec3::ZERO), [a.midpoint(b); 2]);
        [a, b].map(|at| at.to_array().map(|x| x as i32))
    };
    let mut pairs: Vec<_> = world.query::<&Joint>().iter().map(ends).collect();
    pairs.sort_unstable();
    pairs
}

#[test]
fn neighbours_joins_each_body_of_a_lattice_to_the_next_along_each_axis() {
    let knots: Vec<_> = (0..24).map(|nth| [nth / 8 * 2, nth / 4 % 2 * 4, nth % 4 * 6]).collect();
    let pairs = knots.iter().flat_map(|&a| knots.iter().map(move |&b| [a, b]));
    let steps = [[2, 0, 0], [0, 4, 0], [0, 0, 6]];
    let expected = pairs.filter(|[a, b]| steps.contains(&[0, 1, 2].map(|axis| b[axis] - a[axis])));
    assert_eq!(joined("{ kind = 'ball', neighbours = 'knot' }"), expected.collect::<Vec<_>>());
}

#[test]
fn nearest_joins_each_body_to_the_nearest_of_a_lattice() {
    assert_eq!(
        joined("{ kind = 'hinge', nearest = ['peg', 'knot'] }"),
        [[[-7, 3, 5], [0, 4, 6]], [[2, 3, 5], [2, 4, 6]], [[11, 3, 5], [4, 4, 6]]]
    );
}

const DOOR: &str = "dimension = 3
    settings.time.tick_rate = 60
    body = [
      { name = 'door', shape.box.size = [1, 2, 0.1], position = [0.5, 1, 0], extra = {} },
      { name = 'frame', kind = 'static', shape.box.size = [0.1, 2, 0.1], position = [0, 1, 0] },
    ]
    [[joint]]
    kind = 'Hinge'
    bodies = ['frame', 'door']
    anchor = [0, 1, 0]
    axis = [0, 1, 0]
    limits_degrees = [0, 90]
    motor.speed = 2";

#[test]
fn a_loaded_door_swings_open_and_goes_with_its_scene() {
    let mut game = Game::new("");
    for _ in 0..2 {
        game.schedule.resource_mut::<SceneLoader>().load_toml(DOOR);
        game.ticks(90);
        let door = game.position(named(&game.world, "door"));
        assert_near(door.distance(vec3(0.0, 1.0, -0.5)), 0.0, 0.005);
        assert_eq!(game.world.len(), 3);
    }
}

#[test]
fn a_body_that_the_hook_leaves_out_has_no_joint() {
    let mut game = Game::new("");
    let mut loader = game.schedule.resource_mut::<SceneLoader>();
    loader.set_hook(|entity| {
        entity.leave_out();
        Ok(())
    });
    loader.load_toml(DOOR);
    drop(loader);
    game.ticks(1);
    assert!(!game.world.satisfies::<&Joint>(named(&game.world, "joint")));
}

const BODIES: &str = "dimension = 2
settings.world.max_bodies = 20
body = [
{ name = 'door', shape.circle.radius = 1 }, { name = 'frame', shape.circle.radius = 1 },
{ name = 'twin', shape.circle.radius = 1 }, { name = 'twin', shape.circle.radius = 1 },
{ name = 'knot', shape.circle.radius = 1, repeat.count = [4, 4] }]
[[joint]]
";

#[test]
fn wrong_names_are_explained() {
    assert_errors(
        &format!("{BODIES}kind = 'hinge'\n"),
        &[
            ("", "7:1: joint[0] needs", "bodies, neighbours and nearest"),
            ("bodies = ['door', 'frme']", "9:19: joint[0].bodies[1]", "did you mean \"frame\"?"),
            ("bodies = ['knot', 'door']", "9:11: joint[0].bodies[0]", "16 have it"),
            ("bodies = ['door', 'door']", "9:10: joint[0].bodies", "two different"),
            ("bodies = ['door']", "9:10: joint[0].bodies", "a list of 2"),
            ("neighbours = 'twin'", "9:14: joint[0].neighbours", "several have it"),
            ("neighbours = 'door'", "9:14: joint[0].neighbours", "two bodies or more"),
            ("neighbours = 'knot'", "9:1: joint[0].neighbours", "max_bodies"),
            ("nearest = ['door', 'knots']", "9:20: joint[0].nearest[1]", "did you mean"),
            ("nearest = ['door', 'knot']\nanchor = [0, 0]", "10:1: joint[0].anchor", "one pair"),
        ],
    );
}

#[test]
fn wrong_values_are_explained() {
    assert_errors(
        &format!("{BODIES}bodies = ['door', 'frame']\n"),
        &[
            ("", "7:1: joint[0].kind is missing", "required"),
            ("kind = 'ball'", "9:8: joint[0].kind", "\"hinge\" in 2D"),
            ("kind = 'fixed'\nmotor.speed = 1", "10:1: joint[0].motor", "not for a fixed"),
            ("kind = 'hinge'\nlimits = [0, 1]", "10:1: joint[0].limits", "limits_degrees"),
            ("kind = 'hinge'\nlimits_degrees = [5, 1]", "10:18: joint[0].limits_d", "lower first"),
            ("kind = 'hinge'\nswing_limit_degrees = 5", "10:1: joint[0].swing_limit", "ball"),
            ("kind = 'hinge'\nanchor = [0, 1e9]", "10:10: joint[0].anchor", "world.limit"),
            ("kind = 'hinge'\nspring.damping = 1", "10:1: joint[0].spring", "a stiffness"),
            ("kind = 'hinge'\nbreak_force = nan", "10:15: joint[0].break_force", "from 0"),
            ("kind = 'slider'\naxis = [0, 0]", "10:8: joint[0].axis", "not zero"),
            ("kind = 'slider'\nrest_degrees = 1", "10:1: joint[0].rest_degrees", "a hinge"),
            ("kind = 'distance'\nrest = -1", "10:8: joint[0].rest", "0 or more"),
            ("kind = 'distance'\nlimits = [-1, 1]", "10:10: joint[0].limits", "0 or more"),
        ],
    );
}

const PAIR: &str = "dimension = 3
body = [{ name = 'a', shape.sphere.radius = 1 }, { name = 'b', shape.sphere.radius = 1 }]
[[joint]]
name = 'it'
bodies = ['a', 'b']
";

#[test]
fn axes_drives_and_ellipses_reach_their_component() {
    let joint = |keys: &str| component::<Joint>(&spawn(&format!("{PAIR}{keys}")), "it");
    let general = joint(
        "kind = 'general'
        swing_limits_degrees = [45, 90]
        axes.x = { limits = [-1, 2], rest = 1, spring.frequency = 3, motor.speed = 4 }
        axes.z = {}
        axes.angular_x = { drive = { target_degrees = 90, max_force = 5 } }",
    );
    let along = AxisMode::limited(-1.0, 2.0).with_rest(1.0).with_spring(Spring::tuned(3.0, 0.0));
    assert_eq!(general.axis_mode(JointAxis::X), along.with_motor(Motor::new(4.0, f32::INFINITY)));
    assert_eq!(
        [JointAxis::Y, JointAxis::Z].map(|it| general.axis_mode(it)),
        [AxisMode::LOCKED, AxisMode::FREE]
    );
    assert_eq!(general.axis_mode(JointAxis::AngularX).drive, Some(Drive::new(FRAC_PI_2, 5.0)));
    assert_eq!(general.swing_limits(), Some([FRAC_PI_4, FRAC_PI_2]));

    let wheel = joint("kind = 'wheel'\nup = [1, 0, 0]\ndrive.target = 0.1");
    let frame = wheel.local_frames().unwrap()[0];
    assert_at([Vec3::X, Vec3::Y].map(|axis| frame.rotation * axis), [Vec3::Z, Vec3::X]);
    assert_eq!(wheel.axis_mode(JointAxis::Y).drive, Some(Drive::new(0.1, f32::INFINITY)));
}

#[test]
fn a_wrong_axis_or_drive_is_refused_at_its_key() {
    for (keys, word) in [
        ("kind = 'wheel'\nup = [0, 0, 2]", "crosses the axis"),
        ("kind = 'hinge'\ndrive.target = 1", "target_degrees"),
        ("kind = 'general'\naxes.y.limits_degrees = [0, 1]", "axes.y.limits_degrees"),
    ] {
        let error = Scene::from_toml(&format!("{PAIR}{keys}"), &Settings::default()).unwrap_err();
        assert!(error.to_string().contains(word), "{error}");
    }
}

#[test]
fn every_key_of_a_vehicle_reaches_its_component() {
    let world = spawn(
        "dimension = 3
        [[body]]
        name = 'it'
        shape.box.size = [4, 1, 2]
        centre_of_mass = [0, -1, 0]
        inertia = [1, 2, 3]
        [body.vehicle]
        forward = [0, 0, -1]
        up = [0, 2, 0]
        top_speed = 9
        throttle = -1
        steering = 0.5
        brake = 0.25
        handbrake = 1
        anti_roll = [{ wheels = [1, 0], stiffness = 7 }]
        [[body.vehicle.wheels]]
        position = [1, 2, 3]
        radius = 0.5
        travel = 0.2
        suspension = { stiffness = 3, damping = 4 }
        inertia = 5
        friction = 6
        peak_slip = 0.3
        max_steering_degrees = 45
        drive_torque = 7
        brake_torque = 8
        handbrake_torque = 9
        [[body.vehicle.wheels]]
        position = [0, 0, 0]
        radius = 1",
    );
    let (vehicle, collider): (Vehicle, Collider) =
        (component(&world, "it"), component(&world, "it"));
    let wheel = Wheel::new(vec3(1.0, 2.0, 3.0), 0.5)
        .with_travel(0.2)
        .with_suspension(Spring::linear(3.0, 4.0))
        .with_inertia(5.0)
        .with_friction(6.0)
        .with_peak_slip(0.3)
        .with_max_steering(FRAC_PI_4)
        .with_drive_torque(7.0)
        .with_brake_torque(8.0)
        .with_handbrake_torque(9.0);
    assert_eq!(vehicle.wheels(), [wheel, Wheel::new(Vec3::ZERO, 1.0)]);
    assert_eq!((vehicle.axes(), vehicle.top_speed()), ([Vec3::NEG_Z, Vec3::Y * 2.0], 9.0));
    assert_eq!(
        [vehicle.throttle(), vehicle.steering(), vehicle.brake(), vehicle.handbrake()],
        [-1.0, 0.5, 0.25, 1.0]
    );
    assert_eq!(
        (vehicle.anti_roll_bars()[0].wheels, vehicle.anti_roll_bars()[0].stiffness),
        ([1, 0], 7.0)
    );
    assert_eq!(
        (collider.centre_of_mass(), collider.inertia()),
        (Some(Vec3::NEG_Y), Some(vec3(1.0, 2.0, 3.0)))
    );
}

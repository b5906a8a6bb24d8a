//! A playground of joints: hinges, a motor, a sprung slider, a rope, and a weld that breaks.

use scree_physics::d2::prelude::*;

use super::game::{Caption, Game};

pub const GAME: Game = Game {
    name: "joints",
    scene: SCENE,
    spawn: |world| [bridge, mill, scales, wrecker].iter().for_each(|build| build(world)),
    install: |schedule| schedule.insert_resource(Caption::default()).add(announce),
};

const SCENE: &str = r#"
# A bridge, a mill, spring scales, and a ball on a rope that breaks a weld. Drag them about.
dimension = 2
settings.time.tick_rate = 60
surface = [{ name = "room", shape.inside_box.size = [32, 22], position = [0, 11] }]

[[body]]
name = "crate"
shape.box.size = [1, 1]
position = [-10, 16]
repeat = { count = [3, 2], spacing = 1.2, jitter = 0.05 }

[[body]]
name = "grain"
shape.circle.radius = 0.2
position = [-12, 7]
# A rough grain would wedge under a blade, and stall the mill.
friction = 0.02
repeat = { count = [16, 5], spacing = 0.5, jitter = 0.04 }

[[body]]
name = "weight"
shape.box.size = [1.5, 1.5]
position = [1, 7]
mass = 4
"#;

/// In radians a second.
pub const MILL_SPEED: f32 = 1.2;
/// In newtons a metre.
pub const STIFFNESS: f32 = 40.0;
pub const ROPE_LENGTH: f32 = 7.0;

fn post(world: &mut World, x: f32, y: f32) -> Entity {
    let body = RigidBody::new(BodyKind::Static);
    world.spawn((Name::new("post"), Transform::at(x, y), body, Collider::circle(0.25)))
}

fn part(world: &mut World, name: &str, [x, y]: [f32; 2], mass: f32, shape: Collider) -> Entity {
    let body = RigidBody::dynamic().with_mass(mass);
    world.spawn((Name::new(name), Transform::at(x, y), body, shape))
}

fn bar(length: f32, thickness: f32) -> Collider {
    Collider::cuboid(Vec2::new(length, thickness))
}

fn bridge(world: &mut World) {
    let height = |x: f32| 13.0 + 0.03 * (x + 9.0) * (x + 9.0);
    let pin = |x: f32| Vec2::new(x, height(x));
    let mut last = post(world, -15.0, height(-15.0));
    for x in (-15..-3_i16).map(f32::from) {
        let (middle, along) = (pin(x).midpoint(pin(x + 1.0)), pin(x + 1.0) - pin(x));
        let place =
            Transform::from_position(middle).with_rotation(Rot2::from_angle(along.to_angle()));
        let shape = bar(along.length(), 0.25).with_density(4.0);
        let plank = world.spawn((Name::new("plank"), place, RigidBody::dynamic(), shape));
        world.spawn((Joint::hinge(last, plank).at(pin(x)),));
        last = plank;
    }
    let end = post(world, -3.0, height(-3.0));
    world.spawn((Joint::hinge(last, end),));
}

fn mill(world: &mut World) {
    let axle = post(world, -8.0, 3.2);
    let blades = Collider::compound([bar(6.0, 0.3), bar(0.3, 6.0)]).expect("it has parts");
    let wheel = part(world, "wheel", [-8.0, 3.2], 10.0, blades);
    world.spawn((Joint::hinge(axle, wheel).with_motor(Motor::new(MILL_SPEED, 2000.0)),));
}

fn scales(world: &mut World) {
    let foot = post(world, 1.0, 0.25);
    let pan = part(world, "pan", [1.0, 5.0], 1.0, bar(4.0, 0.3));
    let spring = Spring::Linear { stiffness: STIFFNESS, damping: 8.0 };
    world.spawn((Joint::slider(foot, pan, Vec2::Y).with_limits(-4.0, 2.0).with_spring(spring),));
}

fn wrecker(world: &mut World) {
    let hook = post(world, 7.5, 18.0);
    let ball = part(world, "ball", [7.5 + ROPE_LENGTH, 18.0], 20.0, Collider::circle(0.9));
    world.spawn((Joint::rope(hook, ball, ROPE_LENGTH),));

    let foot = post(world, 7.5, 7.0);
    let mast = part(world, "mast", [7.5, 9.25], 2.0, bar(0.4, 4.5));
    world.spawn((Joint::fixed(foot, mast).at(Vec2::new(7.5, 7.0)).with_break_torque(300.0),));
}

#[system]
fn announce(mut broken: Events<JointBroken>, mut caption: ResMut<Caption>) {
    for event in broken.read() {
        caption.0 = format!("The weld broke under {:.0} N·m", event.joint().torque().abs());
    }
}

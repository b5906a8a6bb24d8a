//! A car on cast wheels, and a course to drive it round.

use scree_physics::d3::prelude::*;

use super::game::{Caption, Controls, Follow, Game};

pub const GAME: Game = Game {
    name: "car",
    scene: SCENE,
    spawn,
    install: |schedule| {
        schedule.insert_resource(Controls::default()).insert_resource(Caption::default()).add(drive)
    },
};

const SCENE: &str = r#"
# A car to drive with the arrows: over a ramp, across a seesaw and through a wall of crates.
dimension = 3
settings.time.tick_rate = 60
surface = [{ name = "yard", shape.inside_box.size = [160, 40, 160], position = [0, 20, 0] }]

[[body]]
name = "ramp"
kind = "static"
shape.box.size = [10, 0.4, 6]
position = [18, 0.6, 0]
rotation_degrees = [0, 0, 9]

[[body]]
name = "crate"
shape.box.size = [1, 1, 1]
position = [45, 0.5, -3]
mass = 10
repeat = { count = [1, 4, 7], spacing = 1.01 }

[[body]]
name = "trestle"
kind = "static"
shape.box.size = [0.3, 0.6, 4]
position = [8, 0.3, -9]

[[body]]
name = "seesaw"
shape.box.size = [14, 0.15, 4]
position = [8, 0.7, -9]
rotation_degrees = [0, 0, 5]
mass = 400
centre_of_mass = [-0.5, 0, 0]

[[joint]]
kind = "hinge"
bodies = ["trestle", "seesaw"]
"#;

/// How much of its range the steering moves through in a second.
const STEERING_RATE: f32 = 3.0;
/// Below this speed, in metres a second, the brake pedal reverses.
const CRAWL: f32 = 0.5;

fn spawn(world: &mut World) {
    let wheel = |x, z| Wheel::new(Vec3::new(x, -0.45, z), 0.38).with_drive_torque(450.0);
    let front =
        [-0.95, 0.95].map(|z| wheel(1.3, z).with_max_steering(0.5).with_brake_torque(1100.0));
    let rear = [-0.95, 0.95].map(|z| wheel(-1.3, z).with_brake_torque(600.0));
    let vehicle = Vehicle::new(front.into_iter().chain(rear))
        .with_anti_roll(0, 1, 12_000.0)
        .with_top_speed(30.0);

    let cabin =
        Collider::cuboid(Vec3::new(1.9, 0.5, 1.5)).with_offset(Transform::at(-0.3, 0.5, 0.0));
    let shell = Collider::compound([Collider::cuboid(Vec3::new(4.0, 0.5, 1.7)), cabin])
        .expect("it has parts");
    // The engine and the floor weigh more than the roof, and a low car does not roll over.
    let shell = shell.with_centre_of_mass(Vec3::new(0.1, -0.25, 0.0));
    let (place, body) = (Transform::at(0.0, 0.8, 0.0), RigidBody::dynamic().with_mass(1200.0));
    world.spawn((Name::new("car"), place, body, shell, vehicle, Follow { half_height: 7.0 }));
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn drive(
    controls: Res<Controls>,
    time: Res<Time>,
    mut cars: Query<&mut Vehicle>,
    mut caption: ResMut<Caption>,
) {
    for car in cars.iter_mut() {
        let (wish, speed) = (f32::from(controls.jump) - f32::from(controls.drop), car.speed());
        let brakes = wish * speed < -CRAWL || wish == 0.0 && speed.abs() < CRAWL;
        car.set_throttle(if brakes { 0.0 } else { wish });
        car.set_brake(f32::from(brakes));
        let most = STEERING_RATE * time.delta();
        car.set_steering(car.steering() + (-controls.run - car.steering()).clamp(-most, most));
        caption.0 = format!("{:.0} km/h", 3.6 * speed.abs());
    }
}

//! Each test drives both a car on wheel joints and a `Vehicle`.

use super::*;

const RADIUS: f32 = 0.35;
const WHEELBASE: f32 = 2.6;
/// The front wheels, then the rear; left before right.
const CORNERS: [[f32; 2]; 4] = [[1.3, -0.8], [1.3, 0.8], [-1.3, -0.8], [-1.3, 0.8]];
const MAX_STEERING: f32 = 0.4;

/// A car with a friction of 1 on the default ground.
struct Car {
    chassis: Entity,
    /// With their joints; none for a `Vehicle`.
    wheels: Vec<Entity>,
}

impl Car {
    /// Its wheels stand on the plane y = 0 of `place`.
    fn new(game: &mut Game, is_jointed: bool, place: Transform, speed: f32) -> Self {
        let pose = |local| Transform { position: place.transform_point(local), ..place };
        let linear = place.rotation * Vec3::X * speed;
        let shape = slab(4.0, 0.4, 1.8).with_centre_of_mass(xy(0.0, -0.2));
        let chassis = game.spawn((
            pose(xy(0.0, 0.7)),
            Velocity::from_linear(linear),
            RigidBody::dynamic().with_mass(1200.0),
            shape,
        ));
        let spring = Spring::linear(40_000.0, 4_000.0);
        let sag = 300.0 * GRAVITY / 40_000.0;
        if !is_jointed {
            let wheels = CORNERS.map(|[x, z]| {
                let wheel =
                    Wheel::new(xyz(x, RADIUS - 0.7 - sag, z), RADIUS).with_suspension(spring);
                wheel.with_drive_torque(300.0).with_max_steering(if x > 0.0 {
                    MAX_STEERING
                } else {
                    0.0
                })
            });
            game.world
                .insert_one(chassis, Vehicle::new(wheels).with_anti_roll(0, 1, 10_000.0))
                .unwrap();
            return Self { chassis, wheels: Vec::new() };
        }
        let wheels = CORNERS.map(|[x, z]| {
            let rolling = Velocity { linear, angular: place.rotation * about_z(-speed / RADIUS) };
            let tyre = ball(RADIUS).with_friction(2.0);
            let wheel = game.spawn((
                pose(xyz(x, RADIUS, z)),
                rolling,
                RigidBody::dynamic().with_mass(20.0),
                tyre,
            ));
            let joint = Joint::wheel(chassis, wheel, place.rotation * Vec3::Y, spring);
            game.world.insert_one(wheel, joint.with_rest(-sag).with_limits(-0.2, 0.2)).unwrap();
            wheel
        });
        Self { chassis, wheels: wheels.into() }
    }

    /// Drives the first `driven` wheels, counted from the back.
    fn cruise(&self, game: &Game, speed: f32, driven: usize) {
        for &wheel in self.wheels.iter().rev().take(driven) {
            game.edit::<Joint>(wheel).set_motor(Motor::new(-speed / RADIUS, 300.0));
        }
        if let Ok(mut vehicle) = game.world.get::<&mut Vehicle>(self.chassis) {
            let lag = speed - vehicle.speed();
            vehicle.set_throttle(lag);
        }
    }

    fn brake(&self, game: &Game) {
        for &wheel in &self.wheels {
            game.edit::<Joint>(wheel).set_motor(Motor::friction(f32::INFINITY));
        }
        if let Ok(mut vehicle) = game.world.get::<&mut Vehicle>(self.chassis) {
            vehicle.set_brake(1.0);
        }
    }

    /// Steers fully left, and gives the radius that the middle of the rear axle should follow.
    fn steer(&self, game: &Game) -> f32 {
        let radius = WHEELBASE / MAX_STEERING.tan();
        for (&wheel, [_, z]) in self.wheels.iter().zip(CORNERS).take(2) {
            game.edit::<Joint>(wheel).set_steering(WHEELBASE.atan2(radius + z));
        }
        if let Ok(mut vehicle) = game.world.get::<&mut Vehicle>(self.chassis) {
            vehicle.set_steering(1.0);
        }
        radius
    }
}

#[test]
fn a_car_holds_fifty_metres_a_second_over_hills() {
    for is_jointed in [true, false] {
        let mut game = Game::new("");
        let heights: Vec<_> =
            (0..=300).map(|nth| 1.0 - (nth as f32 * std::f32::consts::TAU / 75.0).cos()).collect();
        game.spawn((at(0.0, 0.0), landscape(&heights, 600.0)));
        let car = Car::new(&mut game, is_jointed, Transform::at(-297.0, 0.02, 100.0), 50.0);
        for tick in 0..600 {
            car.cruise(&game, 50.0, 4);
            game.ticks(1);
            let (velocity, up) =
                (game.velocity(car.chassis), game.get::<Transform>(car.chassis).rotation * Vec3::Y);
            let holds =
                (velocity.length() - 50.0).abs() < 1.0 && velocity.z.abs() < 1.0 && up.y > 0.99;
            assert!(holds, "jointed: {is_jointed}; {velocity} and {up} at tick {tick}");
        }
    }
}

#[test]
fn a_slow_car_turns_on_the_radius_of_its_geometry() {
    for is_jointed in [true, false] {
        let mut game = Game::new("");
        game.spawn(floor());
        let car = Car::new(&mut game, is_jointed, at(0.0, 0.0), 0.0);
        let radius = car.steer(&game);
        for _ in 0..300 {
            car.cruise(&game, 2.0, 1);
            game.ticks(1);
        }
        let (spin, pose) = (game.spin(car.chassis), game.get::<Transform>(car.chassis));
        let rear = game.velocity(car.chassis) + spin.cross(pose.rotation * xy(-1.3, 0.0));
        assert_near(rear.length() / spin.y, radius, 0.05 * radius);
    }
}

#[test]
fn a_car_stops_in_the_distance_that_its_friction_gives() {
    for is_jointed in [true, false] {
        let mut game = Game::new("");
        game.spawn(floor());
        let car = Car::new(&mut game, is_jointed, at(0.0, 0.0), 25.0);
        car.brake(&game);
        game.ticks(240);
        let distance = 25.0 * 25.0 / (2.0 * GRAVITY);
        assert_near(game.position(car.chassis).x, distance, 0.1 * distance);
        assert_near(game.velocity(car.chassis).length(), 0.0, 0.05);
    }
}

#[test]
fn a_car_stays_parked_on_fifteen_degrees() {
    for (is_jointed, about) in
        [(true, Vec3::Z), (false, Vec3::Z), (true, Vec3::X), (false, Vec3::X)]
    {
        let mut game = Game::new("world.sleep = false");
        let slope = at(0.0, 0.0).with_rotation(Quat::from_axis_angle(about, 15_f32.to_radians()));
        game.spawn((slope, slab(50.0, 2.0, 50.0).with_offset(at(0.0, -1.0))));
        let car = Car::new(&mut game, is_jointed, slope, 0.0);
        // A wheel joint's axle is given in the world.
        for &wheel in &car.wheels {
            let joint = game.get::<Joint>(wheel).with_axis(slope.rotation * Vec3::Z);
            game.world.insert_one(wheel, joint).unwrap();
        }
        car.brake(&game);
        game.ticks(180);
        let parked = game.position(car.chassis);
        game.ticks(600);
        let moved = game.position(car.chassis).distance(parked);
        assert!(
            moved < 0.005 && parked.length() < 0.8,
            "jointed: {is_jointed}; it creeps {moved} from {parked}"
        );
    }
}

#[test]
fn an_anti_roll_bar_takes_its_share_of_the_roll() {
    let roll = |stiffness: f32| {
        let mut game = Game::new("world.gravity = [0, -9.81, 2]\nworld.sleep = false");
        game.spawn(floor());
        let wheels = CORNERS.map(|[x, z]| {
            Wheel::new(xyz(x, -0.4, z), RADIUS).with_suspension(Spring::linear(60_000.0, 5_000.0))
        });
        let vehicle =
            Vehicle::new(wheels).with_anti_roll(0, 1, stiffness).with_anti_roll(2, 3, stiffness);
        let car = game.spawn((
            at(0.0, 0.7),
            RigidBody::dynamic().with_mass(1200.0),
            slab(4.0, 0.4, 1.8),
            vehicle,
        ));
        game.ticks(240);
        (game.get::<Transform>(car).rotation * Vec3::Y).z
    };
    // A bar acts on the difference between two wheels, so half a spring doubles the stiffness.
    assert_near(roll(30_000.0) / roll(0.0), 0.5, 0.03);
}

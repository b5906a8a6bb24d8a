//! What characters, sensors and water cost, on one thread:
//! `cargo run --release -p scree-tests --example gameplay_costs`.

use std::time::Instant;

use scree_tests::d3::*;

const ONE_THREAD: &str = "world.threads = 1";

fn main() {
    let [characters, capsules] = [true, false].map(walkers_on_terrain);
    println!(
        "2,000 walking on 1 m terrain: {characters:.2} ms; as dynamic capsules: {capsules:.2} ms"
    );
    for (name, spacing) in [("in a mob", 0.7), ("on one point", 0.0)] {
        let [few, many] = [500, 5000].map(|count| crowd(count, spacing));
        println!("500 and 5,000 characters {name}: {few:.2} and {many:.2} ms");
    }
    let [with, without] = [true, false].map(zone_of_sleepers);
    println!("100,000 sleepers and ten movers: {with:.2} ms in a sensor, {without:.2} ms without");
    for movers in [10, 5000] {
        let [with, without] = [3700, 0].map(|pickups| idle_pickups(pickups, movers));
        println!(
            "{movers} movers: {with:.2} ms beside 3,700 idle pickups, {without:.2} ms without"
        );
    }
    for (name, shape) in [("boxes", cube(1.0)), ("capsules", Collider::capsule(0.3, 1.0))] {
        println!("1,000 {name} afloat: {:.2} ms", afloat(&shape));
    }
}

/// The least time of some frames of one tick, in milliseconds.
fn least_ms(game: &mut Game, frames: usize) -> f64 {
    let time = |_| {
        let start = Instant::now();
        game.schedule.update(&mut game.world, TICK).unwrap();
        1e3 * start.elapsed().as_secs_f64()
    };
    (0..frames).map(time).fold(f64::MAX, f64::min)
}

/// Places in a square about the y axis.
fn square(count: usize, spacing: f32, y: f32) -> impl Iterator<Item = Transform> {
    let side = count.isqrt() + 1;
    let along = move |at: usize| (at as f32 - 0.5 * side as f32) * spacing;
    (0..count).map(move |nth| Transform::at(along(nth % side), y, along(nth / side)))
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn steer(mut bodies: Query<Without<&mut Velocity, &Character>>) {
    for velocity in bodies.iter_mut() {
        (velocity.linear.x, velocity.linear.z) = (3.0, 1.0);
    }
}

fn walkers_on_terrain(are_characters: bool) -> f64 {
    let mut game = Game::with(ONE_THREAD, steer);
    let height =
        |at: usize| 0.5 * ((at % 201) as f32 * 0.4).sin() + 0.5 * ((at / 201) as f32 * 0.3).cos();
    let heights: Vec<_> = (0..201 * 201).map(height).collect();
    game.spawn((Collider::height_field(&heights, 201, 201, Vec2::splat(200.0)).unwrap(),));
    let figure = Collider::capsule(0.3, 1.8);
    for place in square(2000, 3.1, 2.0) {
        let walker = Character::new().with_desired_velocity(Vec3::new(3.0, 0.0, 1.0));
        match are_characters {
            true => game.spawn((place, RigidBody::kinematic(), figure.clone(), walker)),
            false => game.spawn((
                place,
                RigidBody::dynamic().with_locks(Locks::ROTATION),
                figure.clone(),
            )),
        };
    }
    least_ms(&mut game, 60);
    least_ms(&mut game, 40)
}

fn crowd(count: usize, spacing: f32) -> f64 {
    let mut game = Game::new(ONE_THREAD);
    game.spawn(floor());
    for place in square(count, spacing, 0.92) {
        let inwards =
            Character::new().with_desired_velocity(-place.position.with_y(0.0).normalize_or_zero());
        game.spawn((place, RigidBody::kinematic(), Collider::capsule(0.3, 1.8), inwards));
    }
    least_ms(&mut game, 2);
    least_ms(&mut game, 3)
}

fn add_movers(game: &mut Game, count: usize, y: f32) {
    for place in square(count, 2.0, y) {
        game.spawn((
            place,
            moving(1.0, 0.0),
            RigidBody::dynamic().with_gravity_scale(0.0),
            ball(0.4),
        ));
    }
}

fn zone_of_sleepers(has_zone: bool) -> f64 {
    let mut game = Game::new(ONE_THREAD);
    game.spawn((slab(400.0, 9.0, 400.0).with_sensor(true).with_enabled(has_zone),));
    for place in square(100_000, 1.0, 0.0) {
        game.spawn((place, RigidBody::dynamic().with_start_asleep(true), ball(0.4)));
    }
    add_movers(&mut game, 10, 2.0);
    least_ms(&mut game, 20)
}

fn idle_pickups(pickups: usize, movers: usize) -> f64 {
    let mut game = Game::new(ONE_THREAD);
    for place in square(pickups, 2.3, 0.0) {
        game.spawn((place, ball(0.3).with_sensor(true)));
    }
    add_movers(&mut game, movers, 0.9);
    least_ms(&mut game, 30)
}

fn afloat(shape: &Collider) -> f64 {
    let mut game = Game::new(ONE_THREAD);
    game.spawn((at(0.0, -5.0), slab(200.0, 10.0, 200.0).with_water(Water::new(2.0))));
    for place in square(1000, 3.0, 0.1) {
        game.dynamic(place.with_rotation(turn(0.5)), shape.clone());
    }
    least_ms(&mut game, 10)
}

//! A whole game, as short as one should be.

use super::*;

struct Coin;

#[system(group = PhysicsUserGroup)]
fn wind(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::X));
}

#[system(group = PhysicsExportGroup, after = InternalExportGroup)]
fn collect_coins(mut entered: Events<TriggerEnter>, coins: Query<&Coin>, mut commands: Commands) {
    for event in entered.read() {
        if coins.contains(event.sensor()) {
            commands.despawn(event.sensor());
        }
    }
}

#[test]
fn ball_collects_the_coin_in_its_way_and_no_other() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = hecs::World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vector::Y)));
    world.spawn((at(0.0, 5.0), RigidBody::dynamic(), ball(0.5)));
    let [downwind, upwind] =
        [4.0, -4.0].map(|x| world.spawn((at(x, 0.5), ball(0.3).with_sensor(true), Coin)));

    let settings = Settings::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../config/physics.toml"))?;
    let mut schedule = Schedule::builder()
        .add(Physics::new(settings))
        .add((wind, collect_coins))
        .strict(true)
        .build()?;
    for _ in 0..240 {
        schedule.update(&mut world, 1.0 / 60.0)?;
    }
    assert!(!world.contains(downwind));
    assert!(world.contains(upwind));
    Ok(())
}

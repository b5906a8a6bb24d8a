//! A ball falls through a hoop and bounces, and a system hears of both.

use scree_physics::d2::prelude::*;

#[derive(Default)]
struct Tally {
    hoops: u32,
    landings: u32,
}

#[system]
fn listen(
    mut entered: Events<TriggerEnter>,
    mut landed: Events<CollisionEnter>,
    mut tally: ResMut<Tally>,
) {
    for event in entered.read() {
        println!("tick {}: through the hoop", event.tick());
        tally.hoops += 1;
    }
    for event in landed.read() {
        println!("tick {}: landed at {:.1} m/s", event.tick(), event.speed());
        tally.landings += 1;
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vec2::Y)));
    // A sensor always reports. A solid contact is reported only if one side asks.
    world.spawn((Transform::at(0.0, 3.0), Collider::circle(0.3).with_sensor(true)));
    let ball = Collider::circle(0.2).with_restitution(0.5).with_report_contacts(true);
    world.spawn((Transform::at(0.0, 5.0), RigidBody::dynamic(), ball));

    let mut schedule = Schedule::builder()
        .add((Physics::new(Settings::default()), listen))
        .insert_resource(Tally::default())
        .build()?;
    for _ in 0..135 {
        schedule.update(&mut world, 1.0 / 60.0)?;
    }
    let tally = schedule.resource::<Tally>();
    assert_eq!((tally.hoops, tally.landings), (1, 2));
    Ok(())
}

//! Vehicles, a car on wheel joints, a loaded chain, and a ragdoll that is driven and then let go.

use super::*;

pub const SCENE: Scene = Scene {
    name: "machines",
    settings: "",
    ticks: 60,
    systems: |physics| schedule(physics, pose_the_arm),
    populate,
    verify: |game, _| {
        assert!(position_of(game, "cart").x > 2.0 && position_of(game, "buggy").x > -19.5);
        assert!(position_of(game, "load").distance(xy(-40.0, 5.0)) < 1.02);
        assert!(position_of(game, "arm").distance(xy(-30.0, 0.5)) < 1.5);
    },
};

fn populate(game: &mut Game) {
    let ground = game.spawn(floor());
    // Enough for several pieces of parallel work.
    for nth in 0..20 {
        let places = [xyz(1.0, -0.3, -0.6), xyz(1.0, -0.3, 0.6), xy(-1.0, -0.3)];
        let wheel = |place: Vector| {
            Wheel::new(place, 0.3).with_drive_torque(150.0).with_max_steering(0.2 * (1.0 + place.x))
        };
        let mut vehicle = Vehicle::new(places.map(wheel)).with_anti_roll(0, 1, 3000.0);
        vehicle.set_throttle(1.0 - 0.05 * nth as f32);
        vehicle.set_steering(0.04 * nth as f32);
        vehicle.set_brake(f32::from(nth == 19));
        let shape = slab(2.4, 0.4, 1.2).with_centre_of_mass(xy(0.2, -0.1));
        let (body, name) = (
            RigidBody::dynamic().with_mass(300.0),
            Name::new(if nth == 0 { "cart" } else { "other" }),
        );
        game.spawn((at(4.5 * nth as f32, 0.6), moving(1.0, 0.0), body, shape, vehicle, name));
    }
    game.dynamic(at(3.0, 0.05), slab(2.0, 0.1, 2.0).with_density(200.0));

    let buggy =
        game.spawn((at(-20.0, 1.0), RigidBody::dynamic(), slab(2.0, 0.3, 1.0), Name::new("buggy")));
    for x in [-20.8, -19.2] {
        let wheel = game.dynamic(at(x, 0.4), ball(0.4));
        let joint = Joint::wheel(buggy, wheel, Vector::Y, Spring::tuned(4.0, 0.7));
        game.spawn((joint.with_motor(Motor::new(-8.0, 2.0)),));
    }

    let mut last = ground;
    for nth in 0..5 {
        let (mass, name) = if nth == 4 { (200.0, "load") } else { (1.0, "link") };
        let x = -40.0 + 0.2 * nth as f32;
        let link = game.spawn((
            at(x + 0.1, 5.0),
            RigidBody::dynamic().with_mass(mass),
            ball(0.08),
            Name::new(name),
        ));
        game.spawn((Joint::hinge(last, link).at(xy(x, 5.0)),));
        last = link;
    }

    let bones = [
        Bone::new(None, xy(0.0, 0.0), xy(0.0, 0.6), 0.25),
        Bone::new(0, xy(0.2, 0.6), xy(0.7, 0.6), 0.06).with_elliptical_socket(
            Vector::Y,
            [0.4, 0.9],
            [-0.2, 0.2],
        ),
        Bone::new(1, xy(0.7, 0.6), xy(1.1, 0.6), 0.05).with_hinge(about_z(1.0), 0.0, 2.0),
    ];
    let doll = Ragdoll::spawn(&mut game.world, &bones, at(-30.0, 0.1)).unwrap();
    game.world.insert_one(doll.body(1), Name::new("arm")).unwrap();
}

#[system(group = FixedStep)]
fn pose_the_arm(world: &mut World, time: Res<Time>) {
    edit(world, "arm", |joint: &mut Joint| match time.tick() {
        ..40 => joint.set_target_rotation(turn(sway(&time, 30)), 40.0),
        _ => joint.clear_targets(),
    });
}

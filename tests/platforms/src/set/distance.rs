//! A pile that freezes under a gas in long steps, and a camera that passes them.

use super::*;

pub const SCENE: Scene = Scene {
    name: "distance",
    settings: "
        world.sleep = false
        lod = [{ range = 3 }, { freeze_resting = true, step_interval = 4 }]",
    ticks: 70,
    systems: |physics| schedule(physics, pan),
    populate,
    verify: |game, witness| {
        let stats = game.stats();
        assert!(stats.frozen > 0 && stats.frozen < witness.most_asleep, "{stats:?}");
        assert!(stats.long_stepping > 10, "{stats:?}");
    },
};

fn populate(game: &mut Game) {
    game.spawn((at(0.0, 8.0), Surface::inside_cuboid(xyz(13.0, 16.0, 5.0))));
    game.spawn((LodCamera::perspective(xy(-20.0, 1.0), Vector::X),));
    for nth in 0..24 {
        let place = at((nth % 12) as f32 - 5.5, 0.5 + (nth / 12) as f32);
        game.dynamic(place, if nth % 4 == 0 { cube(1.0) } else { ball(0.5) });
    }
    let mut random = Random::new(2);
    for (nth, place) in pile(40, 8, 1.2, xy(0.0, 8.0)) {
        let mut speed = || random.between(-3.0, 3.0);
        let velocity =
            Velocity { linear: xyz(speed(), speed(), speed()), angular: about_z(speed()) };
        let collider = if nth % 8 == 0 { slab(0.6, 0.3, 0.4) } else { ball(0.3) };
        let body = RigidBody::dynamic().with_gravity_scale(0.1);
        game.spawn((place, velocity, body, collider.with_restitution(0.9)));
    }
}

#[system(group = FixedStep)]
fn pan(time: Res<Time>, mut cameras: Query<&mut LodCamera>) {
    cameras.iter_mut().for_each(|camera| camera.position.x = 0.25 * time.tick() as f32 - 22.0);
}

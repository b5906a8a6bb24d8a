//! A pile under three tiers of detail and a moving camera, at twice the speed.

use super::*;

pub const SCENE: Scene = Scene {
    name: "detail",
    settings: "
        time.time_scale = 2
        lod = [
            { range = 6, view_angle_degrees = 100 },
            { range = 12, pairs_per_body = [4, 3, 2], contacts_per_body = 3 },
            { dynamics_in_cell = 2, cells_per_body = 4, pairs_per_body = 1 },
        ]",
    ticks: 40,
    systems: |physics| schedule(physics, pan),
    populate,
    verify: |game, _| {
        let stats = game.stats();
        assert!(stats.bodies_by_tier[..3].iter().all(|&count| count > 0), "{stats:?}");
        assert!(stats.capped_by_tier[1..3].iter().all(|&count| count > 0), "{stats:?}");
    },
};

fn populate(game: &mut Game) {
    game.spawn((at(0.0, 50.0), Surface::inside_cuboid(xyz(31.0, 100.0, 4.2))));
    game.spawn((LodCamera::perspective(xy(0.0, 3.0), xy(1.0, -0.3)),));
    for (nth, place) in pile(480, 30, 1.0, Vector::ZERO) {
        let body = RigidBody::dynamic().with_pinned_tier((nth % 50 == 0).then_some(0));
        game.spawn((place, body, if nth % 13 == 0 { cube(0.9) } else { ball(0.5) }));
    }
}

#[system(group = FixedStep)]
fn pan(time: Res<Time>, mut cameras: Query<&mut LodCamera>) {
    cameras.iter_mut().for_each(|camera| camera.position.x = 20.0 * sway(&time, 40) - 10.0);
}

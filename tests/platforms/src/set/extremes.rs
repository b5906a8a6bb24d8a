//! What is small, heavy or fast: refined islands, short passes, swept pairs and the guard.

use super::*;

pub const SCENE: Scene = Scene {
    name: "extremes",
    settings: "",
    ticks: 40,
    systems: |physics| schedule(physics, ()),
    populate,
    verify: |game, witness| {
        let stats = game.stats();
        assert!(stats.refined_bodies >= 8 && witness.collisions >= 3, "{stats:?}");
    },
};

fn populate(game: &mut Game) {
    let body = RigidBody::dynamic;
    game.spawn((at(0.0, -0.5), slab(60.0, 1.0, 10.0)));
    for nth in 0..6 {
        game.spawn((at(-9.0, 0.01 + 0.02 * nth as f32), body().with_can_sleep(false), cube(0.02)));
    }
    game.spawn((at(-6.0, 0.5), body().with_can_sleep(false), cube(1.0)));
    game.spawn((at(-6.0, 1.6), body().with_mass(1000.0), cube(1.0)));

    let lively = ball(0.1).with_restitution(0.9).with_report_contacts(true);
    game.spawn((at(-4.0, 0.1), moving(60.0, 0.0), body(), lively.clone()));
    for nth in 0..4 {
        game.spawn((at(0.2 * nth as f32, 0.1), body(), lively.clone()));
    }
    game.spawn((at(3.0, 0.5), body(), slab(0.02, 1.0, 1.0)));

    let spin = Velocity { linear: Vector::ZERO, angular: about_z(120.0) };
    game.spawn((at(9.0, 2.0), spin, RigidBody::kinematic(), slab(2.0, 0.05, 1.0)));
    game.spawn((at(9.6, 3.2), body(), cube(0.2)));
    game.spawn((at(14.0, 0.8), spin, body(), slab(1.0, 0.1, 0.3)));
}

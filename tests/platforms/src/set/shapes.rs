//! Every shape and material, tumbling onto level geometry.

use super::*;

pub const SCENE: Scene = Scene {
    name: "shapes",
    settings: "time.substeps = 2 \n solver.iterations = 3",
    ticks: 50,
    systems: |physics| schedule(physics, ()),
    populate,
    verify: |game, witness| {
        assert!(game.stats().contacts > 512 && witness.collisions > 50, "{:?}", game.stats());
    },
};

fn populate(game: &mut Game) {
    let mut random = Random::new(2);
    let heights = [(); 25].map(|()| random.between(-0.5, 0.0));
    game.spawn((at(0.0, 0.0), landscape(&heights, 48.0)));
    game.spawn((at(0.0, -1.3), ridge()));
    for (nth, place) in pile(320, 28, 1.0, xy(0.0, 0.3)) {
        let locks = [Locks::ROTATION, Locks::TRANSLATION_X].get(nth % 23).copied();
        let body = RigidBody::dynamic()
            .with_locks(locks.unwrap_or(Locks::NONE))
            .with_angular_damping(0.1 * (nth % 3) as f32);
        let collider = any_shape(nth)
            .with_restitution(if nth % 7 == 0 { 0.5 } else { 0.0 })
            .with_rolling_resistance(if nth % 4 == 0 { 0.05 } else { 0.0 })
            .with_report_contacts(nth % 6 == 0);
        let velocity =
            Velocity { linear: xy(0.0, -4.0), angular: about_z(random.between(-3.0, 3.0)) };
        game.spawn((
            place.with_rotation(turn(random.between(-3.0, 3.0))),
            velocity,
            body,
            collider,
        ));
    }
}

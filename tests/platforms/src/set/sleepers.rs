//! Heaps that start asleep, of which a shot wakes one.

use super::*;

pub const SCENE: Scene = Scene {
    name: "sleepers",
    settings: "",
    ticks: 50,
    systems: |physics| schedule(physics, ()),
    populate,
    verify: |_, witness| {
        assert!(witness.most_asleep >= 24 && witness.collisions > 0, "{witness:?}")
    },
};

fn populate(game: &mut Game) {
    game.spawn(floor());
    for nth in 0..24_u8 {
        let (x, y) = (f32::from(nth % 3) + 10.0 * f32::from(nth / 12), f32::from(nth / 3 % 4));
        game.spawn((at(x, y + 0.5), RigidBody::dynamic().with_start_asleep(true), cube(1.0)));
    }
    game.launch(at(-8.0, 3.0), moving(20.0, 0.0), ball(0.5).with_report_contacts(true));
}

//! Radial gravity from a planet and a moving moon, through air, among curved surfaces.

use super::*;

pub const SCENE: Scene = Scene {
    name: "planet",
    settings: "world = { gravity = [0, 0, 0], air_friction = 0.1, air_angular_friction = 0.2 }",
    ticks: 90,
    systems: |physics| schedule(physics, move_the_moon),
    populate,
    verify: |_, witness| assert!(witness.collisions > 20, "{witness:?}"),
};

fn populate(game: &mut Game) {
    game.spawn((
        at(0.0, 0.0),
        GLOBE(5.0).with_report_contacts(true),
        GravitySource::new(5.0, 20.0),
    ));
    game.spawn((at(0.0, 0.0), HOLLOW(16.0).with_restitution(0.8).with_report_contacts(true)));
    game.spawn((at(6.0, 2.0).with_rotation(turn(0.4)), Surface::cuboid(xyz(3.0, 1.0, 6.0))));
    game.spawn((at(-6.0, 2.0).with_rotation(turn(1.2)), Surface::capsule(1.0, 4.0)));
    game.spawn((at(0.0, 14.0), GravitySource::new(1.0, 8.0), Name::new("moon")));
    for (nth, place) in pile(80, 14, 1.1, xy(0.0, 6.0)) {
        let speed = if nth % 9 == 0 { 60.0 } else { 2.0 };
        game.launch(place, moving(speed, 0.0), any_shape(nth));
    }
}

#[system(group = FixedStep)]
fn move_the_moon(world: &mut World, time: Res<Time>) {
    edit(world, "moon", |moon: &mut Transform| moon.position.x = 8.0 * sway(&time, 70));
}

//! Round and rounded props on scaled, moving and edited levels, across a shift of the origin.

use super::*;

pub const SCENE: Scene = Scene {
    name: "props",
    settings: "",
    ticks: 60,
    systems: |physics| schedule(physics, dig_and_shift),
    populate,
    verify: |game, witness| {
        assert!(game.stats().contacts > 30 && witness.collisions > 10, "{:?}", game.stats());
    },
};

/// Empties a cell of the grid in each tick.
#[system(group = FixedStep, before = PhysicsStepGroup)]
fn dig_and_shift(world: &mut World, time: Res<Time>, mut origin: Origin) {
    for collider in world.query_mut::<&mut Collider>() {
        if collider.materials().len() == 2 {
            collider.set_element_material(24 + time.tick() as usize * 7 % 24, 0).unwrap();
        }
    }
    if time.tick() == 25 {
        origin.shift_origin(world, xy(0.3, -0.7)).unwrap();
    }
}

fn populate(game: &mut Game) {
    let mut random = Random::new(6);
    let plain = ColliderMaterial::DEFAULT;
    let cells: Vec<_> = (0..48).map(|nth| 1 + nth % 3).collect();
    let grid = cell_rows(&cells, 24)
        .with_materials([plain.with_friction(0.1), plain.with_restitution(0.5)]);
    game.spawn((Transform::from_position(xyz(-6.0, -1.0, -3.0)), grid));
    let deck = ridge().scaled(xyz(-0.5, 0.4, 0.7)).unwrap();
    game.spawn((at(-4.0, -0.4), RigidBody::kinematic(), moving(1.0, 0.3), deck));
    let kerbs = (0..20).map(|nth| cube(0.3).with_offset(at(0.3 * nth as f32, 0.0)));
    game.spawn((Transform::IDENTITY, Collider::compound(kerbs).unwrap()));
    for (nth, place) in pile(64, 8, 1.1, xy(0.0, 0.4)) {
        let collider = prop(nth).with_report_contacts(nth % 2 == 0);
        game.launch(
            place.with_rotation(turn(random.between(-3.0, 3.0))),
            moving(0.0, -3.0),
            collider,
        );
    }
}

//! Characters that wander and jump among steps, slopes, platforms and crates, and a pond.

use super::*;

pub const SCENE: Scene = Scene {
    name: "characters",
    settings: "",
    ticks: 90,
    systems: |physics| schedule(physics, wander),
    populate,
    verify: |game, witness| {
        let all = game.world.query_mut::<&Character>().into_iter();
        let grounded = all.filter(|character| character.is_grounded()).count();
        assert!((1..40).contains(&grounded), "{grounded} are grounded");
        assert!(witness.collisions > 60 && witness.triggers > 0, "{witness:?}");
    },
};

fn populate(game: &mut Game) {
    game.spawn(floor());
    for nth in 0..4 {
        game.spawn((at(-24.0 + nth as f32, 0.0), slab(1.0, 0.4 * (nth + 1) as f32, 8.0)));
        game.dynamic(at(12.0 + 3.0 * nth as f32, 0.35), cube(0.7));
    }
    game.spawn((at(-14.0, -0.6), ridge()));
    game.spawn((at(-6.0, 0.0).with_rotation(turn(0.3)), slab(5.0, 0.3, 8.0)));
    game.spawn((at(0.0, 0.7), slab(4.0, 0.1, 8.0).with_one_way(true)));
    game.spawn((at(6.0, 0.0), moving(0.5, 0.5), RigidBody::kinematic(), slab(4.0, 0.2, 8.0)));
    game.spawn((at(-10.0, 1.0), slab(1.0, 2.0, 8.0).with_sensor(true)));
    game.spawn((
        at(40.0, 1.0),
        slab(12.0, 2.0, 8.0).with_water(Water::new(3.0).with_flow(xy(0.5, 0.0))),
    ));
    for nth in 0..5 {
        let flotsam = any_shape(nth).with_impact_speed(0.5).with_friction_mix(MixRule::Min);
        game.dynamic(
            at(37.0 + 0.7 * nth as f32, 2.5 + nth as f32).with_rotation(turn(0.4)),
            flotsam,
        );
    }
    for nth in 0..40 {
        let figure = if nth % 8 == 0 { slab(0.6, 1.6, 0.6) } else { Collider::capsule(0.3, 1.8) };
        game.spawn((
            at(1.3 * nth as f32 - 26.0, 2.0),
            RigidBody::kinematic(),
            figure,
            Character::new().with_mass((nth % 2 == 0).then_some(3.0)),
        ));
    }
}

#[system(group = FixedStep)]
fn wander(mut characters: Query<(Entity, &mut Character)>, mut bodies: BodiesMut, time: Res<Time>) {
    // A body has its own stream once it has been through a tick.
    for (entity, character) in characters.iter_mut().filter(|_| time.tick() > 1) {
        let mut random = bodies.get_mut(entity).unwrap().random();
        if random.next_f32() < 0.08 {
            character.set_desired_velocity(xyz(
                random.between(-5.0, 5.0),
                0.0,
                random.between(-1.0, 1.0),
            ));
        }
        if character.is_grounded() && random.next_f32() < 0.02 {
            character.jump(5.0);
        }
    }
}

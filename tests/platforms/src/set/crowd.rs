//! Enough balls for every stage to share out its work, under the jobs of a pass. They are so
//! heavy that the crowd comes to take finer steps.

use super::*;

pub const SCENE: Scene = Scene {
    name: "crowd",
    settings: "world.seed = 5\nworld.gravity = [0, -200]\nsolver.iterations = 2",
    ticks: 40,
    systems: |physics| schedule(physics, (jostle, cling, kick_off_walls)),
    populate,
    verify: |game, witness| {
        assert!(game.stats().contacts > 2000 && witness.hits > 100, "{:?}", game.stats());
        assert!(game.stats().refined_bodies > 1500, "{:?}", game.stats());
    },
};

fn populate(game: &mut Game) {
    game.spawn((at(0.0, 50.0), Surface::inside_cuboid(xyz(61.0, 100.0, 4.2))));
    let kinds = [ball(0.5), ball(0.48).with_restitution(0.6), ball(0.35).with_friction(0.1)];
    for (nth, place) in pile(2100, 60, 1.0, Vector::ZERO) {
        let body = RigidBody::dynamic().with_softness(if nth % 11 == 0 { 0.5 } else { 0.0 });
        game.spawn((place, body, kinds[nth % 7 % 3].clone()));
    }
    let top = if AXES == 3 { 12.0 } else { 38.0 };
    game.launch(at(3.0, top), moving(2.0, -8.0), ball(2.0));
}

#[system(group = PhysicsUserGroup)]
fn jostle(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| {
        let mut random = body.random();
        body.apply_force(xyz(random.between(-2.0, 2.0), 0.0, random.between(-2.0, 2.0)));
    });
}

#[system(group = PhysicsUserGroup, after = jostle)]
fn cling(mut contacts: PassContacts, mut bodies: BodiesMut) {
    contacts.par_push(&mut bodies, |contact, pushes| {
        pushes.apply_impulse(contact.entities()[0], 0.002 * contact.normal());
    });
}

#[system(group = PhysicsUserGroup, after = cling)]
fn kick_off_walls(hits: SurfaceHits, mut bodies: BodiesMut) {
    hits.par_for_each(&mut bodies, |mut body, hit| body.apply_impulse(0.01 * hit.normal));
}

use std::collections::VecDeque;

use super::*;
use crate::heap::Heap;

struct Lift(f32);
struct Noted(#[allow(dead_code)] Entity);

#[system(group = PhysicsUserGroup)]
fn every_job(
    mut bodies: BodiesMut,
    (mut contacts, hits, map): (PassContacts, SurfaceHits, PassMap),
    mut lifts: Query<&mut Lift>,
    mut commands: Commands,
    mut notes: EventWriter<Noted>,
) {
    bodies.join(&mut lifts).par_for_each_into(&mut commands, |mut body, lift, commands| {
        lift.0 = body.random().between(0.0, 1e-3);
        body.apply_force(Vector::Y * lift.0);
        commands.send_event(Noted(body.entity()));
    });
    contacts.par_push(&mut bodies, |contact, pushes| {
        pushes.apply_impulse(contact.entities()[0], Vector::Y * 1e-6);
    });
    hits.par_for_each_into(&mut bodies, &mut notes, |body, _, notes| {
        notes.push(Noted(body.entity()))
    });
    assert!(map.cells().count() > 0);
}

/// Checks that a wall of bodies, once it has settled, allocates nothing at an uneven frame rate.
fn assert_steady(mut game: Game, count: usize) {
    game.spawn((at(0.0, 0.0), Surface::plane(Vector::Y)));
    game.spawn((at(0.0, 99.0), moving(1.0, 0.0), RigidBody::kinematic(), cube(1.0)));
    game.spawn((at(0.0, -1000.0), GravitySource::new(1000.0, 1e-3)));
    for nth in 0..count {
        let place = at((nth / 2) as f32 * 1.5, (nth % 2) as f32 + 0.5);
        let body = game.dynamic(place, if nth % 8 < 2 { cube(1.0) } else { ball(0.5) });
        if nth % 2 == 0 {
            game.world.insert_one(body, Lift(0.0)).unwrap();
        }
    }
    let heap = Heap::watch(game.schedule.pool());
    game.frames(30, 23.0);
    let before = heap.allocations();
    assert!(before > 0);
    game.frames(10, 23.0);
    game.frames(20, 144.0);
    assert_eq!(heap.allocations() - before, 0);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for (threads, count) in [(1, 16), (3, 2400)] {
        for sleep in [false, true] {
            let toml = format!("world.threads = {threads}\nworld.sleep = {sleep}");
            assert_steady(Game::new(&toml), count);
        }
        assert_steady(Game::with(&format!("world.threads = {threads}"), every_job), count);
    }
}

#[test]
fn memory_is_flat_under_endless_spawning_and_despawning() {
    let mut game = Game::new("world.threads = 1");
    let heap = Heap::watch(game.schedule.pool());
    game.spawn(floor());
    game.spawn((at(1.0, 0.5), cube(2.0).with_sensor(true)));
    let handler =
        ContactHandler::new().on_collision_exit(|it: Collision, mut commands: Commands| {
            commands.send_event(Noted(it.other_id()));
        });
    let mut alive = VecDeque::with_capacity(16);
    let mut churn = |game: &mut Game, frames: std::ops::Range<usize>| {
        let mut most = 0;
        for frame in frames {
            let x = (frame % 7) as f32 * 0.7;
            alive.push_back(match frame % 3 {
                0 => game.spawn((at(x, 0.1), cube(0.2))),
                1 => game.spawn((at(x, 0.5), RigidBody::dynamic(), ball(0.5), handler.clone())),
                _ => game.dynamic(at(x, 0.5), cube(0.9 + (frame % 100) as f32 * 1e-3)),
            });
            if alive.len() > 4 {
                game.world.despawn(alive.pop_front().unwrap()).unwrap();
            }
            let paused = frame % 5000 >= 4000;
            set_scale(game, if paused { TimeScale::Paused } else { TimeScale::Normal });
            game.frame(1.0 / 144.0);
            most = most.max(heap.bytes());
        }
        most
    };
    let early = churn(&mut game, 0..10_000);
    let late = churn(&mut game, 10_000..100_000);
    assert!(late - early < 4096, "from {early} to {late} bytes");
}

#[system]
fn garble(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::NAN));
}

#[test]
fn bad_forces_do_not_pile_up_while_no_tick_runs() {
    let mut game = Game::with("world.threads = 1", garble);
    let heap = Heap::watch(game.schedule.pool());
    game.dynamic(at(0.0, 0.0), ball(0.5));
    let held = [10, 1000].map(|frames| {
        (0..frames).for_each(|_| game.frame(0.0));
        heap.bytes()
    });
    assert_eq!(held[0], held[1]);
    game.ticks(1);
    assert_eq!(game.events::<SetAside>().len(), 1);
}

#[system(group = PhysicsUserGroup)]
fn wind(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::X));
}

#[test]
fn one_body_wakes_no_worker() {
    for (count, shares) in [(1, false), (3000, true)] {
        let mut game = Game::with("world.threads = 4", wind);
        heap_of(&mut game, count);
        game.ticks(if shares { 1 } else { 200 });
        assert_eq!(game.schedule.pool().jobs_shared() > 0, shares);
    }
}

//! Events come in one order, and listening changes nothing.

use scree_physics::Random;

use super::*;

#[derive(Clone, Copy)]
struct Run {
    threads: u32,
    rate: u32,
    /// Spawns the bodies backwards, and gives every third an unrelated component.
    shuffled: bool,
    reports: bool,
    handlers: bool,
}

const PLAIN: Run = Run { threads: 1, rate: 60, shuffled: false, reports: true, handlers: false };

/// What happened, in which tick, to which two bodies, and the bits of the impulse.
type Line = (&'static str, u64, [usize; 2], u32);

#[derive(Default)]
struct Calls(Vec<Line>);

struct Number(usize);

fn note(hit: Collision, numbers: Query<&Number>, time: Res<Time>, mut calls: ResMut<Calls>) {
    let pair = [hit.entity(), hit.other_id()].map(|it| numbers.get(it).unwrap().0);
    calls.0.push(("call", time.tick(), pair, hit.impulse().to_bits()));
}

/// Drops `count` boxes and balls through a sensor, and gives the hash and all that was heard.
fn pour(count: usize, run: Run) -> (u64, Vec<Line>) {
    let mut game = Game::new(&format!("world.threads = {}", run.threads));
    game.schedule.resources_mut().insert(Calls::default());
    let ground = game.spawn(floor());
    game.world.insert_one(ground, Number(count)).unwrap();
    game.spawn((at(0.0, 1.0), sensor(slab(200.0, 0.2, 9.0)), Number(count + 1)));

    let mut random = Random::new(19);
    let mut place = |nth: usize| {
        at(
            1.2 * (nth / 3) as f32 - 60.0 + random.between(-0.05, 0.05),
            0.8 + 1.2 * (nth % 3) as f32,
        )
    };
    let mut bodies: Vec<_> = (0..count).map(|nth| (nth, place(nth))).collect();
    if run.shuffled {
        bodies.reverse();
    }
    for (nth, place) in bodies {
        let shape = if count <= 100 || nth % 8 == 0 { cube(1.0) } else { ball(0.5) };
        let shape = shape.with_report_contacts(run.reports);
        let body = game.spawn((place, RigidBody::dynamic(), shape, Number(nth)));
        if run.handlers {
            game.world.insert_one(body, ContactHandler::new().on_collision_enter(note)).unwrap();
        }
        if run.shuffled && nth % 3 == 0 {
            game.world.insert_one(body, "unrelated").unwrap();
        }
    }

    let heard = game.hear_frames(run.rate / 2, run.rate.into());
    let numbers = |pair: [Entity; 2]| pair.map(|it| game.edit::<Number>(it).0);
    let mut lines = game.schedule.resource::<Calls>().0.clone();
    for it in &heard.enters {
        lines.push(("enter", it.tick(), numbers(it.entities()), it.impulse().to_bits()));
    }
    for it in &heard.exits {
        lines.push(("exit", it.tick(), numbers(it.entities()), it.impulse().to_bits()));
    }
    for it in &heard.trigger_enters {
        lines.push(("trigger", it.tick(), numbers([it.sensor(), it.other()]), 0));
    }
    (game.hash(), lines)
}

#[test]
fn order_of_events_owes_nothing_to_ids_or_archetypes() {
    let run = Run { handlers: true, ..PLAIN };
    let expected = pour(100, run);
    assert!(expected.1.len() > 200);
    assert_eq!(pour(100, Run { shuffled: true, ..run }), expected);
}

#[test]
fn order_of_events_owes_nothing_to_threads_or_frames() {
    let run = Run { handlers: true, ..PLAIN };
    assert_eq!(pour(300, Run { threads: 3, rate: 14, ..run }), pour(300, run));
}

#[test]
fn listening_does_not_change_the_simulation() {
    let deaf = Run { reports: false, ..PLAIN };
    let (hash, lines) = pour(30, deaf);
    assert!(lines.iter().all(|line| line.0 == "trigger"));
    assert_eq!(pour(30, PLAIN).0, hash);
    assert_eq!(pour(30, Run { handlers: true, ..deaf }).0, hash);
}

#[test]
fn beginning_to_listen_does_not_change_the_simulation() {
    let run = |listens: bool| {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        let body = game.dynamic(at(0.0, 0.5), cube(1.0));
        [body, ground].map(|asker| {
            game.ticks(25);
            game.edit::<Collider>(asker).set_report_contacts(listens);
            game.ticks(5);
            game.hash()
        })
    };
    assert_eq!(run(true), run(false));
}

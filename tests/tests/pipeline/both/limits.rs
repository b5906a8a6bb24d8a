use super::*;
use crate::heap::Heap;
use crate::warnings::warnings;

#[test]
fn bodies_beyond_the_limit_wait_and_join_as_room_frees() {
    let logged = warnings(|| {
        let mut game = Game::new("world.max_bodies = 3\nworld.threads = 1");
        let first = [0.0, 2.0, 4.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
        game.ticks(1);
        let late = [9.0, 7.0].map(|x| {
            let body = game.dynamic(at(x, 0.0), ball(0.5));
            game.ticks(5);
            body
        });
        assert_eq!((game.stats().bodies, game.stats().waiting), (3, 2));
        assert_eq!(late.map(|body| game.position(body).y), [0.0; 2]);

        game.edit::<Transform>(late[0]).position.x = 11.0;
        game.world.despawn(first[0]).unwrap();
        game.ticks(1);
        assert_eq!(late.map(|body| has_body(&mut game, body)), [true, false]);
        assert!(game.position(late[0]).x == 11.0 && game.position(late[0]).y < 0.0);

        game.schedule.resource_mut::<Settings>().world.max_bodies = 4;
        game.ticks(1);
        assert_eq!((game.stats().bodies, game.stats().waiting), (4, 0));
    });
    assert!(matches!(&logged[..], [only] if only.contains("world.max_bodies")), "{logged:?}");
}

#[test]
fn a_waiting_body_that_goes_is_no_longer_counted() {
    let mut game = Game::new("world.max_bodies = 1");
    let bodies = [0.0, 2.0, 4.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    game.ticks(1);
    game.world.despawn(bodies[1]).unwrap();
    game.edit::<RigidBody>(bodies[2]).set_enabled(false);
    game.ticks(1);
    assert_eq!((game.stats().bodies, game.stats().waiting), (1, 0));
}

#[test]
fn the_room_of_a_body_that_left_the_world_is_taken_at_any_frame_rate() {
    let hashes = [10.0, 144.0].map(|rate| {
        let mut game = Game::new("world.max_bodies = 1\nworld.limit = 10");
        game.launch(at(0.0, 0.0), moving(100.0, 0.0), ball(0.5));
        let waiting = game.dynamic(at(1.0, 0.0), ball(0.5));
        run_to(&mut game, 30, rate);
        assert!(game.position(waiting).y < -0.5);
        game.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_hundred_thousand_bodies_on_one_point_take_bounded_work_and_memory() {
    const COUNT: usize = 100_000;
    let logged = warnings(|| {
        let mut game = Game::new("world.gravity = [0, 0]\nworld.threads = 1");
        let heap = Heap::watch(game.schedule.pool());
        let shape = ball(0.5);
        let bodies: Vec<_> =
            (0..COUNT).map(|_| game.dynamic(at(0.0, 0.0), shape.clone())).collect();
        for _ in 0..2 {
            game.ticks(1);
            let stats = game.stats();
            assert!(stats.pairs <= 32 * COUNT && stats.capped_bodies > COUNT / 2, "{stats:?}");
        }
        assert!(heap.bytes() < 16_000 * COUNT as isize, "{} bytes", heap.bytes());
        let furthest = bodies.iter().map(|&body| game.position(body).length()).fold(0.0, f32::max);
        assert!(furthest < 1.0, "{furthest}");
    });
    assert!(matches!(&logged[..], [only] if only.contains("32 pairs")), "{logged:?}");
}

#[test]
fn bodies_with_one_centre_separate() {
    for (shape, count) in [
        (ball(0.5), 2),
        (ball(0.5), 60),
        (cube(1.0), 2),
        (cube(1.0), 8),
        (Collider::capsule(0.5, 2.0), 4),
    ] {
        let mut game = Game::new(WEIGHTLESS);
        let bodies: Vec<_> =
            (0..count).map(|_| game.dynamic(at(0.0, 0.0), shape.clone())).collect();
        game.ticks(300);
        for (nth, &a) in bodies.iter().enumerate() {
            for &b in &bodies[..nth] {
                let apart = game.position(a).distance(game.position(b));
                assert!(apart > 0.95, "two of {count} {shape:?} are {apart} apart");
            }
        }
    }
}

//! Heaps on one point stay within the limit on overlaps, and large sensors lose nothing.

use super::*;

/// The manual's limit for a world of this many bodies.
fn most_overlaps(bodies: usize) -> usize {
    1_000_000 + 16 * bodies
}

fn with_sensor_part() -> Collider {
    Collider::compound([ball(0.5), ball(0.6).with_sensor(true)]).unwrap()
}

fn heap(count: usize, collider: Collider, threads: usize) -> Game {
    let mut game = Game::new(&format!("world = {{ gravity = [0, 0, 0], threads = {threads} }}"));
    (0..count).for_each(|_| _ = game.dynamic(at(0.0, 0.0), collider.clone()));
    game
}

#[test]
fn a_heap_of_sensor_parts_is_capped_and_a_zone_round_it_holds_it_all() {
    let mut game = heap(3000, with_sensor_part().with_report_contacts(true), 2);
    let zone = game.spawn((at(0.0, 0.0), cube(50.0).with_sensor(true)));
    game.ticks(1);
    let enters = game.schedule.events::<TriggerEnter>();
    assert!(enters.len() <= most_overlaps(3001), "{}", enters.len());
    assert_eq!(enters.iter().filter(|it| it.sensor() == zone).count(), 3000);
    assert_eq!(enters.chunk_by(|a, b| a.sensor() == b.sensor()).count(), 3001, "none is blind");
    assert!(game.stats().capped_sensors > 2000);
    assert!((1..=32 * 3000).contains(&game.schedule.events::<CollisionEnter>().len()));
}

#[test]
fn capped_sensors_that_sense_sensors_do_not_flicker_and_match_enters_with_exits() {
    let mut game = heap(2000, ball(0.5).with_sensor(true).with_sense_sensors(true), 2);
    game.ticks(1);
    let enters = game.schedule.events::<TriggerEnter>().len();
    assert!(game.stats().capped_sensors > 0 && enters <= most_overlaps(2000));
    game.ticks(1);
    assert!(game.events::<TriggerEnter>().is_empty() && game.events::<TriggerExit>().is_empty());
    game.world.clear();
    game.ticks(1);
    assert_eq!(game.schedule.events::<TriggerExit>().len(), enters);
    assert_eq!(game.stats().capped_sensors, 0);
}

#[test]
fn a_capped_heap_raises_the_same_events_on_any_threads_and_after_a_restore() {
    let [mut game, mut other] = [2, 1].map(|threads| heap(1200, with_sensor_part(), threads));
    game.ticks(1);
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    Rollback::new().restore(&mut other.schedule, &mut other.world, &snapshot).unwrap();
    [&mut game, &mut other].into_iter().for_each(|game| game.ticks(1));
    assert!(game.stats().capped_sensors > 0);
    assert!(game.events::<TriggerEnter>() == other.events::<TriggerEnter>());
    assert!(game.events::<TriggerExit>() == other.events::<TriggerExit>());
}

#[test]
fn zones_among_many_small_sensors_hold_a_whole_crowd() {
    let mut game = Game::new("world.gravity = [0, 0, 0]");
    for nth in 0..5000 {
        game.dynamic(at(2.0 * (nth % 100) as f32, 2.0 * (nth / 100) as f32), with_sensor_part());
    }
    (0..20).for_each(|_| _ = game.spawn((at(0.0, 0.0), cube(500.0).with_sensor(true))));
    game.ticks(1);
    assert_eq!(game.schedule.events::<TriggerEnter>().len(), 20 * 5000);
    assert_eq!(game.stats().capped_sensors, 0);
}

#[test]
#[ignore = "takes a gigabyte"]
fn a_hundred_thousand_sensors_on_one_point_stay_within_the_limit() {
    for collider in [with_sensor_part(), ball(0.5).with_sensor(true)] {
        let mut game = heap(100_000, collider, 2);
        game.ticks(1);
        assert!(game.schedule.events::<TriggerEnter>().len() <= most_overlaps(100_000));
        assert!(game.stats().capped_sensors > 90_000);
    }
}

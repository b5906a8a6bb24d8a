//! A snapshot that does not fit is refused, and the running state is kept.

use serde_json::{Value, json};

use super::*;

fn busy_game() -> Game {
    let mut game = Game::new("");
    game.spawn(floor());
    heap(&mut game, 6, 0.6);
    game.ticks(20);
    game
}

/// Why the snapshot is refused, having checked that the game goes on as if it had not been tried.
fn refusal(rollback: &mut Rollback, snapshot: &Snapshot) -> String {
    let mut game = busy_game();
    let error = game.try_restore(rollback, snapshot).unwrap_err();
    assert!(record(&mut game, 5) == record(&mut busy_game(), 5));
    error.to_string()
}

fn unreadable(edit: impl FnOnce(&mut Value)) -> String {
    let mut stored = serde_json::to_value(busy_game().save()).unwrap();
    edit(&mut stored);
    serde_json::from_value::<Snapshot>(stored).unwrap_err().to_string()
}

#[test]
fn a_snapshot_goes_through_json_with_every_bit() {
    let mut game = busy_game();
    let lost = game.dynamic(at(f32::NAN, f32::INFINITY), ball(0.5));
    let text = serde_json::to_string(&game.save()).unwrap();
    let mut other = Game::new("");
    other.restore(&serde_json::from_str(&text).unwrap());
    assert!(other.position(lost).x.is_nan());
    [&mut game, &mut other].into_iter().for_each(|game| game.ticks(10));
    assert_eq!(other.hash(), game.hash());
}

#[test]
fn a_newer_snapshot_is_refused_by_its_version() {
    let error = unreadable(|stored| stored["version"] = json!(3));
    assert_eq!(error, "the snapshot has format version 3; this build reads up to version 2");
}

#[test]
fn a_changed_or_shortened_snapshot_is_refused_by_its_checksum() {
    let expected = "the snapshot is damaged: in its header, the checksum does not match";
    let flip = |byte: &mut Value| *byte = json!(byte.as_u64().unwrap() ^ 1);
    assert_eq!(unreadable(|stored| flip(&mut stored["data"][900])), expected);
    assert_eq!(unreadable(|stored| stored["data"].as_array_mut().unwrap().truncate(900)), expected);
}

#[test]
fn an_empty_snapshot_is_refused() {
    for snapshot in [Snapshot::default(), stored(&Snapshot::default())] {
        assert!(refusal(&mut Rollback::new(), &snapshot).contains("nothing has been saved"));
    }
}

#[test]
fn a_snapshot_of_the_other_dimension_is_refused() {
    fn saved<D: scree_physics::Dim>() -> Snapshot {
        let (mut game, mut snapshot) = (scree_tests::Game::<D>::new(""), Snapshot::default());
        let mut rollback = scree_physics::generic::Rollback::<D>::new();
        rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
        snapshot
    }
    let other = if AXES == 2 { saved::<scree_physics::D3>() } else { saved::<scree_physics::D2>() };
    let expected =
        format!("the snapshot is of a {}D simulation, and this one is {AXES}D", 5 - AXES);
    assert_eq!(refusal(&mut Rollback::new(), &other), expected);
}

#[test]
fn a_snapshot_with_other_registrations_is_refused_by_name() {
    let with_health = || Rollback::new().with_component::<Health>("health");
    let mut game = busy_game();
    game.spawn((Health(1),));
    let healthy = game.save_with(&mut with_health());
    for healthy in [stored(&healthy), healthy] {
        assert!(refusal(&mut Rollback::new(), &healthy).contains(r#"holds "health""#));
        let mut retyped = Rollback::new().with_component::<(u32, f64)>("health");
        assert!(refusal(&mut retyped, &healthy).contains("health"));
    }
}

#[test]
fn a_schedule_whose_physics_has_not_started_is_refused() {
    for builder in [Schedule::builder(), Schedule::builder().add(Physics::awaiting_settings())] {
        let error = Game::of(builder).try_restore(&mut Rollback::new(), &busy_game().save());
        assert!(matches!(error, Err(SnapshotError::NotReady(AXES))));
    }
}

#[test]
fn what_a_crowd_shares_is_stored_once() {
    let size = |count: usize| {
        let mut game = Game::new("");
        let parts = (0..100).map(|nth| ball(0.1).with_offset(at(0.0, nth as f32)));
        let collider = Collider::compound(parts).unwrap();
        (0..count).for_each(|nth| _ = game.dynamic(at(nth as f32, 0.0), collider.clone()));
        postcard::to_stdvec(&game.save()).unwrap().len()
    };
    // A pose and a velocity twice over, and a few numbers; the hundred parts take thousands.
    assert!(size(101) - size(1) < 100 * 200);
}

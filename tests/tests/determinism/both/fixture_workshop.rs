//! The joints and the rarer states of format version 1 always open.
//!
//! Each file is a [`workshop`] as release 0.1.0 saved it, and is never written again.

use std::fs;

use scree_physics::{PhysicsTime, TimeScale};

use super::fixture::assert_at;
use super::museum::exhibit;
use super::workshop::{RIGS, radar, unusual_body, unusual_character, unusual_collider, workshop};
use super::*;

fn read(extension: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/fixtures");
    fs::read(format!("{folder}/workshop-{AXES}d-v1.{extension}")).unwrap()
}

fn opened() -> Game {
    let (bytes, mut game) = (read("bin"), Game::new(""));
    assert_eq!(bytes[0], 1, "the version comes first");
    game.restore(&postcard::from_bytes(&bytes).unwrap());
    assert_eq!(game.schedule.resource::<PhysicsTime>().scale(), TimeScale::Double);
    game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Normal);
    game
}

fn joint(game: &Game, name: &str) -> Joint {
    game.get(exhibit(game, name))
}

#[test]
fn it_holds_every_joint_as_it_was_made() {
    let game = opened();
    let made = |it: &Joint| {
        let breaks = [it.break_force(), it.break_torque()];
        let drive = (it.limits(), it.motor(), it.spring());
        (it.kind(), it.ends(), drive, breaks, it.collide(), it.enabled())
    };
    for (name, _, make) in RIGS {
        let expected = make(exhibit(&game, &format!("{name} post")), exhibit(&game, name));
        assert_eq!(made(&joint(&game, name)), made(&expected), "{name}");
    }
    assert_eq!(joint(&game, "weld").local_anchors(), Some([xy(1.0, 0.0), Vector::ZERO]));
    assert_eq!(joint(&game, "spring").rest(), Some(2.0));
    assert_near(joint(&game, "rope").force().y, GRAVITY, 0.05);
    assert_near(joint(&game, "hinge").position(), 0.5, 0.02);
    assert_eq!(joint(&game, "backwards").limits(), Some([1.0, -1.0]));
    let [post, bob] = ["weld post", "late bob"].map(|name| exhibit(&game, name));
    let unjoined = Joint::slider(post, bob, xy(0.0, 2.0)).at(xy(-35.0, 21.0));
    assert_eq!(joint(&game, "late joint"), unjoined);
    if AXES == 3 {
        let swivel = serde_json::to_string(&joint(&game, "swivel")).unwrap();
        assert!(swivel.contains(r#""swing_limit":0.7"#), "{swivel}");
    }
}

#[test]
fn it_holds_every_property() {
    let game = opened();
    let named = |name| exhibit(&game, name);
    assert_eq!(game.get::<RigidBody>(named("unusual")), unusual_body());
    assert_eq!(game.get::<Collider>(named("unusual")), unusual_collider(named("pebble")));
    assert_eq!(game.get::<Collider>(named("radar")), radar());
    assert_eq!(game.get::<Surface>(named("dome")), inside_ball(100.0));
    assert_eq!(game.get::<Surface>(named("box")), Surface::inside_cuboid(xyz(400.0, 200.0, 400.0)));
    assert_eq!(game.get::<Surface>(named("pillar")), Surface::capsule(1.0, 6.0));
    let disabled = RigidBody::dynamic().with_enabled(false).with_ignore_one_way(true);
    assert_eq!(game.get::<RigidBody>(named("disabled")), disabled);
    assert_eq!(game.get::<GravitySource>(named("dark star")), GravitySource::new(-1.0, 2.0));
    let camera = LodCamera::orthographic(xy(1.0, 2.0), xy(0.0, -1.0), 30.0);
    assert_eq!(game.get::<LodCamera>(named("camera")), camera);
    let made = |it: Character| {
        let lengths = [it.step_height(), it.snap_distance(), it.skin()];
        (it.desired_velocity(), it.up(), it.slope_limit(), lengths, it.push_force())
    };
    assert_eq!(made(game.get(named("blocked"))), made(unusual_character()));
    assert_eq!(game.schedule.resource::<Settings>().world.seed, 9);
}

#[test]
fn its_joints_hold_and_drive_on_to_their_limits() {
    let mut game = opened();
    game.ticks(1);
    assert_near(game.velocity(exhibit(&game, "weld")).y, 0.0, 0.005);
    assert!(game.is_asleep(exhibit(&game, "rod")));
    let driven = [("winch", 2.0), ("hinge", 0.0), ("slider", 0.0), ("swivel", 0.0)];
    // Two seconds at 0.5 a second; then two more, of which one reaches the limit.
    for (ticks, travel) in [(59, 1.0), (120, 1.5)] {
        game.ticks(ticks);
        for (name, start) in driven {
            assert_near(joint(&game, name).position(), start + travel, 0.03);
        }
    }
    assert_at(&game, "weld", 1.0, 10.0);
    assert_at(&game, "rod", 5.0, 8.0);
    assert_at(&game, "rope", 10.0, 7.0);
    assert_at(&game, "spring", 15.0, 8.0 - GRAVITY / 50.0);
    assert!(joint(&game, "late joint").local_anchors().is_some());

    let weld = exhibit(&game, "weld");
    game.push(weld, |body| body.apply_impulse(xy(100.0, 0.0)));
    game.ticks(1);
    assert_eq!(game.events::<JointBroken>().len(), 1);
}

#[test]
fn its_surfaces_hold_and_only_the_pending_fault_is_reported() {
    let mut game = opened();
    game.ticks(1);
    let reported: Vec<_> = game.events::<SetAside>().iter().map(|it| it.entity()).collect();
    assert_eq!(reported, [exhibit(&game, "doomed")]);
    let quiet = events(&Game::new(""));
    for _ in 0..30 {
        game.ticks(1);
        assert_eq!(events(&game), quiet);
    }
    assert_at(&game, "pebble", -10.0, 0.5);
    assert_at(&game, "balloon", 0.0, 99.5);
    assert_at(&game, "blocked", -38.67, 0.93);
}

#[test]
fn its_idle_bodies_join_once_there_is_room_and_they_are_mended() {
    let mut game = opened();
    game.ticks(30);
    let idle = [("latecomer", -5.0, 30.0), ("set aside", -25.0, 20.0), ("skinless", -70.0, 5.0)];
    idle.into_iter().for_each(|(name, x, y)| assert_at(&game, name, x, y));

    let named = game.world.query_mut::<(Entity, &Name)>().into_iter();
    let fillers: Vec<_> = named.filter(|it| it.1.as_str() == "filler").map(|it| it.0).collect();
    fillers.into_iter().for_each(|filler| game.world.despawn(filler).unwrap());
    game.edit::<RigidBody>(exhibit(&game, "set aside")).set_mass(1.0);
    game.edit::<Character>(exhibit(&game, "skinless")).set_skin(0.02);
    game.ticks(30);
    for (name, _, y) in idle {
        // Half a second's fall, give or take a tick.
        assert_near(game.position(exhibit(&game, name)).y, y - GRAVITY / 8.0, 0.15);
    }
}

#[test]
fn it_opens_alike_from_json_and_after_being_stored_again() {
    let snapshot: Snapshot = serde_json::from_slice(&read("json")).unwrap();
    let [mut first, mut second] = [Game::new(""), Game::new("")];
    first.restore(&postcard::from_bytes(&read("bin")).unwrap());
    second.restore(&stored(&snapshot));
    assert!(record(&mut first, 5) == record(&mut second, 5));
}

#[test]
fn a_workshop_saved_today_replays() {
    let mut game = workshop();
    // A handler cannot be stored.
    _ = game.world.remove_one::<ContactHandler>(exhibit(&game, "pebble")).unwrap();
    assert_replays(&mut game, 20);
}

use eframe::egui::Key;

use super::user::{TICK, User};
use crate::games::GAMES;

#[test]
fn stepping_back_gives_each_earlier_tick_though_frames_held_several_and_keys_changed() {
    for game in GAMES {
        let [mut stepped, mut played] = [game.name; 2].map(User::opening);
        let mut hashes = Vec::new();
        played.press(Key::P);
        for is_held in [true, false] {
            for user in [&mut stepped, &mut played] {
                user.hold(Key::ArrowRight, is_held);
            }
            for _ in 0..6 {
                hashes.push(stepped.figure("hash").to_owned());
                stepped.press(Key::N);
            }
            (0..2).for_each(|_| played.frame(3.01 * TICK, []));
        }
        assert_eq!(played.figure("tick"), "12");
        for (tick, hash) in hashes.iter().enumerate().rev() {
            played.press(Key::B);
            assert_eq!(
                [played.figure("tick"), played.figure("hash")],
                [&tick.to_string(), hash],
                "{}",
                game.name
            );
        }
        played.press(Key::B);
        assert_eq!(played.figure("tick"), "0");
        assert!(played.app.show.mistake.is_none());
    }
}

#[test]
fn a_coin_comes_back_and_can_be_taken_again() {
    let mut user = User::opening("platformer");
    user.hold(Key::ArrowRight, true);
    while !user.sees("coins 1") {
        assert!(user.app.show.tick() < 120, "there is no coin on the way");
        user.press(Key::N);
    }
    (0..3).for_each(|_| user.press(Key::B));
    assert!(user.sees("coins 0"));
    (0..3).for_each(|_| user.press(Key::N));
    assert!(user.sees("coins 1"));
}

#[test]
fn the_history_is_bounded_and_leaves_the_time_scale_alone() {
    let mut user = User::opening("one-body");
    user.app.show.skip(700).unwrap();
    assert_eq!(user.app.show.stage.history.first_tick(), Some(100));

    user.press(Key::Num4);
    user.click_text("⏮");
    assert_eq!(user.figure("tick"), "699");
    let time = user.app.show.stage.schedule.resource::<scree_physics::PhysicsTime>();
    assert_eq!(time.scale().factor(), 4);
}

use eframe::egui::{Event, Key};

use super::user::User;

const THREE_BALLS: &str = "dimension = 2\n[[body]]\nshape.circle.radius = 1\nrepeat.count = [3, 1]";

#[test]
fn a_typed_scene_applies_and_a_wrong_one_shows_its_lines_while_the_last_goes_on() {
    let mut user = User::opening("one-body");
    user.write_scene(THREE_BALLS);
    assert_eq!(user.figure("awake"), "3");

    user.write_scene(&THREE_BALLS.replace("= 1", "= -1").replace("[3, 1]", "[4, 1]\nmas = 2"));
    assert!(user.sees("line 3, column 23: ") && user.sees("line 5, column 1: "));
    assert_eq!(user.app.show.mistake.as_ref().unwrap().lines, [3, 5]);
    assert_eq!(user.figure("awake"), "3");

    user.write_scene(&THREE_BALLS.replace("[3, 1]", "[4, 1]"));
    assert!(!user.sees("line 3"));
    assert_eq!(user.figure("awake"), "4");
}

#[test]
fn keys_go_to_the_editor_alone_until_it_is_left() {
    let mut user = User::opening("one-body");
    user.write_scene(THREE_BALLS);
    user.press(Key::N);
    user.frame(0.01, [Event::Text("#n".to_owned())]);
    assert!(user.sees("[3, 1]#n"));
    assert_eq!(user.figure("tick"), "0");

    user.press(Key::Escape);
    user.press(Key::N);
    assert_eq!(user.figure("tick"), "1");
}

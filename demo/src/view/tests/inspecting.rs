use eframe::egui::Key;
use scree_physics::glam::Vec3;

use super::user::User;

/// A crate of 2 kg on a floor, and a lamp of 3 kg on a rod, under a gravity of 10.
const SOLID: &str = r#"
dimension = 3
settings.world.gravity = [0, -10]
body = [
  { name = "floor", kind = "static", shape.box.size = [8, 1, 3], position = [0, -0.5, 0] },
  { name = "crate", shape.box.size = [1, 1, 1], position = [-2, 0.5, 0], mass = 2 },
  { name = "hook", kind = "static", shape.box.size = [1, 1, 1], position = [2, 5, 0] },
  { name = "lamp", shape.box.size = [1, 1, 1], position = [2, 2, 0], mass = 3 },
]
joint = [{ kind = "distance", bodies = ["hook", "lamp"] }]
"#;

/// The number before the first " N".
fn newtons(text: &str) -> f32 {
    text.split(" N").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_clicked_body_shows_its_components_contacts_and_joints() {
    let flat = SOLID
        .replace("dimension = 3", "dimension = 2")
        .replace(", 3]", "]")
        .replace(", 0]", "]")
        .replace("1, 1, 1", "1, 1");
    for (scene, sample, points) in [(SOLID, "joints", "4 points"), (&flat, "car", "2 points")] {
        // From a sample of the other dimension, so that the camera frames the new scene.
        let mut user = User::opening(sample);
        user.write_scene(scene);
        user.click_text("Edit");
        user.app.show.skip(60).unwrap();

        user.click_on(Vec3::new(-2.0, 0.5, 0.0));
        assert!(user.sees("crate #1") && user.figure("position").starts_with("-2.00 0.50"));
        assert_eq!([user.figure("mass"), user.figure("kind")], ["2.000", "dynamic, asleep"]);
        let contact = user.figure("floor #0");
        assert!(contact.starts_with(points) && (newtons(contact) - 20.0).abs() < 0.2, "{contact}");

        user.click_text("floor #0");
        assert!(user.figure("box").starts_with("8.00 1.00") && !user.sees("mass"));

        user.click_on(Vec3::new(2.0, 2.0, 0.0));
        assert_eq!(user.figure("hook #2"), "distance at 3.00");
        assert!(user.sees("30.00 N, 0.00 N·m") && user.sees("CONTACTS (0)"));

        user.press(Key::Escape);
        assert!(!user.sees("lamp #3"));
    }
}

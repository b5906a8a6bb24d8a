//! Every mistake of a file is reported at once, and none that only follows from another.

use scree_physics::{ConfigFile, Settings};

/// Each line that has a mistake ends in `#`, and the start of its message.
#[track_caller]
fn assert_marked(text: &str) {
    let error = ConfigFile::from_toml(text, &Settings::default()).unwrap_err();
    let found: Vec<_> = error.mistakes().map(|it| (it.line().unwrap(), it.message())).collect();
    let marks =
        (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, line.split_once("# ")?.1)));
    let agree = |(found, mark): (&(usize, &str), (usize, &str))| {
        found.0 == mark.0 && found.1.starts_with(mark.1)
    };
    assert!(
        found.len() == marks.clone().count() && found.iter().zip(marks).all(agree),
        "{found:#?}"
    );
}

#[test]
fn settings_report_every_mistake() {
    assert_marked(
        r#"
        [time]
        substeps = 9 # time.substeps is 9
        fixed_delta = 0.1
        tick_rate = 5 # time.tick_rate is given with
        interpolat = true # time.interpolat is not a known key
        time_scale = 2x # `time_scale = 2x
        [world]
        gravity = [
            "down", # world.gravity[0] is "down"
            1,
            nan, # world.gravity[2] is nan
        ]
        seed = 1
        seed = 2 # `seed = 2
        [layers]
        names = ["a", 5] # layers.names[1] is 5
        ignore = [["a", "5"]]
        [[lod]]
        range = -1 # lod[0].range
        [[lod]]
        pairs_per_body = [1, 2] # lod[1].pairs_per_body
        [slover] # slover is not a known key
        "#,
    );
}

#[test]
fn a_scene_reports_every_mistake() {
    assert_marked(
        r#"dimension = 3
        settings.time.substeps = 0 # settings.time.substeps
        [[body]]
        name = "ball"
        shape.sphere.radus = 1 # body[0].shape.sphere.radus is not
        position = [1, 2] # body[0].position
        layer = "Enemy" # body[0].layer
        friction = -1 # body[0].friction
        ignore = [
            "nobody", # body[0].ignore[0]
            "wall",
            "no one", # body[0].ignore[2]
        ]
        [[body]] # body[1].shape is missing
        density = 1
        mass = 2 # body[1].mass
        [[body]]
        name = "wall"
        shape.compound = [
            { shape.box.size = [1, 1] }, # body[2].shape.compound[0].shape.box.size
            { shape.sphere.radius = 1 },
            { shape.sphere.radius = 1, density = 0 }, # body[2].shape.compound[2].density
        ]
        [[surface]]
        shape.plane.normal = [0, 0, 0] # surface[0].shape.plane.normal
        layer = "Ground" # surface[0].layer
        [[joint]]
        kind = "hinge"
        bodies = ["ball", "wall"]
        limits_degrees = [5, 1] # joint[0].limits_degrees
        "#,
    );
}

#[test]
fn nothing_is_reported_for_what_a_mistake_has_hidden() {
    assert_marked(
        r#"dimension = 2
        settings.layers.names = "Enemy" # settings.layers.names
        [[body]]
        kind = "statik" # body[0].kind
        shape.chain.points = [[0, 0], [1, 0]]
        layer = "Enemy"
        [[body]]
        name = "links"
        shape.circle.radius = 1
        repeat.count = [0, 1] # body[1].repeat.count[0]
        [[body]]
        shape.polygon.points = [[0, 0], [1, 0], [0, "1"]] # body[2].shape.polygon.points[2][1]
        [[joint]]
        kind = "hinge"
        neighbours = "links"
        spring.frequency = -1 # joint[0].spring.frequency
        [[joint]]
        kind = "fixed"
        bodies = "links" # joint[1].bodies
        "#,
    );
}

#[test]
fn checking_goes_on_past_broken_syntax() {
    assert_marked(
        r#"dimension = 2
        [[body]]
        shape.circle.radius = 1,5 # `shape.circle.radius = 1,5
        position = [1, 2 # `position = [1, 2
        name = ball # `name = ball
        [[body] # `[[body]
        friction 0.5 # `friction 0.5
        "#,
    );
    assert_marked(
        r#"dimension = 2
        [[body]]
        shape.circle = { radius = } # `shape.circle
        position = [1, 2 # `position = [1, 2
        restitution = 2 # body[0].restitution
        "#,
    );
}

#[test]
fn a_file_of_nothing_but_mistakes_stops_and_says_so() {
    let text = format!("dimension = 2\n{}", "[[camera]]\nposition = 1\n".repeat(5000));
    let error = ConfigFile::from_toml(&text, &Settings::default()).unwrap_err();
    assert_eq!(error.mistakes().count(), 1001);
    assert!(error.mistakes().last().unwrap().message().contains("there may be more"));
}

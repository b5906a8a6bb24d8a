//! The real window, photographed. `demo/tests/window.sh` gives it a display.

#![cfg(feature = "window")]

use std::path::Path;
use std::process::Command;

/// The pixels at the middle of the view, and near its corner, which shows the sky.
fn photograph(name: &str, scene: &str) -> [[u8; 3]; 2] {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [file, picture] = ["toml", "png"].map(|it| folder.join(format!("window-{name}.{it}")));
    std::fs::write(&file, scene).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_scree"));
    command.arg("view").arg(file).args(["--size", "850x400", "--screenshot"]).arg(&picture);
    assert!(command.status().unwrap().success());

    let picture = image::open(picture).unwrap().into_rgb8();
    // The panel takes the first 250 points.
    [[550, 200], [270, 20]]
        .map(|[x, y]| picture.get_pixel(x * picture.width() / 850, y * picture.height() / 400).0)
}

#[test]
#[ignore = "needs a display and a graphics driver"]
fn each_way_of_drawing_puts_a_lone_body_in_the_middle_of_the_view() {
    for (name, dimension, shape) in [
        ("circle", 2, "circle.radius = 1"),
        ("polygon", 2, "polygon.points = [[-1, -1], [1, -1], [0, 1]]"),
        ("sphere", 3, "sphere.radius = 1"),
        ("cylinder", 3, "cylinder = { radius = 1, height = 2 }"),
    ] {
        let scene = format!("dimension = {dimension}\n[[body]]\nshape.{shape}");
        let [[red, green, _], sky] = photograph(name, &scene);
        // The first body is teal.
        assert!(green > 70 && green / 2 > red, "the {name} has red {red} and green {green}");
        assert!(sky[2] > sky[0] && sky[2] < 70, "the sky of the {name} is {sky:?}");
    }
}

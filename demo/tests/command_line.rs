//! The `scree` command, run as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

/// A ball falls from 5 m, through a sensor at 3 m, onto a floor.
const DROP: &str = r#"
dimension = 3
settings.time.tick_rate = 60
body = [
  { name = "floor", kind = "static", shape.box.size = [9, 1, 9], position = [0, -0.5, 0] },
  { name = "gate", kind = "static", shape.box.size = [2, 0.2, 2], position = [0, 3, 0], sensor = true },
  { name = "ball", shape.sphere.radius = 0.5, position = [0, 5, 0], report_contacts = true },
  { name = "pebble", shape.sphere.radius = 0.1, position = [3, 1, 3], repeat.count = [2, 2, 2] },
]
"#;

/// A fresh working folder, with `drop.toml` in it.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::remove_dir_all(&folder.0).ok();
        fs::create_dir_all(folder.0.join("config")).unwrap();
        folder.write("drop.toml", DROP);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    /// The exit status, standard output and standard error.
    fn scree_logging(&self, log: &str, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scree"));
        command.current_dir(&self.0).env("RUST_LOG", log).args(arguments.split_whitespace());
        for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(display);
        }
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn scree(&self, arguments: &str) -> (i32, String, String) {
        self.scree_logging("", arguments)
    }

    fn json(&self, arguments: &str) -> Value {
        let (status, out, errors) = self.scree(&format!("run --json {arguments}"));
        assert_eq!((status, errors.as_str()), (0, ""));
        serde_json::from_str(&out).unwrap()
    }
}

#[test]
fn a_run_reports_its_figures_and_each_body_in_creation_order() {
    let report = Folder::new("figures").json("drop.toml --ticks 30 --threads 3 --bodies");
    assert_eq!([&report["ticks"], &report["bodies"], &report["awake"]], [30, 11, 9]);
    assert_eq!([&report["threads"], &report["capped_bodies"]], [3, 0]);
    assert!(report["pairs"].is_u64() && report["contacts"].is_u64() && report["simd"].is_string());
    assert!(
        [&report["mean_ms"], &report["p99_ms"], &report["stage_ms"]["import"]]
            .iter()
            .all(|ms| ms.is_f64())
    );
    let floor = json!({
        "name": "floor", "kind": "static", "position": [0.0, -0.5, 0.0], "asleep": false,
        "rotation": [0.0, 0.0, 0.0, 1.0], "velocity": [0.0, 0.0, 0.0],
        "angular_velocity": [0.0, 0.0, 0.0],
    });
    assert_eq!(report["final"][0], floor);
    assert_eq!(report["final"].as_array().unwrap().len(), 11);
    assert!((report["final"][2]["velocity"][1].as_f64().unwrap() + 9.81 / 2.0).abs() < 0.01);
}

#[test]
fn frame_rate_threads_and_simd_change_nothing_that_is_simulated() {
    let folder = Folder::new("same");
    let run = |options: &str| {
        let mut report =
            folder.json(&format!("drop.toml --ticks 71 --bodies --events --track ball {options}"));
        ["ticks", "hash", "final", "tracks", "events"].map(|key| report[key].take())
    };
    let expected = run("--threads 1");
    assert_eq!(expected[0], 71);
    for options in ["--fps 2", "--fps 23", "--fps 144", "--threads 5", "--simd baseline"] {
        assert!(run(options) == expected, "{options}");
    }
}

#[test]
fn a_track_has_a_record_after_each_tick() {
    let report =
        Folder::new("track").json("drop.toml --ticks 20 --fps 23 --track ball --track gate");
    let ball = report["tracks"]["ball"].as_array().unwrap();
    assert_eq!((ball.len(), report["tracks"]["gate"].as_array().unwrap().len()), (20, 20));
    for (record, tick) in ball.iter().zip(1..) {
        let expected = -9.81 * f64::from(tick) / 60.0;
        assert!((record["velocity"][1].as_f64().unwrap() - expected).abs() < 1e-3);
    }
}

#[test]
fn events_come_once_each_with_names_and_ticks() {
    let report = Folder::new("events").json("drop.toml --ticks 90 --events");
    // The ball has fallen 1.4, 2.6 and 4.5 m.
    let expected = [
        ("trigger_enter", "gate", 1.4),
        ("trigger_exit", "gate", 2.6),
        ("collision_enter", "floor", 4.5),
    ];
    let events = report["events"].as_array().unwrap();
    assert_eq!(events.len(), expected.len(), "{events:?}");
    for (event, (kind, other, drop)) in events.iter().zip(expected) {
        let pair = [&event["a"], &event["b"]];
        assert!(event["type"] == kind && (pair == [other, "ball"] || pair == ["ball", other]));
        let tick = 60.0 * f64::sqrt(2.0 * drop / 9.81);
        assert!((event["tick"].as_f64().unwrap() - tick).abs() < 2.0, "{event}");
    }
}

#[test]
fn a_2d_rotation_is_in_radians() {
    let folder = Folder::new("flat");
    folder.write(
        "flat.toml",
        "dimension = 2\n[[body]]\nshape.circle.radius = 1\nrotation_degrees = 90",
    );
    let body = &folder.json("flat.toml --ticks 0 --bodies")["final"][0];
    assert!((body["rotation"].as_f64().unwrap() - std::f64::consts::FRAC_PI_2).abs() < 1e-6);
    assert_eq!((&body["position"], &body["angular_velocity"]), (&json!([0.0, 0.0]), &json!(0.0)));
}

#[test]
fn a_sample_runs_by_name_from_any_folder() {
    let (status, summary, errors) = Folder::new("sample").scree("run pachinko --ticks 5");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(summary.starts_with("ticks     5\n") && summary.contains("hash"), "{summary}");
}

#[test]
fn every_game_runs_to_the_same_state_at_any_frame_rate() {
    let folder = Folder::new("games");
    for game in ["pachinko", "zones", "casts", "joints", "platformer", "harbour"] {
        let hash = |fps| folder.json(&format!("{game} --ticks 40 --fps {fps}"))["hash"].take();
        assert_eq!(hash(23), hash(144), "{game}");
    }
}

#[test]
#[cfg(all(feature = "window", target_os = "linux"))]
fn with_no_display_the_window_says_so_and_the_scene_is_run() {
    let folder = Folder::new("no-display");
    let (status, summary, errors) = folder.scree("view drop.toml --ticks 7");
    assert!(status == 0 && summary.starts_with("ticks     7\n"), "{summary}");
    assert_eq!(errors, "there is no display, so drop.toml runs with no window\n");

    let (status, summary, errors) = folder.scree("");
    assert!(status == 0 && summary.starts_with("ticks     600\n"), "{summary}");
    assert!(errors.contains("so planet runs"), "{errors}");

    let (status, _, errors) = folder.scree("view drop.toml --screenshot drop.png");
    assert!(status == 1 && errors.starts_with("drop.png: no picture was saved"), "{errors}");
    assert_eq!(folder.scree("view --size 9x9").0, 2);
}

#[test]
fn settings_come_from_the_option_or_else_the_usual_file() {
    let folder = Folder::new("settings");
    let in_force = |options: &str| folder.scree(&format!("check drop.toml{options}")).1;
    assert!(in_force("").contains("seed = 0\n"));
    folder.write("config/physics.toml", "world.seed = 1\ntime.tick_rate = 10");
    folder.write("other.toml", "world.seed = 2");
    assert!(in_force("").contains("seed = 1\n") && in_force("").contains("tick_rate = 60\n"));
    assert!(in_force(" --settings other.toml").contains("seed = 2\n"));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let folder = Folder::new("statuses");
    folder.write("bad.toml", "[time]\ntime_scale = 3");
    folder.write("empty.toml", "");
    for (arguments, expected, cause) in [
        ("check bad.toml", 1, "bad.toml:2:14: time.time_scale is 3"),
        ("run drop.toml --settings bad.toml", 1, "bad.toml:2:14"),
        ("run missing.toml", 1, "missing.toml: cannot be read"),
        ("run pachinco", 1, "pachinko"),
        ("run empty.toml", 1, "dimension is missing"),
        ("run drop.toml --json --track nobody", 1, "no body has this name"),
        ("run drop.toml --json --track pebble", 1, "8 bodies"),
        ("run drop.toml --fps 0", 2, "--fps"),
        ("run drop.toml --fps nan", 2, "--fps"),
        ("run drop.toml --bodies", 2, "--json"),
        ("graph --format png", 2, "mermaid"),
        ("check", 2, "FILE"),
    ] {
        let (status, out, errors) = folder.scree(arguments);
        assert!(
            status == expected && out.is_empty() && errors.contains(cause),
            "{arguments}: {errors}"
        );
    }
    let (status, out, errors) = folder.scree("check bad.toml drop.toml missing.toml");
    assert!(status == 1 && out.starts_with("# drop.toml") && errors.lines().count() == 2);
}

#[test]
fn the_graph_prints_in_each_format() {
    let folder = Folder::new("graph");
    for (format, start) in
        [("text", "Initialization"), ("dot", "digraph"), ("mermaid", "flowchart")]
    {
        let (status, graph, _) = folder.scree(&format!("graph --format {format}"));
        assert!(status == 0 && graph.starts_with(start) && graph.contains("CollisionVelocity"));
    }
}

#[test]
fn the_graph_fits_100_columns_and_shows_private_data_only_if_asked() {
    let folder = Folder::new("graph-detail");
    let cases =
        [("", false), (" --internals", true), (" --format dot --internals --edge-data", true)];
    for (flags, shows) in cases {
        let (status, graph, _) = folder.scree(&format!("graph{flags}"));
        assert_eq!((status, graph.contains("resource Geometry")), (0, shows), "{graph}");
        assert!(flags.contains("dot") || graph.lines().all(|line| line.len() <= 100), "{graph}");
    }
}

#[test]
fn rust_log_writes_to_standard_error_alone() {
    let (_, out, log) = Folder::new("log").scree_logging("info", "run drop.toml --ticks 1 --json");
    assert!(serde_json::from_str::<Value>(&out).is_ok() && log.contains("PhysicsStepGroup"));
}

#[test]
fn a_run_has_600_ticks_by_default_and_ends_with_the_ball_asleep_on_the_floor() {
    let report = Folder::new("defaults").json("drop.toml --bodies");
    let ball = &report["final"][2];
    assert!(report["ticks"] == 600 && ball["kind"] == "dynamic" && ball["asleep"] == true);
    assert!((ball["position"][1].as_f64().unwrap() - 0.5).abs() < 0.01, "{ball}");
}

#[test]
fn a_run_takes_its_settings_from_the_option_or_else_the_usual_file() {
    let folder = Folder::new("run-settings");
    folder.write("config/physics.toml", "world = { gravity = [0, -2], threads = 3 }");
    folder.write("other.toml", "world = { gravity = [0, -4], threads = 5 }");
    for (options, speed, threads) in
        [("", 1.0, 3), ("--settings other.toml", 2.0, 5), ("--threads 1", 1.0, 1)]
    {
        let report = folder.json(&format!("drop.toml --ticks 30 --bodies {options}"));
        let found = report["final"][2]["velocity"][1].as_f64().unwrap();
        assert!((found + speed).abs() < 1e-3 && report["threads"] == threads, "{options}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_baseline_of_x86_64_is_sse2() {
    let report = Folder::new("baseline").json("drop.toml --ticks 1 --simd baseline");
    assert_eq!(report["simd"], "sse2");
}

/// A run that fits in its first frame has no frame left to time.
#[test]
fn fps_sets_the_ticks_of_a_frame_and_the_first_frame_is_not_timed() {
    let folder = Folder::new("first-frame");
    for (options, frames) in [("--ticks 1", 1), ("--ticks 2", 2), ("--ticks 6 --fps 10", 1)] {
        let report = folder.json(&format!("drop.toml {options}"));
        let untimed = ["mean_ms", "p99_ms"].map(|key| report[key] == 0.0);
        assert_eq!(untimed, [frames == 1; 2], "{options}");
    }
}

#[test]
fn tiers_and_a_camera_from_a_file_cap_a_crowd_and_its_worst_frame_is_reported() {
    // The crowd overlaps as it starts, and flies apart.
    const CROWD: &str = "dimension = 2
        settings.lod = [{ range = 50 }, { pairs_per_body = 1 }]
        [[body]]
        shape.circle.radius = 0.5
        repeat = { count = [8, 8], spacing = 0.9, velocity_jitter = [50, 50] }";
    let folder = Folder::new("detail");
    let run = |x: i32, ticks: u32| {
        let camera = format!("[[camera]]\nposition = [{x}, 0]\nforward = [1, 0]");
        folder.write("crowd.toml", &format!("{CROWD}\n{camera}"));
        folder.json(&format!("crowd.toml --ticks {ticks}"))
    };
    let capped = |report: &Value| report["capped_bodies"].as_u64().unwrap();
    let (near, first, whole) = (run(0, 1), run(5000, 1), run(5000, 240));
    assert!(capped(&first) > capped(&near), "{first} {near}");
    let last_pairs = whole["pairs"].as_u64().unwrap();
    assert!(2 * last_pairs < capped(&first), "the crowd has not thinned: {whole}");
    assert!(capped(&whole) >= capped(&first), "{whole}");
}

#[test]
fn a_bounce_is_a_collision_enter_and_a_collision_exit() {
    let folder = Folder::new("bounce");
    folder
        .write("bounce.toml", &DROP.replace("report_contacts", "restitution = 1, report_contacts"));
    let report = folder.json("bounce.toml --ticks 65 --events");
    let kinds: Vec<_> = report["events"].as_array().unwrap().iter().map(|it| &it["type"]).collect();
    assert_eq!(kinds, ["trigger_enter", "trigger_exit", "collision_enter", "collision_exit"]);
}

#[test]
fn a_3d_rotation_is_a_quaternion_with_w_last() {
    let folder = Folder::new("quaternion");
    folder.write(
        "turned.toml",
        "dimension = 3\n[[body]]\nkind = 'kinematic'\nshape.sphere.radius = 1\n\
         rotation_degrees = [60, 0, 0]\nangular_velocity = [1, 2, 3]",
    );
    let body = &folder.json("turned.toml --ticks 0 --bodies")["final"][0];
    for (nth, expected) in [0.5, 0.0, 0.0, f64::sqrt(0.75)].into_iter().enumerate() {
        assert!((body["rotation"][nth].as_f64().unwrap() - expected).abs() < 1e-6, "{body}");
    }
    assert!(body["kind"] == "kinematic" && body["angular_velocity"] == json!([1.0, 2.0, 3.0]));
}

#[test]
fn checking_settings_prints_what_they_set_and_the_defaults_of_the_rest() {
    let folder = Folder::new("check");
    folder.write("mine.toml", "solver.iterations = 7");
    let (status, out, errors) = folder.scree("check mine.toml");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(out.contains("iterations = 7\n") && out.contains("substeps = 1\n"), "{out}");
}

#[test]
fn check_reports_every_mistake_of_every_file() {
    let folder = Folder::new("mistakes");
    folder.write("a.toml", "solver.iterations = 0\ntime.substeps = 2x\nworld.slep = true");
    folder.write("b.toml", "dimension = 2\n[[body]]\nshape.circle.radius = -1\nlayer = 'no'");
    let (status, out, errors) = folder.scree("check a.toml b.toml");
    let places: Vec<_> = errors.lines().filter_map(|line| line.split(' ').next()).collect();
    let expected = ["a.toml:1:21:", "a.toml:2:17:", "a.toml:3:7:", "b.toml:3:23:", "b.toml:4:9:"];
    assert_eq!((status, out.as_str(), &places[..]), (1, "", &expected[..]), "{errors}");
}

//! A wrong file gets its place, the key, what was found and what is allowed.

use std::fs::File;

use scree_physics::{ConfigFile, Settings, d2};

use crate::scratch_file;

fn error(text: &str) -> String {
    ConfigFile::from_toml(text, &Settings::default()).expect_err(text).to_string()
}

/// Each text's error starts with the first string, and holds the second.
pub fn assert_errors(header: &str, cases: &[(&str, &str, &str)]) {
    let errors = cases.iter().map(|case| (case, error(&format!("{header}{}", case.0))));
    let wrong = errors
        .filter(|((_, start, part), error)| !error.starts_with(start) || !error.contains(part));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_error_names_file_line_and_column() {
    let path = scratch_file("scale.toml", "version = 1\n\n[time]\ntime_scale = 3\n");
    let error = Settings::load(&path).unwrap_err();
    let expected =
        format!("{}:4:14: time.time_scale is 3; it must be 0, 1, 2 or 4", path.display());
    assert_eq!(error.to_string(), expected);
    assert_eq!((error.file(), error.line(), error.column()), (Some(&*path), Some(4), Some(14)));
}

#[test]
fn wrong_settings_are_explained() {
    assert_errors(
        "",
        &[
            ("[time]\nsubsteps = 2.5", "2:12: time.substeps is 2.5;", "from 1 to 4"),
            ("[time]\nsubsteps = -1", "2:12: time.substeps is -1;", "from 1 to 4"),
            ("[time]\nsubsteps = \"2\"", "2:12: time.substeps is \"2\";", "from 1 to 4"),
            ("[time]\nfixed_delta = nan", "2:15: time.fixed_delta is nan;", "seconds"),
            ("[time]\nfixed_delta = 0.1\ntick_rate = 5", "3:1: time.tick_rate", "fixed_delta"),
            ("[time]\ninterpolate = 1", "2:15: time.interpolate is 1;", "true or false"),
            ("[world]\ngravity = [0, -inf]", "2:15: world.gravity[1] is -inf;", "finite"),
            ("[world]\ngravity = [0, 1e39]", "2:15: world.gravity[1] is 1e39;", "finite"),
            ("[world]\ngravity = [0]", "2:11: world.gravity is [0];", "2 or 3 numbers"),
            (
                "[world]\ngravty = [0, 0]",
                "2:1: world.gravty is not a known",
                "did you mean gravity?",
            ),
            ("[wrold]", "1:2: wrold is not a known key", "did you mean world?"),
            ("version =\u{a0}1", "1:10: `version", "U+00A0 is not a plain space"),
            ("time = 3", "1:8: time is 3;", "a table"),
            ("map.cell_width = 0", "1:18: map.cell_width is 0;", "\"auto\""),
            ("layers.names = [\"é\", \"É\"]", "1:22: layers.names[1] is \"É\";", "no other"),
            (
                "layers.ignore = [[\"Default\", \"Defualt\"]]",
                "1:30: layers.ignore[0][1]",
                "did you",
            ),
            ("layers.ignore = [[\"Default\"]]", "1:18: layers.ignore[0]", "a list of 2"),
            ("[lod]\nrange = 1", "1:1: lod is a table;", "[[two brackets]]"),
            ("[[lod]]\npairs_per_body = [1, 2]", "2:18: lod[0].pairs_per_body", "a list of 3"),
            ("[[lod]]\nstep_interval = 3", "2:17: lod[0].step_interval", "1, 2 or 4"),
            ("lod = [{}, {}, {}, {}, {}]", "1:24: lod[4]", "there may be 4"),
            ("new_key = 1\nversion = 2", "2:11: version is 2;", "newest"),
            ("[time]\nsubsteps = 1\nsubsteps = 2", "3:1: `substeps = 2`", "duplicate"),
            ("[time]\nsubsteps = ", "2:12: `substeps =`", "not valid TOML"),
        ],
    );
}

#[test]
fn wrong_shapes_are_explained() {
    assert_errors(
        "dimension = 3\n[[body]]\n",
        &[
            ("name = \"a\"", "2:1: body[0].shape is missing", "required"),
            ("shape.sphere.radius = 0", "3:23: body[0].shape.sphere.radius is 0;", "above 0"),
            ("shape.sphere.radius = 1e-9", "2:1: body[0] cannot be simulated", "mass"),
            ("shape.sphre.radius = 1", "3:7: body[0].shape.sphre", "did you mean sphere?"),
            ("shape = \"sphere\"", "3:9: body[0].shape is \"sphere\";", "a table"),
            ("shape = { sphere.radius = 1, box.size = 1 }", "3:9: body[0].shape", "exactly one"),
            ("shape.box.size = [1, 1]", "3:18: body[0].shape.box.size is [1, 1];", "3 numbers"),
            ("shape.capsule = { radius = 1, height = 1 }", "3:40: body[0].shape.capsule", "twice"),
            ("shape.hull.points = [[0, 0, 0], [1, 0, 0]]", "3:7: body[0].shape.hull", "at least 4"),
            ("shape.compound = []", "3:18: body[0].shape.compound", "at least one"),
            (
                "shape.compound = [{ shape.box.size = -1 }]",
                "3:38: body[0].shape.compound[0]",
                "above",
            ),
            ("shape.chain.points = []", "3:7: body[0].shape.chain", "only in 2D"),
            ("shape.mesh = { vertices = [], triangles = [] }", "3:7: body[0].shape.mesh", "static"),
        ],
    );
    assert_errors(
        "dimension = 3\n[[body]]\nkind = \"static\"\n",
        &[
            (
                "shape.mesh.vertices = [[0,0,0], [1,0,0], [0,1,0]]\nshape.mesh.triangles = [[0, 1, 3]]",
                "5:25: body[0].shape.mesh.triangles[0] is [0, 1, 3];",
                "3 vertices",
            ),
            (
                "shape.height_field.size = [1, 1]\nshape.height_field.heights = [[0, 0], [0]]",
                "5:39: body[0].shape.height_field.heights[1] is [0];",
                "a list of 2",
            ),
        ],
    );
}

#[test]
fn wrong_scenes_are_explained() {
    assert_errors(
        "dimension = 2\n[[body]]\nshape.circle.radius = 1\n",
        &[
            ("kind = \"statik\"", "4:8: body[0].kind is \"statik\";", "did you mean \"static\"?"),
            ("position = [1, 2, 3]", "4:12: body[0].position is [1, 2, 3];", "2 numbers in 2D"),
            ("rotation_degrees = [0, 0, 5]", "4:20: body[0].rotation_degrees", "one number"),
            ("restitution = 1.5", "4:15: body[0].restitution is 1.5;", "from 0 to 1"),
            ("layer = \"Player\"", "4:9: body[0].layer is \"Player\";", "\"Default\""),
            ("density = 1\nmass = 1", "5:1: body[0].mass", "only one"),
            ("kind = \"static\"\nvelocity = [1, 0]", "5:12: body[0].velocity", "kinematic"),
            ("ignore = [\"nobody\"]", "4:11: body[0].ignore[0]", "the name of a body"),
            ("ignore = [\"body\"]\nrepeat.count = [2, 2]", "4:11: body[0].ignore[0]", "4 have it"),
            ("repeat.count = [4000, 1001]", "4:16: body[0].repeat.count", "max_bodies"),
            ("repeat.count = [4294967295, 4294967295]", "4:16: body[0].repeat.count", "max_bodies"),
            ("start_asleep = true\nvelocity = [1, 0]", "4:16: body[0].start_asleep", "a velocity"),
            ("start_asleep = true\nkind = 'static'", "4:16: body[0].start_asleep", "not dynamic"),
            ("extra = 5", "4:9: body[0].extra is 5;", "a table"),
            (
                "[[surface]]\nshape.plane.normal = [0, 0]",
                "5:22: surface[0].shape.plane",
                "not zero",
            ),
            ("[settings.time]\nsubsteps = 9", "5:12: settings.time.substeps is 9;", "1 to 4"),
        ],
    );
    assert_errors(
        "",
        &[
            ("dimension = 4", "1:13: dimension is 4;", "2 or 3"),
            ("[[body]]\nshape.sphere.radius = 1", "1:1: dimension is missing", "required"),
        ],
    );
    let error = d2::Scene::from_toml("dimension = 3", &Settings::default()).unwrap_err();
    assert!(error.to_string().starts_with("1:13: dimension is 3; it must be 2"), "{error}");
}

#[test]
fn many_lattices_together_must_fit_max_bodies() {
    let lattice = "[[body]]\nshape.circle.radius = 1\nrepeat.count = [5, 1]\n";
    let scene =
        |count| format!("dimension = 2\nsettings.world.max_bodies = 10\n{}", lattice.repeat(count));
    assert!(ConfigFile::from_toml(&scene(2), &Settings::default()).is_ok());
    assert!(error(&scene(3)).contains("body[2].repeat.count"));
}

#[test]
fn deep_nesting_is_refused_before_it_can_overflow_the_stack() {
    let dotted = format!("{} = {{ ", ["a"; 70].join("."));
    for (open, close, depth) in [("[", "]", 100_000), ("{ a = ", "}", 100_000), (&dotted, "}", 70)]
    {
        let start = if open == dotted { "" } else { "a = " };
        let text = format!("{start}{}{}", open.repeat(depth), close.repeat(depth));
        assert!(error(&text).contains("nest more than"));
    }
}

#[test]
fn a_file_that_is_missing_too_large_or_not_unicode_is_named() {
    let error = |path| Settings::load(path).unwrap_err().to_string();
    assert!(error("no/such.toml".into()).starts_with("no/such.toml: cannot be read"));
    assert!(error(scratch_file("latin.toml", b"\n# caf\xe9\n")).contains("latin.toml:2:6: "));

    let huge = scratch_file("huge.toml", "");
    File::create(&huge).unwrap().set_len((256 << 20) + 1).unwrap();
    let mut message = String::new();
    let memory = allocation_counter::measure(|| message = error(huge.clone()));
    std::fs::remove_file(&huge).unwrap();
    assert!(message.contains("256 MB") && memory.bytes_max < 10_000, "{message} {memory:?}");
}

//! Scenes that other engines chose for their own benchmarks, restated from their parameters.

mod box2d;
mod jolt;
mod rapier;
mod scene;

use std::path::Path;

use protocol::Result;

use scene::Scene;

type Generator = (&'static str, fn() -> Scene);

pub const CLASSICS: [Generator; 8] = [
    ("tumbler", box2d::tumbler),
    ("many-pyramids", box2d::many_pyramids),
    ("joint-grid", box2d::joint_grid),
    ("smash", box2d::smash),
    ("convex-on-terrain", jolt::convex_on_terrain),
    ("keva", rapier::keva),
    ("convex-hulls", rapier::convex_hulls),
    ("ragdolls", rapier::ragdolls),
];

/// More of the same kinds, which show whether a gain on the classics carries over.
pub const RELATIVES: [Generator; 5] = [
    ("junkyard", box2d::junkyard),
    ("spinner", box2d::spinner),
    ("ropes", rapier::ropes),
    ("welded-sheets", rapier::welded_sheets),
    ("dropped-pyramid", jolt::dropped_pyramid),
];

/// The text of the scene file, if `name` is one of these.
pub fn generate(name: &str) -> Option<String> {
    let (_, generator) = CLASSICS.iter().chain(&RELATIVES).find(|(known, _)| *known == name)?;
    Some(generator().text)
}

pub fn write_all(folder: &Path) -> Result<()> {
    for (name, generator) in CLASSICS.iter().chain(&RELATIVES) {
        let path = folder.join(format!("{name}.toml"));
        let written =
            std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, generator().text));
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}

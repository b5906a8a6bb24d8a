//! Scenes that use every feature, and must give the same bits everywhere.
//!
//! One build [`record`]s them: a digest and a snapshot every few ticks. Any other [`check`]s that
//! recording. `run.sh` does both for each platform. To cover a new feature, add it to `set/`.

#![allow(clippy::duplicate_mod, reason = "`set` is compiled once for each dimension")]

mod recording;
mod run;
#[cfg(target_family = "wasm")]
mod wasm;
mod witness;

use recording::Recording;

#[path = "."]
mod d2 {
    use scree_tests::d2::*;

    pub mod set;

    const GLOBE: fn(f32) -> Surface = Surface::circle;
    const HOLLOW: fn(f32) -> Surface = Surface::inside_circle;
    const SOCKET: fn(Entity, Entity) -> Joint = Joint::hinge;

    /// A roof, as a closed chain.
    fn ridge() -> Collider {
        Collider::chain(&[xy(-3.0, 0.0), xy(3.0, 0.0), xy(0.0, 1.5)], true).unwrap()
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;

    pub mod set;

    const GLOBE: fn(f32) -> Surface = Surface::sphere;
    const HOLLOW: fn(f32) -> Surface = Surface::inside_sphere;
    const SOCKET: fn(Entity, Entity) -> Joint = |a, b| Joint::ball(a, b).with_swing_limit(1.0);

    /// A roof, as a mesh.
    fn ridge() -> Collider {
        let corners = [xyz(-3.0, 0.0, -3.0), xyz(3.0, 0.0, -3.0), xyz(0.0, 0.0, 3.0), xy(0.0, 1.5)];
        Collider::mesh(&corners, &[[0, 1, 3], [1, 2, 3], [2, 0, 3]]).unwrap()
    }
}

/// Plays every scene, and gives the recording.
pub fn record() -> Vec<u8> {
    let recordings = (d2::set::SCENES.map(Recording::of), d3::set::SCENES.map(Recording::of));
    postcard::to_allocvec(&recordings).expect("every part of a recording serialises")
}

/// Plays every scene in several ways, and goes on from each of the recording's snapshots.
///
/// # Errors
/// With a line for each run that differs from the recording.
pub fn check(recording: &[u8]) -> Result<String, String> {
    type Recordings = [Recording; d2::set::SCENES.len()];
    let (flat, solid): (Recordings, Recordings) = postcard::from_bytes(recording)
        .map_err(|error| format!("the recording cannot be read: {error}"))?;
    let mut differences = Vec::new();
    differences.extend(flat.iter().zip(d2::set::SCENES).flat_map(|(it, scene)| it.check(scene)));
    differences.extend(solid.iter().zip(d3::set::SCENES).flat_map(|(it, scene)| it.check(scene)));
    if !differences.is_empty() {
        return Err(differences.join("\n"));
    }
    let hash = witness::digest(0, [&flat, &solid].map(|all| all.each_ref().map(Recording::end)));
    Ok(format!("{hash:016x} with {}", run::widest_instructions()))
}

#[test]
fn every_way_of_playing_the_scenes_gives_one_hash() {
    check(&record()).unwrap_or_else(|differences| panic!("{differences}"));
}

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

    /// Rows of tiles, `width` long.
    fn cell_rows(cells: &[u8], width: usize) -> Collider {
        Collider::tiles(cells, [width, cells.len() / width], xy(0.5, 0.5)).unwrap()
    }

    /// Each rounded shape in turn.
    fn prop(nth: usize) -> Collider {
        match nth % 2 {
            0 => Collider::rounded_cuboid(xy(0.7, 0.5), 0.1),
            _ => Collider::rounded_polygon(&[xy(-0.3, -0.2), xy(0.3, -0.2), xy(0.0, 0.3)], 0.1)
                .unwrap(),
        }
    }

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

    /// Rows of voxels, `width` long and six deep.
    fn cell_rows(cells: &[u8], width: usize) -> Collider {
        Collider::voxels(&cells.repeat(6), [width, cells.len() / width, 6], xyz(0.5, 0.5, 1.0))
            .unwrap()
    }

    /// Each round or rounded shape in turn.
    fn prop(nth: usize) -> Collider {
        match nth % 5 {
            0 => Collider::rounded_cuboid(xyz(0.7, 0.5, 0.6), 0.1),
            1 => Collider::rounded_hull(
                &[Vec3::X, Vec3::Y, Vec3::Z, -Vec3::ONE].map(|it| it * 0.25),
                0.1,
            )
            .unwrap(),
            2 => Collider::cone(0.4, 0.7),
            _ => Collider::cylinder(0.35, 0.7),
        }
    }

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

//! A batch of line casts, spread over the threads in the middle of each pass.

use std::f32::consts::TAU;

use scree_physics::d3::prelude::*;

use super::game::{Caption, Game};

pub const GAME: Game = Game {
    name: "casts",
    scene: SCENE,
    spawn: |_| {},
    install: |schedule| {
        let beams = Beams((0..BEAMS).map(|index| Beam { index, hit: None }).collect());
        schedule.insert_resource(beams).insert_resource(Caption::default()).add((shine, count))
    },
};

const SCENE: &str = r#"
# A lamp casts lines all round it, and each line pushes what it hits.
dimension = 3
settings.time.tick_rate = 60
settings.debug.show_queries = true
surface = [{ name = "ground", shape.plane.normal = [0, 1, 0], rolling_resistance = 0.02 }]
camera = [{ position = [0, 21, 27], forward = [0, -0.82, -1] }]

[[body]]
name = "pillar"
kind = "static"
shape.capsule = { radius = 0.6, height = 6 }
position = [-9, 0.5, -9]
repeat = { count = [4, 1, 4], spacing = 6 }

[[body]]
name = "crate"
shape.box.size = [1.3, 1.3, 1.3]
position = [-6, 2, -6]
rotation_degrees = [0, 25, 0]
repeat = { count = [2, 2, 2], spacing = [12, 1.5, 12], jitter = [0.2, 0, 0.2] }

[[body]]
name = "ball"
shape.sphere.radius = 0.7
position = [-4.5, 3, -3.7]
density = 4
repeat = { count = [4, 1, 4], spacing = 3, jitter = 0.1 }
"#;

const BEAMS: u16 = 240;
pub const LAMP: Vec3 = Vec3::new(0.0, 0.7, 0.0);
pub const REACH: f32 = 15.0;
/// In radians a second.
const TURNING: f32 = 0.1;
/// The force of one beam, in newtons.
const PRESSURE: f32 = 0.25;

pub struct Beams(pub Vec<Beam>);

pub struct Beam {
    index: u16,
    pub hit: Option<QueryHit>,
}

#[system(group = PhysicsUserGroup)]
fn shine(
    mut beams: ResMut<Beams>,
    queries: Queries,
    time: Res<PhysicsTime>,
    mut bodies: BodiesMut,
) {
    let turn = TURNING * time.elapsed() as f32;
    let direction = |beam: &Beam| {
        Quat::from_rotation_y(turn + TAU * f32::from(beam.index) / f32::from(BEAMS)) * Vec3::X
    };
    queries.par_line_casts(
        &mut beams.0,
        |beam| LineCast::new(LAMP, LAMP + direction(beam) * REACH, QueryFilter::SOLID),
        |beam, hit| beam.hit = hit,
    );
    for hit in beams.0.iter().filter_map(|beam| beam.hit) {
        if let Some(mut body) = bodies.get_mut(hit.entity) {
            body.apply_force_at(-hit.normal * PRESSURE, hit.point);
        }
    }
}

#[system]
fn count(beams: Res<Beams>, mut caption: ResMut<Caption>) {
    let hits = beams.0.iter().filter(|beam| beam.hit.is_some()).count();
    caption.0 = format!("{hits} of {BEAMS} lines hit");
}

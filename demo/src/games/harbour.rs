//! A third-person game: a mesh level, impacts, water, and a character with weight.

use scree_physics::d3::prelude::*;

use super::game::{Caption, Controls, Follow, Game, Tint};

pub const GAME: Game = Game { name: "harbour", scene: SCENE, spawn, install };

const SCENE: &str = r#"
# Push the crates off the wall, and cross the rafts to the beacon. The arrows walk, and Space jumps.
dimension = 3
settings.time.tick_rate = 60
settings.world.gravity = [0, -20, 0]
camera = [{ position = [-8, 9, 6], forward = [8, -5, -6] }]

[[body]]
name = "crate"
shape.box.size = [1, 1, 1]
position = [4, 3.5, -3]
mass = 15
impact_speed = 7
repeat = { count = [1, 1, 3], spacing = 3 }

[[body]]
name = "raft"
shape.box.size = [2.4, 0.4, 2.4]
position = [16.2, 0.1, 0]
density = 250
repeat = { count = [3, 1, 1], spacing = 3.8 }
"#;

/// The x and y of each edge of the level, from the wall over the quay and the basin to the far quay.
const PROFILE: [[f32; 2]; 8] = [
    [-6.0, 3.0],
    [6.0, 3.0],
    [6.0, 0.4],
    [14.0, 0.4],
    [14.0, -3.0],
    [26.0, -3.0],
    [26.0, 0.4],
    [34.0, 0.4],
];
const WIDTH: f32 = 12.0;
const START: Vec3 = Vec3::new(0.0, 4.0, 0.0);
/// A crate is lost below this.
const LOST: f32 = -1.5;
/// The player starts again below this, where only a swimmer is: it floats at 0.5, and stands at 1.2.
const SWIMMING: f32 = 0.7;
/// In metres a second. A jump is 1.2 m high and 3.1 m long.
const RUN: f32 = 4.5;
const JUMP: f32 = 7.0;

struct Beacon;

/// A resource.
#[derive(Clone, Default)]
pub struct Score {
    pub crates: u32,
    pub swims: u32,
    /// The speed of the hardest crash, in metres a second.
    pub hardest: f32,
    pub won: bool,
}

fn spawn(world: &mut World) {
    let edge = |&[x, y]: &[f32; 2]| [-0.5, 0.5].map(|side| Vec3::new(x, y, side * WIDTH));
    let vertices: Vec<_> = PROFILE.iter().flat_map(edge).collect();
    let quad = |at: u32| [[at, at + 1, at + 2], [at + 1, at + 3, at + 2]];
    let triangles: Vec<_> = (0..vertices.len() as u32 - 2).step_by(2).flat_map(quad).collect();
    let level = Collider::mesh(&vertices, &triangles).expect("each index is that of a vertex");
    world.spawn((Name::new("level"), Transform::IDENTITY, level));

    let water = Collider::cuboid(Vec3::new(12.0, 3.0, WIDTH)).with_water(Water::new(1000.0));
    world.spawn((
        Name::new("water"),
        Transform::at(20.0, -1.5, 0.0),
        water,
        Tint([70, 140, 220, 150]),
    ));
    let beacon = Collider::capsule(0.6, 3.0).with_sensor(true);
    world.spawn((
        Name::new("beacon"),
        Transform::at(31.0, 1.9, 0.0),
        beacon,
        Beacon,
        Tint([250, 214, 90, 170]),
    ));
    world.spawn((
        Name::new("player"),
        Transform::from_position(START),
        RigidBody::kinematic(),
        Collider::capsule(0.3, 1.8),
        Character::new().with_mass(80.0),
        Tint([248, 146, 78, 255]),
        Follow { half_height: 6.0 },
    ));
}

fn install(schedule: ScheduleBuilder) -> ScheduleBuilder {
    schedule
        .insert_resource(Controls::default())
        .insert_resource(Caption::default())
        .insert_resource(Score::default())
        .insert_resource(Rollback::new().with_unstored_resource::<Score>())
        .add((control, smash, judge))
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn control(controls: Res<Controls>, mut players: Query<&mut Character>) {
    for character in players.iter_mut() {
        character.set_desired_velocity(controls.walk * RUN);
        if controls.jump && character.is_grounded() {
            character.jump(JUMP);
        }
    }
}

/// Breaks a crate that hits anything hard, or is lost over the edge.
#[system]
fn smash(
    mut impacts: Events<Impact>,
    colliders: Query<(Entity, &Collider, &Transform)>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let mut hit = Vec::new();
    for impact in impacts.read() {
        score.hardest = score.hardest.max(impact.speed());
        hit.extend(impact.entities());
    }
    score.crates = 0;
    for (entity, _, place) in colliders.iter().filter(|it| it.1.impact_speed().is_some()) {
        match hit.contains(&entity) || place.position.y < LOST {
            true => commands.despawn(entity),
            false => score.crates += 1,
        }
    }
}

#[system(after = smash)]
fn judge(
    mut players: Query<(Entity, &mut Character, &mut Transform)>,
    (beacons, touching): (Query<&Beacon>, Touching),
    mut score: ResMut<Score>,
    mut caption: ResMut<Caption>,
) {
    for (player, character, place) in players.iter_mut() {
        if place.position.y < SWIMMING {
            (place.position, score.swims) = (START, score.swims + 1);
            character.set_momentum(Vec3::ZERO);
        }
        let has_arrived = touching.overlaps(player).any(|it| beacons.get(it.other_id()).is_some());
        score.won |= has_arrived && score.crates == 0;
    }
    let Score { crates, swims, hardest, won } = *score;
    caption.0 = match won {
        true => format!("You are across!   swims {swims}   R plays again"),
        false => format!("crates left {crates}   hardest crash {hardest:.1} m/s   swims {swims}"),
    };
}

//! A ragdoll that follows an animated walk, and goes limp at the top of some stairs.

use std::f32::consts::TAU;

use scree_physics::d3::prelude::*;

use super::game::Game;

pub const GAME: Game = Game { name: "ragdoll", scene: SCENE, spawn, install: |it| it.add(animate) };

const SCENE: &str = r#"
# A ragdoll follows a walk through some balloons, and goes limp at the top of the stairs.
dimension = 3
settings.time.tick_rate = 60
body = [
    { name = "landing", kind = "static", shape.box.size = [5, 1.2, 3], position = [-2.5, 0.6, 0] },
    { name = "step", kind = "static", shape.box.size = [0.4, 0.9, 3], position = [0.2, 0.45, 0] },
    { name = "step", kind = "static", shape.box.size = [0.4, 0.6, 3], position = [0.6, 0.3, 0] },
    { name = "step", kind = "static", shape.box.size = [0.4, 0.3, 3], position = [1, 0.15, 0] },
    { name = "floor", kind = "static", shape.box.size = [11, 0.2, 5], position = [0, -0.1, 0] },
    { name = "balloon", shape.sphere.radius = 0.2, position = [-2, 1.4, 0.15], mass = 0.3 },
    { name = "balloon", shape.sphere.radius = 0.2, position = [-1, 1.4, -0.15], mass = 0.3 },
]
"#;

/// Where the walk starts, and how fast it goes, in metres a second.
const START: Vec3 = Vec3::new(-4.2, 1.22, 0.0);
const PACE: f32 = 1.4;
/// How long the walk lasts, and the whole show, in ticks.
pub const WALK: u64 = 180;
pub const SHOW: u64 = 480;

/// A component, on the pelvis.
struct Walker {
    ragdoll: Ragdoll,
    bones: Vec<Bone>,
}

/// A pelvis, a chest and a head, then for each side an arm, a forearm, a thigh and a shin.
fn skeleton() -> Vec<Bone> {
    let spine = |y| Vec3::Y * y;
    let mut bones = vec![
        Bone::new(None, spine(0.9), spine(1.15), 0.12),
        Bone::new(0, spine(1.15), spine(1.5), 0.14).with_socket(0.5, [-0.4, 0.4]),
        Bone::new(1, spine(1.52), spine(1.76), 0.1),
    ];
    for side in [-1.0, 1.0] {
        let (arm, leg) = (|y| Vec3::new(0.0, y, 0.22 * side), |y| Vec3::new(0.0, y, 0.1 * side));
        let first = bones.len();
        bones.extend([
            Bone::new(1, arm(1.42), arm(1.12), 0.05).with_socket(1.5, [-0.5, 0.5]),
            Bone::new(first, arm(1.12), arm(0.8), 0.04).with_hinge(Vec3::Z, 0.0, 2.2),
            Bone::new(0, leg(0.9), leg(0.47), 0.07).with_elliptical_socket(
                Vec3::X,
                [0.5, 1.2],
                [-0.3, 0.3],
            ),
            Bone::new(first + 2, leg(0.47), leg(0.0), 0.05).with_hinge(Vec3::NEG_Z, 0.0, 2.2),
        ]);
    }
    bones
}

/// What an animation system would give: each bone in the world, `seconds` into the walk.
fn walk(bones: &[Bone], seconds: f32) -> Vec<Transform> {
    let stride = |phase: f32| {
        let (sin, cos) = (TAU * seconds + phase).sin_cos();
        [-0.4 * sin, 0.4 - 0.2 * sin, 0.45 * sin, -0.4 - 0.35 * cos]
    };
    let bends = [0.0, -0.05, 0.0].into_iter().chain(stride(0.0)).chain(stride(0.5 * TAU));
    let mut pose = Vec::<Transform>::new();
    for (bone, bend) in bones.iter().zip(bends) {
        let (parent, rest) = match bone.parent() {
            Some(parent) => (pose[parent], bones[parent].pose().position),
            None => (Transform::from_position(START + Vec3::X * PACE * seconds), Vec3::ZERO),
        };
        let position = parent.transform_point(bone.pose().position - rest);
        pose.push(Transform { position, rotation: parent.rotation * Quat::from_rotation_z(bend) });
    }
    pose
}

fn spawn(world: &mut World) {
    let bones = skeleton();
    let ragdoll = Ragdoll::spawn(world, &bones, Transform::from_position(START))
        .expect("the bones are in order");
    for body in ragdoll.bodies() {
        world.insert_one(body, Name::new("bone")).expect("it has just been spawned");
    }
    world.insert_one(ragdoll.body(0), Walker { ragdoll, bones }).expect("likewise");
}

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn animate(world: &mut World, time: Res<Time>) {
    let tick = time.tick() % SHOW;
    for Walker { ragdoll, bones } in &mut world.query::<&Walker>() {
        let pose = walk(bones, tick as f32 * time.delta());
        // The animation carries the pelvis. Nothing here keeps a balance.
        let kind = if (1..WALK).contains(&tick) { BodyKind::Kinematic } else { BodyKind::Dynamic };
        if let Ok(mut pelvis) = world.get::<&mut RigidBody>(ragdoll.body(0))
            && pelvis.kind() != kind
        {
            pelvis.set_kind(kind);
        }
        match tick {
            0 => ragdoll.set_pose(world, &pose, Vec3::X * PACE),
            1..WALK => ragdoll.follow(world, &pose, 5.0),
            _ => ragdoll.go_limp(world),
        }
    }
}

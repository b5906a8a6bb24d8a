//! A ragdoll is thrown, and comes to lie on the ground.

use scree_physics::d3::prelude::*;

/// Each bone has its parent, its joint, its tip and its radius, as the model stands.
fn skeleton() -> Vec<Bone> {
    let mut bones = vec![
        Bone::new(None, Vec3::Y * 0.9, Vec3::Y * 1.5, 0.14),
        Bone::new(0, Vec3::Y * 1.52, Vec3::Y * 1.76, 0.1),
    ];
    for side in [-1.0, 1.0] {
        let (arm, leg) = (|y| Vec3::new(0.0, y, 0.22 * side), |y| Vec3::new(0.0, y, 0.1 * side));
        let thigh = bones.len() + 1;
        bones.extend([
            Bone::new(0, arm(1.42), arm(0.8), 0.05).with_socket(1.5, [-0.5, 0.5]),
            Bone::new(0, leg(0.9), leg(0.47), 0.07).with_socket(1.0, [-0.3, 0.3]),
            Bone::new(thigh, leg(0.47), leg(0.0), 0.05).with_hinge(Vec3::NEG_Z, 0.0, 2.2),
        ]);
    }
    bones
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::IDENTITY, Surface::plane(Vec3::Y)));
    let doll = Ragdoll::spawn(&mut world, &skeleton(), Transform::at(0.0, 0.5, 0.0))?;
    // A game takes this pose, and the velocity, from the animation that the ragdoll replaces.
    let pose: Vec<_> = doll.pose(&world).collect();
    doll.set_pose(&world, &pose, Vec3::X * 3.0);

    let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
    for _ in 0..150 {
        schedule.update(&mut world, 1.0 / 60.0)?;
    }
    // These go to the model's skeleton, to draw it.
    for (bone, pose) in doll.render_pose(&world).enumerate() {
        println!("bone {bone} is at {:.2}", pose.position);
        assert!((0.0..0.6).contains(&pose.position.y));
    }
    Ok(())
}

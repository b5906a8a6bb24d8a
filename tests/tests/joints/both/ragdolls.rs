use super::*;

/// Eleven bones that stand on y = 0 and face x. In 2D the two sides overlap.
fn skeleton() -> Vec<Bone> {
    let mut bones = vec![
        Bone::new(None, xy(0.0, 0.9), xy(0.0, 1.15), 0.12),
        Bone::new(0, xy(0.0, 1.15), xy(0.0, 1.5), 0.14).with_socket(0.5, [-0.4, 0.4]),
        Bone::new(1, xy(0.0, 1.52), xy(0.0, 1.76), 0.1),
    ];
    for side in [-1.0, 1.0] {
        let (arm, leg, first) =
            (|y| xyz(0.0, y, 0.25 * side), |y| xyz(0.0, y, 0.1 * side), bones.len());
        bones.extend([
            Bone::new(1, arm(1.42), arm(1.12), 0.05).with_socket(1.4, [-0.5, 0.5]),
            Bone::new(first, arm(1.12), arm(0.8), 0.04).with_hinge(about_z(1.0), 0.0, 2.2),
            Bone::new(0, leg(0.9), leg(0.47), 0.07).with_elliptical_socket(
                Vector::X,
                [0.5, 1.1],
                [-0.3, 0.3],
            ),
            Bone::new(first + 2, leg(0.47), leg(0.0), 0.05).with_hinge(about_z(-1.0), 0.0, 2.2),
        ]);
    }
    bones
}

/// The pose of a walk, `seconds` in.
fn walk(bones: &[Bone], seconds: f32) -> Vec<Transform> {
    let (phase, mut pose) = (std::f32::consts::TAU * seconds, Vec::<Transform>::new());
    for (nth, bone) in bones.iter().enumerate() {
        let Some(parent) = bone.parent() else {
            pose.push(at(1.4 * seconds, 1.0 + 0.02 * (2.0 * phase).sin()));
            continue;
        };
        let swing = if nth < 7 { phase.sin() } else { -phase.sin() };
        let bend = match nth {
            1 | 2 => 0.05 * (2.0 * phase).sin(),
            3 | 7 => -0.4 * swing,
            4 | 8 => 0.4 + 0.2 * swing,
            5 | 9 => 0.5 * swing,
            _ => -0.5 + 0.4 * swing,
        };
        let position =
            pose[parent].transform_point(bone.pose().position - bones[parent].pose().position);
        pose.push(Transform { position, rotation: pose[parent].rotation * turn(bend) });
    }
    pose
}

#[test]
fn a_ragdoll_that_hits_a_wall_opens_no_joint_by_a_centimetre() {
    for tilt in [0.0, 0.3, 0.7, 1.2, 1.6, 2.5, -0.5, -1.6] {
        let mut game = Game::new("");
        game.spawn(floor());
        game.spawn((at(6.0, 0.0), slab(2.0, 20.0, 20.0)));
        let doll =
            Ragdoll::spawn(&mut game.world, &skeleton(), at(0.0, 2.0).with_rotation(turn(tilt)))
                .unwrap();
        let pose: Vec<_> = doll.pose(&game.world).collect();
        doll.set_pose(&game.world, &pose, xyz(20.0, 0.0, 1.0));
        for tick in 0..60 {
            game.ticks(1);
            let widest = doll.bodies().skip(1).map(|body| gap(&game, body)).fold(0.0, f32::max);
            assert!(widest < 0.01, "tilted by {tilt}, a joint opens by {widest} at tick {tick}");
        }
        assert!(doll.pose(&game.world).all(|bone| bone.position.x < 5.0));
    }
}

#[test]
fn a_driven_ragdoll_follows_a_walk_within_two_degrees_and_goes_limp() {
    let (mut game, bones) = (Game::new(""), skeleton());
    let doll = Ragdoll::spawn(&mut game.world, &bones, at(0.0, 0.0)).unwrap();
    game.edit::<RigidBody>(doll.body(0)).set_kind(BodyKind::Kinematic);
    doll.set_pose(&game.world, &walk(&bones, 0.0), xy(1.4, 0.0));
    for tick in 0..180 {
        let pose = walk(&bones, tick as f32 * TICK as f32);
        doll.follow(&game.world, &pose, 5.0);
        game.ticks(1);
        let errors = doll
            .pose(&game.world)
            .zip(&pose)
            .map(|(is, wanted)| angle_between(is.rotation, wanted.rotation));
        let worst = errors.fold(0.0, f32::max).to_degrees();
        // It starts with limbs that do not move.
        assert!(worst < 2.0 || tick < 30, "{worst}° at tick {tick}");
    }
    doll.go_limp(&game.world);
    game.ticks(180);
    assert!(angle(&game, doll.body(1)).abs() > 0.3);
}

#[test]
fn a_heap_of_twenty_seven_ragdolls_sleeps_within_ten_seconds() {
    let mut game = Game::new("");
    game.spawn(floor());
    for nth in 0..27 {
        let (x, z, y) = ((nth % 3) as f32, (nth / 3 % 3) as f32, (nth / 9) as f32);
        let place = if AXES == 3 {
            xyz(0.9 * x + 0.2 * y, 0.3 + 2.0 * y, 0.7 * z)
        } else {
            xy(0.9 * (x + 3.0 * z), 0.3 + 2.0 * y)
        };
        Ragdoll::spawn(
            &mut game.world,
            &skeleton(),
            Transform::from_position(place).with_rotation(turn(0.2 + 0.1 * y)),
        )
        .unwrap();
    }
    game.ticks(600);
    assert_eq!(game.stats().awake, 0);
}

#[test]
fn a_wrong_bone_is_named_and_nothing_is_spawned() {
    let root = Bone::new(None, xy(0.0, 0.0), xy(0.0, 1.0), 0.1);
    let limb = |parent, radius| Bone::new(parent, xy(0.0, 1.0), xy(0.0, 2.0), radius);
    for (bone, word) in [
        (limb(1, 0.1), "parent"),
        (limb(0, -0.1), "shape"),
        (limb(0, 0.1).with_hinge(about_z(1.0), 1.0, 0.0), "limits"),
    ] {
        let mut world = World::new();
        let error = Ragdoll::spawn(&mut world, &[root.clone(), bone], at(0.0, 0.0)).unwrap_err();
        assert!(error.bone == 1 && error.to_string().contains(word) && world.is_empty(), "{error}");
    }
}

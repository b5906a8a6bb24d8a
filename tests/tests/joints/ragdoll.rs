use super::*;

/// The swing and the twist of a joint, from its bodies' `Transform`s.
fn swing_and_twist(game: &Game, joint: &Joint) -> (f32, f32) {
    let (ends, frames) = (joint.ends(), joint.local_frames().unwrap());
    let [a, b] = [0, 1].map(|at| game.get::<Transform>(ends[at]).rotation * frames[at].rotation);
    let turn = a.inverse() * b;
    ((turn * Vec3::X).angle_between(Vec3::X), 2.0 * (turn.x / turn.w).atan())
}

/// Eleven parts, standing with their arms out, at `pose`. Gives the parts, and the joints.
fn ragdoll(game: &mut Game, pose: Transform, friction: f32) -> (Vec<Entity>, Vec<Entity>) {
    let mut parts = Vec::new();
    let mut part = |from: Vec3, to: Vec3, radius: f32| {
        let rotation = pose.rotation * Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        let place = Transform { position: pose.transform_point(from.midpoint(to)), rotation };
        let shape = Collider::capsule(radius, from.distance(to)).with_density(1000.0);
        parts.push(game.dynamic(place, shape));
        (parts[parts.len() - 1], pose.transform_point(from))
    };
    let ball = |parent, (child, anchor), swing: f32| {
        Joint::ball(parent, child).at(anchor).with_swing_limit(swing).with_limits(-0.4, 0.4)
    };
    let hinge = |parent, (child, anchor), axis: Vec3| {
        Joint::hinge(parent, child).at(anchor).with_axis(pose.rotation * axis).with_limits(0.0, 2.2)
    };

    let (pelvis, _) = part(xy(0.0, 0.9), xy(0.0, 1.15), 0.12);
    let chest = part(xy(0.0, 1.15), xy(0.0, 1.5), 0.15);
    let head = part(xy(0.0, 1.5), xy(0.0, 1.76), 0.1);
    let mut joints = vec![ball(pelvis, chest, 0.5), ball(chest.0, head, 0.6)];
    for side in [-1.0, 1.0] {
        let arm = part(xy(0.18 * side, 1.42), xy(0.48 * side, 1.42), 0.05);
        let forearm = part(xy(0.48 * side, 1.42), xy(0.8 * side, 1.42), 0.04);
        let thigh = part(xy(0.1 * side, 0.9), xy(0.1 * side, 0.47), 0.07);
        let shin = part(xy(0.1 * side, 0.47), xy(0.1 * side, 0.0), 0.05);
        joints.extend([ball(chest.0, arm, 1.4), hinge(arm.0, forearm, Vec3::Y * -side)]);
        joints.extend([ball(pelvis, thigh, 0.9), hinge(thigh.0, shin, Vec3::X)]);
    }
    let motor = (friction > 0.0).then_some(Motor::friction(friction));
    joints.iter_mut().for_each(|joint| joint.set_motor(motor));
    (parts, joints.into_iter().map(|joint| game.spawn((joint,))).collect())
}

#[test]
fn a_dropped_ragdoll_keeps_its_limits_and_goes_to_sleep() {
    for (tilt, friction) in [(0.3, 0.0), (1.4, 0.0), (2.8, 0.0), (0.8, 0.5), (2.2, 0.5)] {
        let mut game = Game::new("");
        game.spawn(floor());
        let turned = Quat::from_axis_angle(xyz(1.0, 0.3, 0.6).normalize(), tilt);
        let (parts, joints) = ragdoll(&mut game, at(0.0, 2.5).with_rotation(turned), friction);
        let excess = |game: &Game| {
            let beyond = |&entity: &Entity| {
                let joint: Joint = game.get(entity);
                let ((swing, twist), [low, high]) =
                    (swing_and_twist(game, &joint), joint.limits().unwrap());
                (swing - joint.swing_limit().unwrap_or(0.0)).max(low - twist).max(twist - high)
            };
            joints.iter().map(beyond).fold(0.0, f32::max)
        };
        let mut worst = 0.0_f32;
        for tick in 0.. {
            game.ticks(1);
            worst = worst.max(excess(&game));
            if parts.iter().all(|&part| game.is_asleep(part)) {
                break;
            }
            assert!(tick < 600, "tilted by {tilt}, it is awake after ten seconds");
        }
        assert!(
            worst < 0.1 && excess(&game) < 0.01,
            "{worst} on landing, {} at rest",
            excess(&game)
        );
    }
}

#[test]
fn a_ball_joint_swings_no_further_than_its_cone() {
    for way in [Vec3::X, Vec3::Z, xyz(-1.0, 0.0, 1.0)] {
        let mut game = Game::new("world.gravity = [0, 0]");
        let top = game.spawn((RigidBody::new(BodyKind::Static),));
        let body = game.launch(at(0.0, -1.0), Velocity::from_linear(way * 3.0), cube(0.2));
        game.spawn((Joint::ball(top, body).at(Vec3::ZERO).with_swing_limit(0.5),));
        game.ticks(30);
        assert_near(game.position(body).angle_between(-Vec3::Y), 0.5, 0.005);
    }
}

#[test]
fn a_ball_joints_spring_brings_it_back_to_rest() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let top = game.spawn((RigidBody::new(BodyKind::Static),));
    let kick = Velocity { linear: xyz(3.0, 0.0, 2.0), angular: xyz(1.0, 5.0, 0.0) };
    let body = game.launch(at(0.0, -1.0), kick, cube(0.2));
    game.spawn((Joint::ball(top, body).at(Vec3::ZERO).with_spring(Spring::tuned(2.0, 1.0)),));
    game.ticks(60);
    assert_near(game.get::<Transform>(body).rotation.angle_between(Quat::IDENTITY), 0.0, 0.01);
}

#[test]
fn a_ball_joint_swings_no_further_than_its_ellipse() {
    let (about_y, about_z) = (0.3_f32, 0.9_f32);
    for degrees in (0..360).step_by(30) {
        let mut game = Game::new("world.gravity = [0, 0]");
        let top = game.spawn((RigidBody::new(BodyKind::Static),));
        let body = game.dynamic(at(1.0, 0.0), cube(0.2));
        game.spawn((Joint::ball(top, body)
            .at(Vec3::ZERO)
            .with_up(Vec3::Y)
            .with_swing_limits(about_y, about_z),));
        let (sin, cos) = (degrees as f32).to_radians().sin_cos();
        game.world.insert_one(body, Velocity::from_linear(xyz(0.0, sin, -cos) * 2.0)).unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..60 {
            game.ticks(1);
            let way = game.position(body).normalize();
            let swing = Vec3::X.cross(way).normalize() * way.angle_between(Vec3::X);
            furthest = furthest.max((swing.y / about_y).hypot(swing.z / about_z));
        }
        assert_near(furthest, 1.0, 0.02);
    }
}

#[test]
fn a_drive_turns_a_ball_joint_to_any_rotation() {
    for turn in [xyz(0.5, 0.0, 0.0), xyz(0.3, -1.2, 0.7), xyz(-2.0, 0.5, 1.0)] {
        let mut game = Game::new("");
        let top = game.spawn((RigidBody::new(BodyKind::Static),));
        let body = game.dynamic(at(1.0, 0.0), cube(0.5).with_density(8.0));
        let (mut joint, target) =
            (Joint::ball(top, body).at(Vec3::ZERO), Quat::from_scaled_axis(turn));
        joint.set_target_rotation(target, 100.0);
        game.spawn((joint,));
        game.ticks(90);
        assert_near(angle_between(game.get::<Transform>(body).rotation, target), 0.0, 0.005);
    }
}

use std::f32::consts::FRAC_PI_2;

use super::*;

fn lying(position: Vec3) -> Transform {
    Transform { position, rotation: Quat::from_rotation_x(FRAC_PI_2) }
}

/// Floors whose tops are at y = 0: a box, a height field and voxels.
fn floors() -> [Collider; 3] {
    let voxels = grid([100, 1], 1.0, |_, _| 1).with_offset(at(-50.0, -1.0));
    [slab(100.0, 2.0, 20.0).with_offset(at(0.0, -1.0)), terrain(100.0, 100, |_, _| 0.0), voxels]
}

#[test]
fn a_barrel_rolls_down_a_slope_at_two_thirds_of_g_sin_theta() {
    for floor in floors() {
        let (mut game, slope) =
            (Game::new(""), at(0.0, 0.0).with_rotation(turn(-10_f32.to_radians())));
        game.spawn((slope, floor));
        let barrel = game
            .dynamic(lying(slope.transform_point(xy(-20.0, 0.3))), Collider::cylinder(0.3, 0.9));
        game.ticks(480);
        let expected = 8.0 * 2.0 / 3.0 * GRAVITY * 10_f32.to_radians().sin();
        assert_near(game.velocity(barrel).length(), expected, 0.01 * expected);
        assert_near(game.position(barrel).z, 0.0, 0.05);
    }
}

#[test]
fn a_wheel_rolls_level_and_straight_without_slowing() {
    for floor in floors() {
        let mut game = Game::new("");
        game.spawn((floor,));
        let rolling = Velocity { linear: xy(20.0, 0.0), angular: about_z(-20.0 / 0.4) };
        let wheel = game.launch(lying(xy(-40.0, 0.4)), rolling, Collider::cylinder(0.4, 0.3));
        for _ in 0..200 {
            game.ticks(1);
            assert_near(game.position(wheel).y, 0.4, 0.002);
        }
        assert_near(game.velocity(wheel).distance(xy(20.0, 0.0)), 0.0, 0.1);
    }
}

#[test]
fn a_tower_of_cylinders_under_a_cone_stands_and_sleeps() {
    for floor in floors() {
        let mut game = Game::new("");
        game.spawn((floor,));
        for nth in 0..5 {
            let turned = at(0.0, 0.5 + nth as f32).with_rotation(Quat::from_rotation_y(nth as f32));
            game.dynamic(turned, Collider::cylinder(0.5, 1.0));
        }
        let cone = game.dynamic(at(0.0, 5.5), Collider::cone(0.5, 1.0));
        game.ticks(180);
        assert!(game.is_asleep(cone));
        assert_near(game.position(cone).distance(xy(0.0, 5.5)), 0.0, 0.03);
    }
}

#[test]
fn a_standing_cylinder_tips_only_once_its_centre_is_beyond_its_rim() {
    // It is twice as high as it is wide, so the slope at which it tips is a half.
    for (slope, tips) in [(0.45_f32, false), (0.55, true)] {
        for heading in [0.0, 0.4, 0.785] {
            let (mut game, ground) =
                (Game::new(""), at(0.0, 0.0).with_rotation(turn(slope.atan())));
            game.spawn((ground, floors()[0].clone().with_friction(2.0)));
            let start = Transform {
                position: ground.transform_point(xy(0.0, 1.0)),
                rotation: ground.rotation * Quat::from_rotation_y(heading),
            };
            let post = game.dynamic(start, Collider::cylinder(0.5, 2.0));
            game.ticks(180);
            assert_eq!(
                game.position(post).distance(start.position) > 0.02,
                tips,
                "{slope} {heading}"
            );
        }
    }
}

#[test]
fn a_cone_on_its_side_rolls_round_its_apex() {
    let mut game = Game::new("");
    game.spawn(floor());
    // The apex is at the origin, and the line of contact runs along +x.
    let rotation = Quat::from_rotation_z(FRAC_PI_2 + 0.5_f32.atan());
    let start = Transform { position: rotation * xy(0.0, -0.5), rotation };
    let (angular, centre) = (Vec3::X * 2.0, rotation * xy(0.0, -0.75));
    let cone = game.launch(
        start,
        Velocity { linear: angular.cross(centre), angular },
        Collider::cone(0.5, 1.0),
    );
    game.ticks(120);
    assert_near(game.get::<Transform>(cone).transform_point(xy(0.0, 0.5)).length(), 0.0, 0.02);
    assert_near(game.spin(cone).length(), 2.0, 0.05);
}

#[test]
fn a_heap_of_round_props_comes_to_rest_above_the_floor() {
    let (mut game, mut random) = (Game::new(""), Random::new(4));
    game.spawn((at(0.0, 10.0), Surface::inside_cuboid(Vec3::new(3.0, 20.0, 3.0))));
    let props = [
        Collider::cylinder(0.3, 0.8),
        Collider::cone(0.4, 0.8),
        Collider::cylinder(0.5, 0.2),
        Collider::rounded_cuboid(Vec3::splat(0.7), 0.1),
    ];
    let drop = |(nth, prop): (usize, &Collider)| {
        let position = xyz(
            1.3 * (nth % 2) as f32 - 0.65,
            1.0 + 1.2 * (nth / 4) as f32,
            1.3 * (nth / 2 % 2) as f32 - 0.65,
        );
        game.dynamic(
            Transform { position, rotation: any_rotation(&mut random) },
            prop.clone().with_rolling_resistance(0.05),
        )
    };
    let bodies: Vec<_> = props.iter().cycle().take(32).enumerate().map(drop).collect();
    game.ticks(600);
    for body in bodies {
        assert!(
            game.position(body).y > 0.09 && game.velocity(body).length() < 0.02,
            "{} {}",
            game.position(body),
            game.velocity(body)
        );
    }
}

use scree_physics::ShapeError;

use super::*;

#[test]
fn a_ball_rests_on_a_level_that_is_scaled_or_mirrored() {
    let step = outlined(&[[-1.0, 0.0], [0.0, 0.0], [0.0, 0.5], [1.0, 0.5]]);
    for (scale, x, y) in
        [([10.0, 3.0], 3.0, 1.5), ([-10.0, 3.0], 3.0, 0.0), ([-10.0, -2.0], -3.0, -1.0)]
    {
        let mut game = Game::new("");
        game.spawn((step.scaled(xyz(scale[0], scale[1], 0.5)).unwrap(),));
        let body = game.dynamic(at(x, 2.5), ball(0.5));
        game.ticks(120);
        assert_near(game.position(body).distance(xy(x, y + 0.5)), 0.0, 0.01);
    }
}

#[test]
fn a_scaled_compound_weighs_and_lies_as_one_built_at_that_size() {
    let build = |by: Vector| {
        let corners =
            [xyz(0.0, 0.0, 0.0), xyz(1.0, 0.0, 0.5), xyz(0.0, 1.0, 0.0), xyz(0.2, 0.2, -1.0)];
        let upright = at(0.0, 0.0).with_rotation(turn(std::f32::consts::FRAC_PI_2));
        let plank = Collider::cuboid(xyz(0.5, 2.0, 1.0) * xyz(by.y, by.x, over(by).1).abs());
        let plank = plank.with_offset(Transform { position: xy(3.0, 1.0) * by, ..upright });
        Collider::compound([convex(&corners.map(|corner| corner * by)), plank]).unwrap()
    };
    for by in [xyz(2.0, 3.0, 0.5), xyz(-2.0, 1.0, 1.0)] {
        let [scaled, built] = [build(Vector::ONE).scaled(by).unwrap(), build(by)].map(|collider| {
            let mut game = Game::new("world.gravity = [0, 0]");
            let body = game.dynamic(at(0.0, 0.0), collider);
            game.ticks(1);
            let [near, far] = [0.5, 3.9].map(|x| under(&mut game, x * by.x).unwrap().point.y);
            [near, far, game.bodies(|bodies| bodies.get(body).unwrap().mass())]
        });
        (0..3).for_each(|nth| assert_near(scaled[nth], built[nth], 1e-4));
    }
}

#[test]
fn a_scale_that_a_shape_cannot_take_is_an_error_that_says_why() {
    let leaning = cube(1.0).with_offset(at(0.0, 0.0).with_rotation(turn(0.5)));
    let uneven = xyz(1.0, 2.0, 1.0);
    for (collider, scale, reason) in [
        (ball(1.0), uneven, "same factor"),
        (Collider::capsule(0.5, 2.0), uneven, "same factor"),
        (leaning.clone(), uneven, "shear"),
        (cube(1.0), Vector::ZERO, "each factor"),
        (cube(1.0), Vector::NAN, "each factor"),
        (terrain(10.0, 2, hills), Vector::splat(1e7), "reach beyond"),
    ] {
        let error = collider.scaled(scale).unwrap_err();
        assert!(
            matches!(error, ShapeError::Scale { .. }) && error.to_string().contains(reason),
            "{error}"
        );
    }
    assert!(leaning.scaled(Vector::splat(2.0)).is_ok());
}

#[test]
fn scaled_copies_are_stored_once_and_go_on_alike() {
    let level = straight([-1.0, 0.0], [1.0, 0.1], 100);
    let size = |copies: usize| {
        let mut game = Game::new("");
        for nth in 0..copies {
            game.spawn((
                at(9.0 * nth as f32, 0.0),
                level.scaled(Vector::splat(1.0 + 0.1 * nth as f32)).unwrap(),
            ));
        }
        game.dynamic(at(9.0 * (copies - 1) as f32, 0.6), cube(0.5));
        game.ticks(10);
        let (mut other, size) = reloaded(&mut game);
        [&mut game, &mut other].into_iter().for_each(|game| game.ticks(20));
        assert_eq!(game.hash(), other.hash());
        size
    };
    assert!(size(21) - size(1) < 20 * 400);
}

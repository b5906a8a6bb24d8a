use scree_physics::ShapeError;

use super::both::sliding::assert_crosses;
use super::*;

#[test]
fn a_ball_and_a_box_cross_a_flat_chain_of_a_hundred_thousand_segments() {
    let floor = [terrain(2000.0, 100_000, |_, _| 0.0)];
    for shape in [ball(0.45), cube(0.9)] {
        assert_crosses(&floor, &shape, Vec2::X);
    }
}

#[test]
fn only_a_closed_chain_joins_its_last_point_to_its_first() {
    for closed in [true, false] {
        let mut game = Game::new("");
        let tent = [xy(-5.0, 0.0), xy(0.0, 5.0), xy(5.0, 0.0)];
        game.spawn((Collider::chain(&tent, closed).unwrap(),));
        let body = game.dynamic(at(0.0, 1.0), ball(0.5));
        game.ticks(60);
        assert_near(game.position(body).y, if closed { 0.5 } else { 1.0 - 0.5 * GRAVITY }, 0.05);
    }
}

#[test]
fn segments_with_no_length_are_skipped_and_counted() {
    let points = [Vec2::ZERO, Vec2::X, Vec2::X, Vec2::ONE, Vec2::ZERO];
    assert_eq!(Collider::chain(&points, true).unwrap().skipped(), 2);
    assert_eq!(Collider::chain(&[Vec2::X; 3], false), Err(ShapeError::Empty { skipped: 2 }));
}

#[test]
fn too_few_points_or_one_that_is_no_number_is_an_error() {
    let error = Collider::chain(&[Vec2::ZERO, Vec2::X], true).unwrap_err();
    assert_eq!(error, ShapeError::TooFewPoints { found: 2, needed: 3 });
    let error = Collider::chain(&[Vec2::ZERO, Vec2::NAN], false).unwrap_err();
    assert!(matches!(error, ShapeError::Point { index: 1, .. }));
}

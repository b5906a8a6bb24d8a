//! Islands that are too large for their finer steps to be chosen contact by contact.

use super::*;

#[test]
fn tall_columns_that_touch_side_by_side_stand() {
    let mut game = Game::new("world.sleep = false");
    game.spawn((at(0.0, -0.5), slab(400.0, 1.0, 20.0)));
    let column = |x: u8| {
        let places = (0..26_u8).map(|y| xy(x.into(), f32::from(y) + 0.5));
        let boxes = places.map(|place| (game.dynamic(at(place.x, place.y), cube(1.0)), place));
        boxes.reduce(|_, top| top).unwrap()
    };
    let tops: Vec<_> = (0..42).map(column).collect();
    game.ticks(600);
    assert!(game.stats().contacts > 2048);
    for (top, place) in tops {
        assert_near(game.position(top).y, place.y, 0.1);
        assert_near(game.velocity(top).length(), 0.0, 0.05);
    }
}

/// Marbles in a bin, packed as closely as they can be in a plane. Gives one of the top row.
fn marbles(game: &mut Game, radius: f32, rows: u8) -> Entity {
    const ACROSS: u8 = 12;
    let width = f32::from(2 * ACROSS + 1) * radius;
    game.spawn(floor());
    for x in [-0.5, width + 0.5] {
        game.spawn((at(x, 0.0), slab(1.0, 40.0, 20.0).with_friction(0.0)));
    }
    let places = (0..rows).flat_map(|row| (0..ACROSS).map(move |nth| (2 * nth + 1 + row % 2, row)));
    let marbles = places.map(|(x, row)| {
        let place = at(f32::from(x) * radius, (1.0 + 3.0_f32.sqrt() * f32::from(row)) * radius);
        game.dynamic(place, ball(radius).with_friction(0.0))
    });
    marbles.reduce(|_, last| last).unwrap()
}

#[test]
fn a_deep_pile_of_marbles_is_not_crushed_by_its_own_weight() {
    let mut game = Game::new("world.sleep = false");
    let top = marbles(&mut game, 0.008, 80);
    let height = game.position(top).y;
    game.ticks(240);
    assert!(game.stats().contacts > 2048);
    // Overlaps that grow with depth to a quarter of the radius are a sixteenth of a diameter on
    // average, and contacts at 60° lower each row by 4/3 of that.
    assert_near(game.position(top).y, height, height / 12.0);
}

#[test]
fn a_crowd_that_bears_its_load_takes_no_finer_steps() {
    let mut game = Game::new("world.sleep = false");
    marbles(&mut game, 0.2, 80);
    game.ticks(100);
    assert!(game.stats().contacts > 2048);
    assert_eq!(game.stats().refined_bodies, 0);
}

#[test]
fn what_flies_past_a_strained_crowd_is_not_affected_by_it() {
    let ends = [1, 80].map(|rows| {
        let mut game = Game::new("world.sleep = false");
        marbles(&mut game, 0.008, rows);
        let flyer = game.launch(at(-10.0, 40.0), moving(-1.0, 0.0), cube(1.0));
        game.ticks(80);
        assert_eq!(game.stats().refined_bodies > 900, rows > 1);
        game.position(flyer)
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_fine_cloth_is_not_stretched_by_its_own_weight() {
    const LINK: f32 = 0.01;
    let (mut game, mut knots) = (Game::new("world.sleep = false"), Vec::new());
    for (row, column) in (0..40_u8).flat_map(|row| (0..40_u8).map(move |column| (row, column))) {
        let (place, nth) = (xy(column.into(), -f32::from(row)) * LINK, knots.len());
        let body = if row == 0 { RigidBody::kinematic() } else { RigidBody::dynamic() };
        knots.push(game.spawn((Transform::from_position(place), body, ball(0.3 * LINK))));
        let above = (row > 0).then(|| nth - 40);
        for other in above.into_iter().chain((row > 0 && column > 0).then(|| nth - 1)) {
            game.spawn((Joint::hinge(knots[other], knots[nth]).at(place),));
        }
    }
    game.ticks(180);
    let length = 39.0 * LINK;
    assert_near(game.position(knots[knots.len() - 1]).y, -length, 0.04 * length);
}

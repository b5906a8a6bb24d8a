use scree_physics::ShapeError;

use super::both::{reloaded, under};
use super::*;

#[test]
fn a_hole_lets_bodies_and_rays_through_and_wakes_only_what_was_on_it() {
    let mut game = Game::new("");
    let level = game.spawn((terrain(20.0, 10, |_, _| 0.0),));
    let [over, beside] = [1.0, 7.0].map(|x| game.dynamic(Transform::at(x, 0.5, 1.0), cube(1.0)));
    game.ticks(60);
    game.edit::<Collider>(level).set_hole([5, 5], true).unwrap();
    game.ticks(1);
    assert!(!game.is_asleep(over) && game.is_asleep(beside));
    game.ticks(60);
    assert!(game.position(over).y < -4.0 && game.get::<Collider>(level).is_hole([5, 5]));
    assert_eq!(under(&mut game, 1.8).map(|hit| hit.entity), None);
    assert_eq!(under(&mut game, 2.2).unwrap().element, Some(56));
    assert_eq!(reloaded(&mut game).0.hash(), game.hash());
}

#[test]
fn a_height_that_is_lowered_wakes_only_what_lay_round_it() {
    let mut game = Game::new("");
    let level = game.spawn((terrain(20.0, 10, |_, _| 0.0),));
    let [over, beside] = [0.0, 3.0].map(|x| game.dynamic(at(x, 0.25), ball(0.25)));
    game.ticks(60);
    game.edit::<Collider>(level).set_height([5, 5], -1.0).unwrap();
    game.ticks(120);
    assert!(game.is_asleep(beside) && game.position(over).y < -0.6);
    assert_eq!(game.get::<Collider>(level).height([5, 5]), Some(-1.0));
}

#[test]
fn an_edit_that_is_impossible_is_an_error_and_changes_nothing() {
    let mut field = terrain(4.0, 2, |_, _| 0.0);
    assert_eq!(
        field.set_height([0, 3], 1.0),
        Err(ShapeError::OutOfRange { what: "row", index: 3, count: 3 })
    );
    assert_eq!(
        field.set_hole([2, 0], true),
        Err(ShapeError::OutOfRange { what: "column", index: 2, count: 2 })
    );
    assert!(matches!(field.set_height([1, 1], f32::NAN), Err(ShapeError::Point { index: 4, .. })));
    assert!(matches!(field.set_cell([0; 3], 1), Err(ShapeError::Kind { .. })));
    assert_eq!(field.height([1, 1]), Some(0.0));
    assert!(matches!(cube(1.0).set_height([0, 0], 1.0), Err(ShapeError::Kind { .. })));
    assert!(matches!(
        Collider::voxels(&[1; 7], [2; 3], Vec3::ONE),
        Err(ShapeError::Length { found: 7, needed: 8, .. })
    ));
    assert!(matches!(
        Collider::voxels(&[], [usize::MAX; 3], Vec3::ONE),
        Err(ShapeError::CellCount { .. })
    ));
}

#[test]
fn a_height_field_takes_no_more_of_a_snapshot_than_its_heights() {
    let size = |cells: usize| {
        let mut game = Game::new("");
        game.spawn((terrain(100.0, cells, |x, z| x.sin() * z.cos()),));
        reloaded(&mut game).1
    };
    // Lengths take a few bytes more to write.
    assert!(size(128) - size(1) <= 4 * 129 * 129);
}

fn set_heights(game: &Game, level: Entity, height: impl Fn(usize) -> f32) {
    let mut field = game.edit::<Collider>(level);
    (0..121).for_each(|at| field.set_height([at % 11, at / 11], height(at % 11)).unwrap());
}

#[test]
fn ground_that_is_raised_at_any_rate_lifts_all_that_is_on_it() {
    for (step, ticks) in [(0.01, 60), (0.08, 30), (0.3, 10), (5.0, 1)] {
        let mut game = Game::new("");
        let level = game.spawn((terrain(20.0, 10, |_, _| 0.0),));
        let stack = [0.25, 0.75, 1.25].map(|y| (game.dynamic(at(0.0, y), cube(0.5)), y));
        let pebble = (game.dynamic(at(3.0, 0.05), ball(0.05)), 0.05);
        let figure = (RigidBody::kinematic(), Collider::capsule(0.3, 1.8), Character::new());
        let walker = game.spawn(figure);
        game.world.insert_one(walker, at(-3.0, 0.92)).unwrap();
        let below =
            game.spawn((at(5.0, -2.0), RigidBody::dynamic().with_gravity_scale(0.0), cube(0.5)));
        game.ticks(60);
        for tick in 1..=ticks {
            set_heights(&game, level, |_| step * tick as f32);
            game.ticks(1);
        }
        game.ticks(90);
        for (body, height) in stack.into_iter().chain([pebble, (walker, 0.92)]) {
            assert_near(game.position(body).y - step * ticks as f32, height, 0.02);
        }
        assert_eq!(game.position(below).y, -2.0);
    }
}

#[test]
fn a_parked_vehicle_wakes_only_for_an_edit_under_its_wheels() {
    let mut game = Game::new("");
    let level = game.spawn((terrain(20.0, 10, |_, _| 0.0),));
    let places = [[-1.3, -0.8], [-1.3, 0.8], [1.3, -0.8], [1.3, 0.8]];
    let vehicle = Vehicle::new(places.map(|[x, z]| Wheel::new(xyz(x, -0.4, z), 0.35)));
    let car = game.spawn((at(0.0, 0.64), RigidBody::dynamic(), slab(4.0, 0.4, 1.8), vehicle));
    game.ticks(120);
    set_heights(&game, level, |column| if column == 0 { 1.0 } else { 0.0 });
    game.ticks(1);
    assert!(game.is_asleep(car));
    set_heights(&game, level, |_| -0.1);
    game.ticks(120);
    assert_near(game.position(car).y, 0.54, 2e-3);
}

//! What rests, stands.

use super::*;

/// Stacks `count` of a shape that is `height` tall. Checks that the stack keeps its height to 2%,
/// and that it sleeps within `ticks`.
#[track_caller]
fn assert_stands(shape: &Collider, height: f32, count: u8, ticks: u32) {
    let mut game = Game::new("time.tick_rate = 50");
    game.spawn(floor());
    let mut random = Random::new(count.into());
    let stack: Vec<_> = (0..count)
        .map(|level| {
            let mut aside = || 0.005 * height * random.between(-1.0, 1.0);
            let place = xyz(aside(), (f32::from(level) + 0.5) * height, aside());
            game.dynamic(Transform::from_position(place), shape.clone())
        })
        .collect();
    game.ticks(ticks);
    let heights: Vec<_> = stack.iter().map(|&body| game.position(body).y / height).collect();
    let case = format!("{count} of {height} m: {heights:?}");
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0] - 1.0).abs() < 0.05), "{case}");
    assert!((heights[heights.len() - 1] + 0.5) / f32::from(count) > 0.98, "{case}");
    assert_eq!(game.stats().awake, 0, "{case}");
}

#[test]
fn stacks_of_cubes_of_any_size_stand_and_sleep() {
    for (side, count) in [(0.002, 5), (0.01, 10), (0.05, 10), (0.2, 20), (1.0, 30), (30.0, 10)] {
        assert_stands(&cube(side), side, count, 250);
    }
}

#[test]
fn stacks_of_boards_and_coins_keep_their_height() {
    for (width, thickness, count) in [(2.4, 0.05, 20), (0.025, 0.002, 20), (1.0, 0.002, 10)] {
        assert_stands(&slab(width, thickness, 0.5 * width), thickness, count, 150);
    }
}

#[test]
fn a_crate_rests_on_small_blocks() {
    let mut game = Game::new("time.tick_rate = 50");
    game.spawn(floor());
    for nth in 0..2 * (AXES - 1) {
        let place = xyz(0.5 * (nth % 2) as f32 - 0.25, 0.05, 0.5 * (nth / 2) as f32 - 0.25);
        game.dynamic(Transform::from_position(place), cube(0.1));
    }
    let load = game.dynamic(at(0.0, 0.6), cube(1.0));
    game.ticks(150);
    assert_near(game.position(load).y, 0.6, 0.005);
    assert!(game.is_asleep(load));
}

#[test]
fn a_body_bears_a_thousand_times_its_mass_and_sleeps() {
    for (side, drop) in [(1.0, 0.0), (0.1, 0.0), (1.0, 1.0), (0.3, 0.3)] {
        let mut game = Game::new("");
        game.spawn(floor());
        let light = game.spawn((at(0.0, 0.5 * side), weighing(1.0), cube(side)));
        let heavy = game.spawn((at(0.0, 1.5 * side + drop), weighing(1000.0), cube(side)));
        let mut landed = false;
        for _ in 0..150 {
            game.ticks(1);
            let height = game.position(heavy).y / side;
            assert!(height > 1.25 && !(landed && height > 1.6), "{height} sides, from {drop} m");
            landed |= height < 1.5;
        }
        assert_near(game.position(heavy).y, 1.5 * side, 0.02 * side);
        assert!(game.is_asleep(light), "{side} m, from {drop} m");
    }
}

#[test]
fn a_tower_of_planks_stands_still_and_sleeps() {
    let mut game = Game::new("");
    game.spawn(floor());
    let mut planks = Vec::new();
    for (layer, side) in (0..10_u8).flat_map(|layer| [-1.9, 1.9].map(|side| (layer, side))) {
        let y = f32::from(layer) + 0.5;
        let (place, shape) = match layer % 2 {
            0 => (xy(side, y), slab(0.2, 1.0, 4.0)),
            _ if AXES == 2 && side < 0.0 => continue,
            _ => (xyz(0.0, y, side), slab(4.0, 1.0, 0.2)),
        };
        planks.push((game.dynamic(Transform::from_position(place), shape), place));
    }
    game.ticks(300);
    assert_eq!(game.stats().awake, 0);
    for (plank, place) in planks {
        assert_near(game.position(plank).distance(place), 0.0, 0.02);
    }
}

#[test]
fn a_small_stack_beside_a_large_pile_is_refined_and_the_pile_is_counted() {
    let mut game = Game::new("");
    game.spawn(floor());
    for (row, column) in (0..50_u8).flat_map(|row| (0..50 - row).map(move |column| (row, column))) {
        for wall in [0.0, 2.51] {
            let x = 0.05 * (f32::from(column) + 0.5 * f32::from(row)) + wall * 0.996;
            game.dynamic(at(x, 0.05 * (f32::from(row) + 0.5)), cube(0.05));
        }
    }
    let stack: Vec<_> = (0..10_u8)
        .map(|level| game.dynamic(at(-5.0, 0.05 * (f32::from(level) + 0.5)), cube(0.05)))
        .collect();
    game.ticks(10);
    let stats = game.stats();
    assert_eq!((stats.refined_bodies, stats.limited_bodies), (10, 2550));
    assert_near(game.position(stack[9]).y, 0.475, 0.01);
}

/// Spawns a brick pyramid of unit cubes, and gives its top.
fn pyramid(game: &mut Game, base: u8, x: f32) -> Entity {
    let bricks = (0..base).flat_map(|row| (0..base - row).map(move |column| [row, column]));
    let places = bricks
        .map(|it| it.map(f32::from))
        .map(|[row, column]| at(x + column + 0.5 * row, row + 0.5));
    places.map(|place| game.dynamic(place, cube(1.0))).reduce(|_, last| last).unwrap()
}

#[test]
fn a_pyramid_is_no_column_and_needs_no_finer_steps() {
    let mut game = Game::new("world.sleep = false");
    game.spawn(floor());
    let top = pyramid(&mut game, 10, 0.0);
    game.ticks(100);
    assert_eq!((game.stats().refined_bodies, game.stats().limited_bodies), (0, 0));
    assert_near(game.position(top).y, 9.5, 0.02);
}

#[test]
fn many_stacks_of_thin_plates_sink_no_more_than_one_may() {
    for (stacks, plates, thickness) in [(50_u8, 30_u8, 0.05), (120, 10, 0.02)] {
        let mut game = Game::new("");
        game.spawn((at(0.0, -0.5), slab(400.0, 1.0, 20.0)));
        let stack = |nth: u8| {
            let place = |level| at(1.5 * f32::from(nth), (f32::from(level) + 0.5) * thickness);
            let plate = |level| game.dynamic(place(level), slab(1.0, thickness, 1.0));
            (0..plates).map(plate).reduce(|_, top| top).unwrap()
        };
        let tops: Vec<_> = (0..stacks).map(stack).collect();
        game.ticks(120);
        let height = f32::from(plates) * thickness;
        for top in tops {
            assert_near(game.position(top).y + 0.5 * thickness, height, 0.02 * height);
        }
    }
}

#[test]
fn a_busy_world_still_bears_a_heavy_load_and_a_tall_column() {
    let mut game = Game::new("world.sleep = false");
    game.spawn((at(0.0, -0.5), slab(400.0, 1.0, 20.0)));
    (0..10_u8).for_each(|nth| _ = pyramid(&mut game, 10, 12.0 * f32::from(nth)));
    let loads = (0..20_u8).map(|nth| {
        let x = -10.0 - 2.0 * f32::from(nth);
        game.spawn((at(x, 0.5), weighing(1.0), cube(1.0)));
        game.spawn((at(x, 1.5), weighing(1000.0), cube(1.0)))
    });
    let loads: Vec<_> = loads.collect();
    let column = (0..40_u8).map(|level| game.dynamic(at(-70.0, f32::from(level) + 0.5), cube(1.0)));
    let top = column.reduce(|_, last| last).unwrap();
    game.ticks(300);
    assert!(game.stats().contacts > 1024);
    loads.iter().for_each(|&load| assert_near(game.position(load).y, 1.5, 0.02));
    assert_near(game.position(top).distance(xy(-70.0, 39.5)), 0.0, 0.2);
}

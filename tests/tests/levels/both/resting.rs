use super::*;

#[test]
fn each_shape_lands_on_a_level_and_sleeps_there() {
    for cells in [1, 10, 100] {
        for shape in shapes(1.0) {
            let mut game = Game::new("");
            game.spawn((terrain(10.0, cells, |_, _| 2.0),));
            let body = game.dynamic(at(0.0, 3.0), shape);
            game.ticks(90);
            assert!(game.is_asleep(body));
            assert_near(game.position(body).distance(xy(0.0, 2.5)), 0.0, 0.01);
        }
    }
}

#[test]
fn a_valley_holds_a_ball_by_both_sides_and_two_ridges_bear_a_plank() {
    let mut game = Game::new("");
    game.spawn((outlined(&[[-4.0, 0.0], [-2.0, 2.0], [0.0, 0.0], [2.0, 2.0], [4.0, 0.0]]),));
    let round = game.dynamic(at(0.0, 1.0), ball(0.5));
    let plank = game.dynamic(at(0.3, 2.5), slab(6.0, 0.2, 1.5));
    game.ticks(120);
    assert!(game.is_asleep(round) && game.is_asleep(plank));
    assert_near(game.position(round).distance(xy(0.0, 0.5 * 2_f32.sqrt())), 0.0, 0.01);
    assert_near(game.position(plank).distance(xy(0.3, 2.1)), 0.0, 0.01);
}

#[test]
fn a_stack_stands_on_a_level_and_sleeps() {
    let mut game = Game::new("");
    game.spawn((terrain(10.0, 33, |_, _| 0.0),));
    let boxes: Vec<_> =
        (0..8).map(|nth| game.dynamic(at(0.0, 0.5 + nth as f32), cube(1.0))).collect();
    game.ticks(240);
    assert!(game.is_asleep(boxes[7]));
    assert_near(game.position(boxes[7]).distance(xy(0.0, 7.5)), 0.0, 0.05);
}

/// Thirty bodies, falling onto hills.
fn rubble(settings: &str) -> (Game, Vec<Entity>) {
    let (mut game, mut random) = (Game::new(settings), Random::new(3));
    game.spawn((terrain(40.0, 60, hills),));
    let drop = |(nth, shape): (usize, Collider)| {
        let (x, y) = (2.5 * (nth % 10) as f32 - 11.0, 4.0 + 1.5 * (nth / 10) as f32);
        let position = xyz(x, y, random.between(-8.0, 8.0));
        let pose = Transform { position, rotation: any_rotation(&mut random) };
        game.dynamic(pose, shape.with_rolling_resistance(0.1))
    };
    let bodies = shapes(0.8).into_iter().cycle().take(30).enumerate().map(drop).collect();
    (game, bodies)
}

#[test]
fn rubble_comes_to_rest_on_hills_and_sleeps() {
    let (mut game, bodies) = rubble("");
    game.ticks(900);
    for body in bodies {
        let position = game.position(body);
        let (x, z) = over(position);
        assert!(game.is_asleep(body), "at {position}: {}", game.velocity(body));
        // The thinnest is a capsule of radius 0.24, and the pieces cut the curves by up to 0.05.
        assert!(position.y > hills(x, z) + 0.24 - 0.05, "{position}");
    }
}

#[test]
fn rubble_goes_on_alike_from_a_stored_snapshot() {
    let (mut game, _) = rubble("world.threads = 2");
    game.ticks(70);
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    let stored = postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap();
    let mut other = Game::new("world.threads = 1");
    Rollback::new().restore(&mut other.schedule, &mut other.world, &stored).unwrap();
    [&mut game, &mut other].into_iter().for_each(|game| game.ticks(60));
    assert_eq!(game.hash(), other.hash());
}

#[test]
fn a_sleeper_falls_when_its_level_goes() {
    let mut game = Game::new("");
    let level = game.spawn((terrain(10.0, 10, |_, _| 0.0),));
    let body = game.dynamic(at(0.0, 0.5), cube(1.0));
    game.ticks(60);
    assert!(game.is_asleep(body));
    game.world.despawn(level).unwrap();
    game.ticks(30);
    assert_near(game.position(body).y, 0.5 - 0.125 * GRAVITY, 0.1);
}

#[test]
fn a_dynamic_level_is_set_aside_by_name() {
    let mut game = Game::new("");
    let level = game.spawn((RigidBody::dynamic(), terrain(10.0, 2, hills)));
    game.ticks(1);
    let [report] = &game.events::<SetAside>()[..] else { panic!("one report") };
    assert!(report.entity() == level && report.to_string().contains("only a static or kinematic"));
}

#[test]
fn a_long_body_across_a_shallow_valley_rests_on_both_slopes_and_sleeps() {
    let lying = at(0.0, 0.0).with_rotation(turn(std::f32::consts::FRAC_PI_2));
    for slope in [0.002, 0.02, 0.1] {
        for shape in [slab(2.0, 0.5, 0.5), Collider::capsule(0.25, 2.0).with_offset(lying)] {
            let mut game = Game::new("");
            game.spawn((terrain(10.0, 34, |x, _| slope * x.abs()),));
            let body = game.dynamic(at(0.1, 0.4), shape);
            game.ticks(120);
            assert!(game.is_asleep(body), "{slope}: {}", game.velocity(body));
        }
    }
}

#[test]
fn a_box_that_creeps_over_an_edge_tips_as_its_middle_passes() {
    let tiles = [-2.5, -1.5, -0.5].map(|x| (at(x, -0.5), slab(1.0, 1.0, 4.0)));
    let ledge = [(at(0.0, 0.0), outlined(&[[-3.0, 0.0], [-0.3, 0.0], [0.0, 0.0], [0.0, -3.0]]))];
    for level in [&tiles[..], &ledge] {
        let mut game = Game::new("world.sleep = false");
        level.iter().for_each(|(place, part)| _ = game.spawn((*place, part.clone())));
        let body = game.launch(at(-0.2, 1.0), moving(0.03, 0.0), cube(2.0).with_friction(0.0));
        // Its middle is over the edge after 400 ticks.
        game.ticks(360);
        assert_near(game.position(body).y, 1.0, 0.005);
        game.ticks(240);
        assert!(game.position(body).y < 0.0, "{}", game.position(body));
    }
}

#[test]
fn a_plank_that_lies_awake_on_two_tiles_tips_when_one_goes() {
    let mut game = Game::new("world.sleep = false");
    let tiles = [-1.0, 1.0].map(|x| game.spawn((at(x, -0.5), cube(1.0))));
    let plank = game.dynamic(at(0.0, 0.1), slab(3.0, 0.2, 0.5));
    game.ticks(60);
    assert_near(game.position(plank).y, 0.1, 0.005);
    game.world.despawn(tiles[1]).unwrap();
    game.ticks(1);
    assert!(game.velocity(plank).y < -0.03, "{}", game.velocity(plank));
}

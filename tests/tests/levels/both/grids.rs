use super::sliding::assert_crosses;
use super::*;

#[test]
fn nothing_catches_between_cells() {
    let floor = grid([200, 2], 0.25, |x, _| 1 + (x % 3) as u8).with_offset(at(-25.0, -0.5));
    for shape in [ball(0.45), cube(0.9), Collider::rounded_cuboid(Vector::splat(0.9), 0.1)] {
        assert_crosses(std::slice::from_ref(&floor), &shape, Vector::X);
    }
}

#[test]
fn a_box_falls_freely_down_a_shaft_that_it_just_fits() {
    let mut game = Game::new("");
    game.spawn((grid([3, 30], 1.0, |x, _| (x != 1).into()),));
    let body = game.dynamic(at(1.5, 28.0), cube(1.0).with_friction(0.0));
    game.ticks(120);
    assert_near(game.position(body).y, 28.0 - 2.0 * GRAVITY, 0.02 * GRAVITY);
}

#[test]
fn a_cell_that_is_emptied_wakes_only_what_was_on_it_and_rolls_back() {
    let mut game = Game::new("");
    let level = game.spawn((grid([20, 1], 1.0, |_, _| 1),));
    let [over, beside] = [5.5, 7.5].map(|x| game.dynamic(at(x, 1.4), cube(0.8)));
    game.ticks(60);
    let (mut rollback, mut snapshot, before) = (Rollback::new(), Snapshot::default(), game.hash());
    rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();

    let dig = |game: &mut Game| {
        set_cell(&mut game.edit::<Collider>(level), [5, 0], 0);
        game.ticks(1);
        assert!(!game.is_asleep(over) && game.is_asleep(beside));
        game.ticks(60);
        assert!(game.position(over).y < -3.0);
        game.hash()
    };
    let after = dig(&mut game);
    assert_eq!(reloaded(&mut game).0.hash(), after);
    rollback.restore(&mut game.schedule, &mut game.world, &snapshot).unwrap();
    assert_eq!((game.hash(), under(&mut game, 5.95).map(|hit| hit.entity)), (before, Some(level)));
    assert_eq!(dig(&mut game), after);
}

#[test]
fn a_body_in_a_cell_that_is_filled_is_pushed_out() {
    let mut game = Game::new("");
    let level = game.spawn((grid([9, 3], 1.0, |x, y| (y == 0 || (y == 1 && x != 4)).into()),));
    let body = game.dynamic(at(4.5, 1.3), ball(0.3));
    game.ticks(60);
    set_cell(&mut game.edit::<Collider>(level), [4, 1], 1);
    game.ticks(180);
    assert_near(game.position(body).distance(xy(4.5, 2.3)), 0.0, 0.02);
}

#[test]
fn a_grid_has_an_inside() {
    let mut game = Game::new("");
    game.spawn((grid([4, 2], 1.0, |x, y| (x + y) as u8),));
    game.ticks(1);
    let holds = |game: &mut Game, x, y| {
        let mut hits = [QueryHit::BLANK];
        let found =
            query(game, |queries| queries.overlap_point(xy(x, y), QueryFilter::SOLID, &mut hits));
        (found > 0).then_some(hits[0].material)
    };
    let found = [(0.5, 0.5), (2.5, 1.5), (4.5, 0.5)].map(|(x, y)| holds(&mut game, x, y));
    assert_eq!(found, [None, Some(3), None]);
}

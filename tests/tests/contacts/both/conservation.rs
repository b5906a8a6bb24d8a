//! Symmetry and conservation hold.

use super::*;

#[test]
fn a_cube_dropped_flat_ends_where_it_started() {
    for (height, restitution) in [(1.0, 0.3), (3.0, 0.0), (5.0, 0.3), (8.0, 0.6)] {
        let mut game = Game::new("");
        game.spawn(floor());
        let body = game.dynamic(at(0.0, height + 0.5), cube(1.0).with_restitution(restitution));
        game.ticks(360);
        assert_near(game.position(body).distance(xy(0.0, 0.5)), 0.0, 0.005);
    }
}

#[test]
fn a_blow_travels_along_a_row_and_the_last_leaves_with_it() {
    for (count, speed, gap) in [(4_u8, 1.0, 0.001), (10, 8.0, 0.0), (3, 0.3, 0.01)] {
        for shape in [ball(0.5), cube(1.0)] {
            let shape = shape.with_restitution(1.0).with_friction(0.0);
            let mut game = Game::new(WEIGHTLESS);
            let mut row = vec![game.launch(at(-1.2, 0.0), moving(speed, 0.0), shape.clone())];
            row.extend(
                (0..count)
                    .map(|nth| game.dynamic(at(f32::from(nth) * (1.0 + gap), 0.0), shape.clone())),
            );
            game.ticks(60);
            let speeds: Vec<_> = row.iter().map(|&body| game.velocity(body).x / speed).collect();
            let (last, others) = speeds.split_last().unwrap();
            assert!(
                (last - 1.0).abs() < 0.02 && others.iter().all(|it| it.abs() < 0.02),
                "{speeds:?}"
            );
        }
    }
}

#[test]
fn a_ball_that_hits_two_at_once_sends_them_off_alike() {
    let mut game = Game::new(WEIGHTLESS);
    let shape = ball(0.5).with_restitution(1.0).with_friction(0.0);
    let cue = game.launch(at(-2.0, 0.0), moving(5.0, 0.0), shape.clone());
    let [left, right] = [0.501, -0.501].map(|y| game.dynamic(at(0.0, y), shape.clone()));
    game.ticks(30);
    // Momentum and energy leave the cue ball a fifth of its speed, backwards.
    assert_near(game.velocity(cue).distance(xy(-1.0, 0.0)), 0.0, 0.05);
    assert_near(game.velocity(left).length(), game.velocity(right).length(), 0.03);
}

#[test]
fn friction_holds_a_crate_to_the_inside_of_a_turning_wall() {
    let (radius, rate) = (3.0, 4.0);
    let mut game = Game::new("");
    let wall = slab(0.2, 4.0, 4.0).with_offset(at(radius + 0.35, 0.0)).with_friction(1.0);
    let drum = game.spawn((at(0.0, 0.0), spinning(rate), RigidBody::kinematic(), wall));
    let velocity = Velocity { linear: xy(0.0, radius * rate), angular: about_z(rate) };
    let load = game.launch(at(radius, 0.0), velocity, cube(0.5).with_friction(1.0));
    game.ticks(600);
    assert_near(local(&game, drum, game.position(load)).distance(xy(radius, 0.0)), 0.0, 0.03);
}

#[test]
fn a_blow_passes_whole_along_a_row_at_any_speed_and_at_any_moment_of_a_tick() {
    // At 5 m/s the first hit falls on the very end of a tick.
    for (size, speed) in [(1.0, 5.0), (1.0, 5.01), (0.057, 3.0), (0.057, 12.0)] {
        let mut game = Game::new(WEIGHTLESS);
        let shape = ball(0.5 * size).with_restitution(1.0).with_friction(0.0);
        game.launch(at(-2.0 * size, 0.0), moving(speed, 0.0), shape.clone());
        let row = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| game.dynamic(at(x * size, 0.0), shape.clone()));
        game.ticks(30);
        assert_near(game.velocity(row[4]).x / speed, 1.0, 0.02);
    }
}

#[test]
fn a_blow_crosses_a_row_within_a_tick_beside_thousands_of_idle_elastic_contacts() {
    for shape in [ball(0.5), cube(1.0)] {
        let mut game = Game::new(&format!("{WEIGHTLESS}\nworld.sleep = false"));
        let shape = shape.with_restitution(1.0).with_friction(0.0);
        for (x, y) in (0..70_u8).flat_map(|y| (0..70_u8).map(move |x| (x, y))) {
            game.dynamic(at(f32::from(x), 5.0 + 1.5 * f32::from(y)), shape.clone());
        }
        game.launch(at(-1.02, 0.0), moving(2.0, 0.0), shape.clone());
        let row: Vec<_> =
            (0..32_u8).map(|x| game.dynamic(at(f32::from(x), 0.0), shape.clone())).collect();
        game.ticks(1);
        assert!(game.stats().contacts > 4000);
        assert_near(game.velocity(row[row.len() - 1]).x, 2.0, 0.04);
    }
}

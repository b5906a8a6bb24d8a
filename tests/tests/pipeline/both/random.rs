use std::collections::HashSet;

use super::*;

/// Has every body draw, and gives what each of `bodies` drew.
fn draw(game: &mut Game, bodies: &[Entity]) -> Vec<u64> {
    let mut drawn = Vec::new();
    let run = |mut all: BodiesMut| {
        all.with_sleepers().par_for_each_into(&mut drawn, |mut body, drawn| {
            drawn.push((body.entity(), body.random().next_u64()));
        });
    };
    game.schedule.run(&mut game.world, run).unwrap();
    drawn.sort_unstable();
    let of = |body| drawn[drawn.binary_search_by_key(body, |drawn| drawn.0).unwrap()].1;
    bodies.iter().map(of).collect()
}

fn swarm(toml: &str) -> (Game, Vec<Entity>) {
    let mut game = Game::new(toml);
    let bodies = (0..2500).map(|nth| game.dynamic(in_wall(nth, 2.0), ball(0.5))).collect();
    game.ticks(1);
    (game, bodies)
}

#[test]
fn streams_follow_the_seed_and_not_the_threads() {
    let [one, many, reseeded] =
        ["world.threads = 1", "world.threads = 3", "world.seed = 1"].map(|toml| {
            let (mut game, bodies) = swarm(toml);
            [draw(&mut game, &bodies), draw(&mut game, &bodies)].concat()
        });
    assert!(one == many);
    assert_eq!(one.iter().chain(&reseeded).collect::<HashSet<_>>().len(), 10_000);
    // Each bit is set in half of 5,000 draws, give or take five standard deviations.
    for bit in 0..64 {
        let set = one.iter().filter(|&&number| number >> bit & 1 == 1).count();
        assert!(set.abs_diff(2500) < 177, "bit {bit} is set in {set}");
    }
}

#[test]
fn one_body_drawing_leaves_the_others_streams_alone() {
    let [(mut quiet, bodies), (mut greedy, _)] = [swarm(""), swarm("")];
    greedy.push(bodies[0], |body| _ = body.random());
    assert_ne!(quiet.hash(), greedy.hash());
    let (quiet, greedy) = (draw(&mut quiet, &bodies), draw(&mut greedy, &bodies));
    assert!(quiet[0] != greedy[0] && quiet[1..] == greedy[1..]);
}

#[test]
fn newcomers_draw_the_same_in_whatever_order_they_came() {
    let runs = [false, true].map(|backwards| {
        let mut game = Game::new("");
        let mut places: Vec<_> = (0..20).map(|nth| in_wall(nth, 2.0)).collect();
        if backwards {
            places.reverse();
        }
        let mut bodies: Vec<_> = places.into_iter().map(|at| game.dynamic(at, ball(0.5))).collect();
        if backwards {
            bodies.reverse();
        }
        game.frame(0.0);
        draw(&mut game, &bodies)
    });
    assert_eq!(runs[0], runs[1]);
}

#[test]
fn the_sparks_of_a_fountain_all_draw_differently() {
    let mut game = Game::new("");
    let mut drawn = HashSet::new();
    for _ in 0..5 {
        let sparks: Vec<_> = (0..20).map(|_| game.dynamic(at(0.0, 0.0), ball(0.1))).collect();
        game.frame(0.0);
        drawn.extend(draw(&mut game, &sparks));
        game.ticks(1);
        drawn.extend(draw(&mut game, &sparks));
    }
    assert_eq!(drawn.len(), 200);
}

//! Several simulations in one process.

use scree_tests::{d2, d3};

fn games() -> (d2::Game, d3::Game, d3::Game) {
    let (mut flat, mut deep) = (d2::Game::new(""), d3::Game::new(""));
    let mut moon = d3::Game::new("world.gravity = [0, -1.6]\ntime.substeps = 2");
    flat.spawn(d2::floor());
    deep.spawn(d3::floor());
    moon.spawn(d3::floor());
    for level in 0..10 {
        let (x, y) = (0.3 * level as f32, 1.0 + 1.1 * level as f32);
        flat.dynamic(d2::at(x, y), d2::cube(1.0));
        deep.dynamic(d3::at(x, y), d3::cube(1.0));
        moon.dynamic(d3::at(x, y), d3::ball(0.5));
    }
    (flat, deep, moon)
}

#[test]
fn simulations_in_one_process_do_not_affect_each_other() {
    let (mut flat, mut deep, mut moon) = games();
    flat.ticks(90);
    deep.ticks(90);
    moon.ticks(90);
    let alone = [flat.hash(), deep.hash(), moon.hash()];

    let (mut flat, mut deep, mut moon) = games();
    for _ in 0..90 {
        moon.ticks(1);
        flat.ticks(1);
        deep.ticks(1);
    }
    assert_eq!([flat.hash(), deep.hash(), moon.hash()], alone, "taking turns");

    let runs = [0, 1].map(|_| {
        std::thread::spawn(|| {
            let (mut flat, mut deep, _) = games();
            flat.ticks(90);
            deep.ticks(90);
            [flat.hash(), deep.hash()]
        })
    });
    for run in runs {
        assert_eq!(run.join().unwrap(), alone[..2], "on threads of their own");
    }
}

#[test]
fn components_moved_to_another_world_start_a_body_there() {
    let (mut here, mut there) = (d3::Game::new(""), d3::Game::new(""));
    let traveller = here.dynamic(d3::at(0.0, 0.0), d3::ball(0.5));
    here.ticks(30);
    let traveller = there.spawn(here.world.take(traveller).unwrap());
    here.ticks(1);
    there.ticks(30);
    assert_eq!((here.stats().bodies, there.stats().bodies), (0, 1));
    d3::assert_near(there.velocity(traveller).y, -d3::GRAVITY, 1e-3);
}

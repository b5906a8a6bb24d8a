use scree_physics::Random;

use super::random_play::{Playground, play};
use super::*;

/// Walkers and crates all over the playground. `stride` picks the order in which they are spawned.
fn crowd(game: &mut Game, count: usize, stride: usize) -> (Playground, Vec<Entity>) {
    let (playground, mut players) = (Playground::build(game), vec![Entity::DANGLING; count]);
    for nth in (0..count).map(|nth| nth * stride % count) {
        let (column, row) = ((nth % 50) as f32, (nth / 50) as f32);
        let place = xyz(0.8 * column - 18.0, 2.6 + 0.65 * row, (nth % 7) as f32 - 3.0);
        let figure = if nth % 2 == 0 { Collider::capsule(0.2, 0.6) } else { cube(0.4) };
        let character = walking((nth % 5) as f32 - 2.0).with_step_height(0.1);
        let transform = Transform::from_position(place);
        players[nth] = game.spawn((transform, RigidBody::kinematic(), figure, character));
    }
    (0..20).for_each(|nth| _ = game.dynamic(at(2.0 * nth as f32 - 16.0, 2.0), cube(0.5)));
    (playground, players)
}

/// The hash and the contacts that began, in each of these ticks.
fn record(
    game: &mut Game,
    (playground, players): &(Playground, Vec<Entity>),
    ticks: std::ops::Range<u32>,
) -> Vec<(u64, Vec<Vector>)> {
    let tick = |tick: u32| {
        let mut random = Random::new(tick.into());
        playground.animate(game, tick);
        players.iter().for_each(|&player| play(&mut game.edit(player), &mut random));
        game.ticks(1);
        (game.hash(), game.events::<CollisionEnter>().iter().map(|it| it.point()).collect())
    };
    ticks.map(tick).collect()
}

#[test]
fn a_thousand_characters_give_one_hash_at_any_thread_count_and_order_of_spawning() {
    let run = |threads: usize, stride| {
        let mut game = Game::new(&format!("world.threads = {threads}"));
        let crowd = crowd(&mut game, 1000, stride);
        let record = record(&mut game, &crowd, 0..60);
        assert_eq!(game.schedule.pool().jobs_shared() > 0, threads > 1);
        record
    };
    let expected = run(1, 1);
    assert!(expected.iter().map(|tick| tick.1.len()).sum::<usize>() > 300);
    assert!(run(2, 1) == expected);
    assert!(run(2, 7) == expected);
}

#[test]
fn characters_go_on_identically_from_a_snapshot_here_and_in_another_game() {
    let mut game = Game::new("");
    let crowd = crowd(&mut game, 50, 1);
    game.edit::<Character>(crowd.1[1]).set_skin(0.0);
    record(&mut game, &crowd, 0..70);
    game.edit::<Character>(crowd.1[1]).set_skin(0.02);
    game.edit::<Character>(crowd.1[0]).move_by(xy(0.2, 0.0));
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    let (saved, expected) = (game.hash(), record(&mut game, &crowd, 70..130));
    game.world.despawn(crowd.1[3]).unwrap();
    game.ticks(1);

    let stored = postcard::from_bytes(&postcard::to_stdvec(&snapshot).unwrap()).unwrap();
    for (mut game, snapshot) in [(game, snapshot), (Game::new(""), stored)] {
        Rollback::new().restore(&mut game.schedule, &mut game.world, &snapshot).unwrap();
        assert_eq!(game.hash(), saved);
        assert!(record(&mut game, &crowd, 70..130) == expected);
    }
}

#[test]
fn a_character_steered_from_a_tick_system_has_the_same_bits_at_any_frame_rate() {
    #[system(group = FixedStep)]
    fn steer(time: Res<Time>, mut characters: Query<&mut Character>) {
        let mut random = Random::new(time.tick());
        characters.iter_mut().for_each(|character| play(character, &mut random));
    }
    let run = |rate: u32| {
        let mut game = Game::with("", steer);
        Playground::build(&mut game);
        let player = game.player(-22.0, 0.0, walking(3.0));
        game.frames(4 * rate, rate.into());
        (game.hash(), game.get::<Character>(player))
    };
    assert_eq!([run(15), run(144)], [run(60), run(60)]);
}

#[test]
fn walking_allocates_nothing() {
    let mut game = Game::new("world.threads = 1");
    game.spawn((at(0.0, 0.0), terrain(&[0.0; 41])));
    game.spawn(block([1.0, 2.0], [0.0, 0.2]));
    let player = game.player(0.0, 0.0, Character::new());
    let mut pace = || {
        for speed in [4.0, -4.0] {
            game.edit::<Character>(player).set_desired_velocity(xy(speed, 0.0));
            game.grounded_ticks(player, 45);
        }
    };
    (0..2).for_each(|_| pace());
    assert_eq!(allocation_counter::measure(pace).count_total, 0);
}

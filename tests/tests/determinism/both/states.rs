//! A game's states go back with the rest.

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Mode {
    Playing,
    Paused,
}

#[system(group = OnEnter(Mode::Playing))]
fn start_round(mut score: ResMut<Score>, mut commands: Commands) {
    score.0 += 1;
    commands.spawn((During(Mode::Playing),));
}

#[system(group = OnEnter(Mode::Paused))]
fn show_menu(mut commands: Commands) {
    commands.spawn((During(Mode::Paused),));
}

fn game_with_modes() -> Game {
    let states = States::new(Mode::Playing).pause_in(Mode::Paused);
    let systems = (Physics::new(settings("")), states, start_round, show_menu);
    Game::of(Schedule::builder().add(systems).insert_resource(Score(0)))
}

fn with_modes() -> Rollback {
    rollback().with_state::<Mode>("mode")
}

/// The state, those of the entities that end with one, the rounds begun, and the tick.
fn situation(game: &mut Game) -> (Mode, Vec<Mode>, u32, u64) {
    let scoped = game.world.query_mut::<&During<Mode>>().into_iter().map(|it| it.0.clone());
    let mode = game.schedule.resource::<State<Mode>>().get().clone();
    (
        mode,
        scoped.collect(),
        game.schedule.resource::<Score>().0,
        game.schedule.resource::<Time>().tick(),
    )
}

#[test]
fn a_restore_ends_a_later_pause_and_enters_nothing_again() {
    let mut game = game_with_modes();
    game.ticks(2);
    let snapshot = game.save_with(&mut with_modes());
    for snapshot in [&snapshot, &stored(&snapshot)] {
        game.schedule.resource_mut::<NextState<Mode>>().set(Mode::Paused);
        game.ticks(1);
        assert_eq!(situation(&mut game).1, [Mode::Paused]);

        game.try_restore(&mut with_modes(), snapshot).unwrap();
        game.ticks(3);
        assert_eq!(situation(&mut game), (Mode::Playing, vec![Mode::Playing], 1, 5));
    }
}

#[test]
fn a_change_that_was_asked_for_is_saved_and_a_later_request_is_not() {
    let mut game = game_with_modes();
    game.ticks(2);
    let calm = stored(&game.save_with(&mut with_modes()));
    game.schedule.resource_mut::<NextState<Mode>>().set(Mode::Paused);
    let asking = stored(&game.save_with(&mut with_modes()));
    game.try_restore(&mut with_modes(), &calm).unwrap();
    game.ticks(1);
    assert_eq!(situation(&mut game).0, Mode::Playing);

    let mut other = game_with_modes();
    other.try_restore(&mut with_modes(), &asking).unwrap();
    other.ticks(1);
    assert_eq!(situation(&mut other), (Mode::Paused, vec![Mode::Paused], 1, 2));
}

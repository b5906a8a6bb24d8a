//! Events that a tick system has yet to read are part of a snapshot.

use ggrs::{GgrsRequest, SessionBuilder};

use super::*;

/// Sent after physics, and read in the next tick.
#[derive(Clone, Serialize, Deserialize)]
struct Bonus(u32);

/// The same, but it cannot be cloned.
struct Prize(u32);

/// How many trigger events and bonuses a frame system has heard.
#[derive(Default)]
struct Shown(usize, usize);

#[system(group = FixedStep, before = PhysicsStepGroup)]
fn count_before(
    (mut enters, mut hits): (Events<TriggerEnter>, Events<CollisionEnter>),
    (mut bonuses, mut prizes): (Events<Bonus>, Events<Prize>),
    mut score: ResMut<Score>,
) {
    score.0 += (enters.read().count() + 10_000 * hits.read().count()) as u32;
    score.0 += bonuses.read().map(|it| it.0).chain(prizes.read().map(|it| it.0)).sum::<u32>();
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn reward_after(
    mut enters: Events<TriggerEnter>,
    mut bonuses: EventWriter<Bonus>,
    mut prizes: EventWriter<Prize>,
) {
    for _ in enters.read() {
        bonuses.send(Bonus(10));
        prizes.send(Prize(100));
    }
}

#[system(group = Initialization)]
fn show(mut enters: Events<TriggerEnter>, mut bonuses: Events<Bonus>, mut shown: ResMut<Shown>) {
    shown.0 += enters.read().count();
    shown.1 += bonuses.read().count();
}

fn scoring_game() -> Game {
    let systems = (Physics::new(settings("")), count_before, reward_after, show);
    let builder = Schedule::builder().add(systems).insert_resource(Score(0));
    Game::of(builder.insert_resource(Shown::default()))
}

fn with_events() -> Rollback {
    rollback().with_stored_event::<Bonus>("bonus").with_event::<Prize>()
}

/// A game whose first tick has raised one trigger event, and its snapshot.
fn just_triggered() -> (Game, Snapshot) {
    let mut game = scoring_game();
    game.spawn((at(0.0, 0.0), cube(4.0).with_sensor(true)));
    game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    let snapshot = game.save_with(&mut with_events());
    (game, snapshot)
}

fn score_after(game: &mut Game, snapshot: &Snapshot) -> u32 {
    game.try_restore(&mut with_events(), snapshot).unwrap();
    game.ticks(3);
    game.schedule.resource::<Score>().0
}

#[test]
fn tick_readers_hear_their_unread_events_again_and_frame_readers_do_not() {
    let (mut game, snapshot) = just_triggered();
    game.ticks(3);
    assert_eq!(game.schedule.resource::<Score>().0, 111);
    for _ in 0..2 {
        assert_eq!(score_after(&mut game, &snapshot), 111);
    }
    // The prize is not stored.
    assert_eq!(score_after(&mut game, &stored(&snapshot)), 11);
    let shown = game.schedule.resource::<Shown>();
    assert_eq!((shown.0, shown.1), (1, 1));
}

#[test]
fn unread_events_reach_the_tick_readers_of_another_schedule() {
    let (_, snapshot) = just_triggered();
    for snapshot in [stored(&snapshot), snapshot] {
        let mut other = scoring_game();
        assert_eq!(score_after(&mut other, &snapshot), 11);
        assert_eq!(other.schedule.resource::<Shown>().0, 0);
    }
}

#[test]
fn a_frame_reader_still_hears_what_was_sent_before_the_snapshot() {
    let (mut game, snapshot) = just_triggered();
    game.schedule.run_ticks(&mut game.world, 2).unwrap();
    assert_eq!(score_after(&mut game, &snapshot), 111);
    let shown = game.schedule.resource::<Shown>();
    assert_eq!((shown.0, shown.1), (1, 1));
}

#[test]
fn unread_reports_of_bad_values_and_broken_joints_are_stored_whole() {
    #[derive(Default)]
    struct Heard(Vec<String>);

    #[system(group = FixedStep, before = PhysicsStepGroup)]
    fn listen(
        mut bad: Events<SetAside>,
        mut broken: Events<JointBroken>,
        mut heard: ResMut<Heard>,
    ) {
        heard.0.extend(bad.read().map(|it| format!("{it:?}")));
        heard.0.extend(broken.read().map(|it| format!("{it:?}")));
    }
    let [mut game, mut other] = [(); 2].map(|()| {
        let builder = Schedule::builder().add((Physics::new(settings("")), listen));
        Game::of(builder.insert_resource(Heard::default()))
    });
    let (hook, weight) =
        (game.spawn((at(0.0, 3.0), cube(1.0))), game.dynamic(at(0.0, 0.0), cube(1.0)));
    game.spawn((swivel(hook, weight).with_break_force(0.1),));
    game.ticks(1);
    game.spawn((RigidBody::dynamic(), ball(-1.0), Name::new("misshapen")));
    other.restore(&stored(&game.save()));
    let [heard, again] = [game, other].map(|mut game| {
        game.ticks(1);
        std::mem::take(&mut game.schedule.resource_mut::<Heard>().0)
    });
    assert_eq!((heard.len(), again), (2, heard));
}

struct Session;

impl ggrs::Config for Session {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

#[test]
fn a_game_that_reads_events_before_physics_passes_the_sync_test_of_ggrs() {
    let (mut game, mut rollback) = (scoring_game(), with_events());
    game.spawn(floor());
    game.spawn((at(2.0, 0.5), slab(20.0, 1.0, 20.0).with_sensor(true)));
    heap(&mut game, 10, 1.6);
    let builder = SessionBuilder::<Session>::new().with_num_players(1).unwrap();
    let mut session = builder.with_check_distance(5).start_synctest_session().unwrap();
    for frame in 0..90_u8 {
        session.add_local_input(0, u8::from(frame % 20 == 0)).unwrap();
        for request in session.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let snapshot = game.save_with(&mut rollback);
                    let score = game.schedule.resource::<Score>().0;
                    let checksum = u128::from(game.hash()) << 32 | u128::from(score);
                    cell.save(frame, Some(snapshot), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    game.try_restore(&mut rollback, &cell.load().unwrap()).unwrap();
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if inputs[0].0 == 1 {
                        game.dynamic(at(-3.0, 1.7), ball(0.5));
                    }
                    game.schedule.run_ticks(&mut game.world, 1).unwrap();
                }
            }
        }
    }
    let score = game.schedule.resource::<Score>().0;
    assert!(score > 10_000 && score % 10_000 >= 5 * 111, "{score}");
}

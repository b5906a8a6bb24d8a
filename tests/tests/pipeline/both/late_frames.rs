//! The report on a game with physics, and pausing one.

use super::*;

struct Camera(Vector);
struct Shot;
struct Fired;

#[system(group = LateSimulation)]
fn follow(players: Query<With<&Transform, &RigidBody>>, mut camera: ResMut<Camera>) {
    players.iter().for_each(|transform| camera.0 = transform.position);
}

#[system(group = LateSimulation)]
fn steer(mut walkers: Query<(&Transform, &mut Velocity)>) {
    walkers.iter_mut().for_each(|(transform, velocity)| velocity.linear.x = -transform.position.x);
}

#[system]
fn fire(mut commands: Commands, mut fired: EventWriter<Fired>) {
    commands.spawn((Shot,));
    fired.send(Fired);
}

#[system(after = fire)]
fn aim(_shots: Query<&mut Shot>) {}

#[system(group = Initialization)]
fn bang(mut fired: Events<Fired>) {
    fired.read().for_each(drop);
}

fn lags(systems: impl SystemBundle) -> Vec<String> {
    let builder = Schedule::builder().add(Physics::new(settings(""))).add(systems);
    let game = Game::of(builder.insert_resource(Camera(Vector::ZERO)));
    let report = game.schedule.graph().report();
    assert_eq!(report.ambiguities.len() + report.implied.len() + report.unrelated.len(), 0);
    report.lags.iter().map(|lag| format!("{}: {}", lag.reader, lag.mend)).collect()
}

#[test]
fn each_kind_of_lag_is_named_with_its_mend_and_the_mends_end_them() {
    let mut found = lags((follow, steer, fire, aim, bang));
    found.sort();
    let expected = [
        "aim: declare `apply_commands` on aim",
        "bang: move bang to `group = Simulation`, with `after = fire`",
        "follow: move follow to `group = Simulation`",
    ];
    assert_eq!(found, expected);

    let (follow, bang) = (follow().group(Simulation), bang().group(Simulation).after(fire));
    assert_eq!(lags((follow, steer, fire, aim().apply_commands(), bang)), [""; 0]);
}

#[test]
fn a_camera_that_reads_the_body_is_late_too_and_a_thruster_is_not() {
    let follow = SystemDef::new("follow", |_: Bodies, _: ResMut<Camera>| {}).group(LateSimulation);
    assert_eq!(lags(follow), ["follow: move follow to `group = Simulation`"]);
    assert_eq!(lags(SystemDef::new("thrust", |_: BodiesMut| {}).group(LateSimulation)), [""; 0]);
}

#[test]
fn physics_alone_has_nothing_to_report() {
    assert_eq!(lags(()), [""; 0]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mode {
    Playing,
    Paused,
}

#[test]
fn a_pause_stops_gameplay_and_physics_on_the_same_tick() {
    for (by_state, rate) in [false, true].into_iter().flat_map(|it| [(it, 5.0), (it, 144.0)]) {
        let play = move |mut ticks: ResMut<u64>,
                         mut time: ResMut<Time>,
                         mut next: ResMut<NextState<Mode>>| {
            *ticks += 1;
            match (*ticks, by_state) {
                (41, true) => next.set(Mode::Paused),
                (41, false) => time.set_speed(0.0).unwrap(),
                _ => {}
            }
        };
        let states = States::new(Mode::Playing).pause_in(Mode::Paused);
        let play = SystemDef::new("play", play).group(FixedStep);
        let mut game = recording::<u64>("", (states, play));
        game.frames(2 * rate as u32, rate);
        let passes = game.schedule.resource::<PhysicsTime>().passes();
        assert_eq!((*game.schedule.resource::<u64>(), passes), (41, 41));
    }
}

#[test]
fn what_a_state_despawns_between_ticks_leaves_before_the_next() {
    let hashes = [5.0, 60.0].map(|rate| {
        let pause = |time: Res<Time>, mut next: ResMut<NextState<Mode>>| {
            if time.tick() == 7 {
                next.set(Mode::Paused);
            }
        };
        let pause = SystemDef::new("pause", pause).group(FixedStep);
        let mut game = Game::with("", (States::new(Mode::Playing), pause));
        let (place, ground) = floor();
        game.spawn((place, ground, During(Mode::Playing)));
        let body = game.dynamic(at(0.0, 0.5), ball(0.5));
        run_to(&mut game, 24, rate);
        assert!(game.position(body).y < 0.2);
        game.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

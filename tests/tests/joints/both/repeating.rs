use scree_physics::Simd;

use super::*;

struct Unrelated;

/// A curtain of every kind of joint, some of which break, falling onto a floor.
pub fn curtain(game: &mut Game, side: usize, backwards: bool) {
    game.spawn(floor());
    let order =
        |count: usize| (0..count).map(move |nth| if backwards { count - 1 - nth } else { nth });
    let mut bodies = vec![Entity::DANGLING; side * side];
    for nth in order(side * side) {
        let (x, y) = ((nth % side) as f32, (nth / side) as f32);
        let shape = if nth % 5 == 0 { cube(0.3) } else { ball(0.2) };
        bodies[nth] =
            game.launch(at(0.5 * x + 0.1 * y, 0.3 + 0.5 * y), moving(0.1 * y, -1.0), shape);
    }
    for nth in order(2 * side * (side - 1)) {
        let (a, b) = (bodies[nth / 2], bodies[nth / 2 + if nth % 2 == 0 { 1 } else { side }]);
        let joint = match nth % 7 {
            0 => Joint::fixed(a, b).with_break_force(5.0),
            1 => Joint::hinge(a, b).with_motor(Motor::new(1.0, 0.1)),
            2 => Joint::slider(a, b, Vector::ONE).with_limits(-0.1, 0.1),
            3 => Joint::sprung(a, b, Spring::tuned(2.0, 0.5)),
            4 => Joint::rod(a, b).with_collide(true),
            _ => pivot(a, b),
        };
        let entity = game.spawn((joint,));
        if backwards && nth % 3 == 0 {
            game.world.insert_one(entity, Unrelated).unwrap();
        }
    }
}

/// The hash after a fifth of a second, and the forces of the joints that broke, in order.
fn run(mut game: Game, side: usize, backwards: bool, rate: u32) -> (u64, Vec<Vector>) {
    curtain(&mut game, side, backwards);
    let mut broken = Vec::new();
    for _ in 0..rate / 5 {
        game.frame(1.0 / f64::from(rate));
        broken.extend(game.events::<JointBroken>().iter().map(|event| event.joint().force()));
    }
    assert!(broken.len() > 1);
    (game.hash(), broken)
}

#[test]
fn one_and_two_threads_give_the_same_bits() {
    let on = |threads| run(Game::new(&format!("world.threads = {threads}")), 20, false, 60);
    assert_eq!(on(1), on(2));
}

#[test]
fn frame_rate_ids_archetypes_and_instructions_change_no_bit() {
    let expected = run(Game::new(""), 7, false, 60);
    assert_eq!(run(Game::new(""), 7, false, 15), expected);
    assert_eq!(run(Game::new(""), 7, false, 240), expected);
    assert_eq!(run(Game::new(""), 7, true, 60), expected);
    let baseline = Schedule::builder().add(Physics::new(settings("")).with_simd(Simd::Baseline));
    assert_eq!(run(Game::of(baseline), 7, false, 60), expected);
}

#[test]
fn a_tick_system_steers_a_motor_alike_at_any_frame_rate() {
    #[system(group = FixedStep)]
    fn servo(mut joints: Query<&mut Joint>) {
        for joint in joints.iter_mut() {
            joint.set_motor(Motor::new(10.0 * (1.0 - joint.position()), 500.0));
        }
    }

    let [slow, fast] = [15, 240].map(|rate| {
        let mut game = Game::with("", servo);
        let [_, body] = hung(&mut game, BEARERS[1]);
        game.frames(rate, rate.into());
        assert_near(angle(&game, body), 1.0, 0.01);
        game.hash()
    });
    assert_eq!(slow, fast);
}

#[test]
fn the_hash_covers_joints() {
    let [weak, strong] = [100.0, 200.0].map(|force| {
        let mut game = Game::new("");
        hung(&mut game, |a, b| Joint::rod(a, b).with_break_force(force));
        game.ticks(1);
        game.hash()
    });
    assert_ne!(weak, strong);
}

#[test]
fn a_steady_frame_with_joints_allocates_nothing() {
    let mut game = Game::new("world.threads = 1");
    let [_, body] = hung(&mut game, BEARERS[1]);
    let mut steer = |ticks: u32| {
        for tick in 0..ticks {
            game.edit::<Joint>(body).set_motor(Motor::new(1.0 + tick as f32, 100.0));
            game.ticks(1);
        }
    };
    steer(10);
    assert_eq!(allocation_counter::measure(|| steer(10)).count_total, 0);
}

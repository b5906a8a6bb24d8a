//! The calling thread's floating-point mode does not reach the bits.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use super::*;
use crate::odd_floats::{ODD_MODES, in_mode};

/// A heap, and a body that the air brings to a stop.
fn game(threads: usize) -> (Game, Entity) {
    let mut game = Game::new(&format!("world.sleep = false\nworld.threads = {threads}"));
    heap_of(&mut game, 30);
    let body = RigidBody::dynamic().with_gravity_scale(0.0);
    let body = body.with_linear_damping(200.0).with_angular_damping(200.0);
    let velocity = Velocity { linear: xy(1.0, -2.0), angular: about_z(3.0) };
    let damped = game.spawn((at(0.0, 30.0), velocity, body, ball(0.5)));
    (game, damped)
}

#[test]
fn every_mode_gives_the_same_bits_and_damping_ends_at_zero() {
    let (mut plain, damped) = game(1);
    plain.ticks(60);
    assert_eq!(plain.get::<Velocity>(damped), Velocity::ZERO);
    for (nth, mode) in ODD_MODES.into_iter().enumerate() {
        let (mut odd, _) = game(1 + nth % 2);
        in_mode(mode, || (0..60).for_each(|_| odd.schedule.update(&mut odd.world, TICK).unwrap()));
        assert_eq!(odd.hash(), plain.hash(), "in mode {mode:#x}");
    }
}

//! Nothing is hit that is not touched.

use super::*;

#[test]
fn a_body_that_clears_a_block_keeps_its_velocity() {
    let blocks = [RigidBody::new(BodyKind::Static), RigidBody::kinematic(), RigidBody::dynamic()];
    for (block, speed) in
        blocks.iter().flat_map(|block| [1.0, 10.0, 300.0].map(|speed| (block, speed)))
    {
        for (nth, shape) in (0..12_u8).zip([ball(0.11), cube(0.22)].into_iter().cycle()) {
            let mut game = Game::new(WEIGHTLESS);
            game.spawn((at(0.0, -0.2), block.clone(), cube(0.4)));
            let start = at(-0.4 - speed * f32::from(nth) / 720.0, 0.113);
            let body = game.launch(start, moving(speed, 0.0), shape);
            game.ticks((50.0 / speed) as u32 + 2);
            assert_eq!(game.velocity(body), xy(speed, 0.0), "start {nth}, {block:?}");
        }
    }
}

#[test]
fn a_cube_that_spins_just_clear_of_the_floor_stays_put() {
    for (rate, clearance) in [(3.0, 0.003), (20.0, 0.02), (200.0, 0.003)] {
        for ground in [floor(), (at(0.0, 0.0), landscape(&[0.0; 9], 8.0))] {
            let mut game = Game::new(WEIGHTLESS);
            game.spawn(ground);
            let body = game.launch(at(0.0, 0.5_f32.sqrt() + clearance), spinning(rate), cube(1.0));
            game.ticks(60);
            assert_eq!(game.velocity(body), Vector::ZERO, "at {rate} rad/s");
        }
    }
}

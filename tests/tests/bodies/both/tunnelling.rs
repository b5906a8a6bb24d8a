use super::*;

#[test]
fn bullets_that_meet_head_on_never_swap_sides() {
    for start in [5.0, 6.1, 7.7] {
        let mut game = Game::new("world.gravity = [0, 0]");
        let bullet = RigidBody::dynamic().with_bullet(true);
        let [left, right] = [-1.0, 1.0].map(|side| {
            game.spawn((
                at(side * start, 0.0),
                moving(-200.0 * side, 0.0),
                bullet.clone(),
                ball(0.1),
            ))
        });
        for _ in 0..10 {
            game.ticks(1);
            assert!(game.position(left).x < game.position(right).x);
            assert_near((game.velocity(left) + game.velocity(right)).length(), 0.0, 1e-3);
        }
    }
}

#[test]
fn nothing_passes_through_a_thin_wall() {
    for speed in [20.0, 200.0, 500.0] {
        for shape in [ball(0.1), cube(0.2), Collider::capsule(0.05, 0.6)] {
            let mut game = Game::new("world.gravity = [0, 0]");
            game.spawn((at(0.0, 0.0), slab(0.05, 1000.0, 1000.0)));
            let velocity = Velocity { linear: xyz(speed, 3.0, 2.0), angular: about_z(9.0) };
            let body = game.launch(at(-4.3, 0.0), velocity, shape);
            for _ in 0..30 {
                game.ticks(1);
                assert!(game.position(body).x < 0.0, "at {speed} m/s");
            }
        }
    }
}

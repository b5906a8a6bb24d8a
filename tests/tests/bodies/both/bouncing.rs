use super::*;

fn elastic(collider: Collider) -> Collider {
    collider.with_restitution(1.0).with_friction(0.0)
}

#[test]
fn equal_elastic_balls_swap_their_speeds_along_the_normal() {
    for (offset, speed) in [(0.0, 3.0), (0.6, 3.0), (0.6, 0.3), (0.9, 12.0)] {
        let mut game = Game::new("world.gravity = [0, 0]\nworld.sleep = false");
        let cue = game.launch(at(-1.53, offset), moving(speed, 0.0), elastic(ball(0.5)));
        let object = game.dynamic(at(0.0, 0.0), elastic(ball(0.5)));
        game.ticks((120.0 / speed) as u32);

        let normal = xy((1.0 - offset * offset).sqrt(), -offset);
        let (a, b) = (game.velocity(cue), game.velocity(object));
        assert_near((b - normal * (speed * normal.x)).length(), 0.0, 0.01 * speed);
        assert_near((a + b - xy(speed, 0.0)).length(), 0.0, 1e-4);
        assert_near((a.length_squared() + b.length_squared()) / (speed * speed), 1.0, 0.01);
    }
}

#[test]
fn a_perfect_bounce_neither_gains_nor_loses_height() {
    for rate in [30, 60, 120] {
        // A free box would start to tumble: each bounce multiplies the least tilt.
        for (shape, locks) in [(ball(0.5), Locks::NONE), (cube(1.0), Locks::ROTATION)] {
            let mut game = Game::new(&format!("time.tick_rate = {rate}"));
            game.spawn(floor());
            let body = game.spawn((
                at(0.0, 5.5),
                Velocity::ZERO,
                RigidBody::dynamic().with_locks(locks),
                shape.with_restitution(1.0),
            ));
            let mut apexes = Vec::new();
            for _ in 0..50 * rate {
                let rising = game.velocity(body).y > 0.0;
                game.ticks(1);
                if rising && game.velocity(body).y <= 0.0 && apexes.len() < 20 {
                    apexes.push(game.position(body).y - 0.5);
                }
            }
            assert_eq!(apexes.len(), 20, "at {rate}: {apexes:?}");
            assert!(
                apexes.iter().all(|&apex| apex < 5.05) && apexes[19] > 4.75,
                "at {rate}: {apexes:?}"
            );
        }
    }
}

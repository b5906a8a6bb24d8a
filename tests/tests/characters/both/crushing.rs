use super::*;

#[test]
fn a_crushed_character_stays_put_and_is_told_until_the_crusher_has_gone() {
    // From above, from below, and from the side at two heights.
    let crushers = [
        (at(0.0, 2.3), slab(4.0, 0.4, 4.0), -Vector::Y),
        (at(0.0, -0.5), slab(4.0, 1.0, 4.0), Vector::Y),
        (at(-1.5, 1.5), slab(2.0, 3.0, 4.0), Vector::X),
        (at(-1.5, 0.4), slab(2.0, 0.8, 4.0), Vector::X),
    ];
    for (start, shape, way) in crushers {
        for (figure, speed) in
            figures().into_iter().flat_map(|it| [0.3, 6.0].map(|speed| (it.clone(), speed)))
        {
            let mut game = Game::new("");
            game.spawn(floor());
            game.spawn(block([RADIUS + SKIN, 2.0], [0.0, 3.0]));
            if way == Vector::Y {
                game.spawn(block([-2.0, 2.0], [HEIGHT + 2.0 * SKIN, 3.0]));
            }
            let crusher = game.spawn((
                start,
                moving(way.x * speed, way.y * speed),
                RigidBody::kinematic(),
                shape.clone(),
            ));
            let player = game.figure(0.0, 0.0, figure, Character::new());
            let (crushed_by, ticks) =
                (|game: &Game| game.get::<Character>(player).crushed_by(), (90.0 / speed) as u32);
            for (velocity, ticks, told) in [
                (speed, ticks, Some(crusher)),
                (0.0, 30, Some(crusher)),
                (-speed, ticks + 10, None),
            ] {
                *game.edit(crusher) = Velocity::from_linear(way * velocity);
                for _ in 0..ticks {
                    game.ticks(1);
                    assert!(
                        game.feet(player).length() < SKIN,
                        "{} for {way} at {speed}",
                        game.feet(player)
                    );
                }
                assert_eq!(crushed_by(&game), told, "{way} at {speed}");
            }
        }
    }
}

#[test]
fn a_character_that_is_only_shoved_or_starts_inside_is_not_crushed() {
    for start in [-2.0, -1.1] {
        let mut game = Game::new("");
        game.spawn(floor());
        game.spawn((at(start, 1.5), moving(6.0, 0.0), RigidBody::kinematic(), slab(2.0, 3.0, 8.0)));
        let player = game.player(0.0, 0.0, Character::new());
        for _ in 0..60 {
            game.ticks(1);
            assert_eq!(game.get::<Character>(player).crushed_by(), None);
        }
        assert_near(game.feet(player).x, start + 7.0 + RADIUS + SKIN, 0.5 * SKIN);
    }
}

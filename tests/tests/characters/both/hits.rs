//! The speed and the impulse of what a character hits, and is hit by.

use super::*;

fn hear(game: &mut Game, ticks: u32) -> (Vec<CollisionEnter>, Vec<Impact>) {
    let mut heard = (Vec::new(), Vec::new());
    for _ in 0..ticks {
        game.ticks(1);
        heard.0.extend(game.events::<CollisionEnter>());
        heard.1.extend(game.events::<Impact>());
    }
    heard
}

#[test]
fn a_landing_has_the_speed_and_the_impulse_of_the_fall() {
    for height in (0..24).map(|nth| 3.0 + 0.007 * nth as f32) {
        for (character, body) in [(Some(80.0), None), (None, Some(80.0))] {
            let mut game = Game::new("");
            game.spawn(floor());
            let player = game.figure(
                0.0,
                height,
                capsule().with_impact_speed(1.0),
                Character::new().with_mass(character),
            );
            game.edit::<RigidBody>(player).set_mass(body);
            let (enters, impacts) = hear(&mut game, 70);
            assert_eq!((enters.len(), impacts.len()), (1, 1));
            let speed = (2.0 * GRAVITY * height).sqrt();
            assert_near(enters[0].speed(), speed, 0.01 * speed);
            assert_near(enters[0].impulse(), 80.0 * speed, 0.8 * speed);
            assert_eq!(impacts[0].speed(), enters[0].speed());
        }
    }
}

#[test]
fn a_ball_that_hits_a_character_has_its_impulse_though_nobody_asks_for_reports() {
    for start in (0..20).map(|nth| -3.0 - 0.009 * nth as f32) {
        for mass in [None, Some(8.0)] {
            let mut game = Game::new("world.gravity = [0, 0]");
            game.player(0.0, -0.9, Character::new().with_mass(mass));
            game.spawn((
                at(start, 0.0),
                moving(10.0, 0.0),
                RigidBody::dynamic().with_mass(2.0),
                ball(0.2),
            ));
            let (enters, _) = hear(&mut game, 20);
            assert_eq!(enters.len(), 1);
            assert_near(enters[0].speed(), 10.0, 0.01);
            assert_near(enters[0].impulse(), if mass.is_some() { 16.0 } else { 20.0 }, 0.4);
        }
    }
}

#[test]
fn running_into_a_wall_of_the_mesh_underfoot_is_one_impact() {
    for start in (0..12).map(|nth| 0.009 * nth as f32) {
        let mut game = Game::new("");
        game.spawn((sheet(&[[-4.0, 0.0], [3.0, 0.0], [3.0, 4.0]]).with_impact_speed(1.0),));
        game.player(start, 0.0, walking(6.0).with_mass(70.0));
        let (_, impacts) = hear(&mut game, 60);
        assert_eq!(impacts.len(), 1);
        assert_near(impacts[0].speed(), 6.0, 0.01);
        assert_near(impacts[0].impulse(), 420.0, 0.03 * 420.0);
        assert_near(impacts[0].point().x, 3.0, 1e-3);
        assert!(impacts[0].parts()[0].element().unwrap() >= if AXES == 3 { 4 } else { 1 });
    }
}

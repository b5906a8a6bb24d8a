use MixRule::*;

use super::*;

/// The rule of each side, and what they make of 0.2 and 0.8.
const RULES: [(Option<MixRule>, Option<MixRule>, f32); 6] = [
    (Some(GeometricMean), None, 0.4),
    (None, Some(Average), 0.5),
    (Some(Min), Some(Average), 0.2),
    (Some(Min), Some(Product), 0.16),
    (Some(Max), Some(Product), 0.8),
    (None, Some(Min), 0.2),
];

#[test]
fn a_crate_slows_by_the_friction_that_the_rules_give() {
    for (own, theirs, expected) in RULES {
        let mut game = Game::new("");
        game.spawn((floor().0, floor().1.with_friction(0.8).with_friction_mix(theirs)));
        let sled = slab(2.0, 0.2, 2.0).with_friction(0.2).with_friction_mix(own);
        let sled = game.launch(at(0.0, 0.1), moving(10.0, 0.0), sled);
        game.ticks(60);
        assert_near((10.0 - game.velocity(sled).x) / GRAVITY, expected, 0.01);
    }
}

#[test]
fn a_ball_bounces_by_the_restitution_that_the_rules_give() {
    for (own, theirs, expected) in RULES {
        let mut game = Game::new("world.gravity = [0, 0]");
        let wall = Surface::plane(Vector::Y).with_restitution(0.8).with_restitution_mix(theirs);
        game.spawn((wall,));
        let shot = ball(0.5).with_restitution(0.2).with_restitution_mix(own);
        let shot = game.launch(at(0.0, 1.0), moving(0.0, -10.0), shot);
        game.ticks(10);
        assert_near(game.velocity(shot).y / 10.0, expected, 0.01);
    }
}

#[test]
fn a_scene_file_names_the_rules() {
    let keys = "shape.sphere.radius = 1, friction_mix = 'min', restitution_mix = 'geometric_mean'";
    let text = format!("dimension = {AXES}\nbody = [{{ {keys} }}]");
    let mut game = Game::new("");
    let body = Scene::from_toml(&text, &settings("")).unwrap().spawn(&mut game.world)[0];
    let expected = ball(1.0).with_friction_mix(Min).with_restitution_mix(GeometricMean);
    assert_eq!(game.get::<Collider>(body), expected);
}

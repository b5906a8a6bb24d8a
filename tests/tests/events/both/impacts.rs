use super::*;

fn impacts(game: &mut Game, ticks: u32) -> Vec<Impact> {
    let tick = |_| {
        game.ticks(1);
        game.events::<Impact>()
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn a_body_that_slides_into_a_wall_of_its_level_has_one_impact() {
    let parts = [floor().1.with_offset(floor().0), slab(1.0, 4.0, 9.0).with_offset(at(5.5, 2.0))];
    let level = Collider::compound(parts).unwrap().with_friction(0.0);
    for shape in [cube(1.0), ball(0.5)] {
        for start in (0..12).map(|nth| nth as f32 * 0.02) {
            let mut game = Game::new("");
            let level = game.spawn((level.clone(),));
            let body = RigidBody::dynamic().with_mass(3.0);
            let slider = game.spawn((
                at(start, 0.5),
                moving(13.0, 0.0),
                body,
                shape.clone().with_impact_speed(1.0),
            ));
            let [impact] = impacts(&mut game, 60)[..] else { panic!("not one, from {start}") };
            assert_eq!((impact.entities(), impact.parts()[0].index()), ([level, slider], 1));
            assert_near(impact.speed(), 13.0, 0.01);
            assert_near(impact.impulse(), 3.0 * 13.0, 0.8);
            assert_near(impact.normal().distance(-Vector::X), 0.0, 1e-3);
            assert_near(impact.point().distance(xy(5.0, 0.5)), 0.0, 0.03);
            assert_eq!(contacts_of(&mut game, slider), []);
        }
    }
}

#[test]
fn each_bounce_above_the_lower_speed_of_the_two_is_an_impact_on_its_element() {
    let mut game = Game::new("");
    game.spawn((landscape(&[0.0; 5], 8.0).with_impact_speed(2.0),));
    game.dynamic(at(3.0, 5.5), ball(0.5).with_restitution(0.5).with_impact_speed(9.0));
    let found = impacts(&mut game, 400);
    let first = (2.0 * GRAVITY * 5.0).sqrt();
    assert_eq!(found.len(), 3);
    for (impact, speed) in found.iter().zip([first, first / 2.0, first / 4.0]) {
        assert_near(impact.speed(), speed, 0.02 * speed);
        assert_eq!(impact.parts()[0].element().map(|cell| cell % 4), Some(3));
    }
}

#[test]
fn an_enter_has_the_speed_at_which_two_bodies_met() {
    let mut game = Game::new(WEIGHTLESS);
    game.launch(at(-3.0, 0.0), moving(9.0, 0.0), reporting(ball(0.5)));
    game.launch(at(1.0, 0.0), moving(2.0, 0.0), ball(0.5));
    assert_near(game.hear(60).enters[0].speed(), 7.0, 1e-3);
}

#[test]
fn asking_for_impacts_changes_nothing_and_a_pile_at_rest_has_none() {
    let [plain, asking] = [None, Some(0.5)].map(|speed| {
        let mut game = Game::new("world.sleep = false");
        game.spawn(floor());
        for nth in 0..4 {
            game.dynamic(at(0.0, 0.7 + 1.2 * nth as f32), cube(1.0).with_impact_speed(speed));
        }
        assert_eq!(impacts(&mut game, 120).is_empty(), speed.is_none());
        assert_eq!(impacts(&mut game, 60), []);
        game.hash()
    });
    assert_eq!(plain, asking);
}

#[test]
fn a_hit_late_in_a_pass_is_not_split_over_two() {
    for shape in [ball(0.5), cube(1.0)] {
        // In the last quarter of the first pass.
        for gap in (0..60).map(|nth| 0.126 + 0.00066 * nth as f32) {
            let mut game = Game::new(WEIGHTLESS);
            let body = |mass| RigidBody::dynamic().with_mass(mass);
            game.spawn((at(1.0 + gap, 0.0), body(8.0), shape.clone()));
            game.spawn((
                at(0.0, 0.0),
                moving(10.0, 0.0),
                body(2.0),
                ball(0.5).with_impact_speed(1.0),
            ));
            let [impact] = impacts(&mut game, 3)[..] else { panic!("not one, from {gap}") };
            assert_near(impact.impulse(), 16.0, 0.2);
        }
    }
}

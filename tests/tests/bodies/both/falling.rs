use super::*;

#[test]
fn free_fall_follows_galileo() {
    let mut game = Game::new("");
    let stone = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(120);
    assert_near(game.velocity(stone).y, -19.62, 0.01);
    assert_near(game.position(stone).y, -19.62, 0.1962);
}

#[test]
fn a_circular_orbit_keeps_its_radius_for_ten_turns() {
    let mut game = Game::new("world.gravity = [0, 0]");
    game.spawn((at(0.0, 0.0), GravitySource::new(5.0, 20.0)));
    let radius = 10.0_f32;
    let speed = (20.0 * 25.0 / radius).sqrt();
    let moon = game.launch(at(radius, 0.0), moving(0.0, speed), ball(0.5));
    for _ in 0..(10.0 * std::f32::consts::TAU * radius / speed * 60.0) as u32 {
        game.ticks(1);
        assert_near(game.position(moon).length(), radius, 0.01 * radius);
    }
}

/// Steps of length h that take the new velocity overshoot a fall of t seconds by g t h / 2.
#[test]
fn a_pass_has_as_many_sub_steps_as_the_settings_say() {
    for iterations in [1_u8, 4, 16] {
        let mut game = Game::new(&format!("time.tick_rate = 10\nsolver.iterations = {iterations}"));
        let stone = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.ticks(10);
        let overshoot = 0.5 * GRAVITY * 0.1 / f32::from(iterations);
        assert_near(game.position(stone).y, -0.5 * GRAVITY - overshoot, 1e-3);
    }
}

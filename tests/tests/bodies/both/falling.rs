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

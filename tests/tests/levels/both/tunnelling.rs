use super::*;

#[test]
fn nothing_passes_through_a_level_at_500_metres_a_second_from_either_side() {
    let mut random = Random::new(1);
    let level = terrain(400.0, 200, |_, _| 0.0);
    for shape in [0.1, 1.0].into_iter().flat_map(shapes) {
        for side in [1.0, -1.0] {
            let mut game = Game::new("world.gravity = [0, 0]");
            game.spawn((level.clone(),));
            let launch = |nth: usize| {
                let mut any = |most: f32| random.between(-most, most);
                let start = xyz(30.0 * nth as f32 - 120.0, side * (12.0 + any(8.0)), any(5.0));
                let way = xyz(any(1.5), -side, any(1.5)).normalize();
                let velocity = Velocity { linear: way * 500.0, angular: about_z(any(30.0)) };
                let pose = Transform { position: start, rotation: any_rotation(&mut random) };
                game.launch(pose, velocity, shape.clone())
            };
            let bodies: Vec<_> = (0..8).map(launch).collect();
            for tick in 0..8 {
                game.ticks(1);
                for &body in &bodies {
                    assert!(game.position(body).y * side > 0.0, "{shape:?} at tick {tick}");
                }
            }
            assert!(bodies.iter().all(|&body| game.velocity(body).y * side > -250.0));
        }
    }
}

#[test]
fn a_fast_body_stays_above_hills_and_in_a_sharp_valley() {
    let valley: fn(f32, f32) -> f32 = |x, _| 3.0 * x.abs();
    let mut random = Random::new(2);
    for height in [hills, valley] {
        let level = terrain(40.0, 80, height);
        for shape in [0.2, 1.0].into_iter().flat_map(shapes).cycle().take(24) {
            let mut game = Game::new("");
            game.spawn((level.clone(),));
            let mut any = |most: f32| random.between(-most, most);
            let (start, way) = (xyz(any(1.0), 15.0, any(1.0)), xyz(any(0.2), -1.0, any(0.02)));
            let pose = Transform { position: start, rotation: any_rotation(&mut random) };
            let body = game.launch(pose, Velocity::from_linear(way.normalize() * 500.0), shape);
            for tick in 0..30 {
                game.ticks(1);
                let position = game.position(body);
                let (x, z) = over(position);
                if x.abs().max(z.abs()) > 19.0 {
                    break;
                }
                // The pieces are flat, and cut the hills' curves by up to 0.03.
                assert!(position.y > height(x, z) - 0.03, "at {position} in tick {tick}");
            }
        }
    }
}

#[test]
fn a_bouncing_body_never_leaves_a_closed_room() {
    let walls = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0], [-2.0, -2.0]];
    let planar = RigidBody::dynamic().with_locks(Locks::TRANSLATION_Z);
    for shape in shapes(0.2) {
        for degrees in [0.0_f32, 13.0, 45.0, 71.0] {
            let mut game = Game::new("");
            game.spawn((outlined(&walls),));
            let (sin, cos) = degrees.to_radians().sin_cos();
            let shape = shape.clone().with_restitution(1.0);
            let body = game.spawn((moving(500.0 * cos, 500.0 * sin), planar.clone(), shape));
            for tick in 0..120 {
                game.ticks(1);
                let position = game.position(body);
                assert!(position.abs().max_element() < 2.0, "at {position} in tick {tick}");
            }
        }
    }
}

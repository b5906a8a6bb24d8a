//! Casts that start where another has stopped.

use scree_physics::Random;

use super::*;

fn movers() -> [Collider; 4] {
    [ball(0.3), Collider::capsule(0.2, 1.0), slab(0.6, 0.4, 0.5), diamond()]
}

fn heading(random: &mut Random) -> Vector {
    xyz(random.between(-1.0, 1.0), random.between(-1.0, 1.0), random.between(-1.0, 1.0)).normalize()
}

#[test]
fn a_cast_from_its_own_hit_is_blocked_going_in_and_free_going_out_or_along() {
    let walls = [slab(90.0, 1.0, 90.0), ball(40.0), landscape(&[0.0; 31], 90.0)];
    let mut random = Random::new(3);
    for (wall, top) in walls.into_iter().zip([0.5, 40.0, 0.0]) {
        for (place, angle) in [(0.0, 0.0), (7.0, 0.7), (300.0, 2.0)] {
            let mut game = Game::new("");
            let frame = at(place, -place).with_rotation(turn(angle));
            game.spawn((frame, wall.clone()));
            sync_and_ask(&mut game, |queries| {
                for mover in movers().iter().cycle().take(200) {
                    let way =
                        frame.transform_vector(heading(&mut random) * 0.7 - Vector::Y).normalize();
                    let start = frame.transform_point(xy(0.0, top + 3.0) + heading(&mut random));
                    let rotation = turn(random.between(0.0, 6.0));
                    let cast = |from, way, distance| {
                        let from = Transform::from_position(from).with_rotation(rotation);
                        queries.cast_collider(from, mover, way, distance, SOLID)
                    };
                    let hit = cast(start, way, 20.0).unwrap();
                    let stop = start + way * hit.distance;
                    assert_near(cast(stop, way, 20.0).unwrap().distance, 0.0, 1e-3);
                    assert_eq!(cast(stop, -way, 2.0), None);
                    assert_eq!(cast(stop, hit.normal, 2.0), None);
                    assert_eq!(cast(stop, way.reject_from(hit.normal), 0.5), None, "{mover:?}");
                }
            });
        }
    }
}

#[test]
fn a_ray_from_its_own_hit_is_blocked_going_in_and_free_going_out() {
    let (mut game, mut random) = (Game::new(""), Random::new(4));
    game.spawn((at(3.0, 2.0).with_rotation(turn(0.4)), cube(2.0)));
    sync_and_ask(&mut game, |queries| {
        for way in (0..200).map(|_| heading(&mut random)) {
            let hit = queries.raycast(xy(3.0, 2.0) - way * 5.0, way, 9.0, SOLID).unwrap();
            assert_near(queries.raycast(hit.point, way, 9.0, SOLID).unwrap().distance, 0.0, 1e-4);
            assert_eq!(queries.raycast(hit.point, -way, 9.0, SOLID), None);
        }
    });
}

#[test]
fn a_shape_that_rests_on_tiles_slides_over_their_seams_up_to_a_wall() {
    let mut game = Game::new("");
    for tile in 0..20 {
        game.spawn((at(tile as f32, -0.2), slab(1.0, 1.0, 4.0)));
    }
    let wall = game.spawn((at(15.0, 2.0), slab(1.0, 4.0, 4.0)));
    sync_and_ask(&mut game, |queries| {
        for (mover, height) in movers().iter().flat_map(|it| [2.0, 2.7, 5.1].map(|y| (it, y))) {
            let cast = |y, way| queries.cast_collider(at(0.0, y), mover, way, 30.0, SOLID).unwrap();
            let rest = height - cast(height, -Vector::Y).distance;
            assert_eq!(cast(rest, Vector::X).entity, wall, "{mover:?}");
        }
    });
}

#[test]
fn move_and_slide_never_leaves_a_room() {
    let (mut game, mut random) = (Game::new(""), Random::new(5));
    let frame = at(20.0, 9.0).with_rotation(turn(0.3));
    for out in Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let size = Vector::splat(7.0) - out.abs() * 6.9;
        game.spawn((frame * Transform::from_position(out * 3.05), Collider::cuboid(size)));
    }
    sync_and_ask(&mut game, |queries| {
        for mover in movers() {
            let (mut position, mut walked) = (frame.position, 0.0);
            for _ in 0..1500 {
                let mut travel = heading(&mut random) - Vector::Y * 0.4;
                for _ in 0..4 {
                    let from = Transform::from_position(position);
                    let hit = queries.cast_collider(from, &mover, travel, travel.length(), SOLID);
                    let done = hit.map_or(travel, |hit| travel.normalize() * hit.distance);
                    (position, walked) = (position + done, walked + done.length());
                    let Some(hit) = hit else { break };
                    travel = (travel - done).reject_from(hit.normal);
                }
                assert!(frame.inverse_transform_point(position).abs().max_element() < 2.81);
            }
            assert!(walked > 750.0, "{mover:?} sticks: {walked} m");
        }
    });
}

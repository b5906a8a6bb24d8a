use super::*;

const SOLID: QueryFilter = QueryFilter::SOLID;

#[test]
fn every_query_sees_a_level_from_both_sides() {
    // The plane 3x + 4y = 0, moved up by 1.
    let mut game = Game::new("");
    let level = game.spawn((at(0.0, 1.0), terrain(20.0, 25, |x, _| -0.75 * x)));
    game.frame(0.0);
    let mut random = Random::new(4);
    for side in [1.0, -1.0].into_iter().cycle().take(40) {
        let (x, z) = (random.between(-5.0, 5.0), random.between(-5.0, 5.0));
        let (on, normal) = (xyz(x, 1.0 - 0.75 * x, z), xy(0.6, 0.8) * side);
        let (from, down) = (on + Vector::Y * 5.0 * side, Vector::Y * -side);
        query(&mut game, |queries| {
            let casts = [
                (queries.raycast(from, down, 9.0, SOLID), 5.0),
                (queries.cast_ball(from, 0.4, down, 9.0, SOLID), 5.0 - 0.4 / 0.8),
                (
                    queries.cast_collider(
                        Transform::from_position(from),
                        &cube(1.0),
                        down,
                        9.0,
                        SOLID,
                    ),
                    5.0 - 0.5 - 0.75 * 0.5,
                ),
            ];
            for (hit, distance) in casts {
                let hit = hit.unwrap();
                assert_eq!(hit.entity, level);
                assert_near(hit.distance, distance, 2e-3);
                assert_near(hit.normal.distance(normal), 0.0, 2e-3);
            }
            let hits = &mut [QueryHit::BLANK; 4];
            assert_eq!(queries.raycast_all(from, down, 9.0, SOLID, hits), 1);
            assert_eq!(queries.overlap_point(on - normal, SOLID, hits), 0);
            for (size, count) in [(0.99, 0), (1.01, 1)] {
                assert_eq!(queries.overlap_ball(on + normal, size, SOLID, hits), count);
                // A cube reaches 0.7 of its side along the normal.
                let centre = Transform::from_position(on + normal * 0.7);
                assert_eq!(queries.overlap_cuboid(centre, Vector::splat(size), SOLID, hits), count);
            }
        });
    }
}

#[test]
fn no_ray_slips_between_two_pieces() {
    let mut game = Game::new("");
    game.spawn((terrain(16.0, 16, hills),));
    game.frame(0.0);
    for (x, z) in (-7..8).flat_map(|x| (-7..8).map(move |z| (x as f32, z as f32))) {
        let (x, z) = over(xyz(x, 0.0, z));
        let vertex = xyz(x, hills(x, z), z);
        for back in [Vector::Y, xyz(0.3, 1.0, -0.2).normalize()] {
            let hit = query(&mut game, |it| it.raycast(vertex + back * 3.0, -back, 9.0, SOLID));
            assert_near(hit.unwrap().distance, 3.0, 1e-3);
        }
    }
}

#[test]
fn a_body_that_slides_over_many_pieces_enters_once() {
    for shape in shapes(1.0) {
        let mut game = Game::new("");
        game.spawn((terrain(20.0, 40, |_, _| 0.0).with_friction(0.0),));
        game.launch(at(-8.0, 0.6), moving(5.0, 0.0), shape.with_report_contacts(true));
        let mut counts = [0, 0];
        for _ in 0..180 {
            game.ticks(1);
            counts[0] += game.events::<CollisionEnter>().len();
            counts[1] += game.events::<CollisionExit>().len();
        }
        assert_eq!(counts, [1, 0]);
    }
}

#[test]
fn a_ball_rests_on_a_level_from_a_scene_file() {
    let levels: &[&str] = match AXES {
        2 => &["chain.points = [[-2, 3], [0, 1], [2, 3]]"],
        _ => &[
            "height_field = { heights = [[3, 1, 3], [3, 1, 3]], size = [4, 9] }",
            "mesh = { vertices = [[0, 1, -4], [0, 1, 4], [-2, 3, 0], [2, 3, 0]], \
             triangles = [[0, 1, 2], [0, 1, 3]] }",
        ],
    };
    for level in levels {
        let text = format!(
            "dimension = {AXES}\n[[body]]\nkind = 'static'\nshape.{level}\n\
             [[body]]\nshape.sphere.radius = 0.5\nposition = {}",
            xy(0.0, 4.0)
        );
        let mut game = Game::new("");
        let body = Scene::from_toml(&text, &settings("")).unwrap().spawn(&mut game.world)[1];
        game.ticks(120);
        assert_near(game.position(body).distance(xy(0.0, 1.0 + 0.5 * 2_f32.sqrt())), 0.0, 0.01);
    }
}

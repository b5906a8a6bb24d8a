use scree_physics::Random;

use super::*;

#[test]
fn a_tower_of_twenty_boxes_stands_and_sleeps() {
    for (unit, seed) in [(1.0, 0), (1.0, 1), (1.0, 2), (100.0, 3)] {
        let mut game = Game::new(&format!(
            "world.length_unit = {unit}\nworld.gravity = [0, {}]",
            -GRAVITY * unit
        ));
        game.spawn((at(0.0, -unit), slab(200.0 * unit, 2.0 * unit, 200.0 * unit)));
        let mut random = Random::new(seed);
        let boxes: Vec<Entity> = (0..20)
            .map(|level| {
                let place = xyz(
                    random.between(-0.01, 0.01),
                    level as f32 + 0.5,
                    random.between(-0.01, 0.01),
                );
                game.dynamic(Transform::from_position(place * unit), cube(unit))
            })
            .collect();
        game.ticks(300);
        let top = game.position(boxes[19]) / unit;
        assert_near(top.distance(xy(0.0, 19.5)), 0.0, 0.2);
        assert_eq!(
            game.stats().asleep,
            20,
            "seed {seed}: the top is at {top}, at {}",
            game.velocity(boxes[19])
        );
    }
}

#[test]
fn a_light_box_bears_a_heavy_one() {
    for mass in [10.0, 100.0, 1000.0] {
        let mut game = Game::new("");
        game.spawn(floor());
        let light = game.dynamic(at(0.0, 0.5), cube(1.0));
        let heavy = game.spawn((at(0.0, 2.0), RigidBody::dynamic().with_mass(mass), cube(1.0)));
        for _ in 0..180 {
            game.ticks(1);
            assert!(game.position(light).y > 0.0 && game.position(heavy).y > 0.0);
        }
        assert_near(game.position(heavy).y, 1.5, 0.05);
    }
}

#[test]
fn sleepers_fall_when_their_shelf_goes() {
    let mut game = Game::new("");
    let shelf = game.spawn(floor());
    let boxes = [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.0, y), cube(1.0)));
    game.ticks(120);
    assert_eq!(game.stats().asleep, 3);
    let before = boxes.map(|body| game.position(body).y);
    game.world.despawn(shelf).unwrap();
    game.ticks(30);
    for (body, before) in boxes.into_iter().zip(before) {
        assert_near(before - game.position(body).y, 1.23, 0.1);
    }
}

#[test]
fn overlapping_bodies_part_at_the_push_out_speed_and_no_faster() {
    for (limit, unit) in [(0.25, 1.0), (1.0, 1.0), (1.0, 100.0)] {
        for shape in [ball(unit), cube(2.0 * unit)] {
            let mut game = Game::new(&format!(
                "world.gravity = [0, 0]\nworld.length_unit = {unit}\nsolver.max_push_out_speed = {limit}"
            ));
            let [a, b] = [0.0, unit].map(|x| game.dynamic(at(x, 0.0), shape.clone()));
            game.ticks(15);
            let parted = game.position(a).distance(game.position(b)) / unit - 1.0;
            let speed = parted / 0.25;
            assert!(speed > 0.5 * limit && speed < 1.01 * limit, "{speed} of {limit}: {shape:?}");
        }
    }
}

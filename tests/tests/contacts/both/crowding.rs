//! No real contact is dropped.

use super::*;

#[test]
fn crates_rest_on_a_floor_of_long_kinematic_slats() {
    let mut game = Game::new("");
    // In 2D the slats stand on end, so that each is within every other's bounding circle too.
    let (slat, step) = match AXES {
        3 => ((-0.05, slab(20.0, 0.1, 0.2)), xyz(0.0, 0.0, 0.2)),
        _ => ((-10.0, slab(0.2, 20.0, 0.0)), xy(0.2, 0.0)),
    };
    for nth in 0..100_u8 {
        let place = xy(0.0, slat.0) + step * f32::from(nth);
        game.spawn((Transform::from_position(place), RigidBody::kinematic(), slat.1.clone()));
    }
    let crates: Vec<_> = (0..25_u8)
        .map(|nth| {
            game.dynamic(
                Transform::from_position(xy(0.0, 0.25) + step * (5.0 + 3.5 * f32::from(nth))),
                cube(0.5),
            )
        })
        .collect();
    game.ticks(40);
    assert_eq!(game.stats().capped_bodies, 0);
    crates.into_iter().for_each(|body| assert_near(game.position(body).y, 0.25, 0.005));
}

#[test]
fn a_beam_is_held_by_each_of_a_hundred_posts() {
    let mut game = Game::new("world.sleep = false");
    game.spawn(floor());
    for nth in 0..100_u8 {
        game.dynamic(at(0.5 * f32::from(nth) - 24.75, 10.0), slab(0.45, 20.0, 4.0));
    }
    game.dynamic(at(0.0, 20.25), slab(50.0, 0.5, 4.0));
    game.ticks(2);
    let stats = game.stats();
    assert!(stats.capped_bodies == 0 && stats.contacts >= 200, "{stats:?}");
}

#[test]
fn caps_on_a_far_tier_do_not_change_how_near_bodies_part() {
    let [plain, tiered] = ["", "[[lod]]\nrange = 40\n[[lod]]\npairs_per_body = 4"].map(|tiers| {
        let mut game = Game::new(tiers);
        game.spawn(floor());
        game.spawn((LodCamera::perspective(xyz(0.0, 2.0, 5.0), -Vector::Y),));
        let boxes = [0.0, 0.5].map(|x| game.dynamic(at(x, 0.5), cube(1.0)));
        game.ticks(60);
        boxes.map(|body| game.position(body))
    });
    assert!(plain[0].distance(plain[1]) > 0.99, "{plain:?}");
    assert_eq!(plain, tiered);
}

#[test]
fn thin_slanted_hulls_that_share_only_their_boxes_are_no_heap() {
    let mut game = Game::new(WEIGHTLESS);
    // A slanted sheet, whose box is the whole cube about it.
    let corners = [-5.0, 5.0].map(|along| {
        [-5.0, 5.0].map(|z| [0.0, 0.02].map(|thickness| xyz(along, along + thickness, z)))
    });
    let sheet = convex(corners.as_flattened().as_flattened());
    for nth in 0..120_u8 {
        game.dynamic(at(0.0, 0.025 * f32::from(nth)), sheet.clone());
    }
    game.ticks(1);
    assert_eq!(game.stats().capped_bodies, 0);
}

use super::*;

/// Levels from x = 0 to 20 with their tops at y = 0, whose halves have materials 1 and 2.
fn halves() -> [Collider; 2] {
    let cells = grid([20, 1], 1.0, |x, _| 1 + (x / 10) as u8).with_offset(at(0.0, -1.0));
    let numbers = [1, 2].repeat(AXES - 1);
    [
        cells,
        terrain(20.0, 2, |_, _| 0.0)
            .with_element_materials(&numbers)
            .unwrap()
            .with_offset(at(10.0, 0.0)),
    ]
}

#[test]
fn a_box_slides_over_ice_and_stops_on_rubber() {
    let materials = [0.0, 0.8].map(|friction| ColliderMaterial::DEFAULT.with_friction(friction));
    for level in halves() {
        let mut game = Game::new("");
        game.spawn((level.with_materials(materials),));
        let body =
            game.launch(at(5.0, 0.05), moving(5.0, 0.0), slab(0.2, 0.1, 0.2).with_friction(0.8));
        game.ticks(55);
        assert_near(game.velocity(body).x, 5.0, 0.01);
        game.ticks(90);
        assert_near(game.position(body).x, 10.0 + 25.0 / (2.0 * 0.8 * GRAVITY), 0.2);
    }
}

#[test]
fn one_material_bounces_and_another_carries() {
    let materials = [
        ColliderMaterial::DEFAULT.with_restitution(1.0),
        ColliderMaterial::DEFAULT.with_surface_velocity(xy(1.0, 0.0)),
    ];
    for level in halves() {
        let mut game = Game::new("");
        game.spawn((level.with_materials(materials),));
        let (bouncing, carried) =
            (game.dynamic(at(5.0, 1.5), ball(0.25)), game.dynamic(at(12.0, 0.25), cube(0.5)));
        game.ticks(60);
        assert_near(game.position(bouncing).y, 1.5, 0.1);
        assert_near(game.velocity(carried).x, 1.0, 0.01);
        let (mut other, _) = reloaded(&mut game);
        [&mut game, &mut other].into_iter().for_each(|game| game.ticks(30));
        assert_eq!(game.hash(), other.hash());
    }
}

#[test]
fn a_hit_tells_the_part_the_element_its_material_and_the_layer() {
    let mut game = Game::new("[layers]\nnames = ['Default', 'ground']");
    let ground = game.schedule.resource::<Settings>().layers.layer("ground").unwrap();
    // Its second segment or strip has no length, and still counts.
    let line = outlined(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.0]]);
    let mut line = line.with_layer(ground);
    let element = if AXES == 2 { 2 } else { 2 * 40 + 2 * 10 };
    line.set_element_material(element, 7).unwrap();
    game.spawn((Collider::compound([cube(1.0).with_offset(at(-5.0, 0.0)), line]).unwrap(),));
    game.ticks(1);
    let told = |hit: QueryHit| (hit.part, hit.element, hit.material, hit.layer);
    assert_eq!(under(&mut game, 1.5).map(told), Some((1, Some(element), 7, ground)));
    assert_eq!(under(&mut game, -5.0).map(told), Some((0, None, 0, Layer::DEFAULT)));
}

#[test]
fn a_material_that_is_impossible_sets_its_body_aside() {
    let mut game = Game::new("");
    let [level, _] = halves();
    game.spawn((level.with_materials([ColliderMaterial::DEFAULT.with_restitution(2.0)]),));
    game.ticks(1);
    assert!(game.events::<SetAside>()[0].to_string().contains("ColliderMaterial.restitution"));
}

#[test]
fn a_collision_tells_the_part_and_the_cell_on_each_side() {
    for speed in [0.0, 90.0] {
        let mut game = Game::new("");
        let [cells, _] = halves();
        let level = game
            .spawn((Collider::compound([cube(1.0).with_offset(at(-5.0, 0.0)), cells]).unwrap(),));
        let hammer = Collider::compound([cube(0.2).with_offset(at(0.0, 0.5)), ball(0.2)]).unwrap();
        let hammer =
            game.launch(at(12.5, 2.0), moving(0.0, -speed), hammer.with_report_contacts(true));
        let entered = (0..60).find_map(|_| {
            game.ticks(1);
            game.events::<CollisionEnter>().pop()
        });
        let entered = entered.unwrap();
        let side = |entity| entered.parts()[usize::from(entered.entities()[1] == entity)];
        let told =
            |part: TouchedPart| (part.index(), part.element().map(|at| at % 20), part.material());
        assert_eq!([told(side(level)), told(side(hammer))], [(1, Some(12), 2), (1, None, 0)]);
    }
}

#[test]
fn the_contact_filter_is_told_the_material_and_can_let_bodies_through_it() {
    let filter = |contact: &mut ContactEdit| {
        if contact.parts()[1].material() == 2 {
            contact.discard();
        }
    };
    for level in halves() {
        let mut game = Game::of(
            Schedule::builder().add(Physics::new(settings("")).with_contact_filter(filter)),
        );
        game.spawn((level.with_filter_contacts(true),));
        let [held, dropped] = [5.0, 15.0].map(|x| game.dynamic(at(x, 0.5), cube(0.5)));
        game.ticks(60);
        assert_near(game.position(held).y, 0.25, 0.01);
        assert_near(game.position(dropped).y, 0.5 - 0.5 * GRAVITY, 0.1);
    }
}

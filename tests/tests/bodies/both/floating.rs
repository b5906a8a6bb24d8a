use super::*;

const WATER: Water = Water::new(1000.0);

/// Water whose surface is at y = 0.
fn lake(game: &mut Game, water: Water) -> Entity {
    game.spawn((at(0.0, -10.0), slab(200.0, 20.0, 200.0).with_water(water)))
}

#[track_caller]
fn settle(game: &mut Game, body: Entity) {
    let sleeps = (0..200).any(|_| {
        game.ticks(30);
        game.is_asleep(body)
    });
    assert!(sleeps, "it moves at {}", game.velocity(body));
}

/// The volume of a body that is under y = 0, and its centre, from a lattice of vertical rays.
fn displaced(game: &mut Game, body: Entity, reach: f32) -> (f32, Vector) {
    const RAYS: usize = if AXES == 2 { 2000 } else { 120 };
    let (centre, cell) = (game.position(body), 2.0 * reach / RAYS as f32);
    let sum = |queries: Queries| {
        let (mut volume, mut moment) = (0.0, Vector::ZERO);
        for nth in 0..RAYS.pow(AXES as u32 - 1) {
            let [x, z] = [nth % RAYS, nth / RAYS].map(|at| (at as f32 + 0.5) * cell - reach);
            let foot = centre.with_y(0.0) + xyz(x, 0.0, z);
            let [low, high] = [-1.0, 1.0].map(|side| {
                let way = Vector::Y * side;
                queries
                    .raycast(foot + way * 5.0, -way, 10.0, QueryFilter::SOLID)
                    .map_or(0.0, |hit| hit.point.y.min(0.0))
            });
            volume += high - low;
            moment += foot.with_y(0.5 * (low + high)) * (high - low);
        }
        (volume * cell.powi(AXES as i32 - 1), moment / volume)
    };
    game.schedule.run(&mut game.world, sum).unwrap()
}

#[test]
fn any_shape_sleeps_where_it_displaces_its_weight_straight_under_its_centre() {
    let corners = [(-6, -3, -4), (7, -2, -4), (0, -3, 7), (-2, 4, 1), (3, 3, -1)];
    let rock = convex(&corners.map(|(x, y, z)| 0.1 * xyz(x as f32, y as f32, z as f32)));
    let plank = Collider::rounded_cuboid(xyz(1.6, 0.5, 1.0), 0.2);
    let shapes = [ball(0.7), slab(1.5, 0.5, 1.1), Collider::capsule(0.35, 1.7), rock, plank];
    for shape in shapes.into_iter().chain(lathed()) {
        for density in [150.0, 500.0, 900.0] {
            let mut game = Game::new("");
            lake(&mut game, WATER);
            let body = game.dynamic(
                at(0.0, 1.0).with_rotation(turn(0.5)),
                shape.clone().with_density(density),
            );
            settle(&mut game, body);
            let (mass, centre) =
                game.bodies(|it| it.get(body).map(|it| (it.mass(), it.centre_of_mass())).unwrap());
            let (volume, buoyancy) = displaced(&mut game, body, 1.1);
            assert!(
                (1000.0 * volume / mass - 1.0).abs() < 0.02,
                "{shape:?} at {density}: {volume} for {mass}"
            );
            assert!(
                (buoyancy - centre).with_y(0.0).length() < 0.006,
                "{shape:?} at {density}: {buoyancy} {centre}"
            );
        }
    }
}

#[test]
fn a_square_beam_of_half_the_density_floats_on_its_edge() {
    let mut game = Game::new("");
    lake(&mut game, WATER);
    let beam = game
        .dynamic(at(0.0, 0.0).with_rotation(turn(0.1)), slab(1.0, 1.0, 4.0).with_density(500.0));
    settle(&mut game, beam);
    let side = game.get::<Transform>(beam).transform_vector(Vector::X);
    assert_near(side.y.atan2(side.x).to_degrees(), 45.0, 0.9);
    assert_near(game.position(beam).y, 0.0, 0.005);
}

#[test]
fn a_light_or_thin_body_comes_to_rest_at_its_draught_at_any_tick_rate() {
    for (height, density) in [(1.0, 1.0), (1.0, 30.0), (0.01, 500.0), (0.1, 100.0)] {
        for rate in [30, 60, 240] {
            let mut game = Game::new(&format!("time.tick_rate = {rate}"));
            lake(&mut game, WATER);
            let body = game.dynamic(at(0.0, 1.0), slab(2.0, height, 2.0).with_density(density));
            settle(&mut game, body);
            let draught = height * density / 1000.0;
            assert_near(0.5 * height - game.position(body).y, draught, 0.02 * draught);
        }
    }
}

#[test]
fn a_raft_drifts_with_the_flow_from_one_volume_into_the_next_and_a_stone_sinks() {
    let mut game = Game::new("");
    let reach = slab(8.0, 60.0, 8.0).with_water(WATER.with_flow(xy(2.0, 0.0)));
    for x in [0.0, 8.0, 15.0, 23.0] {
        game.spawn((at(x, -30.0), reach.clone()));
    }
    let raft = game.dynamic(at(0.0, 0.0), slab(2.0, 0.4, 2.0).with_density(500.0));
    let stone = game.dynamic(at(0.0, -2.0), ball(0.3).with_density(2000.0));
    for _ in 0..420 {
        game.ticks(1);
        assert_near(game.position(raft).y, 0.0, 1e-3);
    }
    assert_near(game.velocity(raft).x, 2.0, 0.01);
    // Its weight in water, 1000 g V, against a drag of 2 × 1000 V v.
    assert_near(game.velocity(stone).distance(xy(2.0, -GRAVITY / 2.0)), 0.0, 0.02);
}

#[test]
fn a_sleeper_follows_the_water_as_it_rises_changes_and_goes() {
    let mut game = Game::new("");
    let water = lake(&mut game, WATER);
    game.world.insert_one(water, RigidBody::kinematic()).unwrap();
    let raft = game.dynamic(at(0.0, 0.0), slab(2.0, 0.4, 2.0).with_density(500.0));
    settle(&mut game, raft);
    // Waking gives it no jolt.
    game.push(raft, |body| body.wake());
    game.ticks(1);
    assert_near(game.velocity(raft).y, 0.0, 1e-3);
    settle(&mut game, raft);

    *game.edit(water) = moving(0.0, 0.5);
    game.ticks(120);
    *game.edit(water) = Velocity::ZERO;
    settle(&mut game, raft);
    assert_near(game.position(raft).y, 1.0, 0.004);
    game.edit::<Collider>(water).set_water(Water::new(2000.0));
    settle(&mut game, raft);
    assert_near(game.position(raft).y, 1.1, 0.004);
    game.world.despawn(water).unwrap();
    game.ticks(60);
    assert_near(game.velocity(raft).y, -GRAVITY, 0.01);
}

#[test]
fn a_planet_has_an_ocean() {
    let mut game = Game::new("world.gravity = [0, 0]");
    game.spawn((GravitySource::new(45.0, 10.0), Transform::IDENTITY, ball(50.0).with_water(WATER)));
    let buoy = game.dynamic(at(-31.0, -41.0), ball(0.5).with_density(500.0));
    settle(&mut game, buoy);
    assert_near(game.position(buoy).length(), 50.0, 0.01);
}

#[test]
fn water_is_read_from_a_scene_and_bad_water_is_named() {
    let keys = format!(
        "shape.sphere.radius = 1, water = {{ drag = 3, flow = {:?} }}",
        Vector::X.to_array()
    );
    let mut game = Game::new("");
    let scene =
        Scene::from_toml(&format!("dimension = {AXES}\nbody = [{{ {keys} }}]"), &settings(""));
    let body = scene.unwrap().spawn(&mut game.world)[0];
    assert_eq!(
        game.get::<Collider>(body),
        ball(1.0).with_water(WATER.with_drag(3.0).with_flow(Vector::X))
    );
    assert_eq!(game.get::<RigidBody>(body).kind(), BodyKind::Static);

    for (collider, field) in [
        (ball(1.0).with_water(Water::new(0.0)), "Water.density"),
        (ball(1.0).with_water(WATER.with_drag(-1.0)), "Water.drag"),
        (ball(1.0).with_water(WATER.with_flow(Vector::NAN)), "Water.flow"),
        (landscape(&[0.0, 1.0], 4.0).with_water(WATER), "Collider.shape"),
    ] {
        game.spawn((collider,));
        game.ticks(1);
        assert_eq!(game.events::<SetAside>()[0].field(), field);
    }
}

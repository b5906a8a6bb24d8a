use super::*;

#[test]
fn a_pendulum_of_one_metre_swings_in_two_seconds() {
    let joints: [fn(Entity, Entity) -> Joint; 3] = [BEARERS[1], BEARERS[2], Joint::rod];
    for joint in joints {
        let mut game = Game::new("");
        let (sin, cos) = 5_f32.to_radians().sin_cos();
        let (top, bob) = (post(&mut game, at(0.0, 0.0)), game.dynamic(at(sin, -cos), ball(0.05)));
        game.spawn((joint(top, bob),));
        let (mut crossings, mut before, mut furthest) = (Vec::new(), sin, 0.0_f32);
        for tick in 0..660 {
            game.ticks(1);
            let x = game.position(bob).x;
            if before > 0.0 && x <= 0.0 {
                crossings.push((tick as f32 + before / (before - x)) * TICK as f32);
            }
            before = x;
            furthest = if tick < 540 { 0.0 } else { furthest.max(x) };
        }
        assert_near((crossings[5] - crossings[0]) / 5.0, 2.007, 0.02);
        assert_near(furthest, sin, 0.02 * sin);
    }
}

#[test]
fn a_hanging_chain_of_fifty_links_stretches_under_two_percent() {
    for length in [0.1, 0.25, 1.0] {
        for rate in [50, 60] {
            let mut game = Game::new(&format!("time.tick_rate = {rate}"));
            let links = chain(&mut game, 50, length, -Vector::Y);
            game.ticks(180);
            let stretch = links.iter().map(|&link| gap(&game, link)).sum::<f32>() / (50.0 * length);
            assert!(stretch < 0.02, "links of {length} at {rate} stretch by {stretch}");
        }
    }
}

#[test]
fn a_chain_that_swings_down_from_level_stretches_under_two_percent() {
    let mut game = Game::new("");
    let links = chain(&mut game, 50, 0.5, Vector::X);
    for tick in 0..400 {
        game.ticks(1);
        let stretch = links.iter().map(|&link| gap(&game, link)).sum::<f32>() / 25.0;
        assert!(stretch < 0.02, "{stretch} at tick {tick}");
    }
}

#[test]
fn a_joint_reads_the_weight_that_it_bears() {
    for joint in BEARERS {
        let mut game = Game::new("");
        let [_, body] = hung(&mut game, joint);
        game.ticks(20);
        let force = game.get::<Joint>(body).force();
        assert_near(force.distance(xy(0.0, 2.0 * GRAVITY)), 0.0, 0.05);
        assert_near(game.position(body).distance(xy(0.0, -1.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_weld_holds_out_a_small_body_on_a_long_arm() {
    let mut game = Game::new("");
    let (wall, body) =
        (post(&mut game, at(0.0, 0.0)), weight(&mut game, at(3.0, 0.0), 2.0, ball(0.01)));
    let weld = game.spawn((Joint::fixed(wall, body).at(Vector::ZERO),));
    game.ticks(20);
    assert_near(game.position(body).distance(xy(3.0, 0.0)), 0.0, 2e-3);
    assert_near(z_of(game.get::<Joint>(weld).torque()), 3.0 * 2.0 * GRAVITY, 0.3);
}

#[test]
fn each_kind_holds_its_locked_axes_while_both_bodies_tumble() {
    let (axis, anchor) = (xyz(1.0, 2.0, 3.0).normalize(), xyz(0.4, 0.1, -0.2));
    let (fixed, hinge, slider, rod) = (0, 1, 2, 3);
    for kind in 0..5 {
        let mut game = Game::new(WEIGHTLESS);
        let spin = Velocity { linear: xyz(1.0, -2.0, 0.5), angular: about_z(3.0) };
        let a = game.launch(at(0.0, 0.0).with_rotation(turn(0.3)), spin, slab(1.0, 0.5, 0.3));
        let offset = Transform::from_position(xyz(0.1, 0.2, 0.1));
        let b =
            game.launch(at(1.0, 0.5), moving(-1.0, 1.0), slab(0.4, 0.8, 0.6).with_offset(offset));
        let joints = [
            Joint::fixed(a, b).at(anchor),
            Joint::hinge(a, b).at(anchor).with_axis(axis),
            Joint::slider(a, b, axis).at(anchor).with_limits(-1.0, 1.0),
            Joint::rod(a, b).between(anchor, anchor + axis),
            pivot(a, b).at(anchor),
        ];
        let joint = game.spawn((joints[kind].clone(),));
        game.frame(0.0);
        for tick in 0..120 {
            game.push(b, |body| {
                body.apply_impulse(xyz(0.02, -0.01, 0.03) * (tick as f32 * 0.2).sin())
            });
            game.ticks(1);
            let frames = game.get::<Joint>(joint).local_frames().unwrap();
            let point = |side: usize, local| {
                game.get::<Transform>([a, b][side])
                    .transform_point(frames[side].transform_point(local))
            };
            let way = |side, local| point(side, local) - point(side, Vector::ZERO);
            let mut apart = point(1, Vector::ZERO) - point(0, Vector::ZERO);
            if kind == slider {
                apart = apart.reject_from(way(0, Vector::X));
            }
            assert_near(apart.length(), if kind == rod { 1.0 } else { 0.0 }, 2e-3);
            if kind == fixed || kind == slider || (kind == hinge && AXES == 3) {
                assert_near(way(0, Vector::X).distance(way(1, Vector::X)), 0.0, 3e-3);
            }
            if kind == fixed || kind == slider {
                assert_near(way(0, Vector::Y).distance(way(1, Vector::Y)), 0.0, 3e-3);
            }
        }
    }
}

#[test]
fn a_joint_keeps_the_momentum_of_its_bodies() {
    let mut game = Game::new(WEIGHTLESS);
    let [a, b] =
        [(0.0, 3.0), (1.0, 1.0)].map(|(x, mass)| weight(&mut game, at(x, 0.0), mass, cube(0.3)));
    game.world.insert(b, (moving(2.0, 4.0), pivot(a, b).at(xy(0.5, 0.0)))).unwrap();
    game.ticks(120);
    assert_near((game.velocity(a) * 3.0 + game.velocity(b)).distance(xy(2.0, 4.0)), 0.0, 1e-3);
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut game = Game::new("");
    let [_, body] = hung(&mut game, |a, b| Joint::rope(a, b, 3.0));
    game.ticks(30);
    assert_near(game.velocity(body).y, -0.5 * GRAVITY, 0.01);
    for _ in 0..60 {
        game.ticks(1);
        assert!(game.position(body).y > -3.005);
    }
    assert_near(game.get::<Joint>(body).position(), 3.0, 2e-3);
}

#[test]
fn a_kinematic_end_carries_the_other_round() {
    for swapped in [false, true] {
        let mut game = Game::new("");
        let motion = Velocity { linear: xy(2.0, 0.0), angular: about_z(1.0) };
        let arm = game.spawn((at(0.0, 0.0), motion, RigidBody::kinematic()));
        let body = game.dynamic(at(1.0, 0.0), cube(0.2));
        game.spawn((if swapped { Joint::fixed(body, arm) } else { Joint::fixed(arm, body) },));
        game.ticks(60);
        assert_near(game.position(body).distance(xy(2.0 + 1_f32.cos(), 1_f32.sin())), 0.0, 2e-3);
        assert_near(angle(&game, body), 1.0, 2e-3);
    }
}

#[test]
fn a_body_with_locked_axes_still_swings_on_a_hinge() {
    let fall = |locks: Locks| {
        let mut game = Game::new("");
        let top = post(&mut game, at(0.0, 0.0));
        let body = game.spawn((at(1.0, 0.0), RigidBody::dynamic().with_locks(locks), cube(0.3)));
        game.spawn((Joint::hinge(top, body).at(Vector::ZERO),));
        game.ticks(30);
        game.position(body)
    };
    let planar = Locks::TRANSLATION_Z | Locks::ROTATION_X | Locks::ROTATION_Y;
    assert_near(fall(planar).distance(fall(Locks::NONE)), 0.0, 1e-3);
    assert_near(fall(Locks::ROTATION).distance(xy(1.0, 0.0)), 0.0, 1e-3);
}

#[test]
fn jointed_bodies_collide_only_if_asked() {
    for shape in [ball(0.5), cube(1.0)] {
        for collide in [false, true] {
            let mut game = Game::new(WEIGHTLESS);
            let [a, b] = [0.0, 0.5].map(|x| game.dynamic(at(x, 0.0), shape.clone()));
            let rope = game.spawn((Joint::rope(a, b, 5.0).with_collide(collide),));
            let apart = |game: &Game| game.position(a).distance(game.position(b));
            game.ticks(60);
            assert!(if collide { apart(&game) > 0.98 } else { apart(&game) == 0.5 });
            game.world.despawn(rope).unwrap();
            game.ticks(60);
            assert!(apart(&game) > 0.98);
        }
    }
}

#[test]
fn a_surface_stays_solid_to_a_body_that_is_tied_to_it() {
    let mut game = Game::new("");
    let (ground, body) =
        (game.spawn((Surface::plane(Vector::Y),)), game.dynamic(at(0.0, 1.0), ball(0.5)));
    game.spawn((Joint::rope(ground, body, 5.0),));
    game.ticks(90);
    assert_near(game.position(body).y, 0.5, 0.01);
}

#[test]
fn jointed_bodies_still_pass_through_each_other_when_one_starts_reporting() {
    let mut game = Game::new(WEIGHTLESS);
    let [a, b] = [0.0, 0.5].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    game.spawn((Joint::rope(a, b, 5.0),));
    game.ticks(1);
    game.edit::<Collider>(a).set_report_contacts(true);
    game.ticks(10);
    assert_eq!(game.position(b), xy(0.5, 0.0));
}

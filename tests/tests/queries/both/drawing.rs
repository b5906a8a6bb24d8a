use super::*;

fn draw(game: &mut Game, show: impl FnOnce(&mut DebugView)) -> Vec<DebugLine> {
    let (mut view, mut lines) = (DebugView::NONE, Vec::new());
    show(&mut view);
    let draw = |debug: DebugDraw| {
        debug.lines(DebugView::ALL, &mut lines);
        let again = allocation_counter::measure(|| debug.lines(view, &mut lines));
        assert_eq!(again.count_total, 0);
    };
    game.schedule.run(&mut game.world, draw).unwrap();
    lines
}

#[system(group = Simulation)]
fn look_around(queries: Queries) {
    queries.raycast(xy(0.0, 3.0), xy(0.0, -2.0), 10.0, SOLID);
    queries.cast_ball(xy(0.0, 3.0), 1.0, xy(0.0, 1.0), 10.0, SOLID);
    queries.overlap_ball(xy(7.0, 0.5), 1.0, SOLID, &mut []);
    let line = |_: &()| LineCast::new(xy(f32::NAN, 0.0), xy(0.0, 0.0), SOLID);
    queries.par_line_casts(&mut [(); 1000], line, |_, _| {});
}

#[test]
fn every_query_of_a_frame_is_recorded_with_its_hit_only_while_asked() {
    let mut game = Game::with("world.threads = 2", look_around);
    let ground = game.spawn(floor());
    for show in [false, true, true, false] {
        game.schedule.resource_mut::<Settings>().debug.show_queries = show;
        game.ticks(1);
        let recorded = ask(&mut game, |queries| queries.recorded());
        assert_eq!(recorded.len(), if show { 1003 } else { 0 });
        if let [ray, cast, overlap, ..] = &recorded[..] {
            let found =
                |query: &RecordedQuery| (query.kind, query.total, query.hit.map(|hit| hit.entity));
            assert_eq!(found(ray), (QueryKind::Ray, 1, Some(ground)));
            assert_eq!((ray.start, ray.travel), (at(0.0, 3.0), xy(0.0, -10.0)));
            assert_eq!(found(cast), (QueryKind::Cast, 0, None));
            assert_eq!(found(overlap), (QueryKind::Overlap, 1, Some(ground)));
        }
    }
}

#[test]
fn a_ray_is_drawn_to_its_hit_and_a_cast_with_its_shape_at_both_ends() {
    let mut game = Game::with("debug.show_queries = true", look_around);
    game.spawn(floor());
    game.ticks(2);
    let lines = draw(&mut game, |view| view.queries = true);
    let joining = |from: Vector, to: Vector| {
        let mut found = lines.iter().filter(|l| l.from.distance(from) + l.to.distance(to) < 1e-4);
        found.next().filter(|_| found.next().is_none()).unwrap().colour
    };
    assert_ne!(joining(xy(0.0, 3.0), xy(0.0, 0.0)), joining(xy(0.0, 3.0), xy(0.0, 13.0)));
    joining(xy(0.0, 0.0), xy(0.0, 0.25));
    for centre in [xy(0.0, 3.0), xy(0.0, 13.0), xy(7.0, 0.5)] {
        assert!(
            lines.iter().filter(|line| (line.to.distance(centre) - 1.0).abs() < 1e-4).count() > 20
        );
    }
    assert!(lines.iter().all(|line| (line.from + line.to).is_finite()));
}

#[test]
fn colliders_are_outlined_in_a_colour_for_each_kind() {
    let mut game = Game::new(WEIGHTLESS);
    game.dynamic(at(0.0, 0.0), cube(2.0));
    game.ticks(90);
    game.dynamic(at(10.0, 0.0), cube(2.0));
    game.spawn((at(20.0, 0.0), RigidBody::kinematic(), cube(2.0)));
    game.spawn((at(30.0, 5.0), cube(2.0).with_offset(at(0.0, -5.0))));
    game.spawn((at(40.0, 0.0), cube(2.0).with_sensor(true)));
    game.ticks(1);
    assert_eq!(draw(&mut game, |_| {}), []);
    let lines = draw(&mut game, |view| view.colliders = true);
    assert_eq!(lines.len(), 5 * (AXES << (AXES - 1)));
    let mut colours = std::collections::BTreeSet::new();
    for line in lines {
        let centre = xy((line.from.x / 10.0).round() * 10.0, 0.0);
        assert_eq!(((line.from - centre).abs(), line.from.distance(line.to)), (Vector::ONE, 2.0));
        colours.insert(line.colour);
    }
    assert_eq!(colours.len(), 5);
}

#[test]
fn contacts_are_drawn_where_bodies_touch_awake_or_asleep_until_they_go() {
    let mut game = Game::new("");
    let ground = game.spawn(floor());
    game.dynamic(at(-3.0, 0.5), ball(0.5));
    game.dynamic(at(3.0, 0.5), cube(1.0));
    for _ in 0..90 {
        game.ticks(1);
        let lines = draw(&mut game, |view| view.contacts = true);
        assert_eq!(lines.len(), 1 + (1 << (AXES - 1)));
        for line in lines {
            assert_near(line.from.y, 0.0, 0.01);
            assert!([-3.0, 2.5, 3.5].iter().any(|x| (line.from.x - x).abs() < 0.01));
            assert_at(line.to - line.from, xy(0.0, 0.25));
        }
    }
    assert_eq!(game.stats().asleep, 2);
    game.world.despawn(ground).unwrap();
    sync(&mut game);
    assert_eq!(draw(&mut game, |view| view.contacts = true), []);
}

#[test]
fn pairs_join_neighbours_and_a_cell_is_drawn_round_each_body() {
    let mut game = Game::new("world.gravity = [0, 0]\nmap.cell_width = 4");
    for nth in 0..60 {
        game.dynamic(at((nth / 2) as f32 * 8.0, (nth % 2) as f32), ball(0.5));
    }
    game.ticks(1);
    let pairs = draw(&mut game, |view| view.pairs = true);
    assert_eq!(pairs.len(), 30);
    pairs.iter().for_each(|line| assert_at((line.to - line.from).abs(), xy(0.0, 1.0)));
    let cells = draw(&mut game, |view| view.cells = true);
    assert_eq!(cells.len(), 30 * (AXES << (AXES - 1)));
    for line in cells {
        let centre = xy((line.from.x / 8.0).round() * 8.0, 0.0);
        assert_at((line.from - centre).abs(), Vector::splat(2.0));
    }
}

#[test]
fn the_contacts_of_a_body_bear_the_weight_above_them_awake_and_asleep() {
    for shape in [ball(0.5), cube(1.0)] {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        let body = RigidBody::dynamic().with_mass(2.0);
        let [lower, upper] =
            [0.5, 1.5].map(|y| game.spawn((at(0.0, y), body.clone(), shape.clone())));
        for (ticks, is_asleep) in [(15, false), (60, true)] {
            game.ticks(ticks);
            assert_eq!(game.is_asleep(lower), is_asleep);
            let ask = |debug: DebugDraw| debug.contacts_of(lower);
            let contacts = game.schedule.run(&mut game.world, ask).unwrap();
            for (other, height, kilograms) in [(ground, 0.0, 4.0), (upper, 1.0, -2.0)] {
                let points = contacts.iter().filter(|contact| contact.other == other);
                points.clone().for_each(|contact| assert_near(contact.point.y, height, 0.01));
                let lift: f32 = points.map(|contact| contact.normal.y * contact.impulse).sum();
                assert_near(lift / (GRAVITY * TICK as f32), kilograms, 0.05);
            }
        }
    }
}

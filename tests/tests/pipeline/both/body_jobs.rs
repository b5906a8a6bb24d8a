use super::*;

#[derive(Clone)]
struct Visits(u32);
#[derive(Clone, Debug, PartialEq)]
struct Seen(usize);
struct Echo(usize);

/// Bodies in several chunks, of which one in `every` has `Visits`, among entities with no body.
fn swarm(mut game: Game, every: usize) -> (Game, Vec<Entity>) {
    let bodies: Vec<_> = (0..3000).map(|nth| game.dynamic(in_wall(nth, 2.0), ball(0.5))).collect();
    for (nth, &body) in bodies.iter().enumerate().rev().filter(|(nth, _)| nth % every == 0) {
        game.world.insert_one(body, Visits(0)).unwrap();
        if nth % 3 == 0 {
            game.world.insert_one(body, "another archetype").unwrap();
        }
    }
    game.spawn((Visits(0),));
    game.spawn((Visits(0), at(0.0, -9.0), cube(1.0)));
    (game, bodies)
}

#[system(group = PhysicsUserGroup)]
fn visit(mut bodies: BodiesMut, mut visits: Query<(Entity, &mut Visits)>) {
    bodies.join(&mut visits).par_for_each(|mut body, (entity, visits)| {
        assert_eq!(entity, body.entity());
        visits.0 += 1;
        body.set_velocity(xy(0.0, 0.5));
    });
}

#[test]
fn a_join_visits_each_matching_body_once_a_pass_and_no_other() {
    for every in [1, 2, 100, 5000] {
        let toml = format!("{WEIGHTLESS}\nworld.threads = 3\ntime.substeps = 2");
        let (mut game, bodies) = swarm(Game::with(&toml, visit), every);
        game.ticks(2);
        for (nth, &body) in bodies.iter().enumerate() {
            let visits = game.world.get::<&Visits>(body).map_or(0, |visits| visits.0);
            let expected = if nth % every == 0 { (4, 0.5) } else { (0, 0.0) };
            assert_eq!((visits, game.velocity(body).y), expected);
        }
        let all: u32 = game.world.query_mut::<&Visits>().into_iter().map(|visits| visits.0).sum();
        assert_eq!(all as usize, 4 * 3000_usize.div_ceil(every));
    }
}

#[system(group = PhysicsUserGroup, once)]
fn announce(
    mut bodies: BodiesMut,
    mut marked: Query<&Visits>,
    mut commands: Commands,
    mut events: EventWriter<Seen>,
) {
    let outlets = (&mut commands, &mut events);
    bodies.join(&mut marked).par_for_each_into(outlets, |body, _, (commands, events)| {
        commands.spawn((Echo(body.index()),));
        commands.despawn(body.entity());
        events.push(Seen(body.index()));
    });
}

#[test]
fn commands_and_events_keep_body_order() {
    for threads in [1, 3] {
        let game = Game::with(&format!("world.threads = {threads}"), announce);
        let (mut game, _) = swarm(game, 2);
        game.ticks(1);
        let seen: Vec<usize> = game.events::<Seen>().iter().map(|seen| seen.0).collect();
        assert!(seen.len() == 1500 && seen.is_sorted_by(|a, b| a < b));
        let echoes = game.world.query_mut::<&Echo>().into_iter().map(|echo| echo.0);
        assert!(echoes.eq(seen));
        game.ticks(1);
        assert_eq!(game.stats().awake, 1500);
    }
}

#[test]
fn sleepers_are_skipped_unless_asked_for_and_wake_only_if_written() {
    let mut game = Game::new("");
    game.spawn(floor());
    let sleepers = [0.0, 5.0].map(|x| game.dynamic(at(x, 0.5), cube(1.0)));
    let awake = game.spawn((at(9.0, 5.0), RigidBody::kinematic(), cube(1.0), Visits(0)));
    game.world.insert_one(sleepers[1], Visits(0)).unwrap();
    game.ticks(60);

    let mut lists = [vec![], vec![], vec![], vec![]];
    let run = |mut bodies: BodiesMut, mut marked: Query<&Visits>| {
        let [a, b, c, d] = &mut lists;
        bodies.par_for_each_into(a, |body, list| list.push(body.entity()));
        bodies.with_sleepers().par_for_each_into(b, |body, list| list.push(body.entity()));
        bodies.join(&mut marked).par_for_each_into(c, |body, _, list| list.push(body.entity()));
        bodies.with_sleepers().join(&mut marked).par_for_each_into(d, |mut body, _, list| {
            list.push(body.entity());
            body.apply_impulse(Vector::Y);
        });
    };
    game.schedule.run(&mut game.world, run).unwrap();
    let [first, second] = sleepers;
    assert_eq!(lists, [vec![awake], vec![first, second, awake], vec![awake], vec![second, awake]]);
    game.ticks(1);
    assert_eq!(sleepers.map(|body| game.is_asleep(body)), [true, false]);
}

#[system(group = PhysicsUserGroup)]
fn stumble(mut bodies: BodiesMut, mut events: EventWriter<Seen>, time: Res<Time>) {
    bodies.par_for_each_into(&mut events, |body, events| {
        events.push(Seen(body.index()));
        assert!(time.tick() != 1, "a mistake in the game");
    });
}

#[test]
fn a_job_that_panics_leaves_nothing_for_the_next() {
    let mut game = Game::with("", stumble);
    game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    let error = game.schedule.update(&mut game.world, TICK).unwrap_err();
    assert!(error.to_string().contains("stumble"), "{error}");
    game.ticks(1);
    assert_eq!(game.events::<Seen>(), [Seen(0)]);
}

#[test]
fn the_columns_hold_what_the_components_do() {
    let mut game = Game::new("");
    let mut entities = heap_of(&mut game, 70);
    game.ticks(5);
    game.world.despawn(entities.remove(30)).unwrap();
    game.ticks(5);
    let expected: Vec<(Entity, Transform, Velocity)> =
        entities.iter().map(|&entity| (entity, game.get(entity), game.get(entity))).collect();
    game.bodies(|bodies| {
        let columns = bodies.columns();
        for (entity, transform, velocity) in expected {
            let index = columns.index_of(entity).unwrap();
            assert_eq!(columns.entities()[index], entity);
            assert_eq!(columns.centres().at(index), transform.position);
            assert_eq!(columns.rotations()[index], transform.rotation);
            assert_eq!(columns.velocities().at(index), velocity.linear);
            assert_eq!(columns.angular_velocities().at(index), velocity.angular);
        }
        let vacant = (0..columns.len()).filter(|&index| columns.body(index).is_none());
        assert_eq!((vacant.count(), columns.awake().count()), (1, 69));
        assert!(
            columns.centres().chunks(16).flat_map(|part| part.iter()).eq(columns.centres().iter())
        );
        assert!(columns.body(columns.len()).is_none());
    });
}

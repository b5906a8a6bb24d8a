use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

fn along_x(queries: &Queries) -> Option<f32> {
    let hit = queries.raycast(xy(0.0, 0.0), xy(1.0, 0.0), 100.0, SOLID)?;
    Some((hit.distance * 1e3).round() / 1e3)
}

#[test]
fn queries_follow_a_spawn_a_move_and_a_despawn_with_no_tick() {
    let frame_with_no_tick = |game: &mut Game| game.frame(0.0);
    let paused = |game: &mut Game| {
        game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Paused);
        game.ticks(1);
    };
    for show in [frame_with_no_tick, paused, sync] {
        for dynamic in [false, true] {
            let mut game = Game::new("");
            game.ticks(1);
            let crate_ = game.spawn((at(5.0, 0.0), cube(1.0)));
            if dynamic {
                game.world.insert_one(crate_, RigidBody::dynamic()).unwrap();
            }
            assert_eq!(ask(&mut game, along_x), None);
            show(&mut game);
            assert_eq!(ask(&mut game, along_x), Some(4.5));
            *game.edit(crate_) = at(8.0, 0.0);
            show(&mut game);
            assert_eq!(ask(&mut game, along_x), Some(7.5));
            game.world.despawn(crate_).unwrap();
            show(&mut game);
            assert_eq!(ask(&mut game, along_x), None);
        }
    }
}

#[test]
fn every_phase_sees_the_world_as_it_has_been_stepped() {
    struct Seen(Vec<Option<f32>>);
    macro_rules! look {
        ($($name:ident($($place:tt)*))*) => {$(
            #[system($($place)*, requires = Seen)]
            fn $name(queries: Queries, mut seen: ResMut<Seen>) {
                seen.0.push(along_x(&queries));
            }
        )*};
    }
    look! {
        at_the_start(group = Initialization)
        before_import(group = PhysicsImportGroup)
        before_the_step(group = FixedStep)
        mid_pass(group = PhysicsUserGroup)
        after_the_step(group = FixedStep, after = PhysicsStepGroup)
        after_export(group = Simulation)
        when_drawing(group = Presentation)
    }
    let systems = (at_the_start, before_import, before_the_step, mid_pass);
    let mut game = Game::with(WEIGHTLESS, (systems, after_the_step, after_export, when_drawing));
    game.schedule.resources_mut().insert(Seen(Vec::new()));
    game.launch(at(5.0, 0.0), moving(120.0, 0.0), ball(0.5));
    game.ticks(2);
    let seen = &game.schedule.resource::<Seen>().0;
    assert_eq!(seen[..2], [None; 2]);
    assert_eq!(seen[2..], [4.5, 4.5, 6.5, 6.5, 6.5, 6.5, 6.5, 6.5, 6.5, 8.5, 8.5, 8.5].map(Some));
}

#[test]
fn a_ground_check_and_a_jump_go_in_one_system_and_inside_a_mutable_query() {
    #[system(group = FixedStep)]
    fn jump(
        mut players: Query<(Entity, &Transform, &mut u32)>,
        queries: Queries,
        mut bodies: BodiesMut,
    ) {
        for (player, transform, jumps) in players.iter_mut() {
            let down =
                queries.raycast(transform.position, xy(0.0, -1.0), 0.51, SOLID.skipping(player));
            if down.is_some() {
                bodies.get_mut(player).unwrap().set_velocity(xy(0.0, GRAVITY / 2.0));
                *jumps += 1;
            }
        }
    }
    let mut game = Game::with("", jump);
    game.spawn(floor());
    let player = game.spawn((at(0.0, 0.5), RigidBody::dynamic(), ball(0.5), 0_u32));
    game.ticks(150);
    assert_eq!(game.get::<u32>(player), 3, "each jump lasts a second");
}

#[test]
fn a_job_over_bodies_can_query_from_every_thread() {
    #[system(group = PhysicsUserGroup, requires = AtomicUsize)]
    fn count_neighbours(queries: Queries, mut bodies: BodiesMut, total: Res<AtomicUsize>) {
        bodies.par_for_each(|body| {
            let others = SOLID.skipping(body.entity());
            total.fetch_add(queries.overlap_ball(body.position(), 1.6, others, &mut []), Relaxed);
        });
    }
    let mut game = Game::with("world.threads = 2", count_neighbours);
    game.schedule.resources_mut().insert(AtomicUsize::new(0));
    for nth in 0..2500 {
        game.dynamic(at((nth % 50) as f32 * 2.0, (nth / 50) as f32 * 2.0), ball(0.5));
    }
    game.ticks(1);
    assert_eq!(game.schedule.resource::<AtomicUsize>().load(Relaxed), 4 * 50 * 49);
}

#[test]
fn a_batch_of_line_casts_gives_each_item_its_own_hit_in_the_middle_of_a_pass() {
    struct Lines(Vec<(f32, Option<f32>)>);
    #[system(group = PhysicsUserGroup, requires = Lines)]
    fn cast(queries: Queries, mut lines: ResMut<Lines>) {
        queries.par_line_casts(
            &mut lines.0,
            |&(y, _)| LineCast::new(xy(0.0, y), xy(0.0, y - 10.0), SOLID),
            |(_, distance), hit| *distance = hit.map(|hit| hit.distance),
        );
    }
    let mut game = Game::with("world.threads = 2", cast);
    let lines = (0..2000).map(|nth| (0.005 + nth as f32 / 100.0, Some(-1.0)));
    game.schedule.resources_mut().insert(Lines(lines.collect()));
    game.spawn(floor());
    game.ticks(1);
    assert!(game.schedule.pool().jobs_shared() > 0);
    for &(y, distance) in &game.schedule.resource::<Lines>().0 {
        assert_eq!(distance.is_some(), y < 10.0);
        assert_near(distance.unwrap_or(y), y, 1e-4);
    }
}

#[test]
fn an_overlap_and_a_blast_go_in_one_system() {
    #[system(group = FixedStep, once)]
    fn blast(queries: Queries, mut bodies: BodiesMut) {
        let mut hits = [QueryHit::BLANK; 8];
        let total = queries.overlap_ball(xy(0.0, 0.0), 3.0, SOLID, &mut hits);
        for hit in &hits[..total] {
            bodies.get_mut(hit.entity).unwrap().apply_impulse(-4.0 * hit.normal);
        }
    }
    let mut game = Game::with(WEIGHTLESS, blast);
    let body = RigidBody::dynamic().with_mass(2.0);
    let [left, above, far] = [at(-2.0, 0.0), at(0.0, 3.4), at(3.6, 0.0)]
        .map(|place| game.spawn((place, body.clone(), ball(0.5))));
    game.ticks(3);
    assert_at(game.velocity(left), xy(-2.0, 0.0));
    assert_at(game.velocity(above), xy(0.0, 2.0));
    assert_eq!(game.velocity(far), Vector::ZERO);
}

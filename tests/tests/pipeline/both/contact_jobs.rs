use std::collections::HashSet;

use super::*;

#[derive(Clone, Debug, PartialEq)]
struct Noted {
    entities: [Entity; 2],
    normal: Vector,
    points: Vec<Vector>,
    gap: f32,
    impulse: f32,
}

#[system(group = PhysicsUserGroup)]
fn note(mut contacts: PassContacts, mut notes: EventWriter<Noted>) {
    contacts.par_for_each_into(&mut notes, |contact, notes| {
        notes.push(Noted {
            entities: contact.entities(),
            normal: contact.normal(),
            points: contact.points().collect(),
            gap: contact.gap(),
            impulse: contact.impulse(),
        });
    });
}

#[test]
fn a_resting_contact_carries_the_weight_on_it() {
    for (shape, corners) in [(ball(0.5), 1), (cube(1.0), 2 * (AXES - 1))] {
        let mut game = Game::with("world.sleep = false", note);
        let ground = game.spawn(floor());
        let body = RigidBody::dynamic().with_mass(2.0);
        let [low, high] = [0.5, 1.5].map(|y| game.spawn((at(3.0, y), body.clone(), shape.clone())));
        game.dynamic(at(9.0, 0.515), shape.clone());
        game.ticks(60);
        let notes = game.events::<Noted>();
        assert_eq!(notes.len(), 3);
        for (entities, up, height, load) in
            [([low, ground], -1.0, 0.0, 4.0), ([low, high], 1.0, 1.0, 2.0)]
        {
            let note = notes.iter().find(|note| note.entities == entities).unwrap();
            assert_near(note.normal.distance(xy(0.0, up)), 0.0, 1e-3);
            assert_near(note.gap, 0.0, 0.005);
            assert_near(note.impulse / TICK as f32, load * GRAVITY, 0.01 * load * GRAVITY);
            assert_eq!(note.points.len(), corners);
            let middle = note.points.iter().sum::<Vector>() / corners as f32;
            assert_near(middle.distance(xy(3.0, height)), 0.0, 0.01);
        }
    }
}

#[test]
fn bodies_that_are_only_near_are_no_contact() {
    let mut game = Game::with(WEIGHTLESS, note);
    game.dynamic(at(0.0, 0.0), ball(0.5));
    game.dynamic(at(1.015, 0.0), ball(0.5));
    game.ticks(1);
    assert_eq!((game.stats().contacts, game.events::<Noted>()), (1, vec![]));
}

#[test]
fn a_pair_reads_the_same_from_whichever_side_it_is_found() {
    for radius in [0.5, 5.0] {
        let mut game = Game::with(WEIGHTLESS, note);
        let first = game.dynamic(at(0.0, 0.0), ball(0.5));
        // A crowd, so that the grid has cells and the side decides who finds the pair.
        for nth in 0..200 {
            game.dynamic(in_wall(nth + 1000, 2.0), ball(0.5));
        }
        game.ticks(1);
        let second = game.dynamic(at(0.0, -20.0), ball(radius));
        for side in [Vector::X, -Vector::X, Vector::Y, -Vector::Y] {
            *game.edit::<Transform>(first) = at(0.0, 0.0);
            *game.edit::<Transform>(second) = Transform::from_position(side * (radius + 0.4));
            game.ticks(1);
            let [note] = &game.events::<Noted>()[..] else { panic!("not one contact") };
            assert_eq!(note.entities, [first, second]);
            assert_near(note.normal.distance(side), 0.0, 1e-5);
            assert_near(note.points[0].distance(side * 0.45), 0.0, 1e-4);
            assert_near(note.gap, -0.1, 1e-4);
        }
    }
}

#[system(group = PhysicsUserGroup, after = note)]
fn repel(mut contacts: PassContacts, mut bodies: BodiesMut) {
    contacts.par_push(&mut bodies, |contact, pushes| {
        let [a, b] = contact.entities();
        let push = contact.normal() * (0.1 * pushes.body(a).unwrap().mass());
        pushes.apply_impulse_at(a, -push, contact.point());
        pushes.apply_impulse_at(b, push, contact.point());
    });
}

#[test]
fn pushes_from_several_contacts_add_up() {
    let mut game = Game::with(WEIGHTLESS, (note, repel));
    let [left, middle, right] = [-1.0, 0.0, 1.0].map(|x| game.dynamic(at(x, 0.0), ball(0.5)));
    game.ticks(1);
    for (body, speed) in [(left, -0.1), (middle, 0.0), (right, 0.1)] {
        assert_near(game.velocity(body).x, speed, 1e-6);
    }
}

#[test]
fn contacts_and_pushes_are_the_same_at_any_thread_count() {
    let runs = [1, 3].map(|threads| {
        let mut game = Game::with(&format!("world.threads = {threads}"), (note, repel));
        heap_of(&mut game, 1500);
        game.ticks(4);
        (game.hash(), game.events::<Noted>())
    });
    assert!(runs[0].1.len() > 200 && runs[0] == runs[1]);
}

#[system(group = PhysicsUserGroup)]
fn trampoline(
    hits: SurfaceHits,
    mut bodies: BodiesMut,
    mut seen: EventWriter<(Entity, SurfaceHit)>,
) {
    hits.par_for_each_into(&mut bodies, &mut seen, |mut body, hit, seen| {
        body.set_velocity(body.velocity() + hit.normal * 5.0);
        seen.push((body.entity(), hit));
    });
}

#[test]
fn each_body_on_a_surface_is_given_with_its_hit_in_body_order() {
    let mut game = Game::with("world.threads = 3", trampoline);
    let ground = game.spawn((at(0.0, 0.0), Surface::plane(Vector::Y)));
    let wall = game.spawn((at(-0.5, 0.0), Surface::plane(Vector::X)));
    let bodies: Vec<_> =
        (0..2500).map(|nth| game.dynamic(at(nth as f32 * 2.0, 0.5), ball(0.5))).collect();
    let flying = game.dynamic(at(9.0, 9.0), ball(0.5));
    game.ticks(1);

    let mut seen = game.events::<(Entity, SurfaceHit)>();
    let in_corner = seen.iter().position(|(_, hit)| hit.surface == wall).unwrap();
    assert_eq!((seen[in_corner].0, seen.remove(in_corner).1.normal), (bodies[0], Vector::X));
    assert!(seen.iter().map(|seen| seen.0).eq(bodies.iter().copied()));
    for (nth, (body, hit)) in seen.into_iter().enumerate().skip(1) {
        assert_eq!((hit.surface, hit.normal), (ground, Vector::Y));
        assert_near(hit.point.distance(xy(nth as f32 * 2.0, 0.0)), 0.0, 0.01);
        assert_near(game.velocity(body).y, 5.0, 0.01);
    }
    assert!(game.velocity(flying).y < 0.0);
}

#[system(group = PhysicsUserGroup)]
fn check_the_map(map: PassMap, bodies: Bodies, mut touching: ResMut<usize>) {
    let columns = bodies.columns();
    let mut in_cells: Vec<usize> = map.cells().flatten().map(|&body| body as usize).collect();
    assert!(in_cells.iter().copied().eq(map.bodies().iter().map(|&body| body as usize)));
    in_cells.sort_unstable();
    assert!(columns.awake().eq(in_cells) && map.cells().count() > 50);

    let mut pairs = HashSet::new();
    for &[a, b] in map.pairs().flatten() {
        assert!(pairs.insert((a.min(b) as usize, a.max(b) as usize)), "{a} and {b} come twice");
    }
    for (a, b) in columns.awake().flat_map(|b| (0..b).map(move |a| (a, b))) {
        if columns.centres().at(a).distance(columns.centres().at(b)) < 1.0 {
            assert!(pairs.contains(&(a, b)), "{a} and {b} are missing");
            *touching += 1;
        }
    }
}

#[test]
fn the_map_holds_each_body_once_and_each_pair_that_brute_force_finds() {
    let mut game = recording::<usize>("", check_the_map);
    let mut random = scree_physics::Random::new(3);
    for _ in 0..400 {
        let [x, y, z] = [30.0, 30.0, 1.0].map(|size| random.between(0.0, size));
        game.dynamic(Transform::from_position(xyz(x, y, z)), ball(0.5));
    }
    game.ticks(2);
    assert!(*game.schedule.resource::<usize>() > 100);
}

#[test]
fn between_frames_there_is_no_pass_to_visit() {
    let mut game = Game::new("");
    game.spawn((at(0.0, 0.0), Surface::plane(Vector::Y)));
    game.dynamic(at(0.0, 0.5), ball(0.5));
    game.ticks(2);
    let run = |contacts: PassContacts, hits: SurfaceHits, map: PassMap, mut bodies: BodiesMut| {
        contacts.par_for_each(|_| panic!("a stale contact"));
        hits.par_for_each(&mut bodies, |_, _| panic!("a stale hit"));
        map.pairs().len() + map.cells().count()
    };
    assert_eq!(game.schedule.run(&mut game.world, run).unwrap(), 0);
}

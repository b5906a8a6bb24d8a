//! Plain convex pairs are collided eight at a time. These hold that to the distance query, and to the
//! code that takes one pair at a time.

use std::collections::HashMap;

use super::*;

#[derive(Clone)]
struct Noted {
    entities: [Entity; 2],
    normal: Vector,
    gap: f32,
}

#[system(group = PhysicsUserGroup)]
fn note(mut contacts: PassContacts, mut notes: EventWriter<Noted>) {
    contacts.par_for_each_into(&mut notes, |it, notes| {
        notes.push(Noted { entities: it.entities(), normal: it.normal(), gap: it.gap() });
    });
}

fn any_vector(random: &mut Random) -> Vector {
    xyz(random.between(-1.0, 1.0), random.between(-1.0, 1.0), random.between(-1.0, 1.0))
}

fn any_shape(random: &mut Random) -> Collider {
    let size = log_between(random, 0.3, 1.5);
    let points: Vec<_> = (0..12).map(|_| any_vector(random) * size).collect();
    let rounded = Collider::rounded_cuboid(xyz(1.0, 0.5, 0.8) * size, 0.1 * size);
    let mut all = [&shapes(size)[1..], &[convex(&points), rounded], &rimmed(size)[..]].concat();
    let shape = all.swap_remove(random.next_u64() as usize % all.len());
    match random.next_u64() % 4 {
        0 => shape.with_offset(at(0.3, -0.2).with_rotation(any_rotation(random))),
        _ => shape,
    }
}

/// Two shapes, turned anyhow, whose skins are `gap` apart. The first is at `place`.
fn pair(random: &mut Random, place: Vector, gap: f32) -> [(Transform, Collider); 2] {
    let [first, mut second] = [Vector::ZERO, any_vector(random).normalize() * 6.0].map(|offset| {
        (Transform { position: place + offset, rotation: any_rotation(random) }, any_shape(random))
    });
    let apart = first.1.distance_to(first.0, &second.1, second.0).unwrap();
    second.0.position -= apart.normal * (apart.distance - gap);
    [first, second]
}

fn places() -> impl Iterator<Item = Vector> {
    (0..400_u16).map(|nth| xy(f32::from(nth % 20) - 10.0, f32::from(nth / 20) - 10.0) * 16.0)
}

#[test]
fn a_contact_has_the_gap_and_the_normal_of_the_closest_points() {
    let (mut game, mut random) = (Game::with(WEIGHTLESS, note), Random::new(19));
    let mut pairs = Vec::new();
    for place in places() {
        let gap = random.between(-0.012, 0.008);
        let [a, b] = pair(&mut random, place, gap);
        game.dynamic(b.0, b.1.clone());
        pairs.push((game.dynamic(a.0, a.1.clone()), a, b));
    }
    game.ticks(1);
    let notes = game.events::<Noted>();
    let found: HashMap<_, _> =
        notes.iter().flat_map(|it| it.entities.map(|end| (end, it))).collect();
    // A job sees what is within 5 mm. A face may stand in for an edge that does better by half of that.
    let (touching, bias, mut exact) = (0.005, 0.0025, 0);
    for (a, (from, first), (to, second)) in &pairs {
        let apart = first.distance_to(*from, second, *to).unwrap();
        let Some(note) = found.get(a) else {
            assert!(apart.distance > touching - bias, "{apart:?} has no contact");
            continue;
        };
        let normal = if note.entities[0] == *a { note.normal } else { -note.normal };
        assert_near(note.gap, apart.distance, bias + 1e-4);
        // At a corner several normals do as well, but each must part the shapes as fast as it says.
        let moved = Transform { position: to.position + normal * (0.1 - note.gap), ..*to };
        let parted = first.distance_to(*from, second, moved).unwrap().distance;
        assert!(parted > 0.1 - bias - 1e-4, "{parted} along {normal}, from {apart:?}");
        exact += usize::from((note.gap - apart.distance).abs() < 2e-4);
    }
    assert!(notes.len() > 200 && 10 * exact > 9 * notes.len(), "{exact} of {}", notes.len());
}

#[test]
fn pairs_in_flight_meet_as_they_do_when_taken_one_at_a_time() {
    let fly = |is_plain: bool| {
        let (mut game, mut random) = (Game::new(WEIGHTLESS), Random::new(20));
        let nobody = game.spawn(());
        let mut thrown = Vec::new();
        for place in places() {
            let gap = random.between(0.03, 0.3);
            let [(a, first), (b, second)] = pair(&mut random, place, gap);
            let linear =
                (a.position - b.position).normalize() * 10.0 + any_vector(&mut random) * 6.0;
            let velocity = Velocity { linear, angular: about_z(random.between(-8.0, 8.0)) };
            // An ignore list keeps a body out of the lanes.
            game.dynamic(a, first.with_ignored((!is_plain).then_some(nobody)));
            thrown.push((game.launch(b, velocity, second), linear));
        }
        game.ticks(1);
        thrown.iter().map(|&(body, linear)| game.velocity(body) - linear).collect::<Vec<_>>()
    };
    let (lanes, one_by_one) = (fly(true), fly(false));
    let hits = one_by_one.iter().filter(|change| change.length() > 0.1).count();
    let differ = lanes.iter().zip(&one_by_one).filter(|(a, b)| a.distance(**b) > 0.1).count();
    // A graze may go either way.
    assert!(hits > 100 && 50 * differ <= hits, "{differ} of {hits}");
}

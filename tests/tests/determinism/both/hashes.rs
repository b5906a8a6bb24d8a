//! The state's hash sees all that is simulated, and nothing else.

use scree_physics::{StateHashes, StatePart};

use super::*;

fn hashes(game: &mut Game) -> StateHashes {
    game.bodies(|bodies| bodies.state_hashes())
}

fn settled_game() -> (Game, Vec<Entity>) {
    let mut game = Game::new("");
    game.spawn(floor());
    let bodies = heap(&mut game, 10, 0.6);
    game.ticks(20);
    (game, bodies)
}

#[test]
fn the_hash_by_part_names_the_first_part_that_differs_and_the_body() {
    type Change = fn(&mut Game, Entity);
    let changes: [(StatePart, Change); 6] = [
        (StatePart::Bodies, |game, body| game.edit::<Collider>(body).set_friction(0.51)),
        (StatePart::Forces, |game, body| game.push(body, |body| body.apply_force(xy(1e-9, 0.0)))),
        (StatePart::Random, |game, body| game.push(body, |body| _ = body.random())),
        (StatePart::Velocities, |game, body| game.edit::<Velocity>(body).linear.x += 1e-3),
        (StatePart::Poses, |game, body| game.edit::<Transform>(body).position.x += 1e-3),
        (StatePart::Bodies, |game, body| game.edit::<RigidBody>(body).set_gravity_scale(2.0)),
    ];
    let (mut ours, _) = settled_game();
    let expected = hashes(&mut ours);
    let by_body: Vec<u64> =
        ours.bodies(|bodies| bodies.iter().map(|body| body.state_hash()).collect());
    for (part, change) in changes {
        let (mut theirs, bodies) = settled_game();
        let first = |game: &mut Game| {
            game.bodies(|it| it.first_differing_body(&by_body).map(|body| body.entity()))
        };
        assert_eq!(
            (hashes(&mut theirs).first_difference(&expected), first(&mut theirs)),
            (None, None)
        );
        change(&mut theirs, bodies[7]);
        theirs.save();
        assert_eq!(hashes(&mut theirs).first_difference(&expected), Some(part));
        assert_eq!(first(&mut theirs), Some(bodies[7]));
        assert_ne!(theirs.hash(), ours.hash());
    }
}

#[test]
fn the_hash_covers_time_gravity_contacts_and_sleep() {
    let differing = |toml: &str, radius: f32, ticks: u32| {
        let [ours, theirs] = [("", 1.0, 5), (toml, radius, ticks)].map(|(toml, radius, ticks)| {
            let mut game = Game::new(toml);
            game.spawn(floor());
            game.spawn((GravitySource::new(radius, 0.0),));
            game.dynamic(at(0.0, 0.5), cube(1.0));
            game.ticks(ticks);
            hashes(&mut game)
        });
        let parts = ours.parts().zip(theirs.parts()).filter(|(ours, theirs)| ours != theirs);
        parts.map(|(ours, _)| ours.0).collect::<Vec<_>>()
    };
    assert_eq!(differing("", 1.0, 5), []);
    assert_eq!(differing("", 1.0, 6)[0], StatePart::Time);
    assert_eq!(differing("", 2.0, 5), [StatePart::Gravity]);
    assert_eq!(differing("world.sleep = false", 1.0, 5), [StatePart::Sleep]);
    assert!(differing("world.gravity = [0, -9, 0]", 1.0, 5).contains(&StatePart::Contacts));
}

#[test]
fn the_hash_ignores_ids_the_order_of_spawning_and_other_components() {
    let [plain, cluttered] = [false, true].map(|cluttered| {
        let mut game = Game::new("");
        let mut places: Vec<_> =
            (0..40).map(|nth| at(0.9 * (nth % 8) as f32, 0.6 + 1.2 * (nth / 8) as f32)).collect();
        if cluttered {
            places.reverse();
        }
        for (nth, place) in places.into_iter().enumerate() {
            let body = game.dynamic(place, cube(0.8));
            if cluttered && nth % 3 == 0 {
                game.world.insert_one(body, Sprite("crate")).unwrap();
                game.spawn((Sprite("dust"), place));
            }
        }
        game.spawn(floor());
        record(&mut game, 60).into_iter().map(|tick| tick.0).collect::<Vec<_>>()
    });
    assert_eq!(plain, cluttered);
}

#[test]
fn a_crowd_that_is_indexed_by_tiles_ignores_the_order_of_spawning_too() {
    const COUNT: usize = 33_000;
    let [forwards, shuffled] = [1, 7].map(|stride| {
        let mut game = Game::new("");
        for nth in (0..COUNT).map(|nth| nth * stride % COUNT) {
            let [x, y, z] = [nth % 30, nth / 30, nth % 7].map(|it| 2.0 * it as f32);
            game.dynamic(Transform::from_position(xyz(x, y, z)), ball(0.5));
        }
        game.ticks(1);
        game.hash()
    });
    assert_eq!(forwards, shuffled);
}

#[test]
fn the_hash_tells_apart_two_ways_of_joining_the_same_points() {
    use scree_physics::{d2, d3};

    fn hash<D: scree_physics::Dim>(collider: scree_physics::generic::Collider<D>) -> u64 {
        let mut game = scree_tests::Game::<D>::new("");
        game.spawn((collider,));
        game.ticks(1);
        game.hash()
    }
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(Vec2::from);
    let [open, closed] = [false, true].map(|closed| match AXES {
        2 => hash(d2::Collider::chain(&corners, closed).unwrap()),
        _ => {
            let triangles = &[[0, 1, 2], [0, 2, 3]][..1 + usize::from(closed)];
            hash(d3::Collider::mesh(&corners.map(|it| it.extend(0.0)), triangles).unwrap())
        }
    });
    assert_ne!(open, closed);
}

//! A game that does everything at random still hears one exit for every enter.

use std::collections::{BTreeMap, BTreeSet};

use scree_physics::Random;

use super::*;

const RULES: &str = "[layers]\nnames = ['Default', 'A', 'B']\nignore = [['A', 'B'], ['B', 'B']]";

/// A pair from one side: the entity and its sensor part, then the other's.
type Key = [(Entity, Option<usize>); 2];

/// The pairs that each handler has heard enter and not exit.
#[derive(Default)]
struct Open {
    pairs: BTreeSet<Key>,
    calls: usize,
}

impl Open {
    fn change(&mut self, key: Key, enters: bool) {
        self.calls += 1;
        let changed = if enters { self.pairs.insert(key) } else { self.pairs.remove(&key) };
        assert!(changed, "{key:?} twice in a row: enters = {enters}");
    }
}

fn solid_key(it: Collision) -> Key {
    [(it.entity(), None), (it.other_id(), None)]
}

fn overlap_key(it: Trigger) -> Key {
    [(it.entity(), it.part()), (it.other_id(), it.other_part())]
}

/// Keeps the books, and despawns now and then, as a handler may.
fn bookkeeper() -> ContactHandler {
    ContactHandler::new()
        .on_collision_enter(|it: Collision, mut open: ResMut<Open>| {
            open.change(solid_key(it), true)
        })
        .on_collision_exit(|it: Collision, mut open: ResMut<Open>| {
            open.change(solid_key(it), false)
        })
        .on_trigger_exit(|it: Trigger, mut open: ResMut<Open>| open.change(overlap_key(it), false))
        .on_trigger_enter(|it: Trigger, mut open: ResMut<Open>, mut commands: Commands| {
            open.change(overlap_key(it), true);
            if open.calls.is_multiple_of(40) && it.part().is_none() {
                commands.despawn(it.other_id());
            }
        })
}

struct Play {
    game: Game,
    random: Random,
    /// Enters less exits among the events, for each pair.
    balance: BTreeMap<Key, i32>,
    events: usize,
}

impl Play {
    fn below(&mut self, limit: usize) -> usize {
        (self.random.next_u64() % limit as u64) as usize
    }

    fn place(&mut self) -> Transform {
        let mut along = |low, high| self.random.between(low, high);
        Transform::from_position(xyz(along(-2.5, 2.5), along(0.5, 2.5), along(-0.5, 0.5)))
    }

    fn spawn(&mut self) {
        let winged = Collider::compound([cube(0.6), sensor(ball(0.5)).with_offset(at(0.5, 0.0))]);
        let shapes = [ball(0.4), cube(0.7), sensor(ball(0.8)), sensor(cube(1.2)), winged.unwrap()];
        let collider = (shapes[self.below(5)].clone())
            .with_sense_statics(self.below(4) == 0)
            .with_sense_sensors(self.below(4) == 0)
            .with_sense_interval([1, 1, 1, 3][self.below(4)])
            .with_restitution([0.0, 0.8][self.below(2)]);
        let kinds = [BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static];
        let (body, place) = (RigidBody::new(kinds[self.below(4)]), self.place());
        self.game.spawn((place, body, collider, bookkeeper()));
    }

    fn meddle(&mut self) {
        let mut bodies: Vec<_> =
            self.game.world.query_mut::<With<Entity, &RigidBody>>().into_iter().collect();
        bodies.sort();
        if bodies.len() < 12 {
            return self.spawn();
        }
        let (entity, place) = (bodies[self.below(bodies.len())], self.place());
        let (action, choice, game) = (self.below(9), self.below(3), &mut self.game);
        match action {
            0 => game.world.despawn(entity).unwrap(),
            1 => game.edit::<RigidBody>(entity).set_enabled(choice > 0),
            2 => game.edit::<Collider>(entity).set_enabled(choice > 0),
            3 | 4 => *game.edit::<Transform>(entity) = place,
            5 => {
                game.edit::<Collider>(entity).set_layer(layer(game, ["Default", "A", "B"][choice]))
            }
            6 => game.edit::<Collider>(entity).set_sensor(choice == 0),
            7 => {
                let kind = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static][choice];
                game.edit::<RigidBody>(entity).set_kind(kind);
            }
            _ => {
                let scale = [TimeScale::Paused, TimeScale::Normal, TimeScale::Double][choice];
                game.schedule.resource_mut::<PhysicsTime>().set_scale(scale);
            }
        }
    }

    fn frame(&mut self, rate: f64) {
        let heard = self.game.hear_frames(1, rate);
        let solid = |pair: [Entity; 2]| pair.map(|entity| (entity, None));
        let changes =
            (heard.enters.iter().map(|it| (solid(it.entities()), 1)))
                .chain(heard.exits.iter().map(|it| (solid(it.entities()), -1)))
                .chain(
                    heard.trigger_enters.iter().map(|it| {
                        ([(it.sensor(), Some(it.part())), (it.other(), it.other_part())], 1)
                    }),
                )
                .chain(heard.trigger_exits.iter().map(|it| {
                    ([(it.sensor(), Some(it.part())), (it.other(), it.other_part())], -1)
                }));
        for ([a, b], change) in changes {
            self.events += 1;
            for key in [[a, b], [b, a]] {
                *self.balance.entry(key).or_default() += change;
            }
        }
        self.balance.retain(|_, balance| *balance != 0);
        assert!(self.balance.values().all(|&balance| balance == 1), "{:?}", self.balance);
    }

    /// Events, handlers on both sides and the lists all know of the same pairs.
    fn audit(&mut self) {
        let Game { world, schedule, .. } = &mut self.game;
        let list = |touching: Touching, entities: Query<Entity>| {
            let of = |it| {
                touching.contacts(it).map(solid_key).chain(touching.overlaps(it).map(overlap_key))
            };
            entities.iter().flat_map(of).collect::<BTreeSet<_>>()
        };
        let listed = schedule.run(world, list).unwrap();
        let alive = |key: &&Key| world.contains(key[0].0);
        let open = schedule.resource::<Open>();
        assert!(open.pairs.iter().filter(alive).eq(self.balance.keys().filter(alive)));
        // A body that has left since the last tick is off the lists before its exit is sent.
        assert!(listed.iter().all(|key| self.balance.contains_key(key)));
    }
}

#[test]
fn every_enter_has_exactly_one_exit_on_both_sides() {
    for seed in 0..6 {
        let mut game = Game::new(&format!("time.substeps = {}\n{RULES}", 1 + seed % 2));
        game.schedule.resources_mut().insert(Open::default());
        let (top, slab) = floor();
        let ground = game.spawn((top, slab, bookkeeper()));
        let mut play =
            Play { game, random: Random::new(seed), balance: BTreeMap::new(), events: 0 };
        for _ in 0..250 {
            (0..play.below(4)).for_each(|_| play.meddle());
            let rate = [20.0, 47.0, 60.0, 144.0, 240.0, 1000.0][play.below(6)];
            play.frame(rate);
            play.audit();
        }
        assert!(play.events > 200, "seed {seed} gave only {} events", play.events);

        let world = &mut play.game.world;
        let others: Vec<_> =
            world.iter().map(|it| it.entity()).filter(|&it| it != ground).collect();
        others.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        play.frame(30.0);
        play.audit();
        assert_eq!(play.balance, BTreeMap::new());
    }
}

//! Seeded input in a closed room. Overlaps are judged by queries, which are held to parry.

use scree_physics::Random;

use super::*;

/// Half of the room's extents. Its floor is at y = 0.
const ROOM: [f32; 3] = [24.0, 8.0, 4.0];

/// A room of thin walls, and its moving parts. None of them can crush a character.
pub struct Playground {
    lift: Entity,
    shuttle: Entity,
    seesaw: Entity,
}

impl Playground {
    pub fn build(game: &mut Game) -> Self {
        let [x, y, z] = ROOM;
        let walls = [xy(x, 0.0), xy(0.0, y), xyz(0.0, 0.0, z)];
        for out in walls[..AXES].iter().flat_map(|&out| [out, -out]) {
            let size = (xyz(x, y, z) - out.abs()) * 2.2 + 0.01;
            game.spawn((Transform::from_position(out + xy(0.0, y)), Collider::cuboid(size)));
        }
        // Stairs up to a landing with a lift beside it, under a sloping roof.
        for step in 0..8 {
            let top = 0.25 * (step + 1) as f32;
            game.spawn(block([-21.0 + 0.4 * step as f32, -17.0], [top - 0.25, top]));
        }
        game.spawn(ramp(-24.0, 2.5, 30.0, 6.0));
        // Slopes: gentle, steep, a sharp valley, and hills.
        game.spawn(ramp(-6.0, 0.0, 35.0, 2.5));
        game.spawn(ramp(-2.5, 0.0, 60.0, 1.5));
        let ridges = [[-1.0, 0.0], [0.0, 1.0], [0.5, 0.0], [1.0, 1.2], [1.0, 0.2], [2.0, 0.0]];
        game.spawn((at(0.0, 0.0), sheet(&ridges)));
        game.spawn((at(6.0, 0.0), terrain(&[0.0, 0.5, 0.2, 1.5, 1.4, 0.3, 0.0])));
        let mut random = Random::new(1);
        for nth in 0..12 {
            let place = xyz(
                random.between(17.0, 23.0),
                random.between(0.0, 0.5),
                random.between(-4.0, 4.0),
            );
            let rock = if nth % 3 == 0 { ball(0.4) } else { cube(0.8) };
            game.spawn((Transform::from_position(place).with_rotation(turn(nth as f32)), rock));
        }
        let mut mover = |x, y, collider| game.spawn((at(x, y), RigidBody::kinematic(), collider));
        Self {
            lift: mover(-16.0, -3.0, slab(2.0, 6.0, 9.0)),
            shuttle: mover(-10.5, 0.0, slab(2.0, 1.2, 9.0)),
            seesaw: mover(13.0, -1.0, slab(4.0, 4.0, 9.0)),
        }
    }

    pub fn animate(&self, game: &mut Game, tick: u32) {
        let time = tick as f32 / 60.0;
        *game.edit(self.lift) = at(-16.0, -1.6 - 1.4 * time.cos());
        *game.edit(self.shuttle) = at(-10.5 + 2.0 * (1.3 * time).sin(), 0.0);
        game.edit::<Transform>(self.seesaw).rotation = turn(0.3 * (0.7 * time).sin());
    }
}

/// Now and then picks another way to go, jumps, or dashes.
pub fn play(character: &mut Character, random: &mut Random) {
    let mut heading =
        |most: f32| xyz(random.between(-most, most), 0.0, random.between(-most, most));
    let (walk, dash) = (heading(9.0), heading(0.3));
    match random.next_u64() % 200 {
        0..2 => character.set_desired_velocity(walk),
        2 => character.move_by(dash),
        3..9 if character.is_grounded() => character.jump(random.between(2.0, 9.0)),
        _ => {}
    }
}

#[test]
fn a_hundred_thousand_ticks_of_random_input_never_end_inside_or_beyond_the_level() {
    let mut game = Game::new(
        "world.threads = 1\nlayers.names = ['Level', 'Player']\nlayers.ignore = [['Player', 'Player']]",
    );
    let layers = game.schedule.resource::<Settings>().layers.clone();
    let level = QueryFilter::SOLID.with_layers(layers.layer("Level").unwrap());
    let playground = Playground::build(&mut game);
    let figures = figures().map(|figure| figure.with_layer(layers.layer("Player").unwrap()));
    let players = figures.clone().map(|figure| game.figure(-7.0, 1.0, figure, Character::new()));
    let (mut random, mut grounds) = (Random::new(7), std::collections::BTreeSet::new());
    for tick in 0..100_000 {
        playground.animate(&mut game, tick);
        players.iter().for_each(|&player| play(&mut game.edit(player), &mut random));
        let before = players.map(|player| game.position(player));
        game.ticks(1);
        let after = players.map(|player| game.get::<Transform>(player));
        grounds.extend(players.iter().filter_map(|&player| game.ground(player)));
        let check = |queries: Queries| {
            for (nth, (from, to)) in before.into_iter().zip(after).enumerate() {
                let mut hit = [QueryHit::BLANK];
                let inside = queries.overlap_collider(to, &figures[nth], level, &mut hit) > 0;
                let crossed = queries.line_cast(LineCast::new(from, to.position, level));
                let from_the_middle = (to.position - xy(0.0, ROOM[1])).abs();
                assert!(
                    !inside
                        && crossed.is_none()
                        && from_the_middle.cmplt(Vector::from_slice(&ROOM)).all(),
                    "tick {tick}, figure {nth}: from {from} to {}, {hit:?} {crossed:?}",
                    to.position,
                );
            }
        };
        game.schedule.run(&mut game.world, check).unwrap();
    }
    let Playground { lift, shuttle, seesaw } = playground;
    assert!([lift, shuttle, seesaw].iter().all(|mover| grounds.contains(mover)));
    assert!(grounds.len() > 18, "only {} things were stood on", grounds.len());
}

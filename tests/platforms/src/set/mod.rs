//! The scenes, written once for both dimensions.

use scree_physics::Random;

use super::*;
use crate::witness::Witness;

mod characters;
mod crowd;
mod detail;
mod distance;
mod extremes;
mod joints;
mod level;
mod machines;
mod planet;
mod props;
mod shapes;
mod sleepers;

type Scene = crate::run::Scene<D>;

pub const SCENES: [Scene; 12] = [
    crowd::SCENE,
    detail::SCENE,
    distance::SCENE,
    shapes::SCENE,
    extremes::SCENE,
    props::SCENE,
    planet::SCENE,
    level::SCENE,
    joints::SCENE,
    characters::SCENE,
    sleepers::SCENE,
    machines::SCENE,
];

/// Physics, the witness, and a scene's own systems.
fn schedule(physics: Physics, systems: impl SystemBundle) -> ScheduleBuilder {
    Schedule::builder().add((physics, hear_events, ask_queries)).add(systems)
}

#[system(group = FixedStep, after = PhysicsStepGroup)]
fn hear_events(
    (mut touched, mut parted): (Events<CollisionEnter>, Events<CollisionExit>),
    (mut entered, mut left): (Events<TriggerEnter>, Events<TriggerExit>),
    (mut broken, mut impacts): (Events<JointBroken>, Events<Impact>),
    bodies: Bodies,
    mut witness: ResMut<Witness>,
) {
    witness.collisions += touched.len();
    witness.triggers += entered.len();
    witness.broken_joints += broken.len();
    witness.most_asleep = witness.most_asleep.max(bodies.asleep());
    let who = |pair: [Entity; 2]| pair.map(|entity| bodies.get(entity).map(|it| it.state_hash()));
    touched.read().for_each(|it| witness.note((who(it.entities()), it.point(), it.impulse())));
    parted.read().for_each(|it| witness.note((who(it.entities()), it.point(), it.normal())));
    entered.read().for_each(|it| witness.note((who([it.sensor(), it.other()]), it.part())));
    left.read().for_each(|it| witness.note((who([it.sensor(), it.other()]), it.tick())));
    impacts.read().for_each(|it| witness.note((who(it.entities()), it.speed(), it.impulse())));
    broken.read().for_each(|it| witness.note((it.joint().force(), it.tick())));
}

#[system(group = FixedStep, after = hear_events)]
fn ask_queries(queries: Queries, time: Res<Time>, mut witness: ResMut<Witness>) {
    let mut random = Random::new(time.tick());
    let above = xyz(random.between(-12.0, 12.0), 12.0, random.between(-1.0, 1.0));
    let (down, all) = (xy(random.between(-0.5, 0.5), -1.0), QueryFilter::SOLID.with_sensors(true));
    let pose = Transform::from_position(above).with_rotation(turn(random.between(-3.0, 3.0)));
    let mut nearest = [QueryHit::BLANK; 4];
    let count = queries.overlap_ball(above - xy(0.0, 11.0), 1.5, all, &mut nearest);
    let firsts = [
        queries.raycast(above, down, 30.0, all),
        queries.cast_ball(above, 0.3, down, 30.0, all),
        queries.cast_collider(pose, &cube(0.6), down, 30.0, all),
    ];
    for hit in firsts.iter().flatten().chain(nearest.iter().take(count)) {
        witness.hits += 1;
        witness.note((hit.part, hit.element, hit.point, hit.normal, hit.distance));
    }
}

/// Places for a pile on `base` that is `across` wide, and in 3D four deep, each a little off.
fn pile(
    count: usize,
    across: usize,
    spacing: f32,
    base: Vector,
) -> impl Iterator<Item = (usize, Transform)> {
    let (mut random, deep) = (Random::new(1), if AXES == 3 { 4 } else { 1 });
    (0..count).map(move |nth| {
        let mut off = |nth: usize, of: usize| {
            (nth % of) as f32 - 0.5 * (of - 1) as f32 + random.between(-0.02, 0.02)
        };
        let place =
            xyz(off(nth, across), 0.5 + (nth / across / deep) as f32, off(nth / across, deep));
        (nth, Transform::from_position(base + place * spacing))
    })
}

/// One of each shape that can move, in turn, none more than a metre across.
fn any_shape(nth: usize) -> Collider {
    let corners = [(-4, -3, -2), (4, -2, -2), (0, -3, 4), (-2, 4, 1), (3, 3, -1), (0, 1, -4)];
    let corners = corners.map(|(x, y, z)| 0.1 * xyz(x as f32, y as f32, z as f32));
    let head = slab(0.6, 0.25, 0.3).with_offset(at(0.0, 0.3)).with_density(4.0);
    match nth % 5 {
        0 => ball(0.45),
        1 => slab(0.8, 0.5, 0.6),
        2 => Collider::capsule(0.25, 0.95),
        3 => convex(&corners),
        _ => Collider::compound([head, Collider::capsule(0.1, 0.8)]).unwrap(),
    }
}

/// Goes steadily from 0 to 1 and back, every `period` ticks.
fn sway(time: &Time, period: u64) -> f32 {
    1.0 - (1.0 - 2.0 * (time.tick() % period) as f32 / period as f32).abs()
}

fn find(world: &World, name: &str) -> Option<Entity> {
    let mut all = world.query::<(Entity, &Name)>();
    all.iter().find(|(_, its)| its.as_str() == name).map(|(entity, _)| entity)
}

/// Changes a component of the entity with this name.
fn edit<T: hecs::Component>(world: &World, name: &str, change: impl FnOnce(&mut T)) {
    change(&mut world.get::<&mut T>(find(world, name).unwrap()).unwrap());
}

fn position_of(game: &Game, name: &str) -> Vector {
    game.position(find(&game.world, name).unwrap())
}

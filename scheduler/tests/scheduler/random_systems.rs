//! Seeded random systems, whose results depend on their order, in parallel and in series.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use scree_scheduler::prelude::*;

/// Both a resource and a component.
struct Value<const N: usize>(u64);

/// What each system has seen, hashed in order.
type Witness = Arc<Mutex<u64>>;

fn mix(hash: &mut u64, value: u64) -> u64 {
    // Widens the window in which a missing dependency would show.
    if value.is_multiple_of(16) {
        std::thread::yield_now();
    }
    *hash = (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
    *hash >> 8
}

fn digest(entity: Entity) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(entity)
}

fn system<const A: usize, const B: usize>(name: String, kind: u32, witness: Witness) -> SystemDef {
    let see = move |value: u64| mix(&mut witness.lock().unwrap(), value);
    match kind {
        0..3 => SystemDef::new(name, move |a: Res<Value<A>>, mut b: ResMut<Value<B>>| {
            b.0 = see(a.0 ^ b.0);
        }),
        3..5 => SystemDef::new(name, move |mut values: Query<(&Value<A>, &mut Value<B>)>| {
            values.iter_mut().for_each(|(a, b)| b.0 = see(a.0 ^ b.0));
        }),
        5 => SystemDef::new(name, move |a: Res<Value<A>>, values: Query<&Value<B>>| {
            values.iter().for_each(|b| _ = see(a.0 ^ b.0));
        }),
        6..8 => SystemDef::new(name, move |mut events: EventWriter<u64>, a: Res<Value<A>>| {
            events.send(see(a.0));
        }),
        8..10 => SystemDef::new(name, move |mut events: Events<u64>| {
            events.read().for_each(|&event| _ = see(event));
        }),
        10..12 => SystemDef::new(name, move |mut commands: Commands| {
            let entity = commands.spawn((Value::<A>(see(0)), Value::<B>(1)));
            if see(digest(entity)).is_multiple_of(2) {
                commands.despawn(entity);
            }
        }),
        12 => SystemDef::new(name, move |world: &mut World| {
            world.query_mut::<&mut Value<A>>().into_iter().for_each(|a| a.0 = see(a.0));
            see(digest(world.spawn((Value::<B>(2),))));
        }),
        13 => SystemDef::new(name, move |resources: &mut Resources| {
            if resources.remove::<bool>().is_none() {
                resources.insert(true);
            }
            see(resources.get::<Value<A>>().unwrap().0);
        }),
        _ => SystemDef::new(name, move |a: Res<Value<A>>| match see(a.0) % 4 {
            0 => Err(format!("saw {}", a.0)),
            _ => Ok(()),
        }),
    }
}

/// Gives a definition a random place and random conditions. It is ordered only after siblings with
/// lower numbers, so there is no cycle.
macro_rules! scatter {
    ($definition:expr, $rng:ident, $homes:ident, $groups:expr) => {{
        let home = $rng.usize(0..$groups + 2);
        let mut it = match home {
            0 => $definition.group(FixedStep),
            1 => $definition,
            group => $definition.group(format!("n{}", group - 2)),
        };
        for sibling in (0..$homes.len()).filter(|&other| $homes[other] == home) {
            if $rng.u8(0..6) == 0 {
                it = it.after(format!("n{sibling}"));
            }
        }
        $homes.push(home);
        match $rng.u8(0..12) {
            0 => it.run_if(|value: Res<Value<0>>| value.0 % 3 > 0),
            1 => it.run_if(|values: Query<&Value<1>>| values.iter().any(|it| it.0 % 3 == 0)),
            2 => it.requires::<bool>(),
            3 => it.once(),
            4 => it.calling_thread(),
            5 => it.in_run_ticks(),
            _ => it,
        }
    }};
}

/// Everything observable after some frames, and how many jobs went to the workers.
fn outcome(seed: u64, threads: usize) -> (Vec<String>, usize) {
    let (mut rng, mut homes) = (Rng::with_seed(seed), Vec::new());
    let mut builder = Schedule::builder().threads(threads).always_parallel(true).shuffle(seed);
    let groups = rng.usize(0..6);
    for node in 0..groups {
        let group = scatter!(GroupDef::new(format!("n{node}")), rng, homes, node);
        builder = builder.add(match rng.u8(0..8) {
            0 => group.repeat(|_, runs| runs < 2),
            1 => group.apply_commands(),
            _ => group,
        });
    }
    let witnesses: Vec<_> = (0..rng.u64(5..25)).map(|n| Arc::new(Mutex::new(n))).collect();
    for (node, witness) in (groups..).zip(&witnesses) {
        let make =
            [system::<0, 1>, system::<1, 2>, system::<2, 0>, system::<2, 3>][rng.usize(0..4)];
        let system = make(format!("n{node}"), rng.u32(0..15), witness.clone());
        builder = builder.add(scatter!(system, rng, homes, groups));
    }
    let builder = builder.insert_resource(Value::<0>(1)).insert_resource(Value::<1>(2));
    let builder = builder.insert_resource(Value::<2>(3)).insert_resource(Value::<3>(4));
    let (mut schedule, mut world) = (builder.build().unwrap(), World::new());
    world.spawn((Value::<0>(5), Value::<1>(6), Value::<2>(7), Value::<3>(8)));

    let mut seen = Vec::new();
    for _ in 0..6 {
        let result = match rng.u8(0..4) {
            0 => schedule.run_ticks(&mut world, rng.u32(0..3)),
            _ => schedule.update(&mut world, rng.f64() * 0.05),
        };
        let hashes: Vec<_> = witnesses.iter().map(|witness| *witness.lock().unwrap()).collect();
        seen.push(format!(
            "{result:?} {hashes:?} {:?} {}",
            &*schedule.events::<u64>(),
            world.len()
        ));
    }
    (seen, schedule.pool().jobs_shared())
}

#[test]
fn the_parallel_result_equals_the_serial_one() {
    let mut jobs = 0;
    for seed in 0..200 {
        let (parallel, shared) = outcome(seed, 2 + seed as usize % 3);
        assert_eq!(parallel, outcome(seed, 1).0, "seed {seed}");
        jobs += shared;
    }
    assert!(jobs > 1000, "only {jobs} waves ran in parallel");
}

//! Times `scree-scheduler` beside the schedule of `bevy_ecs`, on systems that do nothing.
//!
//! `cargo run --release --manifest-path tests/peers/scheduler/Cargo.toml`
//!
//! The engines take turns, and each figure is the median of its rounds. Exits with 1 if Scree is
//! slower in any row, or if ten times the systems take it over 15 times as long to build.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use bevy_ecs::schedule::{IntoScheduleConfigs, MultiThreadedExecutor, SingleThreadedExecutor};
use scree_scheduler::WorkerPool;
use scree_scheduler::prelude::*;

const ROUNDS: usize = 9;
const SYSTEMS: usize = 1000;
const MAX_BUILD_GROWTH: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Unordered,
    /// Each system after the one before.
    Chain,
}

/// Returns seconds for each call.
fn time(calls: u32, mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|_| work());
    start.elapsed().as_secs_f64() / f64::from(calls)
}

/// Runs the contestants in turn, and returns the median of each.
fn medians<const N: usize>(mut contestants: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| contestants.each_mut().map(|run| run())).collect();
    std::array::from_fn(|contestant| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[contestant]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

fn scree(systems: usize, shape: Shape) -> Schedule {
    let system = |index: usize| {
        let system = SystemDef::new(format!("system {index}"), || {});
        match index.checked_sub(1).filter(|_| shape == Shape::Chain) {
            Some(previous) => system.after(format!("system {previous}")),
            None => system,
        }
    };
    let builder = (0..systems).map(system).fold(Schedule::builder(), ScheduleBuilder::add);
    builder.build().expect("the order has no cycle")
}

struct Bevy(bevy_ecs::schedule::Schedule, bevy_ecs::world::World);

fn bevy(systems: usize, shape: Shape, parallel: bool) -> Bevy {
    let (mut schedule, mut world) = (bevy_ecs::schedule::Schedule::default(), Default::default());
    match parallel {
        true => schedule.set_executor(MultiThreadedExecutor::default()),
        false => schedule.set_executor(SingleThreadedExecutor::default()),
    };
    let all = bevy_ecs::schedule::ScheduleConfigs::Configs {
        configs: (0..systems).map(|_| (|| {}).into_configs()).collect(),
        collective_conditions: Vec::new(),
        metadata: Default::default(),
    };
    schedule.add_systems(if shape == Shape::Chain { all.chain() } else { all });
    schedule.initialize(&mut world).expect("the order has no cycle");
    assert_eq!(schedule.systems_len(), systems);
    Bevy(schedule, world)
}

/// Times `build`, but not the dropping of its result.
fn time_build<T>(build: impl Fn() -> T) -> f64 {
    let mut built = None;
    time(1, || built = Some(black_box(build())))
}

/// Prints a row, and returns whether Scree is no slower than Bevy's faster executor.
fn row(name: &str, times: [f64; 3]) -> bool {
    let [ours, single, multi] = times.map(|seconds| seconds * 1e6);
    let ratio = single.min(multi) / ours;
    println!("{name:<18} {ours:>9.1} {single:>12.1} {multi:>12.1} {ratio:>9.2}");
    ratio >= 1.0
}

fn compare(shape: Shape) -> bool {
    let (mut ours, mut world) = (scree(SYSTEMS, shape), World::new());
    let [mut single, mut multi] = [false, true].map(|parallel| bevy(SYSTEMS, shape, parallel));
    let frames = medians([
        &mut || time(2000, || ours.update(&mut world, 1.0 / 60.0).expect("nothing can fail")),
        &mut || time(2000, || single.0.run(&mut single.1)),
        &mut || time(10, || multi.0.run(&mut multi.1)),
    ]);
    let builds = medians([
        &mut || time_build(|| scree(SYSTEMS, shape)),
        &mut || time_build(|| bevy(SYSTEMS, shape, false)),
        &mut || time_build(|| bevy(SYSTEMS, shape, true)),
    ]);
    let [small, large] = medians([&mut || time_build(|| scree(SYSTEMS, shape)), &mut || {
        time_build(|| scree(10 * SYSTEMS, shape))
    }]);
    let met = row(&format!("{shape:?}, frame"), frames) & row(&format!("{shape:?}, build"), builds);
    println!("  ten times the systems: {:.1} times the build", large / small);
    met && large / small <= MAX_BUILD_GROWTH
}

/// What Scree adds to a small game, and to each stage of a solver.
fn overheads() {
    let tiny = |index: usize| {
        let system = SystemDef::new(format!("system {index}"), |time: Res<Time>| {
            black_box(time.delta());
        });
        if index.is_multiple_of(2) { system.group(FixedStep) } else { system }
    };
    let builder = (0..20).map(tiny).fold(Schedule::builder(), ScheduleBuilder::add);
    let (mut schedule, mut world) = (builder.build().expect("nothing is wrong"), World::new());
    let mut frames = || time(20_000, || schedule.update(&mut world, 0.02).expect("nothing fails"));
    println!("a frame of 20 small systems: {:.2} µs", medians([&mut frames])[0] * 1e6);

    // Items long enough that the second thread always takes part; its ideal share is subtracted.
    let workers = WorkerPool::new(2);
    let item = |_| (0..1000u32).for_each(|step| _ = black_box(step));
    let [serial, shared] = medians([
        &mut || time(5000, || Pool::serial().for_each_index(black_box(8), item)),
        &mut || time(5000, || workers.handle().for_each_index(black_box(8), item)),
    ])
    .map(|seconds| seconds * 1e6);
    let overhead = shared - serial / 2.0;
    println!(
        "a pool stage of {serial:.2} µs takes {shared:.2} µs on two threads: {overhead:.2} µs over half"
    );
}

fn main() -> ExitCode {
    println!("{SYSTEMS} systems, µs       Scree  Bevy single   Bevy multi  Bevy/Scree");
    let met = compare(Shape::Unordered) & compare(Shape::Chain);
    overheads();
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

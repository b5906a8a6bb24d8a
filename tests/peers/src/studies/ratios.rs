//! Studies that hold one run against another.

use protocol::{Result, State};

use super::{Bench, Measured, cell};
use crate::overlap::{Overlap, reach};
use crate::quality::Quality;
use crate::scene_path;
use crate::table::{Cells, significant};
use crate::timing::Timing;

fn ratio(over: f64, under: f64) -> String {
    format!("{:.2}", over / under)
}

/// A frame in which everything sleeps, over a query that reads the same components.
pub fn sleeping(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path("sleeping-100k");
    bench.by_threads(|threads| {
        let [frame, query] =
            bench.measure([("scree", &scene, threads), ("scree-query", &scene, 1)])?;
        Ok(vec![
            cell("frame ms", significant(frame.ms)),
            cell("hecs query ms", significant(query.ms)),
            cell("frame over query", ratio(frame.ms, query.ms)),
            cell("awake", format!("{:.0}", frame.figure("awake")?)),
        ])
    })
}

/// A frame that finds a hundredth of the gas replaced, and one after that has stopped, each over a
/// steady one.
pub fn churn(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path("swarm-100k");
    bench.by_threads(|threads| {
        let tasks = ["scree-churn", "scree-churn-half", "scree"];
        let [churn, stopped, steady] =
            bench.measure(tasks.map(|task| (task, scene.as_path(), threads)))?;
        // A gas costs more as it mixes, so the steady frames are of the same age.
        let [stopped, as_old] = [&stopped, &steady].map(|run| {
            let ticks = &run.outcome.tick_ms;
            Timing::of(&ticks[ticks.len() / 2..]).mean_ms
        });
        Ok(vec![
            cell("frame ms", significant(churn.ms)),
            cell("steady ms", significant(steady.ms)),
            cell("frame over steady", ratio(churn.ms, steady.ms)),
            cell("once stopped", ratio(stopped, as_old)),
            cell("the game's spawning ms", significant(churn.figure("spawning")?)),
            cell("import ms", significant(churn.figure("stage import")?)),
            cell("steady import ms", significant(steady.figure("stage import")?)),
        ])
    })
}

/// A frame in which a tick system writes every `Velocity`, over one that does the same to the bodies.
pub fn steering(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path("circles-20k");
    bench.by_threads(|threads| {
        let tasks = ["scree-steer-components", "scree-steer-bodies"];
        let [components, bodies] =
            bench.measure(tasks.map(|task| (task, scene.as_path(), threads)))?;
        let sync =
            |run: &Measured| Result::Ok(run.figure("stage import")? + run.figure("stage export")?);
        Ok(vec![
            cell("Velocity ms", significant(components.ms)),
            cell("BodiesMut ms", significant(bodies.ms)),
            cell("Velocity over BodiesMut", ratio(components.ms, bodies.ms)),
            cell("its sync ms", significant(sync(&components)?)),
            cell("BodiesMut's sync ms", significant(sync(&bodies)?)),
        ])
    })
}

pub fn one_body(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path("one-body");
    bench.runners.describe(&scene)?;
    bench.by_threads(|threads| {
        let [scree, rapier] =
            bench.measure([("scree", &scene, threads), ("rapier", &scene, threads)])?;
        Ok(vec![
            cell("Scree µs", significant(scree.ms * 1e3)),
            cell("Rapier µs", significant(rapier.ms * 1e3)),
            cell("times as fast", ratio(rapier.ms, scree.ms)),
            cell("worker woken", if scree.figure("jobs shared")? > 0.0 { "yes" } else { "no" }),
        ])
    })
}

/// The wide pile with level of detail and without, and how deep the first tier's bodies lie.
pub fn lod(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let (scene, plain) = (scene_path("spheres-100k-lod"), scene_path("spheres-100k"));
    let layout = bench.runners.describe(&scene)?;
    let (camera, range) = layout.first_tier.ok_or("the first tier is no ball around a camera")?;
    let crowd = layout.bodies.iter().filter(|body| body.dynamic).count() as f64;
    let percentages = |overlap: &Overlap| match overlap.mean() {
        Some(mean) => format!("{:.2}, {:.1}", mean * 100.0, overlap.worst * 100.0),
        None => "none".to_owned(),
    };
    let in_first_tier = |ends: &[State]| {
        Overlap::among(&layout, ends, |at| {
            let body = &layout.bodies[at];
            body.dynamic && ends[at].position.distance(camera) <= range + reach(body.shape)
        })
    };
    bench.by_threads(|threads| {
        let [with, without] =
            bench.measure([("scree", &scene, threads), ("scree", &plain, threads)])?;
        let [capped, full] = [&with, &without].map(|run| Quality::of(&layout, &run.outcome.ends));
        Ok(vec![
            cell("ms", significant(with.ms)),
            cell("ms without", significant(without.ms)),
            cell("times as fast", ratio(without.ms, with.ms)),
            cell("first tier %", format!("{:.1}", with.figure("first tier")? / crowd * 100.0)),
            cell("its overlap, worst %", percentages(&in_first_tier(&with.outcome.ends))),
            cell("of all", percentages(&capped.overlap)),
            cell("height", format!("{:.2}", capped.mean_height)),
            cell("height without", format!("{:.2}", full.mean_height)),
            ("escaped".into(), capped.escaped.map(|count| count.to_string())),
            cell("capped", with.outcome.capped_bodies),
        ])
    })
}

/// A save and a restore, over a frame of a run that takes no snapshots.
pub fn snapshot(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    Ok([snapshot_of("spheres-10k", bench)?, snapshot_of("swarm-100k", bench)?].concat())
}

fn snapshot_of(name: &str, bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scene = scene_path(name);
    bench.by_threads(|threads| {
        let [replay, plain] =
            bench.measure([("scree-snapshot", &scene, threads), ("scree", &scene, threads)])?;
        let (save, restore) = (replay.figure("save")?, replay.figure("restore")?);
        Ok(vec![
            cell("scene", name),
            cell("save ms", significant(save)),
            cell("restore ms", significant(restore)),
            cell("tick ms", significant(plain.ms)),
            cell("both over tick", ratio(save + restore, plain.ms)),
            cell("tick after a restore ms", significant(replay.ms)),
        ])
    })
}

/// The gas beside giants, and the gas in two distant halves, over the plain gas.
pub fn uneven(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let scenes = ["swarm-100k", "swarm-100k-giants", "swarm-100k-apart"].map(scene_path);
    bench.by_threads(|threads| {
        let trials = scenes.each_ref().map(|scene| ("scree", scene.as_path(), threads));
        let [plain, giants, apart] = bench.measure(trials)?;
        Ok(vec![
            cell("plain ms", significant(plain.ms)),
            cell("giants ms", significant(giants.ms)),
            cell("giants over plain", ratio(giants.ms, plain.ms)),
            cell("apart ms", significant(apart.ms)),
            cell("apart over plain", ratio(apart.ms, plain.ms)),
        ])
    })
}

/// Two threads against one.
pub fn threads(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let line = |name| {
        let scene = scene_path(name);
        let [one, two] = bench.measure([("scree", &scene, 1), ("scree", &scene, 2)])?;
        Ok(vec![
            cell("scene", name),
            cell("one thread ms", significant(one.ms)),
            cell("two threads ms", significant(two.ms)),
            cell("times as fast", ratio(one.ms, two.ms)),
        ])
    };
    ["spheres-100k", "swarm-100k"].into_iter().map(line).collect()
}

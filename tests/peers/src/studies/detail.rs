//! What freezing and long steps buy: a scene with them, against the same without its tiers.

use protocol::Result;

use super::{Bench, Measured, cell};
use crate::quality::Quality;
use crate::scene_path;
use crate::table::{Cells, significant};
use crate::timing::percentile;

/// The settled pile, with nine tenths of it in a tier of `freeze_resting`.
pub fn freezing(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    compare(bench, "spheres-100k-frozen", "frozen", |_, [with, without]| {
        Ok(vec![
            cell("height", format!("{:.3}", with.mean_height)),
            cell("height without", format!("{:.3}", without.mean_height)),
        ])
    })
}

/// The gas, with nine tenths of it at `step_interval = 4`.
pub fn long_steps(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    compare(bench, "swarm-1m-lod", "long stepping", |run, qualities| {
        let [with, without] = qualities.map(|it| it.energy_ratio.ok_or("the gas has no energy"));
        // The first tick brings the bodies in.
        let p99 = percentile(run.outcome.tick_ms[1..].to_vec(), 99);
        Ok(vec![
            cell("p99 over mean", format!("{:.2}", p99 / run.ms)),
            cell("energy", format!("{:.4}", with?)),
            cell("energy without", format!("{:.4}", without?)),
        ])
    })
}

/// `reduced` names the figure that counts the bodies with less detail. `judge` is given the run with
/// tiers, and the quality of both.
fn compare(
    bench: &Bench<'_>,
    name: &str,
    reduced: &str,
    judge: impl Fn(&Measured, [&Quality; 2]) -> Result<Cells>,
) -> Result<Vec<Cells>> {
    let scene = scene_path(name);
    let text = std::fs::read_to_string(&scene)?;
    let tables = text.split("\n\n").filter(|table| !table.starts_with("[[settings.lod]]"));
    let plain = bench.runners.write_scene(&tables.collect::<Vec<_>>().join("\n\n"))?;
    let layout = bench.runners.describe(&scene)?;
    let crowd = layout.bodies.iter().filter(|body| body.dynamic).count() as f64;
    bench.by_threads(|threads| {
        let runs = bench.measure([("scree", &scene, threads), ("scree", &plain, threads)])?;
        let qualities = runs.each_ref().map(|run| Quality::of(&layout, &run.outcome.ends));
        let [with, without] = &runs;
        let share =
            |figure| with.figure(figure).map(|count| format!("{:.1}", count / crowd * 100.0));
        let mut cells = vec![
            cell("ms", significant(with.ms)),
            cell("ms without", significant(without.ms)),
            cell("times as fast", format!("{:.2}", without.ms / with.ms)),
            cell("first tier %", share("first tier")?),
            cell(&format!("{reduced} %"), share(reduced)?),
        ];
        cells.extend(judge(with, qualities.each_ref())?);
        cells.push(("escaped".into(), qualities[0].escaped.map(|count| count.to_string())));
        Ok(cells)
    })
}

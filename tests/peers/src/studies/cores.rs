//! What more cores than this machine has would give.

use protocol::Result;

use super::{Bench, cell};
use crate::scene_path;
use crate::table::{Cells, significant};

const SCENES: [&str; 6] =
    ["swarm-100k", "spheres-100k", "spheres-10k", "pyramid-2d", "net-50", "pyramid-3d"];
/// How many of the places where eight threads lose most are named.
const CAUSES: usize = 2;

/// Each speed-up is the time of a frame on one thread, over its projection from the same run.
pub fn run(bench: &Bench<'_>) -> Result<Vec<Cells>> {
    let line = |name| {
        // Any pool of several threads offers the same jobs.
        let [run] = bench.measure([("scree-cores", &scene_path(name), 2)])?;
        let mut cells = vec![cell("scene", name), cell("one thread ms", significant(run.ms))];
        for threads in [2, 4, 8, 16] {
            let projected = run.figure(&format!("on {threads}"))?;
            cells.push(cell(&format!("on {threads}"), format!("{:.1}", run.ms / projected)));
        }
        let mut losses: Vec<_> = run
            .figures
            .iter()
            .filter_map(|(name, ms)| Some((name.strip_prefix("lost ")?, ms * 1e3)))
            .collect();
        losses.sort_by(|a, b| b.1.total_cmp(&a.1));
        let causes = losses.iter().take(CAUSES).map(|(place, lost)| format!("{lost:.0} {place}"));
        cells.extend([
            cell("serial %", format!("{:.1}", run.figure("serial")? / run.ms * 100.0)),
            cell("jobs", format!("{:.0}", run.figure("jobs")?)),
            cell("µs lost on 8", causes.collect::<Vec<_>>().join(", ")),
        ]);
        Ok(cells)
    };
    SCENES.into_iter().map(line).collect()
}

//! The comparison, as a Markdown table.

use protocol::STAGE;

use crate::quality::Quality;
use crate::runners::Engine;
use crate::timing::Timing;

/// One run of one engine.
pub struct Row {
    pub engine: Engine,
    pub threads: usize,
    pub timing: Timing,
    pub peak_bytes: Option<u64>,
    pub capped_bodies: usize,
    pub quality: Quality,
    /// The mean of each of the engine's own figures.
    pub figures: Vec<(String, f64)>,
}

impl Row {
    /// The fastest other engine's run on as many threads, or that of `only` one engine.
    pub fn peer<'a>(&self, rows: &'a [Row], only: Option<Engine>) -> Option<&'a Row> {
        let peers =
            rows.iter().filter(|row| row.engine != self.engine && row.threads == self.threads);
        let peers = peers.filter(|row| only.is_none_or(|engine| engine == row.engine));
        peers.min_by(|a, b| a.timing.mean_ms.total_cmp(&b.timing.mean_ms))
    }

    /// How many times as fast this run is as that [`peer`](Self::peer).
    pub fn lead(&self, rows: &[Row], only: Option<Engine>) -> Option<f64> {
        Some(self.peer(rows, only)?.timing.mean_ms / self.timing.mean_ms)
    }
}

/// A line of a table: each column's heading and value.
pub type Cells = Vec<(String, Option<String>)>;

pub fn print(rows: &[Row]) {
    print_cells(&rows.iter().map(|row| cells(row, rows)).collect::<Vec<_>>());
    let stages: Vec<_> =
        rows.iter().filter(|row| row.engine == Engine::Scree).map(stages).collect();
    if !stages.is_empty() {
        println!("\nScree's ms by stage\n");
        print_cells(&stages);
    }
}

fn stages(row: &Row) -> Cells {
    let stages = row.figures.iter().filter_map(|(name, ms)| Some((name.strip_prefix(STAGE)?, *ms)));
    let rest = row.timing.mean_ms - stages.clone().map(|(_, ms)| ms).sum::<f64>();
    let times = stages.chain([("rest", rest)]).map(|(name, ms)| (name, format!("{ms:.3}")));
    let all = [("threads", row.threads.to_string())].into_iter().chain(times);
    all.map(|(heading, value)| (heading.to_owned(), Some(value))).collect()
}

/// To three significant digits, or to the unit.
pub fn significant(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()) as usize } else { 0 };
    format!("{value:.decimals$}")
}

/// Leaves out the columns that no line has a value for.
pub fn print_cells(cells: &[Vec<(impl AsRef<str>, Option<String>)>]) {
    let Some(first) = cells.first() else { return };
    let mut lines = vec![String::new(); cells.len() + 2];
    for (column, (heading, _)) in first.iter().enumerate() {
        let values = cells.iter().map(|row| row[column].1.as_deref());
        let Some(widest) = values.clone().flatten().map(str::len).max() else { continue };
        let heading = heading.as_ref();
        let width = widest.max(heading.chars().count());
        let rule = "-".repeat(width - 1) + ":";
        let texts = [heading, &rule].into_iter().chain(values.map(Option::unwrap_or_default));
        lines.iter_mut().zip(texts).for_each(|(line, text)| *line += &format!("| {text:>width$} "));
    }
    lines.iter().for_each(|line| println!("{line}|"));
}

pub fn cells(row: &Row, rows: &[Row]) -> Vec<(&'static str, Option<String>)> {
    let Row { engine, threads, timing, quality, .. } = row;
    let number = |value: Option<f64>, digits: usize| value.map(|value| format!("{value:.digits$}"));
    let is_scree = *engine == Engine::Scree;
    let overlap = quality.overlap.mean();
    vec![
        ("engine", Some(engine.name().to_owned())),
        ("threads", Some(threads.to_string())),
        ("ms", number(Some(timing.mean_ms), 3)),
        ("times as fast", number(row.lead(rows, None).filter(|_| is_scree), 2)),
        ("p99/median", number(Some(timing.spike), 2)),
        ("peak MB", number(row.peak_bytes.map(|bytes| bytes as f64 / 1e6), 0)),
        ("overlap %", number(overlap.map(|mean| mean * 100.0), 2)),
        ("worst %", number(overlap.map(|_| quality.overlap.worst * 100.0), 1)),
        ("stretch %", number(quality.stretch.map(|[mean, _]| mean * 100.0), 2)),
        ("stretch, worst %", number(quality.stretch.map(|[_, worst]| worst * 100.0), 1)),
        ("height", number(Some(quality.mean_height), 3)),
        ("speed", number(Some(quality.mean_speed), 4)),
        ("energy", number(quality.energy_ratio, 4)),
        ("escaped", quality.escaped.map(|count| count.to_string())),
        ("top drift", number(quality.top_drift, 3)),
        ("drift", number(quality.drift.map(|[mean, _]| mean), 4)),
        ("drift, worst", number(quality.drift.map(|[_, worst]| worst), 3)),
        ("capped", is_scree.then(|| row.capped_bodies.to_string())),
    ]
}

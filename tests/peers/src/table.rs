//! The comparison, as a Markdown table.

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
}

/// Leaves out the columns that no row has a value for.
pub fn print(rows: &[Row]) {
    let cells: Vec<_> = rows.iter().map(|row| cells(row, rows)).collect();
    let Some(first) = cells.first() else { return };
    let mut lines = vec![String::new(); rows.len() + 2];
    for (column, (heading, _)) in first.iter().enumerate() {
        let values = cells.iter().map(|row| row[column].1.as_deref());
        let Some(widest) = values.clone().flatten().map(str::len).max() else { continue };
        let width = widest.max(heading.len());
        let rule = "-".repeat(width - 1) + ":";
        let texts = [*heading, &rule].into_iter().chain(values.map(Option::unwrap_or_default));
        lines.iter_mut().zip(texts).for_each(|(line, text)| *line += &format!("| {text:>width$} "));
    }
    lines.iter().for_each(|line| println!("{line}|"));
}

fn cells(row: &Row, rows: &[Row]) -> Vec<(&'static str, Option<String>)> {
    let Row { engine, threads, timing, quality, .. } = row;
    let number = |value: Option<f64>, digits: usize| value.map(|value| format!("{value:.digits$}"));
    let peers = rows.iter().filter(|peer| peer.engine != Engine::Scree && peer.threads == *threads);
    let fastest_peer = peers.map(|peer| peer.timing.mean_ms).min_by(f64::total_cmp);
    let is_scree = *engine == Engine::Scree;
    let overlap = quality.overlap.mean();
    vec![
        ("engine", Some(engine.name().to_owned())),
        ("threads", Some(threads.to_string())),
        ("ms", number(Some(timing.mean_ms), 3)),
        (
            "times as fast",
            number(fastest_peer.filter(|_| is_scree).map(|ms| ms / timing.mean_ms), 2),
        ),
        ("p99/median", number(Some(timing.spike), 2)),
        ("peak MB", number(row.peak_bytes.map(|bytes| bytes as f64 / 1e6), 0)),
        ("overlap %", number(overlap.map(|mean| mean * 100.0), 2)),
        ("worst %", number(overlap.map(|_| quality.overlap.worst * 100.0), 1)),
        ("height", number(Some(quality.mean_height), 3)),
        ("speed", number(Some(quality.mean_speed), 4)),
        ("energy", number(quality.energy_ratio, 4)),
        ("escaped", Some(quality.escaped.to_string())),
        ("top drift", number(quality.top_drift, 3)),
        ("capped", is_scree.then(|| row.capped_bodies.to_string())),
    ]
}

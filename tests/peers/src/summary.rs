//! One line for each scene and thread count, to paste into a page.

use crate::runners::Engine;
use crate::table::{self, Cells, Row, significant};

/// The columns of the full table that are shown as "Scree's / the fastest peer's".
const PAIRED: [&str; 10] = [
    "peak MB",
    "overlap %",
    "worst %",
    "height",
    "speed",
    "energy",
    "escaped",
    "top drift",
    "stretch",
    "capped",
];

pub fn lines(scene: &str, rows: &[Row]) -> Vec<Cells> {
    let ours = rows.iter().filter(|row| row.engine == Engine::Scree);
    ours.map(|scree| line(scene, scree, rows)).collect()
}

fn line(scene: &str, scree: &Row, rows: &[Row]) -> Cells {
    let peers =
        rows.iter().filter(|row| row.engine != scree.engine && row.threads == scree.threads);
    let peer = peers.min_by(|a, b| a.timing.mean_ms.total_cmp(&b.timing.mean_ms));
    let ratio = |peer: &Row| format!("{:.1}", peer.timing.mean_ms / scree.timing.mean_ms);
    let mut line = vec![
        ("scene".into(), Some(scene.to_owned())),
        ("threads".into(), Some(scree.threads.to_string())),
        ("Scree ms".into(), Some(significant(scree.timing.mean_ms))),
        ("fastest peer".into(), peer.map(|peer| peer.engine.name().to_owned())),
        ("its ms".into(), peer.map(|peer| significant(peer.timing.mean_ms))),
        ("times as fast".into(), peer.map(ratio)),
    ];
    let theirs = peer.map(|peer| table::cells(peer, rows));
    for (column, (heading, ours)) in table::cells(scree, rows).into_iter().enumerate() {
        if PAIRED.iter().any(|paired| heading.starts_with(paired)) {
            let pair = match (ours, theirs.as_ref().and_then(|cells| cells[column].1.as_deref())) {
                (ours, None) => ours,
                (ours, Some(theirs)) => Some(format!("{} / {theirs}", ours.unwrap_or("-".into()))),
            };
            line.push((heading.into(), pair));
        }
    }
    line
}

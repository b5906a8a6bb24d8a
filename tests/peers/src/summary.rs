//! One line for each scene and thread count, to paste into a page, and the ratios of many scenes.

use crate::runners::Engine;
use crate::table::{self, Cells, Row, significant};

/// The columns of the full table that are shown as "Scree's / the fastest peer's".
const PAIRED: [&str; 11] = [
    "peak MB",
    "overlap %",
    "worst %",
    "height",
    "speed",
    "energy",
    "escaped",
    "top drift",
    "drift",
    "stretch",
    "capped",
];

pub fn lines(scene: &str, rows: &[Row]) -> Vec<Cells> {
    let ours = rows.iter().filter(|row| row.engine == Engine::Scree);
    ours.map(|scree| line(scene, scree, rows)).collect()
}

fn line(scene: &str, scree: &Row, rows: &[Row]) -> Cells {
    let peer = scree.peer(rows, None);
    let ratio = |only| scree.lead(rows, only).map(|ratio| format!("{ratio:.2}"));
    let mut line = vec![
        ("scene".into(), Some(scene.to_owned())),
        ("threads".into(), Some(scree.threads.to_string())),
        ("Scree ms".into(), Some(significant(scree.timing.mean_ms))),
        ("fastest peer".into(), peer.map(|peer| peer.engine.name().to_owned())),
        ("its ms".into(), peer.map(|peer| significant(peer.timing.mean_ms))),
        ("times as fast".into(), ratio(None)),
        ("beside Rapier".into(), ratio(Some(Engine::Rapier))),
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

/// The median and the worst of Scree's ratios, if it ran beside a peer in several of the scenes.
pub fn ratios(group: &str, scenes: &[(&str, &[Row])], threads: usize) -> Option<Cells> {
    let sorted = |only| {
        let ratio = |&(scene, rows): &(&str, &[Row])| {
            let scree =
                rows.iter().find(|row| row.engine == Engine::Scree && row.threads == threads);
            Some((scree?.lead(rows, only)?, scene.to_owned()))
        };
        let mut ratios: Vec<_> = scenes.iter().filter_map(ratio).collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        ratios
    };
    let median = |ratios: &[(f64, String)]| {
        let middle = [ratios.len().checked_sub(1)? / 2, ratios.len() / 2];
        Some(format!("{:.2}", f64::midpoint(ratios[middle[0]].0, ratios[middle[1]].0)))
    };
    let worst = |ratios: &[(f64, String)]| {
        ratios.first().map(|(ratio, scene)| format!("{ratio:.2}, {scene}"))
    };
    let (rapier, fastest) = (sorted(Some(Engine::Rapier)), sorted(None));
    (fastest.len() > 1).then(|| {
        vec![
            ("scenes".into(), Some(format!("{group}, {}", fastest.len()))),
            ("threads".into(), Some(threads.to_string())),
            ("median beside Rapier".into(), median(&rapier)),
            ("worst beside Rapier".into(), worst(&rapier)),
            ("median beside the fastest".into(), median(&fastest)),
            ("worst beside the fastest".into(), worst(&fastest)),
        ]
    })
}

//! What a run prints: a summary for people, or JSON.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use scree_physics::PhysicsStats;
use scree_physics::scheduler::{Schedule, Time};
use serde::{Serialize, Serializer};

use super::events::EventRecord;
use super::frame_times::FrameTimes;
use super::records::{Printable, Record};

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Report<D: Printable> {
    pub ticks: u64,
    pub bodies: usize,
    pub awake: usize,
    pub frozen: usize,
    pub long_stepping: usize,
    pub threads: usize,
    pub simd: &'static str,
    pub hash: String,
    pub mean_ms: f64,
    pub p99_ms: f64,
    #[serde(serialize_with = "in_order")]
    pub stage_ms: Vec<(&'static str, f64)>,
    pub pairs: usize,
    pub contacts: usize,
    pub capped_bodies: usize,
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    pub ends: Option<Vec<Record<D>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracks: Option<BTreeMap<String, Vec<Record<D>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<EventRecord>>,
}

fn in_order<S: Serializer>(stages: &[(&str, f64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(stages.iter().copied())
}

impl<D: Printable> Report<D> {
    /// The figures alone, with none of the lists.
    pub fn new(schedule: &Schedule, bodies: usize, hash: u64, frame_times: FrameTimes) -> Self {
        let stats = schedule.resource::<PhysicsStats>();
        Self {
            ticks: schedule.resource::<Time>().tick(),
            bodies,
            awake: stats.awake,
            frozen: stats.frozen,
            long_stepping: stats.long_stepping,
            threads: schedule.pool().threads(),
            simd: stats.simd,
            hash: format!("{hash:016x}"),
            mean_ms: frame_times.mean_ms(),
            p99_ms: frame_times.p99_ms(),
            stage_ms: frame_times.stage_ms(),
            pairs: stats.pairs,
            contacts: stats.contacts,
            capped_bodies: frame_times.capped_bodies,
            ends: None,
            tracks: None,
            events: None,
        }
    }

    pub fn print_json(&self) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, self)?;
        writeln!(out)?;
        out.flush()
    }

    pub fn print_summary(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        writeln!(out, "ticks     {}", self.ticks)?;
        writeln!(
            out,
            "bodies    {} ({} awake, {} capped)",
            self.bodies, self.awake, self.capped_bodies
        )?;
        if self.frozen + self.long_stepping > 0 {
            writeln!(
                out,
                "detail    {} frozen, {} in long steps",
                self.frozen, self.long_stepping
            )?;
        }
        writeln!(out, "contacts  {} (of {} pairs)", self.contacts, self.pairs)?;
        writeln!(out, "threads   {} ({})", self.threads, self.simd)?;
        writeln!(out, "hash      {}", self.hash)?;
        writeln!(out, "frame     {:.3} ms (p99 {:.3} ms)", self.mean_ms, self.p99_ms)?;
        let width = self.stage_ms.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        self.stage_ms.iter().try_for_each(|(name, ms)| writeln!(out, "  {name:width$} {ms:9.3} ms"))
    }
}

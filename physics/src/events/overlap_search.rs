//! Running the sensors' queries in parallel, within a limit on their overlaps.
//!
//! A heap of sensors on one point has as many overlaps as the square of their number, while one
//! zone may rightly hold a whole crowd. So the limit is on the total. Each sensor is sure of an even
//! share of it. Those that need more get it from what is left, largest first; the rest are capped.

use itertools::Itertools;
use scree_scheduler::Pool;

use super::pairs::{Detection, OverlapPair};
use super::sensor_query::{SensorHit, SensorQuery};
use crate::bodies::Geometry;
use crate::math::with_lanes;
use crate::shapes::Dim;

/// The overlaps that any world may have: a thousand sensors that each see a thousand bodies.
const BASE_OVERLAPS: usize = 1_000_000;
/// How many more it may have for each body, and the least share of a sensor.
const OVERLAPS_PER_BODY: usize = 16;
/// The sensors in one piece of parallel work.
const BATCH: usize = 64;
/// The fewest sensors that query at once for more than their share.
const SMALLEST_WAVE: usize = 4;

/// The overlaps that one pass may find.
#[derive(Clone, Copy)]
pub struct Budget {
    total: usize,
    share: usize,
}

impl Budget {
    pub fn total(bodies: usize) -> usize {
        BASE_OVERLAPS + OVERLAPS_PER_BODY * bodies
    }

    /// `untested` is the number of overlaps that stay, as their sensors do not test in this pass.
    pub fn new(bodies: usize, sensors: usize, untested: usize) -> Self {
        let total = Self::total(bodies);
        let share = (total / 2 / sensors.max(1)).max(OVERLAPS_PER_BODY);
        Self { total: total.saturating_sub(untested), share }
    }
}

#[derive(Default)]
struct Batch {
    hits: Vec<SensorHit>,
    cost: usize,
    /// The sensors that need more than their share.
    over_share: Vec<u32>,
}

/// The hits of one pass. Each of the three lists is in the order of the keys.
#[derive(Default)]
pub struct OverlapSearch {
    within_share: Vec<Batch>,
    beyond_share: Vec<SensorHit>,
    capped: Vec<Vec<SensorHit>>,
    /// The sensors that need more than their share and have not got it, with their sizes.
    unserved: Vec<(f32, u32)>,
    /// For each sensor of a wave, its hits and their cost.
    wave: Vec<(Vec<SensorHit>, Option<usize>)>,
}

impl OverlapSearch {
    /// Queries for the sensors that are `due`, which come in the order of their serials.
    pub fn run<D: Dim>(
        &mut self,
        query: &SensorQuery<D>,
        due: &[u32],
        active: &[OverlapPair],
        budget: Budget,
        pool: Pool,
    ) {
        let spent = self.find_within_share(query, due, budget.share, pool);
        self.find_beyond_share(query, budget.total.saturating_sub(spent), budget.share, pool);
        self.find_capped(query, active, budget.share, pool);
    }

    /// What was found, in the order of the keys.
    pub fn detections<D: Dim>(
        &self,
        geometry: &Geometry<D>,
    ) -> impl Iterator<Item = Detection<OverlapPair>> {
        let serial = |hit: &SensorHit| geometry.serials[hit.sensor as usize];
        let in_order = move |a: &&SensorHit, b: &&SensorHit| serial(a) <= serial(b);
        let others = self.beyond_share.iter().merge_by(self.capped.iter().flatten(), in_order);
        let hits =
            self.within_share.iter().flat_map(|batch| &batch.hits).merge_by(others, in_order);
        hits.map(|hit| hit.detection(geometry))
    }

    /// The sensors that were held to their share.
    pub fn capped(&self) -> impl ExactSizeIterator<Item = u32> {
        self.unserved.iter().map(|&(_, sensor)| sensor)
    }

    /// Gives the cost, with a whole share set aside for each sensor that needs more.
    fn find_within_share<D: Dim>(
        &mut self,
        query: &SensorQuery<D>,
        due: &[u32],
        share: usize,
        pool: Pool,
    ) -> usize {
        let batches = &mut self.within_share;
        batches.iter_mut().for_each(|batch| batch.hits.clear());
        batches.resize_with(batches.len().max(due.len().div_ceil(BATCH)), Batch::default);
        let pool = if due.len() > 2 * BATCH { pool } else { Pool::serial() };
        pool.for_each(due.chunks(BATCH).zip(batches.iter_mut()), |(sensors, batch)| {
            with_lanes!(query.context.params.isa, |lanes| {
                for &sensor in sensors {
                    let cost = query.all(lanes, sensor as usize, share, &mut batch.hits);
                    batch.cost += cost.unwrap_or(share);
                    batch.over_share.extend(cost.is_none().then_some(sensor));
                }
            });
        });
        let over_share = batches.iter_mut().flat_map(|batch| batch.over_share.drain(..));
        self.unserved.clear();
        self.unserved.extend(over_share.map(|sensor| (query.size(sensor as usize), sensor)));
        batches.iter_mut().map(|batch| std::mem::take(&mut batch.cost)).sum()
    }

    /// Serves the largest sensors in full, up to the first for which too little is `left`.
    fn find_beyond_share<D: Dim>(
        &mut self,
        query: &SensorQuery<D>,
        mut left: usize,
        share: usize,
        pool: Pool,
    ) {
        let Self { beyond_share, unserved, wave, .. } = self;
        let geometry = query.context.geometry;
        let serial = |sensor: u32| geometry.serials[sensor as usize];
        unserved.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(serial(a.1).cmp(&serial(b.1))));
        beyond_share.clear();
        let mut served = 0;
        'waves: while served < unserved.len() {
            // As many at once as could each overlap every body.
            let count = (left / geometry.len()).max(SMALLEST_WAVE).min(unserved.len() - served);
            wave.resize_with(wave.len().max(count), Default::default);
            let (sensors, limit) = (&unserved[served..served + count], share + left);
            pool.for_each(sensors.iter().zip(wave.iter_mut()), |(&(_, sensor), (hits, cost))| {
                hits.clear();
                *cost = with_lanes!(query.context.params.isa, |lanes| {
                    query.all(lanes, sensor as usize, limit, hits)
                });
            });
            for (hits, cost) in &mut wave[..count] {
                let rest = cost.and_then(|cost| (share + left).checked_sub(cost));
                let Some(rest) = rest else { break 'waves };
                beyond_share.append(hits);
                (left, served) = (rest, served + 1);
            }
        }
        unserved.drain(..served);
        unserved.sort_unstable_by_key(|&(_, sensor)| serial(sensor));
        // Stable, so each sensor's hits stay in order.
        if !beyond_share.is_sorted_by_key(|hit| serial(hit.sensor)) {
            beyond_share.sort_by_key(|hit| serial(hit.sensor));
        }
    }

    fn find_capped<D: Dim>(
        &mut self,
        query: &SensorQuery<D>,
        active: &[OverlapPair],
        share: usize,
        pool: Pool,
    ) {
        let Self { capped, unserved, .. } = self;
        capped.iter_mut().for_each(Vec::clear);
        capped.resize_with(unserved.len().div_ceil(BATCH), Vec::new);
        if unserved.is_empty() {
            return;
        }
        pool.for_each(unserved.chunks(BATCH).zip(capped), |(sensors, hits)| {
            with_lanes!(query.context.params.isa, |lanes| {
                for &(_, sensor) in sensors {
                    let serial = query.context.geometry.serials[sensor as usize];
                    let own = &active[active.partition_point(|it| it.sensor.serial < serial)..];
                    let own = &own[..own.partition_point(|it| it.sensor.serial == serial)];
                    query.some(lanes, sensor as usize, own, share, hits);
                }
            });
        });
    }
}

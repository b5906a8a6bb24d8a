//! Choosing the sensors that test in a pass.
//!
//! A sensor asks the map what is near it, so a crowd pays nothing for the sensors that it is far
//! from. Where there are more sensors than moving bodies it is the other way round: each body asks
//! for the static sensors along its path, and the rest keep their overlaps.

use scree_scheduler::Pool;

use super::overlap_search::{Budget, OverlapSearch};
use super::pairs::{Detection, OverlapPair};
use super::sensor_query::SensorQuery;
use crate::bodies::{BitSet, CHUNK, Flags, Geometry, Motion, ones};
use crate::contacts::CollisionContext;
use crate::map::ESCAPE_RADII;
use crate::math::{Aabb, Coordinates, max, with_lanes};
use crate::shapes::{BoxTree, Dim};

/// Once a chunk of bodies has come near this many static sensors, they all test, which bounds the
/// list in a heap.
const MOST_APPROACHED: usize = 16 * CHUNK;

/// What one [`CHUNK`] of bodies did in a pass.
#[derive(Default)]
struct ChunkMotion<D: Dim> {
    /// The paths of those that moved far for their size.
    fast: Vec<(Aabb<D>, u32)>,
    /// The square of the longest move among the rest.
    longest: f32,
    /// The static sensors that they came near.
    approached: Vec<u32>,
}

#[derive(Default)]
pub struct Sensors<D: Dim> {
    /// The static sensors whose overlaps change only when a body moves.
    passive: Vec<u32>,
    /// All others.
    polled: Vec<u32>,
    /// Whether a passive sensor may have changed since it last tested.
    pub stale: bool,
    /// The bodies that were awake in this pass, some of which may have fallen asleep at its end.
    movers: BitSet,
    chunk_motion: Vec<ChunkMotion<D>>,
    fast_paths: Vec<(Aabb<D>, u32)>,
    fast: BoxTree<D>,
    /// The sensors that test in this pass, in order of their serials, and as a set.
    due: Vec<u32>,
    tested: BitSet,
    search: OverlapSearch,
}

impl<D: Dim> Sensors<D> {
    pub fn is_empty(&self) -> bool {
        self.passive.is_empty() && self.polled.is_empty()
    }

    pub fn clear(&mut self) {
        self.passive.clear();
        self.polled.clear();
        self.stale = true;
    }

    pub fn add(&mut self, geometry: &Geometry<D>, body: usize) {
        let list = if is_passive(geometry, body) { &mut self.passive } else { &mut self.polled };
        list.push(body as u32);
    }

    /// Notes who is awake, before any body can fall asleep.
    pub fn note_movers(&mut self, geometry: &Geometry<D>) {
        if !self.is_empty() {
            self.movers.clone_from(&geometry.awake);
        }
    }

    /// Has each sensor test that is due to, or whose overlaps may differ from those `active`.
    ///
    /// `step` counts the ticks of simulated time, if this pass ends one.
    pub fn test(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        step: Option<u64>,
        active: &[OverlapPair],
        pool: Pool,
    ) {
        let geometry = context.geometry;
        let all = std::mem::take(&mut self.stale) || self.passive.len() < geometry.awake_count;
        let longest_move =
            self.trace_paths(context, motion, !all && !self.passive.is_empty(), pool);
        let crowded = self
            .chunk_motion
            .iter()
            .any(|chunk_motion| chunk_motion.approached.len() > MOST_APPROACHED);
        self.choose_due(geometry, all || crowded, step, active);

        let query =
            SensorQuery { context, motion, movers: &self.movers, fast: &self.fast, longest_move };
        let untested = active.iter().filter(|it| !self.has_tested(it.sensor.index)).count();
        let sensors = self.passive.len() + self.polled.len();
        self.search.run(
            &query,
            &self.due,
            active,
            Budget::new(geometry.len(), sensors, untested),
            pool,
        );
    }

    /// What the last [`Self::test`] found, in the order of the keys.
    pub fn detections(
        &self,
        geometry: &Geometry<D>,
    ) -> impl Iterator<Item = Detection<OverlapPair>> {
        self.search.detections(geometry)
    }

    /// How many sensors reached their limit in the last [`Self::test`].
    pub fn capped(&self) -> usize {
        self.search.capped()
    }

    pub fn has_tested(&self, sensor: u32) -> bool {
        self.tested.contains(sensor as usize)
    }

    /// Makes a tree of the fast bodies' paths, and gives the longest move of any other body.
    fn trace_paths(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        finds_approached: bool,
        pool: Pool,
    ) -> f32 {
        let CollisionContext { geometry, map, params, .. } = *context;
        self.chunk_motion.resize_with(geometry.len().div_ceil(CHUNK), ChunkMotion::default);
        let chunks = self.movers.chunks().zip(&mut self.chunk_motion).enumerate();
        geometry.select_pool(pool).for_each(chunks, |(chunk, (movers, chunk_motion))| {
            with_lanes!(params.isa, |lanes| {
                for body in ones(movers).map(|at| chunk * CHUNK + at) {
                    let (travel, radius) =
                        (motion.delta_position[body].get::<D::Vector>(), geometry.radius(body));
                    let path = || Aabb::of_ball(geometry.centre(body), radius).swept(-travel);
                    let far = ESCAPE_RADII * radius;
                    if travel.length_squared() > far * far {
                        chunk_motion.fast.push((path(), body as u32));
                    } else {
                        chunk_motion.longest = max(chunk_motion.longest, travel.length_squared());
                    }
                    if finds_approached && chunk_motion.approached.len() <= MOST_APPROACHED {
                        map.statics(lanes, &path(), |other| {
                            if geometry.flags[other as usize].has(Flags::SENSOR) {
                                chunk_motion.approached.push(other);
                            }
                        });
                    }
                }
            });
        });

        let mut longest = 0.0;
        self.fast_paths.clear();
        for chunk_motion in &mut self.chunk_motion {
            self.fast_paths.append(&mut chunk_motion.fast);
            longest = max(longest, std::mem::take(&mut chunk_motion.longest));
        }
        self.fast.rebuild(&self.fast_paths);
        longest.sqrt()
    }

    fn choose_due(
        &mut self,
        geometry: &Geometry<D>,
        all: bool,
        step: Option<u64>,
        active: &[OverlapPair],
    ) {
        let Self { passive, polled, movers, chunk_motion, due, tested, .. } = self;
        due.drain(..).for_each(|sensor| tested.set(sensor as usize, false));
        let mut pick = |sensor: u32| {
            if !tested.contains(sensor as usize) {
                tested.set(sensor as usize, true);
                due.push(sensor);
            }
        };
        polled.iter().filter(|&&sensor| is_due(geometry, sensor, step)).for_each(|&it| pick(it));
        if all {
            passive.iter().copied().for_each(pick);
            chunk_motion.iter_mut().for_each(|chunk_motion| chunk_motion.approached.clear());
        } else {
            let may_have_left = |body: usize| movers.contains(body) || !geometry.is_asleep(body);
            let occupied = active.iter().filter(|it| may_have_left(it.other.index as usize));
            let approached =
                chunk_motion.iter_mut().flat_map(|chunk_motion| chunk_motion.approached.drain(..));
            let sensors = approached.chain(occupied.map(|overlap| overlap.sensor.index));
            sensors.filter(|&sensor| is_passive(geometry, sensor as usize)).for_each(pick);
        }
        due.sort_unstable_by_key(|&sensor| geometry.serials[sensor as usize]);
    }
}

fn is_passive<D: Dim>(geometry: &Geometry<D>, sensor: usize) -> bool {
    let collider_def = &geometry.properties[sensor].collider_def;
    geometry.flags[sensor].has(Flags::STATIC)
        && !(collider_def.sense_statics
            || collider_def.sense_sensors
            || collider_def.sense_interval > 1)
}

fn is_due<D: Dim>(geometry: &Geometry<D>, sensor: u32, step: Option<u64>) -> bool {
    let interval = u64::from(geometry.properties[sensor as usize].collider_def.sense_interval);
    // The serial spreads sensors of one interval over its ticks.
    let is_its_tick =
        |step: u64| (step + geometry.serials[sensor as usize]).is_multiple_of(interval);
    interval == 1 || step.is_some_and(is_its_tick)
}

//! Choosing the sensors that test in a pass, and sharing out their work.
//!
//! A sensor asks the map what is near it, so a crowd pays nothing for the sensors that it is far
//! from. Where there are more sensors than moving bodies it is the other way round: each body asks
//! for the static sensors along its path, and the rest keep what they held.

use scree_scheduler::Pool;

use super::pairs::{Finding, Overlap, Pair};
use super::sensing::Sensing;
use crate::bodies::{BitSet, CHUNK, Flags, Geometry, Motion, ones};
use crate::contacts::CollisionContext;
use crate::map::ESCAPE_RADII;
use crate::math::{Aabb, Coordinates, max, with_lanes};
use crate::shapes::{BoxTree, Dim};

/// The sensors in one piece of parallel work.
const BATCH: usize = 64;

/// What one [`CHUNK`] of bodies did in a pass.
#[derive(Default)]
struct Traffic<D: Dim> {
    /// The paths of those that moved far for their size.
    fast: Vec<(Aabb<D>, u32)>,
    /// The square of the longest move among the rest.
    longest: f32,
    /// The static sensors that they came near.
    stirred: Vec<u32>,
}

#[derive(Default)]
pub struct Sensors<D: Dim> {
    /// The static sensors whose overlaps change only when a body moves.
    still: Vec<u32>,
    /// All others.
    restless: Vec<u32>,
    /// Whether a still sensor may have changed since it last tested.
    pub stale: bool,
    /// The bodies that were awake in this pass, some of which may have fallen asleep at its end.
    movers: BitSet,
    traffic: Vec<Traffic<D>>,
    fast_paths: Vec<(Aabb<D>, u32)>,
    fast: BoxTree<D>,
    /// The sensors that test in this pass, in order of their serials, and as a set.
    due: Vec<u32>,
    tested: BitSet,
    /// By [`BATCH`] of those.
    found: Vec<Vec<Finding<Overlap>>>,
}

impl<D: Dim> Sensors<D> {
    pub fn is_empty(&self) -> bool {
        self.still.is_empty() && self.restless.is_empty()
    }

    pub fn clear(&mut self) {
        self.still.clear();
        self.restless.clear();
        self.stale = true;
    }

    pub fn add(&mut self, geometry: &Geometry<D>, body: usize) {
        let list = if is_still(geometry, body) { &mut self.still } else { &mut self.restless };
        list.push(body as u32);
    }

    /// Notes who is awake, before any body can fall asleep.
    pub fn note_movers(&mut self, geometry: &Geometry<D>) {
        if !self.is_empty() {
            self.movers.clone_from(&geometry.awake);
        }
    }

    /// Has each sensor test that is due to, or whose overlaps may differ from those `standing`.
    ///
    /// `step` counts the ticks of simulated time, if this pass ends one.
    pub fn test(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        step: Option<u64>,
        standing: &[Overlap],
        pool: Pool,
    ) {
        let geometry = context.geometry;
        let all = std::mem::take(&mut self.stale) || self.still.len() < geometry.awake_count;
        let reach = self.trace(context, motion, !all && !self.still.is_empty(), pool);
        self.choose(geometry, all, step, standing);

        let sensing = Sensing { context, motion, movers: &self.movers, fast: &self.fast, reach };
        self.found.iter_mut().for_each(Vec::clear);
        self.found.resize_with(self.found.len().max(self.due.len().div_ceil(BATCH)), Vec::new);
        let pool = if self.due.len() > 2 * BATCH { pool } else { Pool::serial() };
        pool.for_each(self.due.chunks(BATCH).zip(&mut self.found), |(sensors, found)| {
            with_lanes!(context.params.isa, |lanes| {
                for &sensor in sensors {
                    sensing.test(lanes, sensor as usize, found);
                }
            });
            found.sort_unstable_by_key(|found| found.pair.key());
            found.dedup_by_key(|found| found.pair.key());
        });
    }

    /// What the last [`Self::test`] found, in the order of the keys.
    pub fn findings(&self) -> impl Iterator<Item = Finding<Overlap>> {
        self.found.iter().flatten().copied()
    }

    pub fn has_tested(&self, sensor: u32) -> bool {
        self.tested.contains(sensor as usize)
    }

    /// Makes a tree of the fast bodies' paths, and gives the longest move of any other body.
    fn trace(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        stirs: bool,
        pool: Pool,
    ) -> f32 {
        let CollisionContext { geometry, map, params, .. } = *context;
        self.traffic.resize_with(geometry.len().div_ceil(CHUNK), Traffic::default);
        let chunks = self.movers.chunks().zip(&mut self.traffic).enumerate();
        geometry.select_pool(pool).for_each(chunks, |(chunk, (movers, traffic))| {
            with_lanes!(params.isa, |lanes| {
                for body in ones(movers).map(|at| chunk * CHUNK + at) {
                    let (shift, radius) =
                        (motion.delta_position[body].get::<D::Vector>(), geometry.radius(body));
                    let path = || Aabb::of_ball(geometry.centre(body), radius).swept(-shift);
                    let far = ESCAPE_RADII * radius;
                    if shift.length_squared() > far * far {
                        traffic.fast.push((path(), body as u32));
                    } else {
                        traffic.longest = max(traffic.longest, shift.length_squared());
                    }
                    if stirs {
                        map.statics(lanes, &path(), |other| {
                            if geometry.flags[other as usize].has(Flags::SENSOR) {
                                traffic.stirred.push(other);
                            }
                        });
                    }
                }
            });
        });

        let mut longest = 0.0;
        self.fast_paths.clear();
        for traffic in &mut self.traffic {
            self.fast_paths.append(&mut traffic.fast);
            longest = max(longest, std::mem::take(&mut traffic.longest));
        }
        self.fast.rebuild(&self.fast_paths);
        longest.sqrt()
    }

    fn choose(
        &mut self,
        geometry: &Geometry<D>,
        all: bool,
        step: Option<u64>,
        standing: &[Overlap],
    ) {
        let Self { still, restless, movers, traffic, due, tested, .. } = self;
        due.drain(..).for_each(|sensor| tested.set(sensor as usize, false));
        let mut pick = |sensor: u32| {
            if !tested.contains(sensor as usize) {
                tested.set(sensor as usize, true);
                due.push(sensor);
            }
        };
        restless.iter().filter(|&&sensor| is_due(geometry, sensor, step)).for_each(|&it| pick(it));
        if all {
            still.iter().copied().for_each(pick);
        } else {
            let may_have_left = |body: usize| movers.contains(body) || !geometry.is_asleep(body);
            let holding = standing.iter().filter(|it| may_have_left(it.other.index as usize));
            let stirred = traffic.iter_mut().flat_map(|traffic| traffic.stirred.drain(..));
            let sensors = stirred.chain(holding.map(|overlap| overlap.sensor.index));
            sensors.filter(|&sensor| is_still(geometry, sensor as usize)).for_each(pick);
        }
        due.sort_unstable_by_key(|&sensor| geometry.serials[sensor as usize]);
    }
}

fn is_still<D: Dim>(geometry: &Geometry<D>, sensor: usize) -> bool {
    let collider_def = &geometry.properties[sensor].collider_def;
    geometry.flags[sensor].has(Flags::STATIC)
        && !(collider_def.sense_statics
            || collider_def.sense_sensors
            || collider_def.sense_interval > 1)
}

fn is_due<D: Dim>(geometry: &Geometry<D>, sensor: u32, step: Option<u64>) -> bool {
    let interval = u64::from(geometry.properties[sensor as usize].collider_def.sense_interval);
    // The serial spreads sensors of one interval over its ticks.
    let turn = |step: u64| (step + geometry.serials[sensor as usize]).is_multiple_of(interval);
    interval == 1 || step.is_some_and(turn)
}

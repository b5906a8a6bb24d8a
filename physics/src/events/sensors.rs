//! Choosing the sensors that test in a pass, and what they test.
//!
//! An overlap can only change if one of its bodies has *stirred*: it was awake in the pass, or is
//! new, edited or teleported. A sensor that has stirred asks the map for all that is near it. Any
//! other asks only for the bodies that have, and keeps the rest of its overlaps. Where there are
//! many such sensors, each stirred body looks for those along its path, and the rest ask nothing.

use scree_scheduler::Pool;

use super::overlap_search::{Budget, OverlapSearch};
use super::pair_set::PairSet;
use super::pairs::{Detection, OverlapPair};
use super::sensor_query::SensorQuery;
use crate::bodies::{BitSet, CHUNK, Flags, Geometry, Motion, ones};
use crate::contacts::CollisionContext;
use crate::map::ESCAPE_RADII;
use crate::math::{Aabb, Coordinates, F32x8, Lanes, max, with_lanes};
use crate::shapes::{BoxTree, Dim};

/// Once a chunk of bodies has come near this many sensors, they all test, which bounds the list in
/// a heap.
const MOST_APPROACHED: usize = 16 * CHUNK;
/// A sensor's search for bodies costs about as much as this many bodies' searches for sensors.
const SENSOR_COST: usize = 4;
/// Looking one overlap up costs about as much as walking past this many.
const LOOKUP_COST: usize = 16;

/// What one [`CHUNK`] of bodies did in a pass.
#[derive(Default)]
struct ChunkMotion<D: Dim> {
    /// The paths of those that moved far for their size, or have fallen asleep.
    strays: Vec<(Aabb<D>, u32)>,
    /// The square of the longest move among the rest.
    longest: f32,
    /// The resting sensors that they came near.
    approached: Vec<u32>,
}

#[derive(Default)]
pub struct Sensors<D: Dim> {
    /// Those that test in every pass in which they must, and those that have an interval.
    steady: Vec<u32>,
    periodic: Vec<u32>,
    has_dynamic: bool,
    /// Whether any overlap may have changed, though neither of its bodies has stirred.
    pub stale: bool,
    /// The bodies that were awake in this pass, some of which may have fallen asleep at its end.
    movers: BitSet,
    /// The bodies that are new, edited or teleported since the last pass.
    edited: Vec<u32>,
    /// Both.
    stirred: BitSet,
    chunk_motion: Vec<ChunkMotion<D>>,
    stray_paths: Vec<(Aabb<D>, u32)>,
    strays: BoxTree<D>,
    /// The sensor of each active overlap whose other body has stirred.
    occupied: Vec<u32>,
    /// The sensors that test in this pass, in order of their serials, and as a set.
    due: Vec<u32>,
    tested: BitSet,
    /// Those among them that test every body.
    thorough: BitSet,
    /// How many of the active overlaps they test.
    tested_overlaps: usize,
    search: OverlapSearch,
}

impl<D: Dim> Sensors<D> {
    pub fn is_empty(&self) -> bool {
        self.steady.is_empty() && self.periodic.is_empty()
    }

    pub fn clear(&mut self) {
        self.steady.clear();
        self.periodic.clear();
        self.has_dynamic = false;
    }

    pub fn add(&mut self, geometry: &Geometry<D>, body: usize) {
        let is_steady = geometry.properties[body].collider_def.sense_interval == 1;
        (if is_steady { &mut self.steady } else { &mut self.periodic }).push(body as u32);
        self.has_dynamic |= geometry.flags[body].has(Flags::DYNAMIC);
    }

    /// Starts a tick, before which these bodies came or changed.
    pub fn note_edited(&mut self, bodies: &[u32]) {
        self.edited.clear();
        match self.is_empty() {
            true => self.stale = true,
            false => self.edited.extend(bodies),
        }
    }

    /// Notes who is awake, before any body can fall asleep.
    pub fn note_movers(&mut self, geometry: &Geometry<D>) {
        if !self.is_empty() {
            self.movers.clone_from(&geometry.awake);
        }
    }

    /// Has each sensor test that is due to, or whose overlaps may differ from those `active`.
    ///
    /// `teleported` are the bodies that were in the middle of this pass. `step` counts the ticks of
    /// simulated time, if this pass ends one.
    pub fn test(
        &mut self,
        (context, motion): (&CollisionContext<D>, &Motion<D>),
        teleported: &[u32],
        step: Option<u64>,
        active: &PairSet<OverlapPair>,
        pool: Pool,
    ) {
        let (geometry, overlaps) = (context.geometry, active.pairs().len());
        self.movers.add_all(&geometry.awake);
        self.movers.remove_all(geometry.long_steps.waiting());
        self.edited.extend(teleported);
        self.stirred.clone_from(&self.movers);
        self.edited.iter().for_each(|&body| self.stirred.set(body as usize, true));
        self.edited.retain(|&body| {
            !self.movers.contains(body as usize)
                && geometry.flags[body as usize].has(Flags::SOLID | Flags::SENSOR)
        });
        // Overlaps that are kept untested are not held to a sensor's share, so they must be few.
        let stale = std::mem::take(&mut self.stale)
            || overlaps > Budget::total(geometry.len()) / 2
            || self.edited.iter().any(|&body| geometry.flags[body as usize].has(Flags::BOUNDARY));
        if stale {
            self.edited.clear();
        }

        let all =
            stale || SENSOR_COST * self.steady.len() < geometry.awake_count + self.edited.len();
        let longest_move = self.trace_paths(context, motion, !all, pool);
        let crowded = self.chunk_motion.iter().any(|it| it.approached.len() > MOST_APPROACHED);
        self.find_occupied(geometry, active);
        self.choose_due(geometry, [all || crowded, stale], step, active);

        let (movers, strays, thorough) = (&self.movers, &self.strays, &self.thorough);
        let query = SensorQuery { context, motion, movers, strays, thorough, longest_move };
        let sensors = self.steady.len() + self.periodic.len();
        let budget = Budget::new(geometry.len(), sensors, overlaps - self.tested_overlaps);
        self.search.run(&query, &self.due, active.pairs(), budget, pool);
        self.search.capped().for_each(|sensor| self.thorough.set(sensor as usize, true));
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
        self.search.capped().len()
    }

    pub fn has_tested(&self, overlap: &OverlapPair) -> bool {
        let [sensor, other] = [overlap.sensor, overlap.other].map(|body| body.index as usize);
        self.thorough.contains(sensor)
            || self.tested.contains(sensor) && self.stirred.contains(other)
    }

    /// Whether the last [`Self::test`] left the `active` overlaps as they are. It only looks if that
    /// is quicker than to update them.
    pub fn confirms(&self, geometry: &Geometry<D>, active: &PairSet<OverlapPair>) -> bool {
        let mut confirmed = 0;
        LOOKUP_COST * self.tested_overlaps <= active.pairs().len()
            && self.capped() == 0
            && self.detections(geometry).all(|found| {
                let is_active = active.contains(&found.pair);
                confirmed += usize::from(is_active && self.has_tested(&found.pair));
                if is_active { found.lasts } else { !found.begins }
            })
            && confirmed == self.tested_overlaps
    }

    /// Makes a tree of the stirred bodies that the map of awake ones would miss, and gives the
    /// longest move of any other.
    fn trace_paths(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        approaches: bool,
        pool: Pool,
    ) -> f32 {
        let CollisionContext { geometry, params, .. } = *context;
        let has_dynamic = self.has_dynamic;
        self.chunk_motion.resize_with(geometry.len().div_ceil(CHUNK), ChunkMotion::default);
        let chunks = self.movers.chunks().zip(&mut self.chunk_motion).enumerate();
        geometry.select_pool(pool).for_each(chunks, |(chunk, (movers, chunk_motion))| {
            with_lanes!(params.isa, |lanes| {
                for body in ones(movers).map(|at| chunk * CHUNK + at) {
                    let (travel, radius) =
                        (motion.delta_position[body].get::<D::Vector>(), geometry.radius(body));
                    let path = || Aabb::of_ball(geometry.centre(body), radius).swept(-travel);
                    let far = ESCAPE_RADII * radius;
                    if travel.length_squared() > far * far || !geometry.awake.contains(body) {
                        chunk_motion.strays.push((path(), body as u32));
                    } else {
                        chunk_motion.longest = max(chunk_motion.longest, travel.length_squared());
                    }
                    if approaches {
                        chunk_motion.approach(lanes, context, &path(), has_dynamic);
                    }
                }
            });
        });
        for body in self.edited.drain(..) {
            let (chunk_motion, aabb) =
                (&mut self.chunk_motion[body as usize / CHUNK], geometry.aabb(body as usize));
            chunk_motion.strays.push((aabb, body));
            if approaches {
                chunk_motion.approach(F32x8::ZERO, context, &aabb, has_dynamic);
            }
        }

        let mut longest = 0.0;
        self.stray_paths.clear();
        for chunk_motion in &mut self.chunk_motion {
            self.stray_paths.append(&mut chunk_motion.strays);
            longest = max(longest, std::mem::take(&mut chunk_motion.longest));
        }
        self.strays.rebuild(&self.stray_paths);
        longest.sqrt()
    }

    fn find_occupied(&mut self, geometry: &Geometry<D>, active: &PairSet<OverlapPair>) {
        let (stirred, sensor) = (&self.stirred, |overlap: &OverlapPair| overlap.sensor.index);
        self.occupied.clear();
        if LOOKUP_COST * stirred.count() < active.pairs().len() {
            let overlaps =
                stirred.iter().flat_map(|body| active.with_second(geometry.serials[body]));
            self.occupied.extend(overlaps.map(sensor));
        } else {
            let overlaps =
                active.pairs().iter().filter(|it| stirred.contains(it.other.index as usize));
            self.occupied.extend(overlaps.map(sensor));
        }
    }

    fn choose_due(
        &mut self,
        geometry: &Geometry<D>,
        [all, stale]: [bool; 2],
        step: Option<u64>,
        active: &PairSet<OverlapPair>,
    ) {
        let Self {
            steady, periodic, stirred, chunk_motion, occupied, due, tested, thorough, ..
        } = self;
        for sensor in due.drain(..) {
            tested.set(sensor as usize, false);
            thorough.set(sensor as usize, false);
        }
        let mut pick = |sensor: u32, is_thorough: bool| {
            if !tested.contains(sensor as usize) {
                tested.set(sensor as usize, true);
                thorough.set(sensor as usize, is_thorough);
                due.push(sensor);
            }
        };
        periodic.iter().filter(|&&it| is_due(geometry, it, step)).for_each(|&it| pick(it, true));
        for &sensor in &*steady {
            let is_thorough = stale || stirred.contains(sensor as usize);
            if all || is_thorough {
                pick(sensor, is_thorough);
            }
        }
        for sensor in chunk_motion
            .iter_mut()
            .flat_map(|it| it.approached.drain(..))
            .chain(occupied.iter().copied())
        {
            if !all && geometry.properties[sensor as usize].collider_def.sense_interval == 1 {
                pick(sensor, false);
            }
        }
        due.sort_unstable_by_key(|&sensor| geometry.serials[sensor as usize]);

        let is_thorough = |sensor: u32| thorough.contains(sensor as usize);
        let whole = due.iter().filter(|&&it| is_thorough(it));
        let whole: usize =
            whole.map(|&it| active.with_first(geometry.serials[it as usize]).len()).sum();
        let some = occupied.iter().filter(|&&it| tested.contains(it as usize) && !is_thorough(it));
        self.tested_overlaps = whole + some.count();
    }
}

impl<D: Dim> ChunkMotion<D> {
    /// Adds the sensors at rest whose boxes meet a `path`.
    #[inline(always)]
    fn approach<L: Lanes>(
        &mut self,
        lanes: L,
        context: &CollisionContext<D>,
        path: &Aabb<D>,
        among_sleepers: bool,
    ) {
        if self.approached.len() > MOST_APPROACHED {
            return;
        }
        let mut visit = |other: u32| {
            if context.geometry.flags[other as usize].has(Flags::SENSOR) {
                self.approached.push(other);
            }
        };
        context.map.statics(lanes, path, &mut visit);
        context.map.parked(lanes, path, &mut visit);
        if among_sleepers {
            context.map.sleepers(lanes, path, &mut visit);
        }
    }
}

fn is_due<D: Dim>(geometry: &Geometry<D>, sensor: u32, step: Option<u64>) -> bool {
    let interval = u64::from(geometry.properties[sensor as usize].collider_def.sense_interval);
    // The serial spreads sensors of one interval over its ticks.
    step.is_some_and(|step| (step + geometry.serials[sensor as usize]).is_multiple_of(interval))
}

//! The overlaps of one sensor, and what has passed through it.

use itertools::Itertools;

use super::pairs::{BodyRef, Detection, OverlapPair};
use super::swept_part::SweptPart;
use crate::bodies::{BitSet, Flags, Geometry, Motion, Part};
use crate::contacts::{CollisionContext, Path};
use crate::math::{Aabb, Coordinates, Lanes, Pose, Quad, max};
use crate::shapes::{BoxTree, Dim};

/// How many nearby bodies a sensor may look at for each overlap that it may find. It bounds the
/// time of a heap whose bodies the sensors ignore.
const CANDIDATES_PER_OVERLAP: usize = 16;

/// A `Detection` of an overlap in a third of the memory, for as long as no body changes its index.
#[derive(Clone, Copy)]
pub struct SensorHit {
    pub sensor: u32,
    part: u32,
    other: u32,
    other_part: Option<u32>,
    begins: bool,
    lasts: bool,
}

impl SensorHit {
    pub fn detection<D: Dim>(&self, geometry: &Geometry<D>) -> Detection<OverlapPair> {
        let Self { sensor, part, other, other_part, begins, lasts } = *self;
        let [sensor, other] = [sensor, other].map(|body| BodyRef::of(geometry, body as usize));
        Detection { pair: OverlapPair { sensor, part, other, other_part }, begins, lasts }
    }
}

/// The hits of one sensor, at the end of a list.
struct Collector<'a> {
    hits: &'a mut Vec<SensorHit>,
    first: usize,
    candidates: usize,
    limit: usize,
}

impl<'a> Collector<'a> {
    fn new(hits: &'a mut Vec<SensorHit>, limit: usize) -> Self {
        Self { first: hits.len(), hits, candidates: 0, limit }
    }

    /// In overlaps. That of a whole query does not depend on the order of the map's trees.
    fn cost(&self) -> usize {
        (self.hits.len() - self.first).max(self.candidates.div_ceil(CANDIDATES_PER_OVERLAP))
    }

    fn is_within_limit(&self) -> bool {
        self.cost() <= self.limit
    }

    /// Leaves the hits in the order of their keys, each once.
    fn finish<D: Dim>(self, geometry: &Geometry<D>) {
        let key =
            |hit: &SensorHit| (hit.part, geometry.serials[hit.other as usize], hit.other_part);
        self.hits[self.first..].sort_unstable_by_key(key);
        let mut last = None;
        let repeats = |hit: &mut SensorHit| last.replace(key(hit)) == Some(key(hit));
        self.hits.extract_if(self.first.., repeats).for_each(drop);
    }
}

/// The world at the end of a pass.
pub struct SensorQuery<'a, D: Dim> {
    pub context: &'a CollisionContext<'a, D>,
    pub motion: &'a Motion<D>,
    /// The bodies that the pass moved.
    pub movers: &'a BitSet,
    /// The paths of the stirred bodies that the map of awake ones would miss.
    pub strays: &'a BoxTree<D>,
    /// The sensors that also test the bodies that have not stirred.
    pub thorough: &'a BitSet,
    /// The longest move of any other.
    pub longest_move: f32,
}

impl<D: Dim> SensorQuery<'_, D> {
    /// Adds all hits of a body's sensor parts, and gives their cost. If that would be more than
    /// `limit`, adds none.
    #[inline(always)]
    pub fn all<L: Lanes>(
        &self,
        lanes: L,
        sensor: usize,
        limit: usize,
        hits: &mut Vec<SensorHit>,
    ) -> Option<usize> {
        let CollisionContext { geometry, map, .. } = *self.context;
        let collider_def = &*geometry.properties[sensor].collider_def;
        let mut found = Collector::new(hits, limit);
        for probe in self.probes(sensor) {
            let mut test = |other: u32| {
                self.test(&probe, other as usize, &mut found);
                found.is_within_limit()
            };
            let is_thorough = self.thorough.contains(sensor);
            if is_thorough {
                map.sleepers(lanes, &probe.region, &mut test);
            }
            map.awake(lanes, &probe.region.grown(self.longest_move), &mut test);
            self.strays.overlapping(lanes, &probe.region, &mut test);
            if is_thorough && (collider_def.sense_statics || collider_def.sense_sensors) {
                map.statics(lanes, &probe.region, &mut test);
                map.surfaces.iter().copied().all(test);
            }
            if !found.is_within_limit() {
                found.hits.truncate(found.first);
                return None;
            }
        }
        let cost = found.cost();
        found.finish(geometry);
        Some(cost)
    }

    /// Adds at most `limit` hits. The sensor's `active` overlaps come first, so that none flickers.
    /// New ones come from the grid alone, whose order follows from the state.
    #[inline(always)]
    pub fn some<L: Lanes>(
        &self,
        lanes: L,
        sensor: usize,
        active: &[OverlapPair],
        limit: usize,
        hits: &mut Vec<SensorHit>,
    ) {
        let CollisionContext { geometry, map, .. } = *self.context;
        let mut found = Collector::new(hits, limit);
        let of_part = |probe: &Probe<D>| {
            let start = active.partition_point(|it| (it.part as usize) < probe.index);
            &active[start..active.partition_point(|it| it.part as usize <= probe.index)]
        };
        for probe in self.probes(sensor) {
            for other in of_part(&probe).iter().filter_map(|it| it.other.body(geometry)).dedup() {
                if found.is_within_limit() {
                    self.test(&probe, other, &mut found);
                }
            }
        }
        for probe in self.probes(sensor) {
            if found.cost() >= limit {
                break;
            }
            let active = of_part(&probe);
            map.grid.overlapping(
                lanes,
                &probe.region.grown(self.longest_move),
                map.drift,
                |other| {
                    let serial = geometry.serials[other as usize];
                    if active.binary_search_by_key(&serial, |it| it.other.serial).is_err() {
                        self.test(&probe, other as usize, &mut found);
                    }
                    found.cost() < limit
                },
            );
        }
        found.hits.truncate(found.first + limit);
        found.finish(geometry);
    }

    /// The square of the diagonal of the box round a body's largest sensor part.
    pub fn size(&self, sensor: usize) -> f32 {
        let parts = self.context.geometry.properties[sensor].parts().iter();
        let boxes = parts.filter(|part| part.sensor).map(|part| part.shape.aabb(&Pose::IDENTITY));
        boxes.map(|aabb| (aabb.high - aabb.low).length_squared()).fold(0.0, max)
    }

    #[inline(always)]
    fn probes(&self, sensor: usize) -> impl Iterator<Item = Probe<'_, D>> {
        let collider_def = &*self.context.geometry.properties[sensor].collider_def;
        let sweeps = collider_def.sense_interval == 1;
        let (origin, path) = (self.context.geometry.origin(sensor), self.path(sensor, sweeps));
        let parts = collider_def.parts.iter().enumerate().filter(|(_, part)| part.sensor);
        parts.map(move |(index, part)| {
            let swept_part = SweptPart::of(part, &origin, path);
            let region = swept_part
                .aabb(self.context.geometry.radius(sensor))
                .grown(self.context.params.widest_margin());
            Probe { sensor, index, part, swept_part, region, sweeps }
        })
    }

    fn test(&self, probe: &Probe<D>, other: usize, found: &mut Collector) {
        found.candidates += 1;
        let (CollisionContext { geometry, params, .. }, sensor) = (*self.context, probe.sensor);
        if other == sensor || geometry.ignore_each_other(sensor, other) {
            return;
        }
        let collider_def = &*geometry.properties[sensor].collider_def;
        let sees_solids = collider_def.sense_statics || !geometry.flags[other].has(Flags::STATIC);
        let sees_sensors = collider_def.sense_sensors && !self.defers_to(sensor, other);
        let (origin, slop) = (geometry.origin(other), self.context.slop(sensor, other));
        let path =
            self.path(other, probe.sweeps).near(&probe.swept_part.path, geometry.radius(sensor));
        let mut add = |other_part, [begins, lasts]: [bool; 2]| {
            let [sensor, part, other] = [sensor, probe.index, other].map(|index| index as u32);
            let hit = SensorHit { sensor, part, other, other_part, begins, lasts };
            found.hits.extend((begins || lasts).then_some(hit));
        };

        // All of a body's solid parts make one pair with the sensor.
        let mut solid = [false; 2];
        let region = || {
            probe.region.grown(path.travel.length() + path.turn.length() * geometry.radius(other))
        };
        geometry.properties[other].parts_near(&origin, region, |index, part| {
            let sees = if part.sensor { sees_sensors } else { sees_solids };
            if sees && params.collides(probe.part.layer.index(), part.layer.index()) {
                let [begins, lasts] =
                    probe.swept_part.overlaps(&SweptPart::of(part, &origin, path), slop);
                if part.sensor {
                    add(Some(index as u32), [begins, lasts]);
                } else {
                    solid = [solid[0] | begins, solid[1] | lasts];
                }
            }
        });
        add(None, solid);
    }

    /// Of two sensors that would see each other, the one that tests more often reports the pair.
    fn defers_to(&self, sensor: usize, other: usize) -> bool {
        let geometry = self.context.geometry;
        let rank = |body: usize| {
            (geometry.properties[body].collider_def.sense_interval, geometry.serials[body])
        };
        geometry.properties[other].collider_def.sense_sensors && rank(other) < rank(sensor)
    }

    /// A body's move in the pass, backwards. A teleport is no part of the solver's move, so nothing
    /// is swept across one.
    fn path(&self, body: usize, sweeps: bool) -> Path<D> {
        let moved = |column: &[Quad]| {
            if sweeps && self.movers.contains(body) { column[body] } else { Quad::ZERO }
        };
        let (travel, turn) =
            (moved(&self.motion.delta_position), moved(&self.motion.delta_rotation));
        Path::new(
            self.context.geometry,
            body,
            -travel.get::<D::Vector>(),
            -turn.get::<D::Angular>(),
        )
    }
}

/// One sensor part of a body.
struct Probe<'a, D: Dim> {
    sensor: usize,
    index: usize,
    part: &'a Part<D>,
    swept_part: SweptPart<'a, D>,
    /// Where it has been in this pass.
    region: Aabb<D>,
    sweeps: bool,
}

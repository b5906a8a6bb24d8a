//! What one sensor holds, and what has passed through it.

use super::pairs::{BodyRef, Finding, Overlap};
use crate::bodies::{BitSet, Flags, Motion, Part};
use crate::contacts::CollisionContext;
use crate::math::{Aabb, Coordinates, Lanes, Pose, max};
use crate::shapes::{BoxTree, Dim, Placed, Start, cast, separation};

/// The world at the end of a pass.
pub struct Sensing<'a, D: Dim> {
    pub context: &'a CollisionContext<'a, D>,
    pub motion: &'a Motion<D>,
    /// The bodies that the pass moved.
    pub movers: &'a BitSet,
    /// The paths of those that it moved far for their size.
    pub fast: &'a BoxTree<D>,
    /// The longest move of any other.
    pub reach: f32,
}

/// One part of a body, before and after a pass.
#[derive(Clone, Copy)]
struct Passage<'a, D: Dim> {
    start: Placed<'a, D>,
    end: Placed<'a, D>,
}

impl<D: Dim> Sensing<'_, D> {
    /// Adds what each sensor part of a body holds or has met, in no order and with repeats.
    #[inline(always)]
    pub fn test<L: Lanes>(&self, lanes: L, sensor: usize, found: &mut Vec<Finding<Overlap>>) {
        let CollisionContext { geometry, map, params, .. } = *self.context;
        let collider_def = &*geometry.properties[sensor].collider_def;
        let sweeps = collider_def.sense_interval == 1;
        let origins = self.origins(sensor, sweeps);
        for (index, part) in collider_def.parts.iter().enumerate().filter(|(_, part)| part.sensor) {
            let probe = Probe { sensor, index, part, passage: Passage::of(part, &origins), sweeps };
            let mut meet = |other: u32| self.meet(&probe, other as usize, found);
            let region = probe.passage.aabb().grown(params.widest_margin());
            map.sleepers(lanes, &region.grown(self.reach), &mut meet);
            map.awake(lanes, &region.grown(self.reach), &mut meet);
            self.fast.overlapping(lanes, &region, &mut meet);
            if collider_def.sense_statics || collider_def.sense_sensors {
                map.statics(lanes, &region, &mut meet);
                map.surfaces.iter().copied().for_each(meet);
            }
        }
    }

    fn meet(&self, probe: &Probe<D>, other: usize, found: &mut Vec<Finding<Overlap>>) {
        let (CollisionContext { geometry, params, .. }, sensor) = (*self.context, probe.sensor);
        if other == sensor || geometry.ignore_each_other(sensor, other) {
            return;
        }
        let collider_def = &*geometry.properties[sensor].collider_def;
        let sees_solids = collider_def.sense_statics || !geometry.flags[other].has(Flags::STATIC);
        let sees_sensors = collider_def.sense_sensors && !self.leaves_to(sensor, other);
        let (origins, slop) = (self.origins(other, probe.sweeps), self.context.slop(sensor, other));
        let mut add = |other_part, [begins, lasts]: [bool; 2]| {
            let [sensor, other] = [sensor, other].map(|body| BodyRef::of(geometry, body));
            let pair = Overlap { sensor, part: probe.index as u32, other, other_part };
            found.extend((begins || lasts).then_some(Finding { pair, begins, lasts }));
        };

        // All of a body's solid parts make one pair with the sensor.
        let mut solid = [false; 2];
        for (index, part) in geometry.properties[other].parts().iter().enumerate() {
            let sees = if part.sensor { sees_sensors } else { sees_solids };
            if sees && params.collides(probe.part.layer.index(), part.layer.index()) {
                let [begins, lasts] = probe.passage.meets(Passage::of(part, &origins), slop);
                if part.sensor {
                    add(Some(index as u32), [begins, lasts]);
                } else {
                    solid = [solid[0] | begins, solid[1] | lasts];
                }
            }
        }
        add(None, solid);
    }

    /// Of two sensors that would see each other, the one that tests more often reports the pair.
    fn leaves_to(&self, sensor: usize, other: usize) -> bool {
        let geometry = self.context.geometry;
        let rank = |body: usize| {
            (geometry.properties[body].collider_def.sense_interval, geometry.serials[body])
        };
        geometry.properties[other].collider_def.sense_sensors && rank(other) < rank(sensor)
    }

    /// A body's `Transform` before and after the pass. A teleport is no part of the solver's move,
    /// so nothing is swept across one.
    fn origins(&self, body: usize, sweeps: bool) -> [Pose<D>; 2] {
        let geometry = self.context.geometry;
        let end = geometry.pose(body);
        if !(sweeps && self.movers.contains(body)) {
            return [geometry.origin_at(body, end); 2];
        }
        let start = Pose {
            position: end.position - self.motion.delta_position[body].get(),
            rotation: D::turned(
                end.rotation,
                -self.motion.delta_rotation[body].get::<D::Angular>(),
            ),
        };
        [start, end].map(|pose| geometry.origin_at(body, pose))
    }
}

/// One sensor part of a body.
struct Probe<'a, D: Dim> {
    sensor: usize,
    index: usize,
    part: &'a Part<D>,
    passage: Passage<'a, D>,
    sweeps: bool,
}

impl<'a, D: Dim> Passage<'a, D> {
    fn of(part: &'a Part<D>, [start, end]: &[Pose<D>; 2]) -> Self {
        Self { start: part.placed(start), end: part.placed(end) }
    }

    fn travel(&self) -> D::Vector {
        self.end.pose.position - self.start.pose.position
    }

    fn aabb(&self) -> Aabb<D> {
        let swept = self.start.shape.aabb(&self.start.pose).swept(self.travel());
        swept.union(&self.end.shape.aabb(&self.end.pose))
    }

    /// Whether two parts overlapped at some moment of the pass, and whether they end it within
    /// `slop` of each other.
    fn meets(self, other: Self, slop: f32) -> [bool; 2] {
        let [a, b] = if self.end.shape.is_convex() { [self, other] } else { [other, self] };
        if !a.end.shape.is_convex() {
            return [false; 2];
        }
        let travel = a.travel() - b.travel();
        let length = travel.length();
        let Some(gap) = separation(a.end, b.end, max(slop, length)) else { return [false; 2] };
        let crossed = || length > slop && cast(a.start, travel, b.start, 0.0, Start::Hit).is_some();
        [gap.distance < 0.0 || crossed(), gap.distance <= slop]
    }
}

//! The joints that are in force.

use bytemuck::{Pod, Zeroable};
use hecs::Entity;

use super::def::SpringCoefficients;
use super::{JointDef, Motor, Spring};
use crate::bodies::{BrokenInvariant, Flags, Geometry, Motion, ensure, fold_quad};
use crate::math::{Coordinates, Pose, Quad, max, min, mix};
use crate::shapes::Dim;

/// Stands for a limit that is not set. No joint gets there, and no product with it is NaN.
pub(super) const NO_LIMIT: f32 = 1e15;
/// A motor this near the limit that it drives at, in metres or radians, has stalled.
const STALLED: f32 = 1e-3;

/// What the last pass found in a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointReaction<D: Dim> {
    /// On the second body, at its anchor; the mean over the pass.
    pub force: D::Vector,
    pub torque: D::Angular,
    pub position: f32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Range {
    pub low: f32,
    pub high: f32,
    pub swing_limit: f32,
    pub rest: f32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct MotorData {
    pub speed: f32,
    pub max_force: f32,
    padding: [f32; 2],
}

/// The forces of a joint's last sub-step, which the next pass starts from.
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStart {
    pub force: Quad,
    pub torque: Quad,
    /// Along each driven row.
    pub drives: Quad,
}

impl WarmStart {
    pub fn quads(&self) -> [Quad; 3] {
        [self.force, self.torque, self.drives]
    }
}

/// A joint's numbers, laid out for eight to be gathered at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SolverData {
    pub anchors: [Quad; 2],
    pub frames: [Quad; 2],
    pub range: Range,
    pub motor: MotorData,
    pub spring: SpringCoefficients,
    /// How many rows have a drive.
    pub drives: usize,
}

/// A joint between two bodies that are both simulated.
#[derive(Clone, Debug)]
pub struct JointSim<D: Dim> {
    /// `DANGLING` if a restored one has lost its entity.
    pub entity: Entity,
    pub bodies: [u32; 2],
    /// Those of the bodies, which tell when an index has passed to another.
    pub serials: [u64; 2],
    pub def: JointDef<D>,
    pub digest: u64,
    pub reaction: JointReaction<D>,
    /// It has been overloaded in this tick, and leaves at the end of it.
    pub broken: bool,
    pub(super) data: SolverData,
    pub warm_start: WarmStart,
}

impl<D: Dim> JointSim<D> {
    /// Joins two bodies as they stand.
    pub fn new(
        entity: Entity,
        def: JointDef<D>,
        bodies: [usize; 2],
        geometry: &Geometry<D>,
    ) -> Self {
        let serials = bodies.map(|body| geometry.serials[body]);
        let origins = bodies.map(|body| geometry.origin(body));
        Self::placed(entity, def, bodies.map(|body| body as u32), serials, origins)
    }

    /// Joins two bodies as if they stood at `origins`.
    pub fn placed(
        entity: Entity,
        mut def: JointDef<D>,
        bodies: [u32; 2],
        serials: [u64; 2],
        origins: [Pose<D>; 2],
    ) -> Self {
        let frames = def.place(origins);
        Self {
            entity,
            bodies,
            serials,
            digest: def.digest(),
            reaction: JointReaction::default(),
            broken: false,
            data: SolverData::new(&def, frames),
            warm_start: WarmStart::default(),
            def,
        }
    }

    /// Carries on from the same joint before an edit.
    pub fn warm_start_from(&mut self, old: &Self) {
        (self.reaction, self.warm_start) = (old.reaction, old.warm_start);
    }

    /// Whether both bodies are still where this has them.
    #[inline]
    pub fn has_bodies(&self, geometry: &Geometry<D>) -> bool {
        self.bodies.map(|body| geometry.serials.get(body as usize).copied())
            == self.serials.map(Some)
    }

    /// Wakes whichever of its bodies are still there.
    pub fn wake(&self, geometry: &Geometry<D>, motion: &mut Motion<D>) {
        for (body, serial) in self.bodies.map(|body| body as usize).into_iter().zip(self.serials) {
            if geometry.serials.get(body) == Some(&serial)
                && geometry.flags[body].has(Flags::DYNAMIC)
            {
                motion.mark_written(body);
            }
        }
    }

    /// Whether its motor has somewhere to go, and so keeps its bodies awake.
    pub fn is_running(&self) -> bool {
        let (Range { low, high, .. }, MotorData { speed, max_force: force, .. }) =
            (self.data.range, self.data.motor);
        let room =
            if speed > 0.0 { high - self.reaction.position } else { self.reaction.position - low };
        speed != 0.0 && force > 0.0 && room > STALLED
    }

    /// Takes the mean of what the short passes of one pass found.
    pub(in crate::solver) fn record_mean(&mut self, force: D::Vector, torque: D::Angular) {
        self.record(JointReaction { force, torque, ..self.reaction }, self.warm_start);
    }

    /// Takes what a pass found, and breaks if that is too much.
    #[inline]
    pub(super) fn record(&mut self, reaction: JointReaction<D>, warm_start: WarmStart) {
        let JointDef { break_force, break_torque, .. } = self.def;
        (self.reaction, self.warm_start) = (reaction, warm_start);
        self.broken = reaction.force.length_squared() > break_force * break_force
            || reaction.torque.length_squared() > break_torque * break_torque;
    }
}

impl SolverData {
    fn new<D: Dim>(joint: &JointDef<D>, frames: [Pose<D>; 2]) -> Self {
        let (rest, is_length) = (joint.rest.unwrap_or(0.0), joint.kind.is_distance());
        let [low, high] = match joint.limits {
            None if is_length && !joint.is_driven() => [rest; 2],
            None => [-NO_LIMIT, NO_LIMIT],
            // A slack rope lets its ends pass through each other.
            Some([low, high]) if is_length && low <= 0.0 => [-NO_LIMIT, min(high, NO_LIMIT)],
            Some([low, high]) => [max(low, -NO_LIMIT), min(high, NO_LIMIT)],
        };
        let motor = joint.motor.unwrap_or(Motor::friction(0.0));
        Self {
            anchors: frames.map(|frame| Quad::new(frame.position)),
            frames: frames.map(|frame| Quad(D::rotation_numbers(frame.rotation))),
            range: Range { low, high, swing_limit: joint.swing_limit.unwrap_or(NO_LIMIT), rest },
            motor: MotorData { speed: motor.speed, max_force: motor.max_force, padding: [0.0; 2] },
            spring: joint.spring.map(Spring::coefficients).unwrap_or_default(),
            drives: match joint.kind.layout().swings {
                true if joint.motor.is_some() || joint.spring.is_some() => 4,
                true if joint.swing_limit.is_some() => 2,
                _ => usize::from(is_length || joint.is_driven()),
            },
        }
    }
}

/// Every joint that is in force. A resource.
#[derive(Clone, Debug, Default)]
pub struct Joints<D: Dim> {
    /// In the order of joining; those of one tick by their bodies' serials, then by their digests.
    pub sims: Vec<JointSim<D>>,
    /// The entities whose joints have been reported as wrong, sorted.
    pub faulty: Vec<Entity>,
    /// A place in `sims` by `Entity::id`. Only those of the present joints mean anything.
    by_entity: Vec<u32>,
}

impl<D: Dim> Joints<D> {
    /// The place in `sims` of an entity's joint.
    #[inline]
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        let index = *self.by_entity.get(entity.id() as usize)? as usize;
        (self.sims.get(index)?.entity == entity).then_some(index)
    }

    /// Brings up to date what follows from `sims`, after some have come or gone.
    pub fn reindex(&mut self, geometry: &mut Geometry<D>) {
        let owned = (0..).zip(&self.sims).filter(|(_, sim)| sim.entity != Entity::DANGLING);
        for (index, sim) in owned {
            let id = sim.entity.id() as usize;
            self.by_entity.resize(self.by_entity.len().max(id + 1), 0);
            self.by_entity[id] = index;
        }
        geometry.set_no_collide_pairs(
            self.sims.iter().filter(|sim| !sim.def.collide).map(|sim| sim.bodies),
        );
    }

    /// Adds to `found` each sleeper whose joint's other end is awake, has moved or has changed.
    pub fn disturbed(&self, geometry: &Geometry<D>, motion: &Motion<D>, found: &mut Vec<u32>) {
        let stirs = |body: usize| {
            motion.written.contains(body)
                || geometry.awake.contains(body)
                    && (geometry.flags[body].has(Flags::DYNAMIC) || motion.is_moving(body))
        };
        for JointSim { bodies: [a, b], .. } in &self.sims {
            for (sleeper, other) in [(*a, *b), (*b, *a)] {
                if geometry.is_asleep(sleeper as usize) && stirs(other as usize) {
                    found.push(sleeper);
                }
            }
        }
    }

    pub fn validate(&self, geometry: &Geometry<D>) -> Result<(), BrokenInvariant> {
        for (index, sim) in self.sims.iter().enumerate() {
            let [a, b] = sim.bodies;
            let found = sim.entity == Entity::DANGLING || self.index_of(sim.entity) == Some(index);
            ensure(found, index, "an entity finds its joint")?;
            ensure(
                a != b && (a.max(b) as usize) < geometry.len(),
                index,
                "a joint has two bodies",
            )?;
            let listed = geometry.no_collide_pairs.binary_search(&[a.min(b), a.max(b)]).is_ok();
            ensure(listed || sim.def.collide, index, "jointed bodies are kept from colliding")?;
        }
        Ok(())
    }

    /// A digest of every joint. Entity ids are left out.
    pub fn digest(&self) -> u64 {
        self.sims.iter().fold(0, |hash, sim| {
            let hash = sim.serials.into_iter().fold(mix(hash, sim.digest), mix);
            let hash = mix(hash, sim.reaction.position.to_bits().into());
            sim.warm_start.quads().into_iter().fold(hash, fold_quad)
        })
    }
}

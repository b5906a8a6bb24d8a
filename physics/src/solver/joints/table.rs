//! The joints that are in force.

use hecs::Entity;

use super::{JointDef, JointKind, Motor, Spring};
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

/// A joint's numbers, laid out for eight to be gathered at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub anchors: [Quad; 2],
    pub frames: [Quad; 2],
    /// The lower and upper limits, the limit of swing, and the rest position.
    pub range: Quad,
    /// The speed and the most force.
    pub motor: Quad,
    /// [`Spring::terms`].
    pub spring: Quad,
    /// How many lines have a drive.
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
    pub description: JointDef<D>,
    pub digest: u64,
    pub reading: JointReaction<D>,
    /// It has been overloaded in this tick, and leaves at the end of it.
    pub broken: bool,
    pub(super) terms: Terms,
    /// What the next pass starts from: the force, the torque, and the force of each drive.
    pub loads: [Quad; 3],
}

impl<D: Dim> JointSim<D> {
    /// Joins two bodies as they stand.
    pub fn new(
        entity: Entity,
        description: JointDef<D>,
        bodies: [usize; 2],
        geometry: &Geometry<D>,
    ) -> Self {
        let serials = bodies.map(|body| geometry.serials[body]);
        let origins = bodies.map(|body| geometry.origin(body));
        Self::placed(entity, description, bodies.map(|body| body as u32), serials, origins)
    }

    /// Joins two bodies as if they stood at `origins`.
    pub fn placed(
        entity: Entity,
        mut description: JointDef<D>,
        bodies: [u32; 2],
        serials: [u64; 2],
        origins: [Pose<D>; 2],
    ) -> Self {
        let frames = description.place(origins);
        Self {
            entity,
            bodies,
            serials,
            digest: description.digest(),
            reading: JointReaction::default(),
            broken: false,
            terms: Terms::new(&description, frames),
            loads: [Quad::ZERO; 3],
            description,
        }
    }

    /// Carries on from the same joint before an edit.
    pub fn succeed(&mut self, old: &Self) {
        (self.reading, self.loads) = (old.reading, old.loads);
    }

    /// Whether both bodies are still where this has them.
    #[inline]
    pub fn holds(&self, geometry: &Geometry<D>) -> bool {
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
        let (Quad([low, high, ..]), Quad([speed, force, ..])) =
            (self.terms.range, self.terms.motor);
        let room =
            if speed > 0.0 { high - self.reading.position } else { self.reading.position - low };
        speed != 0.0 && force > 0.0 && room > STALLED
    }

    /// Takes what a pass found, and breaks if that is too much.
    #[inline]
    pub(super) fn record(&mut self, reading: JointReaction<D>, loads: [Quad; 3]) {
        let JointDef { break_force, break_torque, .. } = self.description;
        (self.reading, self.loads) = (reading, loads);
        self.broken = reading.force.length_squared() > break_force * break_force
            || reading.torque.length_squared() > break_torque * break_torque;
    }
}

impl Terms {
    fn new<D: Dim>(joint: &JointDef<D>, frames: [Pose<D>; 2]) -> Self {
        let (rest, is_length) = (joint.rest.unwrap_or(0.0), joint.kind == JointKind::Distance);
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
            range: Quad([low, high, joint.swing_limit.unwrap_or(NO_LIMIT), rest]),
            motor: Quad([motor.speed, motor.max_force, 0.0, 0.0]),
            spring: Quad(joint.spring.map_or([0.0; 4], Spring::terms)),
            drives: match joint.kind {
                JointKind::Ball if joint.motor.is_some() || joint.spring.is_some() => 4,
                JointKind::Ball if joint.swing_limit.is_some() => 2,
                _ => usize::from(is_length || joint.is_driven()),
            },
        }
    }
}

/// Every joint that is in force. A resource.
#[derive(Clone, Debug, Default)]
pub struct Joints<D: Dim> {
    /// In the order of joining; those of one tick by their bodies' serials, then by their digests.
    pub links: Vec<JointSim<D>>,
    /// The entities whose joints have been reported as wrong, sorted.
    pub faulty: Vec<Entity>,
    /// A place in `links` by `Entity::id`. Only those of the present links mean anything.
    by_entity: Vec<u32>,
}

impl<D: Dim> Joints<D> {
    /// The place in `links` of an entity's joint.
    #[inline]
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        let index = *self.by_entity.get(entity.id() as usize)? as usize;
        (self.links.get(index)?.entity == entity).then_some(index)
    }

    /// Brings up to date what follows from `links`, after some have come or gone.
    pub fn reindex(&mut self, geometry: &mut Geometry<D>) {
        let owned = (0..).zip(&self.links).filter(|(_, link)| link.entity != Entity::DANGLING);
        for (index, link) in owned {
            let id = link.entity.id() as usize;
            self.by_entity.resize(self.by_entity.len().max(id + 1), 0);
            self.by_entity[id] = index;
        }
        geometry.set_no_collide_pairs(
            self.links.iter().filter(|link| !link.description.collide).map(|link| link.bodies),
        );
    }

    /// Adds to `found` each sleeper whose joint's other end is awake, has moved or has changed.
    pub fn disturbed(&self, geometry: &Geometry<D>, motion: &Motion<D>, found: &mut Vec<u32>) {
        let stirs = |body: usize| {
            motion.written.contains(body)
                || geometry.awake.contains(body)
                    && (geometry.flags[body].has(Flags::DYNAMIC) || motion.is_moving(body))
        };
        for JointSim { bodies: [a, b], .. } in &self.links {
            for (sleeper, other) in [(*a, *b), (*b, *a)] {
                if geometry.is_asleep(sleeper as usize) && stirs(other as usize) {
                    found.push(sleeper);
                }
            }
        }
    }

    pub fn validate(&self, geometry: &Geometry<D>) -> Result<(), BrokenInvariant> {
        for (index, link) in self.links.iter().enumerate() {
            let [a, b] = link.bodies;
            let found =
                link.entity == Entity::DANGLING || self.index_of(link.entity) == Some(index);
            ensure(found, index, "an entity finds its joint")?;
            ensure(
                a != b && (a.max(b) as usize) < geometry.len(),
                index,
                "a joint has two bodies",
            )?;
            let listed = geometry.no_collide_pairs.binary_search(&[a.min(b), a.max(b)]).is_ok();
            ensure(
                listed || link.description.collide,
                index,
                "jointed bodies are kept from colliding",
            )?;
        }
        Ok(())
    }

    /// A digest of every link. Entity ids are left out.
    pub fn digest(&self) -> u64 {
        self.links.iter().fold(0, |hash, link| {
            let hash = link.serials.into_iter().fold(mix(hash, link.digest), mix);
            let hash = mix(hash, link.reading.position.to_bits().into());
            link.loads.into_iter().fold(hash, fold_quad)
        })
    }
}

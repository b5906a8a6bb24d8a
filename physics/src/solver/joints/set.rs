//! The joints that are in force.

use hecs::Entity;
use itertools::izip;
use scree_scheduler::Pool;

use super::direct::{Mechanism, Mechanisms};
use super::sim::JointSim;
use super::solver_data::Layout;
use crate::bodies::{BrokenInvariant, Flags, Geometry, Motion, StepParams, ensure};
use crate::math::mix;
use crate::shapes::Dim;

/// The joints in one piece of parallel work.
pub const JOINTS_PER_CHUNK: usize = 512;

/// Every joint that is in force. A resource.
#[derive(Clone, Debug, Default)]
pub struct Joints<D: Dim> {
    /// In the order of joining; those of one tick by their bodies' serials, then by their digests.
    pub sims: Vec<JointSim<D>>,
    /// The entities whose joints have been reported as wrong, sorted.
    pub faulty: Vec<Entity>,
    /// A place in `sims` by `Entity::id`. Only those of the present joints mean anything.
    by_entity: Vec<u32>,
    /// How many joints each body has. Bodies past the end have none.
    valences: Vec<u32>,
    /// By joint, as this pass began: the bodies that it moves, and its layout. Most walks over the
    /// joints need no more, and the joints themselves are large.
    moved: Vec<Option<[u32; 2]>>,
    layouts: Vec<Layout>,
    mechanisms: Mechanisms,
}

impl<D: Dim> Joints<D> {
    /// The place in `sims` of an entity's joint.
    #[inline]
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        let index = *self.by_entity.get(entity.id() as usize)? as usize;
        (self.sims.get(index)?.entity == entity).then_some(index)
    }

    #[inline]
    pub fn is_jointed(&self, body: usize) -> bool {
        self.valences.get(body).is_some_and(|&valence| valence > 0)
    }

    /// Finds the joints that this pass solves, and chooses those that it solves directly.
    pub fn begin_pass(
        &mut self,
        (geometry, motion): (&Geometry<D>, &Motion<D>),
        params: &StepParams,
        pool: Pool,
    ) {
        self.moved.resize(self.sims.len(), None);
        self.layouts.resize(self.sims.len(), Layout::default());
        let chunks = izip!(
            self.sims.chunks(JOINTS_PER_CHUNK),
            self.moved.chunks_mut(JOINTS_PER_CHUNK),
            self.layouts.chunks_mut(JOINTS_PER_CHUNK),
        );
        pool.for_each(chunks, |(sims, moved, layouts)| {
            for (sim, moved, layout) in izip!(sims, moved, layouts) {
                (*moved, *layout) =
                    (sim.moved(|body| geometry.is_awake_dynamic(body)), sim.data.layout);
            }
        });
        self.mechanisms.choose(&self.sims, &self.moved, geometry, motion, params);
    }

    /// Stops the targets that were set for a tick that is now over.
    pub fn end_tick(&mut self, pool: Pool) {
        // The layouts are those of the tick's last pass.
        if self.layouts.iter().any(|layout| layout.driven != 0) {
            let chunks = self.sims.chunks_mut(JOINTS_PER_CHUNK);
            pool.for_each(chunks, |sims| sims.iter_mut().for_each(JointSim::end_tick));
        }
    }

    /// By joint: the bodies that it moves in this pass, or one twice.
    #[inline]
    pub fn moved(&self) -> &[Option<[u32; 2]>] {
        &self.moved
    }

    #[inline]
    pub(super) fn layout(&self, joint: usize) -> Layout {
        self.layouts[joint]
    }

    pub(super) fn mechanisms(&self) -> &Mechanisms {
        &self.mechanisms
    }

    /// The mechanism of a joint that this pass solves directly.
    #[inline]
    pub fn direct(&self, joint: usize) -> Option<&Mechanism> {
        self.mechanisms.direct(joint)
    }

    /// Brings up to date what follows from `sims`, after some have come or gone.
    pub fn reindex(&mut self, geometry: &mut Geometry<D>) {
        let owned = (0..).zip(&self.sims).filter(|(_, sim)| sim.entity != Entity::DANGLING);
        for (index, sim) in owned {
            let id = sim.entity.id() as usize;
            self.by_entity.resize(self.by_entity.len().max(id + 1), 0);
            self.by_entity[id] = index;
        }
        self.valences.clear();
        for body in self.sims.iter().flat_map(|sim| sim.bodies).map(|body| body as usize) {
            self.valences.resize(self.valences.len().max(body + 1), 0);
            self.valences[body] += 1;
        }
        for sim in &mut self.sims {
            sim.valences = sim.bodies.map(|body| self.valences[body as usize]);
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
            sim.warm_start.numbers().fold(hash, |hash, number| mix(hash, number.to_bits().into()))
        })
    }
}

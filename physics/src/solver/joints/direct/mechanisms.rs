//! The bodies that joints connect, and which of those joints are solved directly.

use std::ops::Range;

use super::super::sim::JointSim;
use super::elimination::Elimination;
use crate::bodies::{BitSet, Geometry, Motion, StepParams};
use crate::math::{UnionFind, clamp};
use crate::shapes::Dim;

/// Beyond this strain, the sub-steps that sweeps need cost more than a direct solve.
const MAX_STRAIN: f32 = 64.0;
/// The bound is lower for a mechanism of more joints than this, as a jerk runs along it before it
/// can be refined.
const LONG: f32 = 50.0;
/// But never lower than this.
const LEAST_STRAIN: f32 = 8.0;

/// Awake dynamic bodies that joints connect, and those joints.
#[derive(Clone, Debug)]
pub struct Mechanism {
    /// The lowest of its bodies.
    pub root: u32,
    /// Its part of [`Mechanisms::members`].
    members: Range<usize>,
    /// And of [`Mechanisms::bodies`].
    bodies: Range<usize>,
    /// Worked out when it is first strained.
    pub(super) elimination: Option<Elimination>,
    has_too_many_loops: bool,
    is_direct: bool,
}

impl Mechanism {
    /// Whether it has a loop for every other body or more, as a cloth has.
    pub fn is_net(&self) -> bool {
        2 * self.members.len() > 3 * self.bodies.len() + 2
    }
}

/// All of it follows from the joints and their bodies; it is kept only to save time.
#[derive(Clone, Debug, Default)]
pub struct Mechanisms {
    /// By joint: the bodies that it moves.
    links: Vec<Option<[u32; 2]>>,
    /// By joint that moves a body: a place in `list`.
    places: Vec<u32>,
    /// The root and the index of each joint that moves a body, sorted.
    members: Vec<(u32, u32)>,
    /// Those of each mechanism in turn.
    bodies: Vec<u32>,
    list: Vec<Mechanism>,
    sets: UnionFind,
    listed: BitSet,
    /// Whether `list` is that of this pass. It is left alone while nothing has a use for it.
    is_current: bool,
    any_direct: bool,
}

impl Mechanisms {
    /// Chooses for this pass each mechanism that has a strained joint, and few enough loops.
    pub fn choose<D: Dim>(
        &mut self,
        sims: &[JointSim<D>],
        moved: &[Option<[u32; 2]>],
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) {
        self.any_direct = false;
        let strain = |sim: &JointSim<D>| sim.strain(geometry, motion, params);
        self.is_current = true;
        if moved != self.links {
            let has_use = |sim: &JointSim<D>| sim.is_passive() || strain(sim) > LEAST_STRAIN;
            if !sims.iter().zip(moved).any(|(sim, moved)| moved.is_some() && has_use(sim)) {
                self.is_current = false;
                return;
            }
            moved.clone_into(&mut self.links);
            self.connect(geometry.len());
        }

        for mechanism in &mut self.list {
            let members = &self.members[mechanism.members.clone()];
            let joints = members.iter().map(|&(_, joint)| joint as usize);
            let most = clamp(MAX_STRAIN * LONG / members.len() as f32, LEAST_STRAIN, MAX_STRAIN);
            // A sweep solves a lone joint exactly.
            mechanism.is_direct = members.len() > 1
                && !mechanism.has_too_many_loops
                && joints.clone().any(|joint| strain(&sims[joint]) > most);
            if mechanism.is_direct && mechanism.elimination.is_none() {
                mechanism.elimination =
                    Elimination::new(joints.filter_map(|joint| self.links[joint]));
                mechanism.is_direct = mechanism.elimination.is_some();
                mechanism.has_too_many_loops = !mechanism.is_direct;
            }
            self.any_direct |= mechanism.is_direct;
        }
    }

    /// A joint's mechanism, if that is solved directly.
    #[inline]
    pub fn direct(&self, joint: usize) -> Option<&Mechanism> {
        if !self.any_direct || self.links[joint].is_none() {
            return None;
        }
        Some(&self.list[self.places[joint] as usize]).filter(|mechanism| mechanism.is_direct)
    }

    /// All of them, if any joint that is awake is strained or passive; otherwise perhaps none.
    pub fn awake(&self) -> &[Mechanism] {
        if self.is_current { &self.list } else { &[] }
    }

    pub fn bodies(&self, mechanism: &Mechanism) -> impl Iterator<Item = usize> + use<'_> {
        self.bodies[mechanism.bodies.clone()].iter().map(|&body| body as usize)
    }

    pub fn joints(&self, mechanism: &Mechanism) -> impl Iterator<Item = usize> + use<'_> {
        self.members[mechanism.members.clone()].iter().map(|&(_, joint)| joint as usize)
    }

    pub fn first_joint(&self, mechanism: &Mechanism) -> usize {
        self.members[mechanism.members.start].1 as usize
    }

    fn connect(&mut self, body_count: usize) {
        let Self { links, places, members, bodies, list, sets, listed, .. } = self;
        sets.resize(body_count);
        links.iter().flatten().flatten().for_each(|&body| sets.separate(body));
        links.iter().flatten().for_each(|&[a, b]| sets.join(a, b));
        members.clear();
        let roots = (0..).zip(&*links).filter_map(|(at, link)| Some((sets.root((*link)?[0]), at)));
        members.extend(roots);
        members.sort_unstable();

        places.resize(links.len(), 0);
        list.clear();
        bodies.clear();
        listed.clear();
        let mut start = 0;
        for own in members.chunk_by(|a, b| a.0 == b.0) {
            own.iter().for_each(|&(_, joint)| places[joint as usize] = list.len() as u32);
            let first = bodies.len();
            for body in own.iter().filter_map(|&(_, joint)| links[joint as usize]).flatten() {
                bodies.extend((!listed.contains(body as usize)).then_some(body));
                listed.set(body as usize, true);
            }
            list.push(Mechanism {
                bodies: first..bodies.len(),
                root: own[0].0,
                members: start..start + own.len(),
                elimination: None,
                has_too_many_loops: false,
                is_direct: false,
            });
            start += own.len();
        }
    }
}

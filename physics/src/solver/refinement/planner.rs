//! Which islands are refined in this pass, and how far.

use std::ops::Range;

use itertools::izip;
use scree_scheduler::Pool;

use super::Simulation;
use super::crowds::StrainedCrowds;
use super::demand::{Demand, Plan, Request};
use super::judge::Judge;
use super::summary::{BUDGET, CROWD_LEVEL, Summaries, Summary};
use crate::bodies::{BitSet, BodyColumn, Flags, Geometry, Motion, Refinement, WORD};
use crate::math::{UnionFind, set_bits};
use crate::shapes::Dim;
use crate::solver::joints::JOINTS_PER_CHUNK;

/// What all islands together may spend on optional demands, in the same units: the most in a world
/// with no constraints, and the least from [`BUSY`] constraints on.
const ALLOWANCE: std::ops::RangeInclusive<usize> = 256..=16_384;
const BUSY: usize = 1024;
/// An island of no more constraints, such as a car, is sure to be refined for a fast spin.
const SMALL_ISLAND: u32 = 64;
/// A steady level falls by one at most, once in this many passes.
const PASSES_BETWEEN_FALLS: u64 = 8;
/// A crowd is left as it is, and looked at again once in this many passes.
const PASSES_BETWEEN_REVIEWS: u64 = 32;

/// A refined body. They sort by plan, and then by island.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    plan: Plan,
    pub island: u32,
    pub body: u32,
}

/// A pair with a refined body, which owns it. They sort as the narrow phase wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RefinedPair {
    pub owner: Member,
    is_static: bool,
    pub other: u32,
}

/// The islands that have one plan.
pub struct Group<'a> {
    pub plan: Plan,
    pub members: &'a [Member],
    pub pairs: &'a [RefinedPair],
    planner: &'a Planner,
}

impl Group<'_> {
    pub fn contains(&self, body: u32) -> bool {
        self.planner.summaries.has(body) && self.planner.summaries[body as usize].plan == self.plan
    }
}

#[derive(Debug, Default)]
pub struct Planner {
    /// By block of contacts, then one more, and then by chunk of joints.
    requests: Vec<Vec<Request>>,
    islands: UnionFind,
    /// Of the `constrained`.
    summaries: Summaries,
    constrained: Vec<u32>,
    /// The members, and the bodies of the `crowds`.
    refined: BitSet,
    pub crowds: StrainedCrowds,
    members: Vec<Member>,
    pairs: Vec<RefinedPair>,
    limited: usize,
}

impl Planner {
    pub fn refined(&self) -> &BitSet {
        &self.refined
    }

    /// How many bodies are refined, and how many less than they ask.
    pub fn counts(&self) -> [usize; 2] {
        [self.refined.count(), self.limited]
    }

    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        self.members.chunk_by(|a, b| a.plan == b.plan).map(|members| {
            let plan = members[0].plan;
            let Range { start, end } = self.pairs.partition_point(|pair| pair.owner.plan < plan)
                ..self.pairs.partition_point(|pair| pair.owner.plan <= plan);
            Group { plan, members, pairs: &self.pairs[start..end], planner: self }
        })
    }

    pub fn plan<D: Dim>(&mut self, simulation: &mut Simulation<D>, pass: u64, pool: Pool) {
        self.summaries.reset(self.constrained.drain(..));
        self.refined.truncate_bodies(0);
        self.members.clear();
        self.pairs.clear();

        let reviewing = pass.is_multiple_of(PASSES_BETWEEN_REVIEWS);
        if reviewing {
            simulation
                .motion
                .refinements
                .iter_mut()
                .filter(|it| it.is_crowded())
                .for_each(|it| *it = Refinement::new(it.level(), false, false));
        }
        self.collect_requests(simulation, pass, pool);
        let constraints =
            simulation.contacts.count() + simulation.joints.moved().iter().flatten().count();
        let may_be_crowded = reviewing && constraints > BUDGET as usize >> (CROWD_LEVEL + 1);
        if may_be_crowded || self.requests.iter().any(|requests| !requests.is_empty()) {
            self.find_islands(simulation, reviewing);
            self.assign(simulation.geometry, simulation.motion, constraints, pass);
        }
        if !self.members.is_empty() {
            self.collect_pairs(simulation);
        }
        self.crowds.find(simulation, &mut self.refined);
        let words =
            simulation.motion.refinements.chunks(WORD).zip(simulation.geometry.awake.words());
        self.limited = words.map(|(levels, awake)| limited_among(levels, *awake)).sum();
    }

    fn collect_requests<D: Dim>(&mut self, simulation: &mut Simulation<D>, pass: u64, pool: Pool) {
        let Simulation { geometry, motion, contacts, joints, map, params, .. } = simulation;
        let (blocks, chunks) =
            (contacts.blocks().len(), (0..joints.sims.len()).step_by(JOINTS_PER_CHUNK));
        self.requests.resize_with(self.requests.len().max(blocks + 1 + chunks.len()), Vec::new);
        self.requests.iter_mut().for_each(Vec::clear);
        let is_thorough = pass.is_multiple_of(PASSES_BETWEEN_FALLS);
        let judge = Judge { geometry, motion, joints, params, is_thorough };
        pool.for_each(izip!(0..blocks, &mut self.requests), |(block, requests)| {
            let owners = &map.grid.entries.bodies[contacts.blocks()[block].ranks.clone()];
            if !owners.iter().all(|&body| judge.motion.refinement(body as usize).is_crowded()) {
                judge.block(contacts, block, requests);
            }
        });
        pool.for_each(chunks.zip(&mut self.requests[blocks + 1..]), |(first, requests)| {
            judge.joints(first..judge.joints.sims.len().min(first + JOINTS_PER_CHUNK), requests)
        });

        // A body that was refined is looked at again, though nothing asks for it any more.
        for (first, levels) in (0..).step_by(64).zip(motion.refinements.chunks(64)) {
            if levels.iter().fold(false, |any, it| any | it.is_refined()) {
                let bodies = (first..).zip(levels).filter(|&(body, it)| {
                    it.is_refined() && geometry.awake.contains(body as usize)
                });
                self.requests[blocks]
                    .extend(bodies.map(|(body, _)| Request::new(body, Demand::default())));
            }
        }
    }

    /// Joins the bodies of each constraint, crowds aside, and sums up each island in its root.
    fn find_islands<D: Dim>(&mut self, simulation: &Simulation<D>, reviewing: bool) {
        let Simulation { geometry, motion, contacts, joints, .. } = simulation;
        self.summaries.resize(geometry.len());
        self.islands.resize(geometry.len());
        for pair in contacts.pairs() {
            self.link(pair, geometry, motion);
        }
        for (index, joint) in
            joints.sims.iter().enumerate().filter(|&(at, _)| joints.moved()[at].is_some())
        {
            self.link(joint.bodies, geometry, motion);
            if joints.direct(index).is_some() {
                let counted = joint.bodies.into_iter().find(|&body| self.summaries.has(body));
                counted.into_iter().for_each(|body| self.summaries[body as usize].direct += 1);
            }
        }
        for nth in 0..self.requests.len() {
            for at in 0..self.requests[nth].len() {
                self.summary(self.requests[nth][at].body, motion);
            }
        }
        for &body in &self.constrained {
            let (root, own) = (self.islands.root(body), self.summaries[body as usize]);
            let (island, level) =
                (&mut self.summaries[root as usize], motion.refinement(body as usize).level());
            island.poll.add_body(level.saturating_sub(reviewing.into()));
            if root != body {
                island.level = island.level.max(own.level);
                island.share += own.share;
                island.direct += own.direct;
                island.touches_a_crowd |= own.touches_a_crowd;
            }
        }
        for &Request { body, mut demand, if_backed, column, vote } in self.requests.iter().flatten()
        {
            if !if_backed || self.summaries[body as usize].constraints > 1 {
                let island = &mut self.summaries[self.islands.root(body) as usize];
                if column.is_some_and(|bodies| u32::from(bodies) <= island.share) {
                    demand.steady = demand.loaded;
                }
                if island.share <= SMALL_ISLAND {
                    demand.passing = demand.passing.with(demand.spinning);
                }
                island.demand = island.demand.max(demand);
                island.poll.vote(vote);
            }
        }
    }

    #[inline]
    fn summary<D: Dim>(&mut self, body: u32, motion: &Motion<D>) -> &mut Summary {
        if !self.summaries.has(body) {
            let level = motion.refinement(body as usize).level();
            self.summaries.insert(body, Summary { level, ..Summary::default() });
            self.constrained.push(body);
            self.islands.separate(body);
        }
        &mut self.summaries[body as usize]
    }

    #[inline(always)]
    fn link<D: Dim>(&mut self, bodies: [u32; 2], geometry: &Geometry<D>, motion: &Motion<D>) {
        // What is frozen is a part of a crowd: it could not take finer steps with the rest.
        let crowded = bodies.map(|body| {
            motion.refinement(body as usize).is_crowded() || geometry.frozen.contains(body as usize)
        });
        let counts = [0, 1].map(|side| !crowded[side] && geometry.is_awake_dynamic(bodies[side]));
        for side in (0..2).filter(|&side| counts[side]) {
            let summary = self.summary(bodies[side], motion);
            summary.constraints += 1;
            summary.share += u32::from(side == 0 || !counts[0]);
            summary.touches_a_crowd |= crowded[1 - side];
        }
        if counts == [true; 2] {
            self.islands.join(bodies[0], bodies[1]);
        }
    }

    /// By how many levels all optional demands must be lowered to fit the allowance.
    fn denial(&mut self, constraints: usize, fall: u8) -> u8 {
        let spare = ALLOWANCE.end() / BUSY * BUSY.saturating_sub(constraints);
        let allowance = spare.max(*ALLOWANCE.start()) as u64;
        let mut costs = [0; Refinement::HIGHEST as usize];
        for &body in &self.constrained {
            let island = &self.summaries[body as usize];
            let highest = island.demand.optional.level.max(island.wanted(fall));
            if highest > 0 && self.islands.root(body) == body {
                let cost = |denied| island.cost(island.plan(island.steady(fall, denied), denied));
                for (denied, sum) in (0..highest).zip(&mut costs) {
                    *sum += cost(denied) - cost(highest);
                }
            }
        }
        costs.iter().take_while(|&&cost| cost > allowance).count() as u8
    }

    fn assign<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        constraints: usize,
        pass: u64,
    ) {
        motion.refinements.resize(geometry.len(), Refinement::NONE);
        let fall = u8::from(pass.is_multiple_of(PASSES_BETWEEN_FALLS));
        let denied = self.denial(constraints, fall);
        for &body in &self.constrained {
            let island = self.islands.root(body);
            let summary = &self.summaries[island as usize];
            let (share, affordable, wanted) =
                (summary.share, summary.affordable(), summary.demand.level());
            // A sudden softening would stir the island as much as a sudden stiffening.
            let steady = summary.steady(fall, denied).max(summary.level.saturating_sub(fall));
            let plan = summary.plan(steady, denied);
            motion.refinements[body as usize] = match (share, affordable) {
                (0, _) => Refinement::NONE,
                (_, 0) => {
                    let level = if summary.touches_a_crowd { 0 } else { summary.poll.level() };
                    Refinement::crowded(level, wanted.max(steady) > level)
                }
                _ => {
                    Refinement::new(steady.min(affordable), plan.short_passes, wanted > plan.level)
                }
            };
            if share > 0 && plan.level > 0 {
                self.summaries[body as usize].plan = plan;
                self.refined.set(body as usize, true);
                self.members.push(Member { plan, island, body });
            }
        }
        self.members.sort_unstable();
    }

    fn collect_pairs<D: Dim>(&mut self, simulation: &mut Simulation<D>) {
        let Self { refined, summaries, islands, pairs, .. } = self;
        let flags = &simulation.geometry.flags;
        simulation.contacts.hand_over(
            |body| refined.contains(body as usize),
            |[body, other]| {
                let owner = Member {
                    plan: summaries[body as usize].plan,
                    island: islands.root(body),
                    body,
                };
                pairs.push(RefinedPair {
                    owner,
                    is_static: flags[other as usize].has(Flags::STATIC),
                    other,
                });
            },
        );
        pairs.sort_unstable();
        pairs.dedup();
    }
}

/// How many of a word of bodies are awake, and got less than they needed.
fn limited_among(levels: &[Refinement], awake: u64) -> usize {
    match levels.iter().fold(0, |count, it| count + u8::from(it.is_limited())) {
        all if all == 0 || awake == u64::MAX => all.into(),
        _ => set_bits(awake).filter(|&bit| levels[bit].is_limited()).count(),
    }
}

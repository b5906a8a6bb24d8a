//! Finer steps for a crowd.
//!
//! An island that is over the budget goes without, unless much of it is being crushed or stretched,
//! or would buckle. It is then solved where its contacts lie, in the blocks of the grid, so it is
//! neither collided again nor left to one thread.

use super::Simulation;
use super::demand::level_for;
use crate::bodies::{BitSet, BodyColumn, Flags, Refinement};
use crate::math::UnionFind;
use crate::shapes::Dim;

/// The highest level of a crowd, which bounds its cost at four times the usual.
const MOST_FOR_A_CROWD: usize = 2;
/// A crowd gets a level that is asked for once for every so many of its bodies.
const QUORUM: u32 = 4;

/// A vote stands until the load has fallen to this share of what it took. Many votes change less
/// than one demand does, so they need less slack.
const HYSTERESIS: f32 = 0.7;

/// The vote of a constraint in a crowd at `level`, which would give `excess` times as much as it may
/// if that were not refined.
#[inline]
pub fn vote_for(excess: f32, level: u8) -> u8 {
    if excess <= HYSTERESIS {
        return 0;
    }
    level_for(excess.sqrt()).max(level_for((excess / HYSTERESIS).sqrt()).min(level))
}

/// How widely each level is asked for in an island.
#[derive(Clone, Copy, Debug, Default)]
pub struct Poll {
    bodies: u32,
    /// For level 1 or more, and so on.
    votes: [u32; MOST_FOR_A_CROWD],
}

impl Poll {
    /// Counts a body that is to keep a `level`.
    #[inline]
    pub fn add_body(&mut self, level: u8) {
        self.bodies += 1;
        self.vote(level);
    }

    #[inline]
    pub fn vote(&mut self, level: u8) {
        (0..).zip(&mut self.votes).for_each(|(below, votes)| *votes += u32::from(level > below));
    }

    pub fn level(&self) -> u8 {
        self.votes.iter().take_while(|&&votes| votes * QUORUM >= self.bodies.max(1)).count() as u8
    }
}

/// The crowds that take finer steps in this pass.
#[derive(Debug, Default)]
pub struct StrainedCrowds {
    islands: UnionFind,
    /// By the root of each island.
    polls: Vec<Poll>,
    /// Those that are awake or frozen.
    present: BitSet,
    /// For each level from 1 on, the bodies that are not of such a crowd; empty if none is.
    others: [BitSet; MOST_FOR_A_CROWD],
}

impl StrainedCrowds {
    /// Each level that a crowd has, with the bodies that do not have it.
    pub fn levels(&self) -> impl Iterator<Item = (u8, &BitSet)> {
        (1..).zip(&self.others).filter(|(_, others)| !others.words().is_empty())
    }

    /// Adds their bodies to `refined`.
    ///
    /// A crowd is judged only now and then, and bodies come and go in between. So this finds the
    /// islands afresh, and gives each the level that enough of its bodies have.
    pub fn find<D: Dim>(&mut self, simulation: &mut Simulation<D>, refined: &mut BitSet) {
        self.others.iter_mut().for_each(|others| others.truncate_bodies(0));
        let levels = &simulation.motion.refinements;
        if !levels.iter().fold(false, |any, it| any | (it.crowd_level() > 0)) {
            return;
        }
        self.join(simulation);
        let Simulation { geometry, motion, .. } = simulation;
        for body in geometry.awake.iter() {
            let island = self.islands.root(body as u32) as usize;
            self.polls[island].add_body(motion.refinement(body).crowd_level());
        }
        for body in self.present.iter() {
            let level = self.polls[self.islands.root(body as u32) as usize].level();
            let mark = &mut motion.refinements[body];
            if level != mark.crowd_level() {
                *mark = Refinement::crowded(level, mark.is_limited());
            }
            if let Some(others) = level.checked_sub(1).map(|at| &mut self.others[usize::from(at)]) {
                if others.words().is_empty() {
                    others.clone_from(&self.present);
                }
                others.set(body, false);
                refined.set(body, true);
            }
        }
    }

    fn join<D: Dim>(&mut self, simulation: &Simulation<D>) {
        let Simulation { geometry, contacts, joints, .. } = simulation;
        self.present.clone_from(&geometry.awake);
        self.present.add_all(&geometry.frozen);
        self.islands.resize(geometry.len());
        self.polls.resize(geometry.len(), Poll::default());
        for body in self.present.iter() {
            self.islands.separate(body as u32);
            self.polls[body] = Poll::default();
        }
        let pairs = contacts.pairs().chain(joints.moved().iter().flatten().copied());
        let moves = |&body: &u32| {
            self.present.contains(body as usize)
                && geometry.flags[body as usize].has(Flags::DYNAMIC)
        };
        pairs.filter(|pair| pair.iter().all(moves)).for_each(|[a, b]| self.islands.join(a, b));
    }
}

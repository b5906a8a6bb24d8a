//! What an island asks for, and what it can afford.

use std::ops::{Index, IndexMut};

use super::crowds::Poll;
use super::demand::{Demand, Plan};

/// The bound on the effort: an island's constraints, times 2 to the power of its level.
pub const BUDGET: u32 = 8192;
/// The same for the joints that are solved directly, which cost more and need less.
const DIRECT_BUDGET: u32 = 2048;
/// An island that can afford no higher level than this is a crowd: it would pay for being solved
/// apart, and gain little.
pub const CROWD_LEVEL: u32 = 1;

/// What is known of one body, and in its root's place of a whole island.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// Those that the body has a part in.
    pub constraints: u32,
    /// Those that it counts for its island.
    pub share: u32,
    /// The joints among those that are solved directly.
    pub direct: u32,
    pub demand: Demand,
    /// The steady level of the last pass.
    pub level: u8,
    pub touches_a_crowd: bool,
    /// What decides its level if it is a crowd.
    pub poll: Poll,
    /// How the island is solved.
    pub plan: Plan,
}

impl Summary {
    /// The highest level that an island can afford.
    pub fn affordable(&self) -> u8 {
        let highest = (BUDGET / self.share.max(1)).max(1).ilog2();
        match self.touches_a_crowd || highest <= CROWD_LEVEL {
            true => 0,
            false => highest.min((DIRECT_BUDGET / self.direct.max(1)).max(2).ilog2()) as u8,
        }
    }

    /// The steady level that it would like, which may `fall` by so much.
    pub fn wanted(&self, fall: u8) -> u8 {
        let Self { demand, level, .. } = *self;
        demand.loaded.max(level.min(demand.kept.max(level.saturating_sub(fall))))
    }

    /// The steady level that it gets if what is optional gets so many levels fewer: those `denied`.
    pub fn steady(&self, fall: u8, denied: u8) -> u8 {
        self.wanted(fall).saturating_sub(denied).max(self.demand.steady)
    }

    /// How it is solved at a `steady` level, likewise.
    pub fn plan(&self, steady: u8, denied: u8) -> Plan {
        let mut plan = self.demand.passing.with(Plan { level: steady, short_passes: false });
        let optional = self.demand.optional;
        if optional.level > denied {
            plan = plan.with(Plan { level: optional.level - denied, ..optional });
        }
        Plan { level: plan.level.min(self.affordable()), ..plan }
    }

    /// Its part in the allowance for optional demands. Short passes collide its pairs again.
    pub fn cost(&self, plan: Plan) -> u64 {
        u64::from(self.share) * ((1 << plan.level) - 1) * (1 + u64::from(plan.short_passes))
    }
}

/// The summaries of the bodies that have a constraint, which in a gas are few.
#[derive(Debug, Default)]
pub struct Summaries {
    /// By body: one more than its position in `list`, or zero.
    places: Vec<u32>,
    list: Vec<Summary>,
}

impl Summaries {
    /// Forgets those of `bodies`, which are all that it has.
    pub fn reset(&mut self, bodies: impl Iterator<Item = u32>) {
        bodies.for_each(|body| self.places[body as usize] = 0);
        self.list.clear();
    }

    pub fn resize(&mut self, bodies: usize) {
        self.places.resize(bodies, 0);
    }

    #[inline]
    pub fn has(&self, body: u32) -> bool {
        self.places.get(body as usize).is_some_and(|&place| place != 0)
    }

    #[inline]
    pub fn insert(&mut self, body: u32, summary: Summary) {
        self.list.push(summary);
        self.places[body as usize] = self.list.len() as u32;
    }
}

impl Index<usize> for Summaries {
    type Output = Summary;

    #[inline]
    fn index(&self, body: usize) -> &Summary {
        &self.list[self.places[body] as usize - 1]
    }
}

impl IndexMut<usize> for Summaries {
    #[inline]
    fn index_mut(&mut self, body: usize) -> &mut Summary {
        &mut self.list[self.places[body] as usize - 1]
    }
}

//! The narrow phase: which pairs touch, and how.
//!
//! The grid's entries are cut into blocks, and one task takes a block from the search for pairs to
//! finished contacts. Each pass makes its contacts anew, and looks up their impulses in the last.

mod allowance;
mod approach;
mod cache;
mod drafts;
mod filter;
mod grounded;
mod memory;
mod one_way;
mod records;
mod recycle;
mod round;
mod scene;
mod seams;
mod surfaces;
mod sweep;

use std::ops::Range;

use itertools::izip;
use scree_scheduler::Pool;

use self::allowance::Allowance;
pub use self::cache::{Cache, List};
use self::drafts::Drafts;
pub use self::filter::{ContactEdit, ContactFilter};
use self::memory::Memory;
pub use self::one_way::LANDING_COSINE;
pub use self::records::{Patch, Touch};
use self::recycle::recycle;
pub use self::scene::{Piece, Scene};
pub use self::surfaces::SurfaceTouches;
use crate::bodies::{Flags, Motion};
use crate::map::{PairSearch, Pairs, Verdicts};
use crate::math::{Lanes, mix, outlined, with_lanes};
use crate::shapes::Dim;

/// A crowd is cut into about this many blocks, so that there is work to share out...
const BLOCKS: usize = 16;
/// ...of enough bodies to fill the solver's lanes, and few enough to stay in the cache.
const BLOCK_BODIES: std::ops::RangeInclusive<usize> = 64..=2048;

/// What one block keeps between passes, besides its contacts.
#[derive(Clone, Debug, Default)]
pub struct Block<D: Dim> {
    /// Its entries in the grid.
    pub ranks: Range<usize>,
    pub pairs: Pairs,
    /// The bodies that are pressed deep into something static.
    pub pressed: Vec<u32>,
    /// How many contacts it found.
    pub contacts: usize,
    round_pairs: Vec<[u32; 2]>,
    drafts: Drafts<D>,
}

/// The contacts of the current pass.
#[derive(Clone, Debug, Default)]
pub struct Contacts<D: Dim> {
    /// Between two round bodies.
    pub round: Cache<Touch>,
    /// Between a round body and a plain static one.
    pub grounded: Cache<Touch>,
    /// All others.
    pub general: Cache<Patch>,
    blocks: Vec<Block<D>>,
    block_count: usize,
}

impl<D: Dim> Contacts<D> {
    pub fn blocks(&self) -> &[Block<D>] {
        &self.blocks[..self.block_count]
    }

    /// How many contacts there are.
    pub fn count(&self) -> usize {
        self.round.count()
            + self.grounded.count()
            + self.general.lists().iter().map(count_solid).sum::<usize>()
    }

    /// A digest of the impulses that the next pass starts from.
    pub fn digest(&self) -> u64 {
        let touch = |touch: &Touch| [touch.impulse];
        let patch =
            |patch: &Patch| [patch.normal_impulses, patch.friction_impulse, patch.rolling_impulse];
        mix(mix(self.round.digest(touch), self.grounded.digest(touch)), self.general.digest(patch))
    }

    /// Finds the pairs in the grid, and the contacts among them.
    pub fn detect(&mut self, scene: &Scene<D>, motion: &Motion<D>, pool: Pool) {
        let entries = scene.map.grid.len();
        let size = entries.div_ceil(BLOCKS).clamp(*BLOCK_BODIES.start(), *BLOCK_BODIES.end());
        let count = entries.div_ceil(size);
        self.block_count = count;
        self.blocks.resize_with(count.max(self.blocks.len()), Block::default);

        let (round, round_memory) = self.round.begin(count);
        let (grounded, grounded_memory) = self.grounded.begin(count);
        let (general, general_memory) = self.general.begin(count);
        let memory =
            Memories { round: round_memory, grounded: grounded_memory, general: general_memory };
        let tasks = izip!(0.., &mut self.blocks[..count], round, grounded, general);
        scene.geometry.crew(pool).for_each(tasks, |(nth, block, round, grounded, general)| {
            block.ranks = nth * size..entries.min((nth + 1) * size);
            let mut lists = Lists { round, grounded, general };
            with_lanes!(scene.tuning.isa, |lanes| {
                block.detect(lanes, scene, motion, &memory, &mut lists);
            });
        });
    }

    /// Drops what the last pass left besides its contacts, which a restore has made untrue.
    pub fn forget_blocks(&mut self) {
        self.block_count = 0;
    }

    /// Keeps the contacts of the bodies that `sleeps` picks, for when they wake.
    pub fn put_to_sleep(&mut self, sleeps: impl Fn(u32) -> bool) {
        self.round.put_to_sleep(&sleeps);
        self.grounded.put_to_sleep(&sleeps);
        self.general.put_to_sleep(&sleeps);
    }

    /// Lets go of what was kept for sleepers that have since woken and been through a pass.
    pub fn forget_sleepers(&mut self, woken: &[u32]) {
        self.round.forget_sleepers(woken);
        self.grounded.forget_sleepers(woken);
        self.general.forget_sleepers(woken);
    }
}

fn count_solid(list: &List<Patch>) -> usize {
    list.data.iter().filter(|patch| patch.is_solid()).count()
}

/// Where one block's contacts go.
struct Lists<'a> {
    round: &'a mut List<Touch>,
    grounded: &'a mut List<Touch>,
    general: &'a mut List<Patch>,
}

/// The contacts of the last pass.
struct Memories<'a> {
    round: Memory<'a, Touch>,
    grounded: Memory<'a, Touch>,
    general: Memory<'a, Patch>,
}

impl<D: Dim> Block<D> {
    #[inline(always)]
    fn detect<L: Lanes>(
        &mut self,
        lanes: L,
        scene: &Scene<D>,
        motion: &Motion<D>,
        memory: &Memories,
        lists: &mut Lists,
    ) {
        let Scene { map, geometry, tuning, .. } = *scene;
        let search = PairSearch { map, geometry, motion, tuning };
        search.find(lanes, self.ranks.clone(), &mut self.pairs);

        self.round_pairs.clear();
        self.pressed.clear();
        let searched_short = self.pairs.capped.len();
        let mut allowance = map.lod.has_caps().then(|| Allowance::new(&map.lod));
        let pairs = &self.pairs.list[..];
        let mut verdicts = Verdicts::default();
        for (nth, &[owner, other]) in pairs.iter().enumerate() {
            let flags = [owner, other].map(|body| geometry.flags[body as usize]);
            let is_static = flags[1].has(Flags::STATIC);
            if !is_static
                && let Some(allowance) = &mut allowance
                && !allowance.admits([owner, other], self.round_pairs.len() + lists.general.len())
            {
                self.pairs.capped.push(owner);
                continue;
            }
            if (flags[0] & flags[1]).has(Flags::ROUND) {
                let tied = (flags[0] & flags[1]).has(Flags::TIED)
                    && geometry.are_tied(owner as usize, other as usize);
                if tuning.collides(flags[0].layer(), flags[1].layer()) && !tied {
                    self.round_pairs.push([owner, other]);
                }
                continue;
            }
            let (pair, ends_owner) =
                ([owner, other], pairs.get(nth + 1).is_none_or(|next| next[0] != owner));
            let is_done = if is_static {
                let out = (&mut *lists.grounded, &mut self.pressed);
                ends_owner
                    && self.drafts.is_empty()
                    && grounded::detect::<D, L>(scene, motion, pair, &memory.grounded, out)
            } else {
                let is_plain = PairSearch::<D>::judges(flags);
                is_plain && verdicts.is_out(nth) == Some(true)
                    || recycle::<D, L>(scene, motion, pair, &memory.general, lists.general)
                    || is_plain && outlined!(L, verdicts.judge(lanes, &search, pairs, nth))
            };
            if !is_done {
                self.drafts.add(scene, motion, owner, other);
                // All of a body's contacts with static bodies are judged together, to find the seams.
                if !is_static || ends_owner {
                    self.drafts.finish(lanes, scene, memory, lists, &mut self.pressed);
                }
            }
        }
        if self.pairs.capped.len() > searched_short {
            self.pairs.capped.sort_unstable();
            self.pairs.capped.dedup();
        }
        round::detect(lanes, scene, motion, &self.round_pairs, &memory.round, lists.round);

        self.contacts = lists.round.len() + lists.grounded.len() + count_solid(lists.general);
        lists.round.seal();
        lists.grounded.seal();
        lists.general.seal();
    }
}

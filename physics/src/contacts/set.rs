//! All the contacts of a pass.

use itertools::izip;
use scree_scheduler::Pool;

use super::block::ContactBlock;
use super::dops::Dops;
use super::list::Lists;
use super::previous::Previous;
use super::{CollisionContext, ContactCache, ContactManifold, SphereContact};
use crate::bodies::{LongSteps, Motion};
use crate::map::Pairs;
use crate::math::{F32x8, Quad, mix, with_lanes};
use crate::shapes::Dim;

/// A crowd is cut into a multiple of this many blocks, so that they share out evenly...
const BLOCKS: usize = 16;
/// ...of enough bodies to fill the solver's lanes, and few enough to stay in the cache.
const BLOCK_BODIES: std::ops::RangeInclusive<usize> = 64..=2048;
/// Culling a pair without its bodies' k-DOPs costs about as much as working out this many of those.
const BOUNDS_PER_PAIR: usize = 2;

/// The contacts of the current pass.
#[derive(Clone, Debug, Default)]
pub struct Contacts<D: Dim> {
    /// Between two round bodies.
    pub round: ContactCache<SphereContact>,
    /// Between a round body and a plain static one.
    pub sphere_static: ContactCache<SphereContact>,
    /// All others.
    pub general: ContactCache<ContactManifold>,
    blocks: Vec<ContactBlock<D>>,
    block_count: usize,
    dops: Dops,
}

impl<D: Dim> Contacts<D> {
    pub fn blocks(&self) -> &[ContactBlock<D>] {
        &self.blocks[..self.block_count]
    }

    /// How many contacts there are.
    pub fn count(&self) -> usize {
        self.blocks().iter().map(|block| block.contacts).sum()
    }

    /// A digest of the impulses that the next pass starts from.
    pub fn digest(&self) -> u64 {
        let sphere = |contact: &SphereContact| [Quad::of(contact.impulse)];
        let manifold = |manifold: &ContactManifold| {
            let [x, y, z] = manifold.friction_impulse.0;
            let friction = Quad([x, y, z, manifold.twist_impulse]);
            [Quad(manifold.normal_impulses), friction, manifold.rolling_impulse]
        };
        let spheres = mix(self.round.digest(sphere), self.sphere_static.digest(sphere));
        mix(spheres, self.general.digest(manifold))
    }

    /// Finds the pairs in the grid, and the contacts among them.
    pub fn detect(&mut self, context: &CollisionContext<D>, motion: &Motion<D>, pool: Pool) {
        let pool = context.geometry.select_pool(pool);
        self.cut_into_blocks(context);
        if let Some(bodies) = self.dops.begin_pass(context) {
            let blocks = &mut self.blocks[..self.block_count];
            pool.for_each(blocks.iter_mut(), |block| block.find_pairs(context, motion));
            let pairs: usize = blocks.iter().map(|block| block.pairs.list.len()).sum();
            if pairs * BOUNDS_PER_PAIR >= bodies {
                self.dops.update(context, motion, pool);
            }
        }
        self.collide_again(context, motion, None, pool);
    }

    /// Finds the pairs alone, and gives those of each block to `review`, with one of `reviews`.
    /// [`Self::collide_again`] then finds the contacts among what is left.
    pub fn search<R: Default + Send>(
        &mut self,
        (context, motion): (&CollisionContext<D>, &Motion<D>),
        reviews: &mut Vec<R>,
        pool: Pool,
        review: impl Fn(&mut Pairs, &mut R) + Sync,
    ) {
        self.cut_into_blocks(context);
        self.dops.begin_pass(context);
        reviews.resize_with(self.block_count.max(reviews.len()), R::default);
        pool.for_each(self.blocks[..self.block_count].iter_mut().zip(reviews), |(block, found)| {
            block.find_pairs(context, motion);
            review(&mut block.pairs, found);
        });
    }

    fn cut_into_blocks(&mut self, context: &CollisionContext<D>) {
        let entries = context.map.grid.len();
        let blocks = entries.div_ceil(*BLOCK_BODIES.end()).max(1).next_multiple_of(BLOCKS);
        let size = entries.div_ceil(blocks).max(*BLOCK_BODIES.start());
        let count = entries.div_ceil(size);
        self.forget_blocks();
        for nth in 0..count {
            let block = self.next_block();
            (block.ranks, block.searched) = (nth * size..entries.min((nth + 1) * size), true);
        }
    }

    pub(super) fn next_block(&mut self) -> &mut ContactBlock<D> {
        self.block_count += 1;
        self.blocks.resize_with(self.block_count.max(self.blocks.len()), ContactBlock::default);
        &mut self.blocks[self.block_count - 1]
    }

    /// Replaces the contacts of each block. They are warm started from those of `solved`, or else
    /// from those that they replace.
    pub fn collide_again(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        solved: Option<&Self>,
        pool: Pool,
    ) {
        let count = self.block_count;
        let (round, old_round) = self.round.begin(count);
        let (sphere_static, old_sphere_static) = self.sphere_static.begin(count);
        let (general, old_general) = self.general.begin(count);
        let own =
            Previous { round: old_round, sphere_static: old_sphere_static, general: old_general };
        let previous = solved.map_or(own, Self::previous);
        let tasks = izip!(&mut self.blocks[..count], round, sphere_static, general);
        pool.for_each(tasks, |(block, round, sphere_static, general)| {
            if block.searched && !block.has_pairs {
                block.find_pairs(context, motion);
            }
            block.has_pairs = false;
            let mut lists = Lists::new(round, sphere_static, general);
            with_lanes!(context.params.isa, |lanes| block.collide(
                lanes,
                (context, motion),
                &self.dops,
                &previous,
                &mut lists
            ));
        });
    }

    fn previous(&self) -> Previous<'_> {
        Previous {
            round: self.round.previous(),
            sphere_static: self.sphere_static.previous(),
            general: self.general.previous(),
        }
    }

    /// The two bodies of each contact that pushes. The first is dynamic.
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let spheres = self
            .round
            .lists()
            .iter()
            .chain(self.sphere_static.lists())
            .flat_map(|list| list.iter());
        let manifolds =
            self.general.lists().iter().flat_map(|list| &list.data).filter(|it| it.is_solid());
        spheres
            .map(|(owner, other, _)| [owner, other])
            .chain(manifolds.map(|manifold| manifold.bodies))
    }

    /// Whether two bodies have a contact in a pass that has been solved.
    pub fn has_pair(&self, [a, b]: [u32; 2]) -> bool {
        let Previous { round, sphere_static, general } = self.previous();
        [[a, b], [b, a]].into_iter().any(|[owner, other]| {
            general.find::<F32x8>(owner, other, |_| true).is_some()
                || [&round, &sphere_static]
                    .iter()
                    .any(|it| it.find::<F32x8>(owner, other, |_| true).is_some())
        })
    }

    /// Drops what the last pass left besides its contacts, which a restore has made untrue.
    pub fn forget_blocks(&mut self) {
        self.block_count = 0;
    }

    /// Gives the contacts that were solved in long steps the impulses of real time.
    pub fn rescale_long_steps(&mut self, steps: &LongSteps, pool: Pool) {
        pool.for_each(self.round.lists_mut().iter_mut(), |list| {
            for (&owner, contact) in list.owners.iter().zip(&mut list.data) {
                if steps.is_active(owner as usize) {
                    let share = 1.0 / steps.span(owner as usize) as f32;
                    contact.impulse = contact.impulse.scaled(share * share);
                    contact.total_impulse *= share;
                }
            }
        });
    }

    /// Keeps each contact for which `keeper` picks a sleeper, given its owner and its other body,
    /// for when that wakes.
    pub fn put_to_sleep(&mut self, keeper: impl Fn(u32, u32) -> Option<u32>) {
        self.round.put_to_sleep(&keeper);
        self.sphere_static.put_to_sleep(&keeper);
        self.general.put_to_sleep(&keeper);
    }

    /// Lets go of what was kept for sleepers that have since woken and been through a pass.
    pub fn forget_sleepers(&mut self, woken: &[u32]) {
        self.round.forget_sleepers(woken);
        self.sphere_static.forget_sleepers(woken);
        self.general.forget_sleepers(woken);
    }
}

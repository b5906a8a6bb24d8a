//! All the contacts of a pass.

use itertools::izip;
use scree_scheduler::Pool;

use super::block::ContactBlock;
use super::list::Lists;
use super::previous::Previous;
use super::{CollisionContext, ContactCache, ContactManifold, SphereContact};
use crate::bodies::Motion;
use crate::math::{Quad, mix, with_lanes};
use crate::shapes::Dim;

/// A crowd is cut into about this many blocks, so that there is work to share out...
const BLOCKS: usize = 16;
/// ...of enough bodies to fill the solver's lanes, and few enough to stay in the cache.
const BLOCK_BODIES: std::ops::RangeInclusive<usize> = 64..=2048;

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
        let entries = context.map.grid.len();
        let size = entries.div_ceil(BLOCKS).clamp(*BLOCK_BODIES.start(), *BLOCK_BODIES.end());
        let count = entries.div_ceil(size);
        self.block_count = count;
        self.blocks.resize_with(count.max(self.blocks.len()), ContactBlock::default);

        let (round, old_round) = self.round.begin(count);
        let (sphere_static, old_sphere_static) = self.sphere_static.begin(count);
        let (general, old_general) = self.general.begin(count);
        let previous =
            Previous { round: old_round, sphere_static: old_sphere_static, general: old_general };
        let tasks = izip!(0.., &mut self.blocks[..count], round, sphere_static, general);
        context.geometry.select_pool(pool).for_each(
            tasks,
            |(nth, block, round, sphere_static, general)| {
                block.ranks = nth * size..entries.min((nth + 1) * size);
                let mut lists = Lists { round, sphere_static, general };
                block.find_pairs(context, motion);
                with_lanes!(context.params.isa, |lanes| {
                    block.collide(lanes, context, motion, &previous, &mut lists);
                });
            },
        );
    }

    /// Drops what the last pass left besides its contacts, which a restore has made untrue.
    pub fn forget_blocks(&mut self) {
        self.block_count = 0;
    }

    /// Keeps the contacts of the bodies that `sleeps` picks, for when they wake.
    pub fn put_to_sleep(&mut self, sleeps: impl Fn(u32) -> bool) {
        self.round.put_to_sleep(&sleeps);
        self.sphere_static.put_to_sleep(&sleeps);
        self.general.put_to_sleep(&sleeps);
    }

    /// Lets go of what was kept for sleepers that have since woken and been through a pass.
    pub fn forget_sleepers(&mut self, woken: &[u32]) {
        self.round.forget_sleepers(woken);
        self.sphere_static.forget_sleepers(woken);
        self.general.forget_sleepers(woken);
    }
}

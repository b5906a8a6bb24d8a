//! Lending the contacts of refined islands to a set of their own, and taking the impulses back.

use std::ops::Range;

use itertools::izip;
use scree_scheduler::Pool;

use super::Contacts;
use crate::bodies::Geometry;
use crate::shapes::Dim;

impl<D: Dim> Contacts<D> {
    /// Gives the pair of each contact whose dynamic body is `refined`, with that body first.
    pub fn hand_over(&mut self, refined: impl Fn(u32) -> bool, mut take: impl FnMut([u32; 2])) {
        for list in self.round.lists_mut().iter().chain(&*self.sphere_static.lists_mut()) {
            list.iter()
                .filter(|&(owner, ..)| refined(owner))
                .for_each(|(owner, other, _)| take([owner, other]));
        }
        for manifold in self.general.lists_mut().iter_mut().flat_map(|list| &mut list.data) {
            if manifold.is_solid() && refined(manifold.bodies[0]) {
                // A recycled manifold still has the last pass's.
                manifold.total_impulse = 0.0;
                take(manifold.bodies);
            }
        }
    }

    /// Adds a block whose pairs are given: those of each owner together, with static bodies last.
    pub fn add_block(&mut self, ranks: Range<usize>, pairs: impl Iterator<Item = [u32; 2]>) {
        let block = self.next_block();
        block.ranks = ranks;
        block.pairs.list.clear();
        block.pairs.list.extend(pairs);
    }

    /// Makes the impulses those of a sub-step that is `factor` times as long, in the contacts whose
    /// first body is `wanted`.
    pub fn scale_impulses(&mut self, factor: f32, wanted: impl Fn(u32) -> bool + Sync, pool: Pool) {
        let lists =
            izip!(self.round.lists_mut(), self.sphere_static.lists_mut(), self.general.lists_mut());
        pool.for_each(lists, |(round, sphere_static, general)| {
            for list in [round, sphere_static] {
                for (_, contact) in
                    list.owners.iter().zip(&mut list.data).filter(|it| wanted(*it.0))
                {
                    contact.impulse = contact.impulse.scaled(factor);
                }
            }
            let manifolds = general.data.iter_mut().filter(|it| wanted(it.bodies[0]));
            manifolds.for_each(|manifold| manifold.scale_impulses(factor));
        });
    }

    /// Adds what `solved` did in sub-steps that were `factor` times as short, and takes its warm
    /// starts.
    pub fn take_back(&mut self, solved: &Self, factor: f32, geometry: &Geometry<D>) {
        for (ours, theirs) in
            [(&mut self.round, &solved.round), (&mut self.sphere_static, &solved.sphere_static)]
        {
            for (pair, key, solved) in theirs.lists().iter().flat_map(|list| list.keyed()) {
                if let Some(contact) = ours.nearest_mut(pair, key) {
                    contact.impulse = solved.impulse.scaled(factor);
                    contact.total_impulse += solved.total_impulse;
                }
            }
        }
        for (pair, key, &(mut solved)) in
            solved.general.lists().iter().flat_map(|list| list.keyed())
        {
            if let Some(manifold) = self.general.nearest_mut(pair, key).filter(|it| it.is_solid()) {
                solved.scale_impulses(factor);
                manifold.scale_impulses(0.0);
                manifold.inherit(&solved, geometry);
                manifold.total_impulse += solved.total_impulse;
            }
        }
    }
}

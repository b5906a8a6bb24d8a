//! Which pairs of bodies may collide.

use super::{Flags, Geometry, StepParams};
use crate::shapes::Dim;

impl<D: Dim> Geometry<D> {
    /// The pair filter: whether two bodies can push each other, by their kinds, layers, ignore
    /// lists and joints.
    #[inline(always)]
    pub fn can_collide(&self, a: usize, b: usize, params: &StepParams) -> bool {
        self.may_collide(a, b, params)
            && !self.ignore_each_other(a, b)
            && !self.joint_disables_collision(a, b)
    }

    /// Whether two bodies can push each other, as far as their kinds and layers tell.
    #[inline(always)]
    pub fn may_collide(&self, a: usize, b: usize, params: &StepParams) -> bool {
        let (a, b) = (self.flags[a], self.flags[b]);
        (a & b).has(Flags::SOLID)
            && (a | b).has(Flags::DYNAMIC)
            && (params.collides(a.layer(), b.layer()) || (a | b).has(Flags::COMPOUND))
    }

    /// Whether either of two bodies lists the other among those that it never touches.
    #[inline(always)]
    pub fn ignore_each_other(&self, a: usize, b: usize) -> bool {
        let lists = |a: usize, b: usize| self.properties[a].ignores(self.entities[b]);
        !(self.flags[a] & self.flags[b]).has(Flags::PLAIN) && (lists(a, b) || lists(b, a))
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline(always)]
    pub fn joint_disables_collision(&self, a: usize, b: usize) -> bool {
        (self.flags[a] & self.flags[b]).has(Flags::NO_COLLIDE_JOINT)
            && !(self.flags[a] | self.flags[b]).has(Flags::BOUNDARY)
            && self.lists_pair(a.min(b), a.max(b) as u32)
    }

    #[inline]
    fn lists_pair(&self, low: usize, high: u32) -> bool {
        let Some(&[start, end]) = self.no_collide_starts.get(low..low + 2) else { return false };
        let own = self.no_collide_pairs.get(start as usize..end as usize).unwrap_or_default();
        own.binary_search_by_key(&high, |pair| pair[1]).is_ok()
    }

    /// Replaces the pairs that joints keep from colliding.
    pub fn set_no_collide_pairs(&mut self, pairs: impl Iterator<Item = [u32; 2]>) {
        for body in self.no_collide_pairs.drain(..).flatten() {
            self.flags[body as usize].set(Flags::NO_COLLIDE_JOINT, false);
        }
        self.no_collide_pairs.extend(pairs.map(|[a, b]| [a.min(b), a.max(b)]));
        self.no_collide_pairs.sort_unstable();
        self.no_collide_starts.clear();
        for (at, &[low, _]) in (0..).zip(&self.no_collide_pairs) {
            self.no_collide_starts.resize(low as usize + 1, at);
        }
        self.no_collide_starts.push(self.no_collide_pairs.len() as u32);
        for &body in self.no_collide_pairs.as_flattened() {
            // A restored joint may have lost a body, whose flags must go on saying so.
            let flags = &mut self.flags[body as usize];
            flags.set(Flags::NO_COLLIDE_JOINT, !flags.is_vacant());
        }
    }
}

//! The cap that level of detail puts on a body's contacts.

use crate::bodies::NO_BODY;
use crate::map::Lod;
use crate::shapes::Dim;

/// Counts the contacts of one body after another. Each body's pairs come nearest first.
pub struct ContactBudget<'a, D: Dim> {
    lod: &'a Lod<D>,
    owner: u32,
    /// The number of contacts in the block at which the owner has had its share.
    limit: usize,
}

impl<'a, D: Dim> ContactBudget<'a, D> {
    pub fn new(lod: &'a Lod<D>) -> Self {
        Self { lod, owner: NO_BODY, limit: 0 }
    }

    /// Whether a pair of moving bodies may make a contact, when the block has `made` so many.
    #[inline(always)]
    pub fn admits(&mut self, [owner, other]: [u32; 2], made: usize) -> bool {
        let precedence = self.lod.precedence(owner);
        if owner != self.owner {
            (self.owner, self.limit) =
                (owner, made.saturating_add(self.lod.caps(precedence).contacts));
        }
        made < self.limit || self.lod.precedence(other) < precedence
    }
}

//! Lending the items of one slice to several tasks, where each task's lie all over it.

#![allow(unsafe_code)]

use std::marker::PhantomData;

/// The items of a slice that belong to one owner.
pub struct Portion<'a, T> {
    first: *mut T,
    /// By item. It is as long as the slice.
    owners: &'a [u32],
    owner: u32,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a portion is as good as a `&mut T` for each of its items, which no other portion can reach.
unsafe impl<T: Send> Send for Portion<'_, T> {}

/// The portion of each owner from 0 on, given the owner of each item.
pub fn portions<'a, T>(
    items: &'a mut [T],
    owners: &'a [u32],
) -> impl Iterator<Item = Portion<'a, T>> {
    assert_eq!(items.len(), owners.len());
    let first = items.as_mut_ptr();
    (0..u32::MAX).map(move |owner| Portion { first, owners, owner, borrow: PhantomData })
}

impl<T> Portion<'_, T> {
    /// `None` past the end of the slice. Panics if the item is another's.
    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        assert!(*self.owners.get(index)? == self.owner);
        // SAFETY: the index is within the slice, which is borrowed for as long as any portion lives.
        // `owners` cannot change in that time, and `portions` makes only one portion for an owner.
        Some(unsafe { &mut *self.first.add(index) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "self.owner"]
    fn an_item_of_another_owner_is_refused() {
        portions(&mut [0; 2], &[0, 1]).next().unwrap().get_mut(1);
    }
}

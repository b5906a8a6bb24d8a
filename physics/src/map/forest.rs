//! Boxes that rarely change, in a few trees that are built whole.
//!
//! This is the logarithmic method of Bentley and Saxe (1980): new boxes go into the smallest tree
//! that can hold them together with all smaller trees. One more box costs a rebuild of eight, a
//! whole pile is added in one build, and a removal only blanks a leaf.

use crate::bodies::NO_BODY;
use crate::math::{Aabb, Lanes, Visited};
use crate::shapes::{BoxTree, Dim};

/// Each tree holds this many times the boxes of the one before.
const GROWTH: usize = 8;

/// Where a box is. Packed, because the map has room for one for each body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
pub struct Leaf {
    tree: u8,
    position: u32,
}

#[derive(Clone, Debug, Default)]
struct Tree<D: Dim> {
    boxes: BoxTree<D>,
    items: Vec<(Aabb<D>, u32)>,
    live: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Forest<D: Dim> {
    trees: Vec<Tree<D>>,
    staged: Vec<(Aabb<D>, u32)>,
}

impl<D: Dim> Forest<D> {
    /// Adds a box at the next [`Self::build`].
    pub fn stage(&mut self, aabb: Aabb<D>, body: u32) {
        self.staged.push((aabb, body));
    }

    /// Adds the staged boxes, and tells where each box that came or moved now is.
    pub fn build(&mut self, mut placed: impl FnMut(u32, Leaf)) {
        let mut capacity = 1_usize;
        let mut index = 0;
        while !self.staged.is_empty() {
            if index == self.trees.len() {
                self.trees.push(Tree::default());
            }
            let tree = &mut self.trees[index];
            self.staged.extend(tree.items.drain(..).filter(|&(_, body)| body != NO_BODY));
            tree.live = 0;
            capacity = capacity.saturating_mul(GROWTH);
            if self.staged.len() <= capacity {
                tree.items.append(&mut self.staged);
                tree.boxes.rebuild(&tree.items);
                tree.live = tree.items.len();
                for (position, &(_, body)) in tree.items.iter().enumerate() {
                    placed(body, Leaf { tree: index as u8, position: position as u32 });
                }
            }
            index += 1;
        }
    }

    pub fn remove(&mut self, leaf: Leaf) {
        let tree = &mut self.trees[usize::from(leaf.tree)];
        tree.boxes.remove(leaf.position as usize);
        tree.items[leaf.position as usize].1 = NO_BODY;
        tree.live -= 1;
    }

    pub fn body_at(&self, leaf: Leaf) -> u32 {
        self.trees[usize::from(leaf.tree)].items[leaf.position as usize].1
    }

    pub fn is_empty(&self) -> bool {
        self.trees().next().is_none()
    }

    /// The trees that hold a box.
    #[inline(always)]
    pub fn trees(&self) -> impl Iterator<Item = &BoxTree<D>> {
        self.trees.iter().filter(|tree| tree.live > 0).map(|tree| &tree.boxes)
    }

    #[inline(always)]
    pub fn overlapping<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> V,
    ) {
        for tree in self.trees() {
            tree.overlapping(lanes, aabb, &mut visit);
        }
    }
}

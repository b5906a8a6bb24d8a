//! Disjoint sets of indices.

/// A forest in which the root of each set is its lowest index.
#[derive(Clone, Debug, Default)]
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Makes room for `len` indices. Each must be [separated](Self::separate) before it is used.
    pub fn resize(&mut self, len: usize) {
        self.parents.resize(len, 0);
    }

    /// Makes an index a set of its own.
    #[inline]
    pub fn separate(&mut self, index: u32) {
        self.parents[index as usize] = index;
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Halves the path on the way (Tarjan and van Leeuwen, 1984).
    #[inline]
    pub fn root(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            let grandparent = self.parents[self.parents[index as usize] as usize];
            self.parents[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }
}

//! The broad phase, to read.

use scree_scheduler::{Res, SystemParam};

use super::MidPass;
use crate::contacts::Contacts;
use crate::gameplay::PhysicsTime;
use crate::map::{FAST, Map};
use crate::shapes::Dim;

/// Which bodies are near which in the current pass, as indices into the
/// [`Columns`](crate::generic::Columns). A parameter for systems in `PhysicsUserGroup`.
///
/// All of it is the same on every run. How it is cut up, and how near is near, may change from one
/// version of Scree to the next.
#[derive(SystemParam)]
pub struct PassMap<'a, D: Dim> {
    map: Res<'a, Map<D>>,
    contacts: Res<'a, Contacts<D>>,
    time: Res<'a, PhysicsTime>,
    _mid_pass: Res<'a, MidPass>,
}

impl<D: Dim> PassMap<'_, D> {
    /// The pairs that went to the narrow phase, each once, in slices fit for `Pool::for_each`.
    ///
    /// The first of a pair is awake. Every pair in contact is among them, and so are some that are
    /// only near, or whose layers do not collide.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = &[[u32; 2]]> {
        let blocks = if self.time.in_pass() { self.contacts.blocks() } else { &[] };
        blocks.iter().map(|block| &block.pairs.list[..])
    }

    /// The awake bodies, cell by cell, so that most neighbours in the slice are
    /// neighbours in space. Kinematic ones that stand still are left out.
    pub fn bodies(&self) -> &[u32] {
        let grid = &self.map.grid;
        if self.time.in_pass() { &grid.entries.bodies[..grid.len()] } else { &[] }
    }

    /// [`bodies`](Self::bodies), cut into the cells that hold any.
    ///
    /// A body is in one cell, with others of about its size. The grid wraps round, so far places
    /// can share a cell, and a handful of bodies are all in one.
    pub fn cells(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = self.bodies();
        let keys = &self.map.grid.entries.keys[..rest.len()];
        keys.chunk_by(|a, b| (a ^ b) & !FAST == 0)
            .map_while(move |cell| rest.split_off(..cell.len()))
    }
}

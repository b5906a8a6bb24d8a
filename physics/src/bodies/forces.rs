//! The forces and torques that the game has applied.

use super::bit_set::{BitMut, BitSet};
use super::column::{BodyColumn, Lazy};
use crate::math::Quad;

/// A force and a torque.
pub type Wrench = [Quad; 2];

const NO_WRENCH: Wrench = [Quad::ZERO; 2];

/// How long a force lasts: until its caller's next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ForceDuration {
    #[default]
    Pass,
    Tick,
    Frame,
}

impl ForceDuration {
    pub const ALL: [Self; 3] = [Self::Pass, Self::Tick, Self::Frame];
}

/// The column of applied forces: an accumulator for each body and each [`ForceDuration`].
#[derive(Clone, Debug, Default)]
pub struct Forces {
    wrenches: [Lazy<Wrench>; 3],
    /// The bodies whose wrench is not zero.
    applied: [BitSet; 3],
    /// The accumulators that slots lend.
    open: ForceDuration,
}

impl Forces {
    /// Has slots lend the accumulators of `duration`, in a column of `len` bodies.
    #[inline]
    pub fn open(&mut self, duration: ForceDuration, len: usize) {
        self.wrenches[duration as usize].resize(len, NO_WRENCH);
        self.open = duration;
    }

    /// A body's accumulator, of the duration that is [open](Self::open).
    #[inline]
    pub fn cell(&mut self, body: usize) -> ForceCell<'_> {
        let open = self.open as usize;
        let applied = BitMut::new(self.applied[open].as_mut(), body);
        ForceCell { wrench: &mut self.wrenches[open][body], applied }
    }

    pub fn get(&self, duration: ForceDuration, body: usize) -> Option<Wrench> {
        let duration = duration as usize;
        self.applied[duration].contains(body).then(|| self.wrenches[duration][body])
    }

    /// The bodies that have a wrench of `duration`, lowest first.
    pub fn iter(&self, duration: ForceDuration) -> impl Iterator<Item = (usize, Wrench)> {
        let wrenches = &self.wrenches[duration as usize];
        self.applied[duration as usize].iter().map(|body| (body, wrenches[body]))
    }

    /// The bodies that have a wrench, by duration.
    pub fn applied(&self) -> &[BitSet; 3] {
        &self.applied
    }

    pub fn is_empty(&self) -> bool {
        let mut durations = self.wrenches.iter().zip(&self.applied);
        durations.all(|(wrenches, applied)| wrenches.is_empty() || applied.is_empty())
    }

    /// Ends the forces of `duration`.
    pub fn clear(&mut self, duration: ForceDuration) {
        let wrenches = &mut self.wrenches[duration as usize];
        if !wrenches.is_empty() {
            let applied = &mut self.applied[duration as usize];
            applied.iter().for_each(|body| wrenches[body] = NO_WRENCH);
            applied.clear();
        }
    }
}

impl BodyColumn for Forces {
    /// A new body has no force.
    type Value = ();
    type Chunk<'a> = ForcesChunk<'a>;

    #[inline]
    fn put(&mut self, body: usize, (): ()) {
        self.wrenches.iter_mut().for_each(|column| column.put(body, NO_WRENCH));
        self.applied.iter_mut().for_each(|column| column.put(body, false));
    }

    fn swap_bodies(&mut self, a: usize, b: usize) {
        self.wrenches.iter_mut().for_each(|column| column.swap_bodies(a, b));
        self.applied.iter_mut().for_each(|column| column.swap_bodies(a, b));
    }

    fn truncate_bodies(&mut self, len: usize) {
        self.wrenches.iter_mut().for_each(|column| column.truncate_bodies(len));
        self.applied.iter_mut().for_each(|column| column.truncate_bodies(len));
    }

    fn fits(&self, len: usize) -> bool {
        self.wrenches.iter().all(|column| column.fits(len))
            && self.applied.iter().all(|column| column.fits(len))
    }

    fn lend_chunks(&mut self) -> impl Iterator<Item = ForcesChunk<'_>> {
        let mut wrenches = self.wrenches.each_mut().map(BodyColumn::lend_chunks);
        let mut applied = self.applied.each_mut().map(BodyColumn::lend_chunks);
        let open = self.open;
        std::iter::repeat_with(move || ForcesChunk {
            wrenches: wrenches.each_mut().map(|chunks| chunks.next().unwrap_or_default()),
            applied: applied.each_mut().map(|chunks| chunks.next().unwrap_or_default()),
            open,
        })
    }
}

/// The forces on one chunk of bodies.
#[derive(Default)]
pub struct ForcesChunk<'a> {
    wrenches: [&'a mut [Wrench]; 3],
    applied: [&'a mut [u64]; 3],
    open: ForceDuration,
}

impl ForcesChunk<'_> {
    /// [`Forces::cell`] of the body `at` in this chunk.
    #[inline]
    pub fn cell(&mut self, at: usize) -> ForceCell<'_> {
        let open = self.open as usize;
        let applied = BitMut::new(self.applied[open], at);
        ForceCell { wrench: &mut self.wrenches[open][at], applied }
    }

    /// [`Forces::get`] of the body `at` in this chunk.
    #[inline(always)]
    pub fn get(&self, duration: ForceDuration, at: usize) -> Option<Wrench> {
        let duration = duration as usize;
        BitSet::read(self.applied[duration], at).then(|| self.wrenches[duration][at])
    }
}

/// One body's accumulator.
pub struct ForceCell<'a> {
    wrench: &'a mut Wrench,
    applied: BitMut<'a>,
}

impl ForceCell<'_> {
    #[inline]
    pub fn get(&self) -> Wrench {
        *self.wrench
    }

    #[inline]
    pub fn set(&mut self, wrench: Wrench) {
        *self.wrench = wrench;
        self.applied.set(true);
    }
}

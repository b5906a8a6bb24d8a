//! The pairs of a window, on their way from one stage to the next.

use super::found::WINDOW;
use crate::contacts::ContactManifold;
use crate::math::LANES;

/// What is known of each pair, by its place in the window.
pub struct Pending<'a> {
    /// In the order of [`ContactManifold::bodies`].
    pub bodies: [[u32; 2]; WINDOW],
    /// Its contact in the last pass, or one with no points.
    pub before: [&'a ContactManifold; WINDOW],
    /// The share of the pass that it is known to be clear for, and how often it has been advanced.
    pub times: [f32; WINDOW],
    pub steps: [u8; WINDOW],
}

impl Pending<'_> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            bodies: [[0; 2]; WINDOW],
            before: [&ContactManifold::NONE; WINDOW],
            times: [0.0; WINDOW],
            steps: [0; WINDOW],
        }
    }
}

/// Some places of a window, each once.
pub struct Queue {
    /// Twice as long as need be, so that no length can be out of bounds.
    places: [u8; 2 * WINDOW],
    len: u8,
}

/// From one to eight places. A lane with no pair repeats the first.
#[derive(Clone, Copy)]
pub struct Eight {
    pub places: [u8; LANES],
    /// A bit for each lane that has a pair.
    pub lanes: u32,
}

impl Queue {
    #[inline(always)]
    pub fn new() -> Self {
        Self { places: [0; _], len: 0 }
    }

    /// Takes no branch on whether it is `wanted`, which would often be foreseen wrongly.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, place: usize) {
        self.places[usize::from(self.len)] = place as u8;
        self.len += u8::from(wanted);
    }

    #[inline(always)]
    pub fn places(&self) -> &[u8] {
        &self.places[..usize::from(self.len)]
    }

    /// Takes out the last eight, or as many as there are.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Eight> {
        let first = self.len.saturating_sub(LANES as u8);
        let eight = Eight::of(&self.places()[usize::from(first)..]);
        self.len = first;
        eight
    }

    #[inline(always)]
    pub fn eights(&self) -> impl Iterator<Item = Eight> {
        self.places().chunks(LANES).filter_map(Eight::of)
    }
}

impl Eight {
    #[inline(always)]
    fn of(places: &[u8]) -> Option<Self> {
        let (lanes, first) = ((1 << places.len()) - 1, *places.first()?);
        let padded = || std::array::from_fn(|lane| places.get(lane).copied().unwrap_or(first));
        Some(Self { places: places.first_chunk().copied().unwrap_or_else(padded), lanes })
    }

    #[inline(always)]
    pub fn place(&self, lane: usize) -> usize {
        usize::from(self.places[lane % LANES]) % WINDOW
    }
}

//! An array whose copies share all but the chunks that were written.
//!
//! Each saved tick keeps the level as it was. With this, an edit costs one chunk, and comparing two
//! ticks costs a pointer for each chunk.

use std::fmt;
use std::sync::Arc;

use crate::math::mix;

/// The values in a chunk.
const CHUNK: usize = 4096;

/// What a [`Chunked`] can hold.
pub trait Value: Copy + Default {
    /// Tells it from every other value. Zero for the default.
    fn bits(self) -> u64;
}

impl Value for u8 {
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Value for f32 {
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
}

impl Value for [f32; 2] {
    fn bits(self) -> u64 {
        self[0].bits() << 32 | self[1].bits()
    }
}

#[derive(Clone, Default)]
pub struct Chunked<T> {
    chunks: Vec<Arc<[T; CHUNK]>>,
    len: usize,
    /// A sum over the values, so that a write can bring it up to date.
    digest: u64,
}

impl<T: Value> Chunked<T> {
    /// `len` defaults, which all share one chunk.
    pub fn blank(len: usize) -> Self {
        let chunks = std::iter::repeat_n(Arc::new([T::default(); CHUNK]), len.div_ceil(CHUNK));
        Self { chunks: chunks.collect(), len, digest: 0 }
    }

    /// The first `len` of `values`. Chunks of nothing but defaults are shared.
    pub fn new(len: usize, values: impl IntoIterator<Item = T>) -> Self {
        let (mut all, mut values) = (Self::blank(len), values.into_iter().take(len));
        let mut scratch = [T::default(); CHUNK];
        for (nth, chunk) in all.chunks.iter_mut().enumerate() {
            let mut any = 0;
            for (at, slot) in scratch.iter_mut().enumerate() {
                *slot = values.next().unwrap_or_default();
                any |= slot.bits();
                all.digest = all.digest.wrapping_add(term(nth * CHUNK + at, *slot));
            }
            if any != 0 {
                *chunk = Arc::new(scratch);
            }
        }
        all
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        self.chunks[index / CHUNK][index % CHUNK]
    }

    /// Tells whether that changed anything.
    pub fn set(&mut self, index: usize, value: T) -> bool {
        let old = self.get(index);
        let differs = old.bits() != value.bits();
        if differs {
            Arc::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK] = value;
            self.digest =
                self.digest.wrapping_sub(term(index, old)).wrapping_add(term(index, value));
        }
        differs
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + Clone + '_ {
        self.chunks.iter().flat_map(|chunk| chunk.iter().copied()).take(self.len)
    }

    /// The indices at which this differs from another of the same length, in order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let pairs = self.chunks.iter().zip(&other.chunks).enumerate();
        pairs.filter(|(_, (a, b))| !Arc::ptr_eq(a, b)).flat_map(|(nth, (a, b))| {
            (0..CHUNK)
                .filter(move |&at| a[at].bits() != b[at].bits())
                .map(move |at| nth * CHUNK + at)
        })
    }
}

#[inline(always)]
fn term(index: usize, value: impl Value) -> u64 {
    if value.bits() == 0 { 0 } else { mix(mix(0, index as u64), value.bits()) }
}

impl<T: Value> PartialEq for Chunked<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.len, self.digest) == (other.len, other.digest)
            && self.differences(other).next().is_none()
    }
}

impl<T> fmt::Debug for Chunked<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} values with the digest {:x}", self.len, self.digest)
    }
}

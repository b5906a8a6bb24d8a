//! One bit for each body.

use std::ops::Range;

use super::column::{BodyColumn, CHUNK};
use crate::math::{LANES, set_bits};

/// The bodies in one word of a set.
pub const WORD: usize = u64::BITS as usize;

/// A set of body indices.
#[derive(Debug, Default, PartialEq)]
pub struct BitSet {
    words: Vec<u64>,
}

impl Clone for BitSet {
    fn clone(&self) -> Self {
        Self { words: self.words.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
    }
}

/// The positions of the set bits in `words`, lowest first.
#[inline(always)]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    let mut rest = words.iter();
    let (mut bits, mut first) = (set_bits(0_u64), 0_usize.wrapping_sub(WORD));
    std::iter::from_fn(
        #[inline(always)]
        move || loop {
            if let Some(bit) = bits.next() {
                return Some(first + bit);
            }
            (bits, first) = (set_bits(*rest.next()?), first.wrapping_add(WORD));
        },
    )
}

/// The set bits of `words` by eights: the first position of each eight that has any, and its bits.
#[inline(always)]
pub fn eights(words: &[u64]) -> impl Iterator<Item = (usize, u32)> + '_ {
    let firsts = (0..words.len() * WORD).step_by(LANES);
    firsts.map(|first| (first, BitSet::eight(words, first))).filter(|&(_, bits)| bits != 0)
}

impl BitSet {
    /// Makes this the set that has these words.
    pub fn set_words(&mut self, words: impl Iterator<Item = u64>) {
        self.words.clear();
        self.words.extend(words);
    }

    #[inline(always)]
    pub fn contains(&self, body: usize) -> bool {
        Self::read(&self.words, body)
    }

    /// Sets or clears a bit, growing the set to hold it either way.
    #[inline]
    pub fn set(&mut self, body: usize, value: bool) {
        if self.words.len() <= body / WORD {
            self.words.resize(body / WORD + 1, 0);
        }
        let word = &mut self.words[body / WORD];
        *word = *word & !(1 << (body % WORD)) | u64::from(value) << (body % WORD);
    }

    /// All its bits, for [`Self::read`].
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Reads a bit of one of [`Self::chunks`].
    #[inline(always)]
    pub fn read(words: &[u64], bit: usize) -> bool {
        words.get(bit / WORD).is_some_and(|word| word >> (bit % WORD) & 1 != 0)
    }

    /// Reads eight bits of one of [`Self::chunks`], from a multiple of eight on.
    #[inline(always)]
    pub fn eight(words: &[u64], first: usize) -> u32 {
        (words[first / WORD] >> (first % WORD)) as u32 & 0xff
    }

    /// The eight bits from a multiple of eight on, which may be past the end.
    #[inline(always)]
    pub fn eight_at(&self, first: usize) -> u32 {
        if first / WORD < self.words.len() { Self::eight(&self.words, first) } else { 0 }
    }

    /// The members that are not in `other`, a column of the same bodies.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let words = self.words.iter().zip(&other.words).enumerate();
        words.flat_map(|(nth, (word, other))| {
            set_bits(word & !other).map(move |bit| nth * WORD + bit)
        })
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        ones(&self.words)
    }

    /// The members within `bodies`, which starts at a multiple of eight, by eights: the first body of each
    /// eight that has any, and a bit for each.
    #[inline(always)]
    pub fn eights(&self, bodies: Range<usize>) -> impl Iterator<Item = (usize, u32)> + '_ {
        let eights = bodies.step_by(LANES).map(|first| (first, Self::eight(&self.words, first)));
        eights.filter(|&(_, bits)| bits != 0)
    }

    /// The `n`th member for each `n` of `picks`, which must rise.
    pub fn select(&self, picks: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let (mut word, mut passed) = (0, 0);
        picks.map_while(move |pick| {
            while passed + self.words.get(word)?.count_ones() as usize <= pick {
                passed += self.words[word].count_ones() as usize;
                word += 1;
            }
            set_bits(self.words[word]).nth(pick - passed).map(|bit| word * WORD + bit)
        })
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Adds the bodies of another column of the same bodies.
    pub fn add_all(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Takes out the bodies of another set, which may be shorter.
    pub fn remove_all(&mut self, other: impl IntoIterator<Item = u64>) {
        self.words.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
    }

    /// The bits of each [`CHUNK`] of bodies.
    pub fn chunks(&self) -> std::slice::Chunks<'_, u64> {
        self.words.chunks(CHUNK / WORD)
    }

    /// The bits of each [`CHUNK`] of bodies that are in this or in another column of the same bodies.
    pub fn chunks_with<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl ExactSizeIterator<Item = [u64; CHUNK / WORD]> + 'a {
        self.chunks().zip(other.chunks()).map(|(ours, theirs)| {
            let mut words = [0; CHUNK / WORD];
            itertools::izip!(&mut words, ours, theirs).for_each(|(word, a, b)| *word = a | b);
            words
        })
    }

    pub fn chunks_mut(&mut self) -> std::slice::ChunksMut<'_, u64> {
        self.words.chunks_mut(CHUNK / WORD)
    }
}

impl AsMut<[u64]> for BitSet {
    #[inline]
    fn as_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}

impl BodyColumn for BitSet {
    type Value = bool;
    type Chunk<'a> = &'a mut [u64];

    #[inline]
    fn put(&mut self, body: usize, value: bool) {
        self.set(body, value);
    }

    #[inline]
    fn swap_bodies(&mut self, a: usize, b: usize) {
        let (at_a, at_b) = (self.contains(a), self.contains(b));
        self.set(a, at_b);
        self.set(b, at_a);
    }

    fn truncate_bodies(&mut self, len: usize) {
        self.words.truncate(len.div_ceil(WORD));
        if let Some(last) = self.words.get_mut(len / WORD) {
            *last &= (1 << (len % WORD)) - 1;
        }
    }

    fn fits(&self, len: usize) -> bool {
        self.words.len() == len.div_ceil(WORD)
    }

    fn lend_chunks(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.chunks_mut()
    }
}

/// One bit of a [`BitSet`], or of a chunk of one, to write.
pub struct BitMut<'a> {
    word: &'a mut u64,
    mask: u64,
}

impl<'a> BitMut<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut [u64], bit: usize) -> Self {
        Self { word: &mut words[bit / WORD], mask: 1 << (bit % WORD) }
    }

    #[inline(always)]
    pub fn get(&self) -> bool {
        *self.word & self.mask != 0
    }

    #[inline(always)]
    pub fn set(&mut self, value: bool) {
        *self.word = if value { *self.word | self.mask } else { *self.word & !self.mask };
    }
}

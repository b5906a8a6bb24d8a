//! The column of long steps: who takes one step for several passes, and how far ahead that is.

use super::bit_set::WORD;
use super::column::BodyColumn;
use crate::math::{ALL_LANES, LANES, Lanes, set_bits};

/// The step that a body is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LongStep {
    /// How many passes it spans: 1, 2 or 4.
    pub span: u32,
    /// How many of them come after the present one. The body's pose is that far ahead of time.
    pub lead: u32,
}

/// One bit of each kind for each of 64 bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct LongStepWord {
    /// The step spans more than one pass.
    pub active: u64,
    /// It spans four.
    pub longest: u64,
    /// The low and the high bit of [`LongStep::lead`].
    pub lead: [u64; 2],
    /// The body sits out the present pass, or did the last.
    pub waiting: u64,
    /// Something other than gravity has lately acted on it, so it takes no long step.
    pub barred: u64,
}

impl LongStepWord {
    /// The bodies that are ahead of time.
    #[inline(always)]
    pub fn ahead(&self) -> u64 {
        self.lead[0] | self.lead[1]
    }

    /// Starts a pass: each body that is ahead waits, and the other steps are over.
    pub fn count_down(&mut self) {
        let (ahead, [low, high]) = (self.ahead(), self.lead);
        (self.active, self.waiting, self.longest) = (ahead, ahead, self.longest & ahead);
        self.lead = [ahead & !low, high & low];
    }

    /// Starts steps of two and of four passes.
    #[inline(always)]
    pub fn begin(&mut self, two: u64, four: u64) {
        self.active |= two | four;
        self.longest |= four;
        self.lead = [self.lead[0] | two | four, self.lead[1] | four];
    }

    fn end(&mut self, bodies: u64) {
        let [low, high] = &mut self.lead;
        for bits in [&mut self.active, &mut self.longest, low, high] {
            *bits &= !bodies;
        }
    }
}

/// It holds no more words than it needs, and none in a game without long steps.
#[derive(Clone, Debug, Default)]
pub struct LongSteps {
    pub words: Vec<LongStepWord>,
}

impl LongSteps {
    /// If not, no body has a long step.
    #[inline(always)]
    pub fn in_use(&self) -> bool {
        !self.words.is_empty()
    }

    /// One kind of bit for the bodies from `first` to the end of its word.
    #[inline(always)]
    fn bits(&self, first: usize, kind: impl Fn(&LongStepWord) -> u64) -> u32 {
        self.words.get(first / WORD).map_or(0, |word| (kind(word) >> (first % WORD)) as u32)
    }

    #[inline(always)]
    pub fn is_active(&self, body: usize) -> bool {
        self.bits(body, |word| word.active) & 1 != 0
    }

    pub fn is_barred(&self, body: usize) -> bool {
        self.bits(body, |word| word.barred) & 1 != 0
    }

    #[inline(always)]
    pub fn span(&self, body: usize) -> u32 {
        1 << ((self.bits(body, |word| word.active) & 1)
            + (self.bits(body, |word| word.longest) & 1))
    }

    #[inline(always)]
    pub fn get(&self, body: usize) -> LongStep {
        let lead = |bit: usize| (self.bits(body, |word| word.lead[bit]) & 1) << bit;
        LongStep { span: self.span(body), lead: lead(0) | lead(1) }
    }

    /// A bit for each of the eight bodies from `first`, a multiple of eight, that has a long step.
    #[inline(always)]
    pub fn eight(&self, first: usize) -> u32 {
        self.bits(first, |word| word.active) & ALL_LANES
    }

    /// Their spans.
    #[inline(always)]
    pub fn spans<L: Lanes>(&self, first: usize) -> L {
        let (active, one) = (self.eight(first), L::splat(1.0));
        if active == 0 {
            return one;
        }
        let longest = L::mask(self.bits(first, |word| word.longest));
        L::select(longest, L::splat(4.0), L::select(L::mask(active), L::splat(2.0), one))
    }

    /// The spans of any eight bodies.
    #[inline(always)]
    pub fn spans_of<L: Lanes>(&self, bodies: &[u32; LANES]) -> L {
        L::read(&bodies.map(|body| self.span(body as usize) as f32))
    }

    /// The bodies that have one kind of bit, lowest first.
    pub fn with(&self, kind: impl Fn(&LongStepWord) -> u64) -> impl Iterator<Item = usize> {
        let words = self.words.iter().map(kind).enumerate();
        words.flat_map(|(nth, bits)| set_bits(bits).map(move |bit| nth * WORD + bit))
    }

    /// The bodies that have a long step.
    pub fn bodies(&self) -> impl Iterator<Item = usize> {
        self.with(|word| word.active)
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.active.count_ones() as usize).sum()
    }

    /// The words of the set of bodies that wait.
    pub fn waiting(&self) -> impl Iterator<Item = u64> + Clone {
        self.words.iter().map(|word| word.waiting)
    }

    /// A body's word, and its bit in that.
    pub fn word_mut(&mut self, body: usize) -> (&mut LongStepWord, u64) {
        self.words.resize(self.words.len().max(body / WORD + 1), LongStepWord::default());
        (&mut self.words[body / WORD], 1 << (body % WORD))
    }

    pub fn set(&mut self, body: usize, LongStep { span, lead }: LongStep) {
        let (word, bit) = self.word_mut(body);
        let when = |holds: bool| bit * u64::from(holds);
        word.end(bit);
        word.active |= when(span > 1);
        word.longest |= when(span > 2);
        word.lead = [word.lead[0] | when(lead & 1 != 0), word.lead[1] | when(lead & 2 != 0)];
    }

    pub fn bar(&mut self, body: usize) {
        let (word, bit) = self.word_mut(body);
        word.barred |= bit;
    }

    /// Leaves a body with a step of one pass.
    #[inline]
    pub fn end(&mut self, body: usize) {
        if let Some(word) = self.words.get_mut(body / WORD) {
            word.end(1 << (body % WORD));
        }
    }

    fn forget(&mut self, word: usize, bodies: u64) {
        if let Some(word) = self.words.get_mut(word) {
            word.end(bodies);
            (word.waiting, word.barred) = (word.waiting & !bodies, word.barred & !bodies);
        }
    }
}

impl BodyColumn for LongSteps {
    /// A new body has no long step.
    type Value = ();
    type Chunk<'a> = &'a mut [LongStepWord];

    #[inline]
    fn put(&mut self, body: usize, (): ()) {
        self.forget(body / WORD, 1 << (body % WORD));
    }

    /// Only new bodies and vacancies are swapped, and neither has a bit.
    #[inline]
    fn swap_bodies(&mut self, _: usize, _: usize) {}

    fn truncate_bodies(&mut self, len: usize) {
        self.words.truncate(len.div_ceil(WORD));
        self.forget(len / WORD, u64::MAX << (len % WORD));
    }

    fn fits(&self, len: usize) -> bool {
        self.words.len() <= len.div_ceil(WORD)
    }

    fn lend_chunks(&mut self) -> impl Iterator<Item = &mut [LongStepWord]> {
        self.words.chunks_mut(super::column::CHUNK / WORD)
    }
}

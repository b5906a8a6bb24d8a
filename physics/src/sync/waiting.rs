//! Drawing the bodies that wait out a long step.
//!
//! Export reaches bodies out of order, and pays for each cache line. So what it needs of such a body
//! is put in one, once for each step.

use itertools::izip;
use scree_scheduler::Pool;

use crate::bodies::{BitSet, BodyView, CHUNK, LongMove, WORD};
use crate::components::Transform;
use crate::math::{D3, set_bits};
use crate::shapes::Dim;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Way<D: Dim>(LongMove<D>);

const _: () = assert!(size_of::<Way<D3>>() == 64);

#[derive(Debug, Default)]
pub(super) struct Waiting<D: Dim> {
    /// The bodies of this export that are only to be drawn further along their ways.
    pub only_drawn: BitSet,
    /// By body, as it was last exported. Empty while none is drawn in a long step.
    pub ways: Vec<Way<D>>,
}

impl<D: Dim> Waiting<D> {
    /// Notes the way of each body with a long step that is about to be exported in full.
    pub fn note(&mut self, view: BodyView<D>, interpolate: bool, pool: Pool) {
        let BodyView { geometry, motion } = view;
        if !interpolate || !geometry.long_steps.in_use() {
            return self.ways.clear();
        }
        let all = if self.ways.is_empty() { u64::MAX } else { 0 };
        self.ways.resize(geometry.len(), Way(LongMove::NONE));
        let chunks = izip!(
            (0..geometry.len()).step_by(CHUNK),
            self.ways.chunks_mut(CHUNK),
            geometry.long_steps.words.chunks(CHUNK / WORD),
            motion.unexported.chunks(),
        );
        pool.for_each(chunks, |(first, ways, steps, moved)| {
            for (nth, (steps, moved)) in steps.iter().zip(moved).enumerate() {
                for at in set_bits(steps.active & (moved | all)).map(|bit| nth * WORD + bit) {
                    ways[at] = Way(view.long_move(first + at));
                }
            }
        });
    }

    /// Where to draw one of [`Self::only_drawn`].
    #[inline(always)]
    pub fn drawn(&self, view: BodyView<D>, body: usize, blend: f32) -> Transform<D> {
        let Way(long_move) = &self.ways[body];
        let lead = view.geometry.long_steps.get(body).lead as f32;
        let pose = long_move.before_the_end(lead + (1.0 - blend));
        Transform::of(if long_move.off_centre { view.geometry.origin_at(body, pose) } else { pose })
    }
}

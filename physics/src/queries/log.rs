//! The record of a frame's queries.

use parking_lot::Mutex;

use super::QueryHit;
use super::search::{QueryRequest, QueryShape, QueryWorld};
use crate::components::Transform;
use crate::shapes::{Dim, Placed, Shape};

/// What a query asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryKind {
    /// What a ray or line meets.
    Ray,
    /// What a moving shape meets.
    Cast,
    /// What is at a point, or in a shape.
    Overlap,
}

/// One query of this frame, kept because `debug.show_queries` is set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordedQuery<D: Dim> {
    /// What was asked.
    pub kind: QueryKind,
    /// Where the query was made from.
    pub start: Transform<D>,
    /// From the start to the far end. Zero for an overlap, and for a direction that was none.
    pub travel: D::Vector,
    /// The nearest hit.
    pub hit: Option<QueryHit<D>>,
    /// How many hits the query reported.
    pub total: usize,
    /// Where its shapes are in [`QueryLog::shapes`].
    pub(crate) shapes: std::ops::Range<usize>,
}

#[derive(Default)]
pub struct QueryLog<D: Dim> {
    pub queries: Vec<RecordedQuery<D>>,
    pub shapes: Vec<(Shape<D>, Transform<D>)>,
}

type Answer<D> =
    fn(&QueryWorld<D>, &QueryRequest<D>, &mut [QueryHit<D>], &QueryRecorder<D>) -> usize;

/// Answers queries, and records them when asked to. A resource.
pub struct QueryRecorder<D: Dim> {
    /// Set where the pipeline is installed, so that the search is compiled in this crate, at its
    /// level of optimisation, and not in the game's.
    answer: Answer<D>,
    pub record: Mutex<QueryLog<D>>,
}

impl<D: Dim> Default for QueryRecorder<D> {
    fn default() -> Self {
        Self { answer: answer_and_record, record: Mutex::default() }
    }
}

impl<D: Dim> QueryRecorder<D> {
    #[inline]
    pub fn ask(
        &self,
        search: &QueryWorld<D>,
        request: &QueryRequest<D>,
        hits: &mut [QueryHit<D>],
    ) -> usize {
        (self.answer)(search, request, hits, self)
    }

    /// Starts the record of a new frame.
    pub fn forget(&mut self) {
        let record = self.record.get_mut();
        record.queries.clear();
        record.shapes.clear();
    }
}

fn answer_and_record<D: Dim>(
    search: &QueryWorld<D>,
    request: &QueryRequest<D>,
    hits: &mut [QueryHit<D>],
    recorder: &QueryRecorder<D>,
) -> usize {
    if !search.params.show_queries {
        return search.answer(request, hits);
    }
    // A query that only counts has a nearest hit too.
    let spare = &mut [QueryHit::BLANK];
    let hits = if hits.is_empty() { spare } else { hits };
    let found = search.answer(request, hits);
    let total = if request.counts { found } else { found.min(1) };
    recorder.record.lock().add(request, (total > 0).then_some(hits[0]), total);
    found
}

impl<D: Dim> QueryLog<D> {
    fn add(&mut self, request: &QueryRequest<D>, hit: Option<QueryHit<D>>, total: usize) {
        let kind = match (request.motion, request.shape) {
            (None, _) => QueryKind::Overlap,
            (Some(_), QueryShape::Point) => QueryKind::Ray,
            (Some(_), _) => QueryKind::Cast,
        };
        let first = self.shapes.len();
        if !matches!(request.shape, QueryShape::Point) && request.bounds().is_some() {
            request.shapes(|Placed { shape, pose }| {
                self.shapes.push((shape.clone(), Transform::of(pose)));
            });
        }
        self.queries.push(RecordedQuery {
            kind,
            start: Transform::of(request.pose),
            travel: request
                .line()
                .map(|(direction, length)| direction * length)
                .unwrap_or_default(),
            hit,
            total,
            shapes: first..self.shapes.len(),
        });
    }
}

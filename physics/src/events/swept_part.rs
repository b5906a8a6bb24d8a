//! Whether two parts overlapped at any moment of a pass.

use crate::bodies::Part;
use crate::contacts::Path;
use crate::math::{Aabb, Coordinates, Pose, max, min};
use crate::shapes::{Dim, Placed, Separation, Start, cast, separation};

/// A turn is searched in no more steps than this, however near it skims.
const MOST_STEPS: usize = 256;

/// One part of a body, through a pass.
#[derive(Clone, Copy)]
pub struct SweptPart<'a, D: Dim> {
    part: &'a Part<D>,
    /// From the end of the pass back to its start.
    pub path: Path<D>,
    start: Placed<'a, D>,
    end: Placed<'a, D>,
}

impl<'a, D: Dim> SweptPart<'a, D> {
    /// `origin` is the body's `Transform` at the end.
    pub fn of(part: &'a Part<D>, origin: &Pose<D>, path: Path<D>) -> Self {
        let end = part.placed(origin);
        let start = match path.turn == D::Angular::ZERO {
            true => Placed { pose: end.pose.shifted(path.travel), ..end },
            false => path.place(part, 1.0),
        };
        Self { part, path, start, end }
    }

    /// All that it has been in, if its body has this `radius`.
    pub fn aabb(&self, radius: f32) -> Aabb<D> {
        let [start, end] = [self.start, self.end].map(|it| it.shape.aabb(&it.pose));
        // An arc strays from its chord by no more than this.
        let bulge = min(self.path.turn.length_squared() / 8.0, 2.0);
        if bulge > 0.0 { start.union(&end).grown(bulge * radius) } else { start.union(&end) }
    }

    /// Whether two parts overlapped at some moment of the pass, and whether they end it within
    /// `slop` of each other.
    pub fn overlaps(&self, other: &Self, slop: f32) -> [bool; 2] {
        let [a, b] = if self.end.shape.is_convex() { [self, other] } else { [other, self] };
        if !a.end.shape.is_convex() {
            return [false; 2];
        }
        let (back, swing) = (a.path.travel - b.path.travel, a.path.swing() + b.path.swing());
        let length = back.length();
        let Some(gap) = separation(a.end, b.end, max(slop, length + swing)) else {
            return [false; 2];
        };
        let crossed = || match swing > slop {
            true => a.meets_turning(b, gap, slop),
            false => length > slop && cast(a.start, -back, b.start, 0.0, Start::Hit).is_some(),
        };
        [gap.distance < 0.0 || crossed(), gap.distance <= slop]
    }

    /// Goes back from the `gap` at the end, in steps too short to pass through anything: the
    /// conservative advancement of Mirtich (1996).
    fn meets_turning(&self, other: &Self, mut gap: Separation<D>, slop: f32) -> bool {
        let (back, swing) =
            (self.path.travel - other.path.travel, self.path.swing() + other.path.swing());
        let (least, mut time) = (max(slop, swing / MOST_STEPS as f32), 0.0);
        for _ in 0..2 * MOST_STEPS {
            // The nearest facet of a mesh need not be the one that is in the way.
            let closing = if other.end.shape.is_convex() {
                max(back.dot(gap.normal), 0.0)
            } else {
                back.length()
            };
            time = min(time + (gap.distance + least) / (closing + swing), 1.0);
            let [a, b] = [self, other].map(|it| it.path.place(it.part, time));
            match separation(a, b, (1.0 - time) * (back.length() + swing)) {
                Some(next) if next.distance < 0.0 => return true,
                Some(next) if time < 1.0 => gap = next,
                _ => break,
            }
        }
        false
    }
}

//! Speculative contacts: manifolds for shapes that are on their way to each other.
//!
//! The solver takes a manifold for an endless plane, which each point nears at a steady rate. That
//! is only true close to the impact. So a pair that would cross the plane is advanced along its
//! path, by Newton's method, to where it does touch; the manifold is taken there, and its gaps are
//! carried back to the start of the pass. A pair that turns out to miss gets no contact.

use super::{Path, PlacedPart, SLOP_OVER_MARGIN, rim_lead};
use crate::math::{Coordinates, max, min};
use crate::shapes::{Dim, Manifold, Placed, Shape, Start, cast, collide};

/// Over a larger turn, in radians, other features than a manifold's may come first.
pub const LONGEST_TURN: f32 = 0.25;
/// Up to this share of its inner radius, one look round a shape costs less than a cast along a mesh.
const SHORT_TRAVEL: f32 = 0.4;
/// Enough for a body that spins just clear of another, at the highest rate that is promised.
pub const MOST_STEPS: usize = 96;

/// How two bodies move in this pass, if nothing stops them.
pub struct Speculative<D: Dim> {
    pub paths: [Path<D>; 2],
    /// The pair's margin.
    pub margin: f32,
    /// The gap at which they touch. A miss by less may count as a hit.
    pub tolerance: f32,
    /// How much nearer they could come if a third body stopped one of them.
    pub look_ahead: f32,
}

/// A manifold, and when it holds.
#[derive(Clone, Copy, Debug)]
pub struct Impact<D: Dim> {
    /// As it is at the time of impact, but with the gaps that the solver is to start from.
    pub manifold: Manifold<D>,
    /// How much of each of those gaps has closed by then.
    pub closed: [f32; 4],
    /// The two centres of mass by then.
    pub centres: [D::Vector; 2],
    /// Whether that time is the start of the pass.
    pub is_present: bool,
}

/// The pair at one step along its path.
struct Step<D: Dim> {
    time: f32,
    /// How much further the step looks.
    span: f32,
    centres: [D::Vector; 2],
    /// Of the first body from the second: for a whole pass at the present rate, and so far.
    travel: D::Vector,
    travelled: D::Vector,
}

enum Verdict {
    Touches,
    /// It cannot touch for this long.
    Closes(f32),
    /// It cannot touch within the step's span.
    Clear,
}

impl<D: Dim> Speculative<D> {
    fn travel(&self) -> D::Vector {
        self.paths[0].travel - self.paths[1].travel
    }

    /// No contact has a wider gap than this.
    #[inline]
    pub fn widest_gap(&self) -> f32 {
        self.margin
            + self.paths[0].swing()
            + self.paths[1].swing()
            + max(self.travel().length(), self.look_ahead)
    }

    /// Gives each manifold of two parts that may matter in this pass, with its key.
    #[inline]
    pub fn manifolds(&self, parts: [&PlacedPart<D>; 2], mut emit: impl FnMut(u32, &Impact<D>)) {
        let [first, second] = &self.paths;
        let turns = [first.turn.length(), second.turn.length()];
        let swings = [turns[0] * first.swing_radius, turns[1] * second.swing_radius];
        let (turn, swing, slop) =
            (max(turns[0], turns[1]), swings[0] + swings[1], SLOP_OVER_MARGIN * self.margin);
        let stride = if turn > LONGEST_TURN { LONGEST_TURN / turn } else { 1.0 };
        let (mut a, mut b) = (parts[0].placed, parts[1].placed);
        let is_convex = b.shape.is_convex() || matches!(b.shape, Shape::Plane { .. });
        // Otherwise a wide look would take in much that the path goes nowhere near.
        let is_simple = is_convex
            || matches!(b.shape, Shape::InsideBox { .. })
            || self.travel().length() < SHORT_TRAVEL * a.shape.inner_radius();

        let centres = [first.start.position, second.start.position];
        let mut step = Step::<D> {
            time: 0.0,
            span: stride,
            centres,
            travel: self.travel(),
            travelled: D::Vector::ZERO,
        };
        let (mut has_emitted, has_rim) = (false, a.shape.has_rim() || b.shape.has_rim());
        for nth in 0..MOST_STEPS {
            let speed = step.travel.length();
            let ahead =
                if is_simple { speed * step.span } else { min(speed * step.span, self.margin) };
            let within = self.margin
                + swing * step.span
                + if nth == 0 { max(ahead, self.look_ahead) } else { ahead };
            // A bound on the second derivative of any point's gap.
            let curvature = turns[0] * swings[0] + turns[1] * swings[1] + 2.0 * turn * speed;

            let (mut advance, mut sliding, mut lift) = (step.span, step.travel, D::Vector::ZERO);
            let (mut touches, is_second) = (false, has_emitted);
            let is_slow = nth == 0 && !is_convex && speed + swing < self.margin;
            collide(a, b, within, slop, |key, manifold| {
                let led = (nth == 0 && has_rim)
                    .then(|| rim_lead::retake([a, b], &self.paths, manifold.normal, within, slop));
                let manifold = led.as_ref().and_then(Option::as_ref).unwrap_or(manifold);
                let (normal, is_touching) = (manifold.normal, nth == 0 && self.touches(manifold));
                let (mut rates, mut verdict) = ([0.0; 4], Verdict::Touches);
                if !is_touching {
                    rates = self.closing_rates(manifold, &step);
                    verdict = self.judge(manifold, &rates, curvature, &step);
                }
                match verdict {
                    Verdict::Closes(after) => return advance = min(advance, after),
                    Verdict::Clear
                        if nth > 0 || stride < 1.0 || !self.could_meet(manifold, swing) =>
                    {
                        return;
                    }
                    Verdict::Clear => {}
                    Verdict::Touches if is_convex => touches = true,
                    Verdict::Touches => {
                        touches = true;
                        sliding -= normal * max(sliding.dot(normal), 0.0);
                        lift -= normal
                            * max(self.tolerance - manifold.deepest() + lift.dot(normal), 0.0);
                    }
                }
                has_emitted = true;
                emit(if is_second { !key } else { key }, &self.impact(manifold, &rates, &step));
            });
            // Held up by one piece of a mesh, it will not take its free path to the next. So slow a
            // body is near enough to that piece to go by its plane.
            if touches && is_slow {
                if advance < step.span {
                    collide(a, b, within, slop, |key, manifold| {
                        let rates = self.closing_rates(manifold, &step);
                        if !self.touches(manifold)
                            && let Verdict::Closes(_) =
                                self.judge(manifold, &rates, curvature, &step)
                        {
                            emit(key, &self.impact(manifold, &rates, &step));
                        }
                    });
                }
                return;
            }
            // What lies on one piece of a mesh may yet slide into another.
            if touches && (is_simple && advance == step.span || is_convex || nth > 0) {
                return;
            }
            step.travel = sliding;
            if !is_simple && speed * advance > ahead {
                let lifted = Placed { pose: a.pose.shifted(lift), ..a };
                if let Some(hit) =
                    cast(lifted, sliding * advance, b, swing * advance, Start::Ignore)
                {
                    advance = max(advance * hit.fraction, ahead / speed);
                }
            }

            step.time += advance;
            if step.time >= 1.0 {
                return;
            }
            step.span = min(stride, 1.0 - step.time);
            step.travelled += sliding * advance;
            let slid = step.travelled - self.travel() * step.time;
            step.centres =
                [self.paths[0].centre_at(step.time) + slid, self.paths[1].centre_at(step.time)];
            (a, b) =
                (first.place(parts[0].part, step.time), second.place(parts[1].part, step.time));
            a.pose = a.pose.shifted(slid);
        }
    }

    #[inline]
    fn touches(&self, manifold: &Manifold<D>) -> bool {
        manifold.deepest() <= self.tolerance
    }

    /// The first body's velocity from the second's at a point, as a distance in a whole pass.
    #[inline]
    fn velocity_at(&self, point: D::Vector, step: &Step<D>) -> D::Vector {
        let spun = |side: usize| D::spin_at(self.paths[side].turn, point - step.centres[side]);
        step.travel + (spun(0) - spun(1))
    }

    #[inline]
    fn closing_rates(&self, manifold: &Manifold<D>, step: &Step<D>) -> [f32; 4] {
        let mut rates = [0.0; 4];
        for (rate, point) in rates.iter_mut().zip(manifold.points()) {
            *rate = self.velocity_at(point.position, step).dot(manifold.normal);
        }
        rates
    }

    #[inline]
    fn judge(
        &self,
        manifold: &Manifold<D>,
        rates: &[f32; 4],
        curvature: f32,
        step: &Step<D>,
    ) -> Verdict {
        let tolerance = self.tolerance;
        let curvature =
            if curvature * step.span * step.span > 2.0 * tolerance { curvature } else { 0.0 };
        let (mut soonest, mut first) = (step.span, None);
        for (point, &rate) in manifold.points().iter().zip(rates) {
            let gap = point.separation;
            if gap <= tolerance && rate * (1.0 - step.time) > max(gap, 0.0) + 0.1 * tolerance {
                return Verdict::Touches;
            }
            // The first root of room − rate t − curvature t² / 2.
            let room = max(gap, tolerance);
            let speed = 0.5 * (rate + (rate * rate + 2.0 * curvature * room).sqrt());
            if speed * soonest > room {
                (soonest, first) = (room / speed, Some((point, rate)));
            }
        }
        let Some((point, rate)) = first else { return Verdict::Clear };
        // Head on, the plane is as good as the shape.
        let aside = (self.velocity_at(point.position, step) - manifold.normal * rate).length();
        match rate > 0.0 && (aside + 0.5 * curvature * soonest) * soonest <= tolerance {
            true => Verdict::Touches,
            false => Verdict::Closes(soonest),
        }
    }

    /// Whether a manifold that will not close by itself is near enough to keep.
    #[inline]
    fn could_meet(&self, manifold: &Manifold<D>, swing: f32) -> bool {
        // Either may be stopped by a third body, so neither's retreat is counted on.
        let [a, b] = self.paths.each_ref().map(|path| path.travel.dot(manifold.normal));
        let along = min(self.travel().length(), self.margin);
        manifold.deepest() < self.margin + swing + max(max(a, 0.0) + max(-b, 0.0), along)
    }

    #[inline]
    fn impact(&self, manifold: &Manifold<D>, rates: &[f32; 4], step: &Step<D>) -> Impact<D> {
        let mut impact = Impact {
            manifold: *manifold,
            closed: [0.0; 4],
            centres: step.centres,
            is_present: step.time == 0.0,
        };
        if !impact.is_present {
            let slid = (step.travelled - step.travel * step.time).dot(manifold.normal);
            for ((point, closed), rate) in
                impact.manifold.points.iter_mut().zip(&mut impact.closed).zip(rates)
            {
                // A point that opens was no nearer before, or the shapes would have met sooner.
                *closed = max(rate * step.time + slid, 0.0);
                point.separation += *closed;
            }
        }
        impact
    }
}

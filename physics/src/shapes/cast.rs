//! Where a shape that moves in a straight line first meets another.

use super::separation::convex_separation;
use super::{Dim, Hit, Placed, Separation, Shape, Start, boundary};
use crate::math::{Coordinates, max, min};

/// A flat face is reached in a few steps. Grazing a round one halves the error each step.
const MAX_STEPS: usize = 32;
/// A cast has arrived when the gap is this share of the smaller shape.
const ARRIVED: f32 = 1e-5;
/// Travel that closes on a surface by less than this share of its length runs along it.
pub(super) const GRAZING: f32 = 1e-6;
/// The same for a slide, whose direction comes from a rounded normal. See [`Start::Touch`].
const SLIDING: f32 = 1e-3;
/// A round shape that closes by more than this share of its travel does more than graze.
const GLANCING: f32 = 0.1;

/// The first time at which convex `a`, moved by up to `travel`, comes within `target` of `b`.
///
/// `start` says what becomes of a feature of `b` that is that close already: the whole of a convex
/// shape, one wall of the inside of a box, or one triangle or segment of a mesh.
pub(crate) fn cast<D: Dim>(
    a: Placed<D>,
    travel: D::Vector,
    b: Placed<D>,
    target: f32,
    start: Start,
) -> Option<Hit<D>> {
    if !travel.is_finite() {
        return None;
    }
    if b.shape.is_convex() && Shape::should_swap(a.shape, b.shape) {
        let cast = LinearCast::new(
            D::unrotate(a.pose.rotation, -travel),
            target,
            start,
            b.shape,
            a.shape.reach(),
        );
        let pose = a.pose.local_pose(&b.pose);
        let (fraction, nearest) = cast.run(1.0, |offset, within| {
            convex_separation(b.shape, &pose.shifted(offset), a.shape, within)
        })?;
        return nearest.flipped().hit_at(fraction)?.placed(&a.pose.shifted(travel * fraction));
    }
    let (pose, travel) = (b.pose.local_pose(&a.pose), D::unrotate(b.pose.rotation, travel));
    let cast = LinearCast::new(travel, target, start, a.shape, b.shape.reach());
    let mut first = None;
    match *b.shape {
        Shape::Mesh(ref mesh) => first = mesh.cast(a.shape, &pose, &cast),
        Shape::InsideBall { radius } => {
            first = boundary::ball_cast(a.shape, &pose, travel, radius, target, start);
        }
        Shape::Plane { .. } | Shape::InsideBox { .. } => {
            for wall in boundary::walls(b.shape) {
                let hit = cast.hit(1.0, |offset, _| {
                    Some(boundary::wall_separation(a.shape, &pose.shifted(offset), &wall))
                });
                hit.into_iter().for_each(|hit| hit.keep_if_sooner(&mut first));
            }
        }
        _ => {
            first = cast.hit(1.0, |offset, within| {
                convex_separation(a.shape, &pose.shifted(offset), b.shape, within)
            });
        }
    }
    first?.placed(&b.pose)
}

/// One cast, in the frame of the shape that stands still.
pub(super) struct LinearCast<D: Dim> {
    pub travel: D::Vector,
    pub target: f32,
    pub start: Start,
    length: f32,
    tolerance: f32,
    radius: f32,
}

impl<D: Dim> LinearCast<D> {
    fn new(
        travel: D::Vector,
        target: f32,
        start: Start,
        moving: &Shape<D>,
        other_reach: f32,
    ) -> Self {
        let length = super::ray::split(travel).map_or(0.0, |(_, length)| length);
        let size = if moving.reach() > 0.0 { moving.reach() } else { min(length, other_reach) };
        let radius = moving.rounding();
        Self { travel, target, start, length, tolerance: ARRIVED * size, radius }
    }

    /// Whether the travel leads along `normal`, rather than across it or back.
    pub fn closes(&self, normal: D::Vector) -> bool {
        self.travel.dot(normal) > GRAZING * self.length
    }

    /// The distance within which the shape starts at rest on something.
    pub fn resting_distance(&self) -> f32 {
        self.target + if let Start::Touch(slop) = self.start { 0.5 * slop } else { 0.0 }
    }

    /// Whether the travel that is left after `fraction` slides over something, and does not sink in.
    pub fn slides_over(&self, nearest: &Separation<D>, fraction: f32) -> bool {
        let closing = self.travel.dot(nearest.normal);
        let sinking = closing * (1.0 - fraction) - (nearest.distance - self.target);
        !self.closes(nearest.normal)
            || matches!(self.start, Start::Touch(slop) if closing <= SLIDING * self.length && sinking <= 0.5 * slop)
    }

    /// Whether something that the shape is in before the move, along `normal`, is a hit.
    pub fn hits_at_start(&self, normal: D::Vector) -> bool {
        match self.start {
            Start::Hit => true,
            Start::HitIfApproaching => self.closes(normal),
            Start::Touch(_) | Start::Ignore => false,
        }
    }

    /// The hit on one convex feature, if it is no later than the fraction `limit`.
    pub fn hit(
        &self,
        limit: f32,
        separation: impl FnMut(D::Vector, f32) -> Option<Separation<D>>,
    ) -> Option<Hit<D>> {
        let (fraction, nearest) = self.run(limit, separation)?;
        nearest.hit_at(fraction)
    }

    /// `separation` is given an offset, and a distance beyond which it need not answer.
    fn run(
        &self,
        limit: f32,
        mut separation: impl FnMut(D::Vector, f32) -> Option<Separation<D>>,
    ) -> Option<(f32, Separation<D>)> {
        let within = max(self.target, 0.0) + self.length * limit + self.tolerance;
        let mut at = |fraction: f32| separation(self.travel * fraction, within);
        let (nearest, mut target) = (at(0.0)?, self.target);
        let Start::Touch(slop) = self.start else {
            if nearest.distance <= target {
                return self.hits_at_start(nearest.normal).then_some((0.0, nearest));
            }
            return self.advance(nearest, target, limit, &mut at);
        };
        if nearest.distance < target - slop || !self.closes(nearest.normal) {
            return None;
        }
        let is_sliding = nearest.distance <= self.resting_distance()
            && self.travel.dot(nearest.normal) <= SLIDING * self.length;
        if is_sliding {
            target -= 0.5 * slop;
        }
        let hit = match nearest.distance <= target {
            true => (0.0, nearest),
            false => self.advance(nearest, target, limit, &mut at)?,
        };
        (is_sliding || !self.grazes(hit, slop, &mut at)).then_some(hit)
    }

    /// Steps to each separating plane in turn (van den Bergen, 2004). The distance is a convex
    /// function of the fraction, so this is Newton's method and cannot overshoot.
    fn advance(
        &self,
        mut nearest: Separation<D>,
        target: f32,
        limit: f32,
        at: &mut impl FnMut(f32) -> Option<Separation<D>>,
    ) -> Option<(f32, Separation<D>)> {
        let mut fraction = 0.0;
        for _ in 0..MAX_STEPS {
            fraction += (nearest.distance - target) / self.travel.dot(nearest.normal);
            if !(self.closes(nearest.normal) && fraction <= limit) {
                return None;
            }
            let plane = nearest.normal;
            nearest = at(fraction)?;
            if nearest.distance <= target + self.tolerance {
                // Where sharp shapes touch, many normals fit; the one that was reached is true.
                if self.is_sharp() {
                    nearest.normal = plane;
                }
                break;
            }
        }
        Some((fraction, nearest))
    }

    /// Whether a shape that went on from a hit would only skim what it hit: the next tile of a floor.
    fn grazes(
        &self,
        (mut fraction, mut nearest): (f32, Separation<D>),
        slop: f32,
        at: &mut impl FnMut(f32) -> Option<Separation<D>>,
    ) -> bool {
        if !self.is_sharp() && self.travel.dot(nearest.normal) > GLANCING * self.length {
            return false;
        }
        let deep = min(nearest.distance, self.target) - 0.5 * slop;
        for _ in 0..MAX_STEPS {
            if self.slides_over(&nearest, min(fraction, 1.0)) {
                return true;
            }
            fraction += (nearest.distance - deep) / self.travel.dot(nearest.normal);
            match at(fraction) {
                Some(next) if next.distance > deep + 0.25 * slop => nearest = next,
                _ => break,
            }
        }
        false
    }

    fn is_sharp(&self) -> bool {
        (self.radius + self.target).abs() <= self.tolerance
    }
}

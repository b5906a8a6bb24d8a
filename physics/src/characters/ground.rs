//! Telling ground from walls, and coming down on it.

use super::planes::{MOST_PLANES, Planes};
use super::walker::{CastHit, Footing, STOP, Walker};
use crate::math::{Coordinates, max};
use crate::shapes::{Dim, Start, raycast};

/// How far to either side of an edge the ground is sampled, over the skin.
const BESIDE_EDGE: f32 = 0.5;
/// A character whose ground would move it by less than this share of its skin stays where it is,
/// so that standing still has no velocity at all.
pub const SETTLED: f32 = 0.05;
/// A step is allowed this share of the skin beyond its limit, for rounding.
const STEP_ROUNDING: f32 = 0.02;

impl<D: Dim> Walker<'_, D> {
    /// Whether a normal is that of a slope which can be walked.
    pub fn is_gentle(&self, normal: D::Vector) -> bool {
        normal.dot(self.limits.up) >= self.limits.steepest
    }

    /// Whether `point` is no more than a step above `base`.
    pub fn is_within_a_step(&self, point: D::Vector, base: D::Vector) -> bool {
        (point - base).dot(self.limits.up) <= self.limits.step + STEP_ROUNDING * self.limits.skin
    }

    /// Whether a hit is on a gentle slope, and not on the edge of a step too high above `base`:
    /// a round foot meets a low edge at a gentle angle.
    pub fn is_walkable(&self, hit: &CastHit<D>, base: Option<D::Vector>) -> bool {
        self.is_gentle(hit.normal)
            && (base.is_none_or(|base| self.is_within_a_step(hit.point, base))
                || self
                    .level_part(hit.normal)
                    .direction()
                    .is_none_or(|near| self.slope_beside(hit, near).is_some()))
    }

    /// Lowers the character by up to `distance`, sliding off what is too steep. Gives where it then
    /// stands, if it found ground. `base` is the point that it last stood on.
    pub fn settle(
        &self,
        start: D::Vector,
        distance: f32,
        base: Option<D::Vector>,
    ) -> Option<(D::Vector, Footing<D>)> {
        let (up, skin) = (self.limits.up, self.limits.skin);
        let (mut position, mut wish, mut planes) = (start, up * -distance, Planes::default());
        for _ in 0..MOST_PLANES {
            let travel = planes.slide(wish);
            let hit = self.cast(position, travel, |_| true)?;
            position += travel * hit.fraction;
            planes.push(hit.normal);
            let normal = self.tread(position, &hit, base).or_else(|| self.wedge(&planes));
            if let Some(normal) = normal {
                let (lift, footing) = (up * ((1.0 - STOP) * skin), Footing { hit, normal });
                let moves = |end: &D::Vector| (*end - start).length() > SETTLED * skin;
                // A load on its head must not press it down from where it already stands.
                let end = moves(&(position + lift)).then(|| self.advance(position, lift));
                return Some((end.filter(moves).unwrap_or(start), footing));
            }
            wish *= 1.0 - hit.fraction;
        }
        None
    }

    /// The normal of the ground that holds the character up at a hit, if any does. A round foot
    /// meets the edge of a step at any angle, so there it is the tread beyond that counts.
    pub fn tread(
        &self,
        position: D::Vector,
        hit: &CastHit<D>,
        base: Option<D::Vector>,
    ) -> Option<D::Vector> {
        let foot = position - self.limits.up * self.limits.depth;
        let beyond = || {
            let far = -self.level_part(hit.normal).direction()?;
            self.slope_beside(hit, far).filter(|&normal| self.is_gentle(normal))
        };
        if self.is_walkable(hit, base) {
            let flatter = |normal: &D::Vector| (*normal - hit.normal).dot(self.limits.up) > 0.0;
            return Some(beyond().filter(flatter).unwrap_or(hit.normal));
        }
        let is_low = self.is_within_a_step(hit.point, foot)
            && base.is_none_or(|base| self.is_within_a_step(hit.point, base));
        (is_low && hit.normal.dot(self.limits.up) > 0.0).then(beyond).flatten()
    }

    /// Steep surfaces hold the character up where the way down between them is gentle, or closed.
    fn wedge(&self, planes: &Planes<D::Vector>) -> Option<D::Vector> {
        let (up, steepest) = (self.limits.up, self.limits.steepest);
        let is_held = planes.clip(-up).length_squared() < 1.0 - steepest * steepest + f32::EPSILON;
        (planes.normals().len() > 1 && is_held).then_some(up)
    }

    /// The normal of the obstacle a little to one `side` of a hit, if a gentle slope leads there.
    fn slope_beside(&self, hit: &CastHit<D>, side: D::Vector) -> Option<D::Vector> {
        let (up, steepest) = (self.limits.up, self.limits.steepest);
        let aside = BESIDE_EDGE * self.limits.skin;
        let height = aside * (1.0 + max(1.0 - steepest * steepest, 0.0).sqrt() / steepest);
        let obstacle = self.environment.placed(&self.obstacles[hit.obstacle]);
        let origin = hit.point + side * aside + up * height;
        raycast(origin, up * (-2.0 * height), obstacle, Start::Ignore).map(|hit| hit.normal)
    }
}

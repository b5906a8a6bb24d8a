//! The moves that a pass is made of: being carried, pushed out, walking, stepping and falling.

use super::obstacles::{Obstacle, ObstacleKind};
use super::planes::{MOST_PLANES, Planes};
use super::walker::{BACK_OFF, CastHit, STOP, TOO_NEAR, Walker};
use crate::math::{Coordinates, max, min};
use crate::shapes::Dim;

/// A move shorter than this share of the skin is not made.
const SHORTEST: f32 = 1e-3;
/// How often the character is pushed out of each obstacle in turn. A corner needs a few.
const PUSH_OUT_ROUNDS: usize = 4;

/// The ground that a walk starts on.
#[derive(Clone, Copy)]
pub struct Stance<D: Dim> {
    pub point: D::Vector,
    pub normal: D::Vector,
}

impl<D: Dim> Walker<'_, D> {
    /// Moves by `wish`, sliding along the `wanted` obstacles, until it `ends` at one. Gives the new
    /// position, and the surfaces that were met.
    pub fn slide(
        &mut self,
        mut position: D::Vector,
        mut wish: D::Vector,
        wanted: impl Fn(&Obstacle<D>) -> bool,
        ends: impl Fn(&Self, D::Vector, &CastHit<D>) -> bool,
    ) -> (D::Vector, Planes<D::Vector>) {
        let mut planes = Planes::default();
        for _ in 0..MOST_PLANES {
            let travel = planes.slide(wish);
            if self.is_negligible(travel) {
                break;
            }
            let Some(hit) = self.cast(position, travel, &wanted) else {
                return (position + travel, planes);
            };
            position += travel * hit.fraction;
            self.hits.push(hit);
            if ends(self, position, &hit) {
                break;
            }
            position += hit.normal * self.back_off(&hit);
            planes.push(hit.normal);
            wish *= 1.0 - hit.fraction;
        }
        (position, planes)
    }

    /// Moves by `travel` through all but what is fixed. What moves is dealt with afterwards.
    pub fn shift(&mut self, position: D::Vector, travel: D::Vector) -> D::Vector {
        self.slide(
            position,
            travel,
            |obstacle| obstacle.kind == ObstacleKind::Fixed,
            |_, _, _| false,
        )
        .0
    }

    /// Leaves what the character is in or too near, by `allowance` at most. It is never pushed
    /// into something fixed: a platform that would crush it passes through it instead.
    ///
    /// What moves is taken where it will end the pass, so the character's own `coming` move counts.
    pub fn push_out(
        &mut self,
        mut position: D::Vector,
        mut allowance: f32,
        coming: D::Vector,
    ) -> D::Vector {
        for round in 0..PUSH_OUT_ROUNDS {
            let before = position;
            for obstacle in self.obstacles {
                let share = match obstacle.kind {
                    ObstacleKind::Fixed | ObstacleKind::Moving => 1.0,
                    ObstacleKind::Peer if round == 0 => 0.5,
                    ObstacleKind::Peer | ObstacleKind::Loose => continue,
                };
                let Some(gap) = self.gap(position, obstacle, TOO_NEAR) else { continue };
                let retreat = if obstacle.kind == ObstacleKind::Moving {
                    -coming.dot(gap.normal)
                } else {
                    0.0
                };
                let distance = gap.distance + max(retreat, 0.0);
                if distance > TOO_NEAR * self.limits.skin {
                    continue;
                }
                let wanted = (STOP + BACK_OFF) * self.limits.skin - distance;
                let length = min(share * wanted, allowance);
                // Two on one spot find the same way out, so the later body takes the opposite one.
                let twins = obstacle.kind == ObstacleKind::Peer && self.is_twin_of(obstacle.body);
                let way = if twins { self.parting(obstacle.body) } else { -gap.normal };
                position = self.shift(position, way * length);
                allowance -= length;
            }
            if position == before {
                break;
            }
        }
        position
    }

    /// Walks by the level vector `wish`: along the ground if it has a `stance`, and up a step where
    /// that gets further.
    pub fn walk(
        &mut self,
        start: D::Vector,
        wish: D::Vector,
        stance: Option<Stance<D>>,
    ) -> D::Vector {
        let first = self.hits.len();
        let (plain, blocked) = self.stride(start, wish, stance);
        let (up, skin) = (self.limits.up, self.limits.skin);
        let Some(Stance { point: base, .. }) = stance.filter(|_| blocked && self.limits.step > 0.0)
        else {
            return plain;
        };
        let second = self.hits.len();
        let below_base = (base - start).dot(up) + self.limits.depth + skin;
        let raised = self.advance(start, up * (self.limits.step + max(below_base, 0.0)));
        let (over, _) = self.stride(raised, wish, None);
        let gains =
            |position: D::Vector| (position - plain).dot(wish) > BACK_OFF * skin * wish.length();
        let stepped = gains(over)
            .then(|| self.settle(over, (raised - start).length() + skin, Some(base)))
            .flatten()
            .filter(|(end, footing)| gains(*end) && self.is_within_a_step(footing.hit.point, base));
        self.hits.drain(if stepped.is_some() { first..second } else { second..self.hits.len() });
        stepped.map_or(plain, |(end, _)| end)
    }

    /// Follows gentle slopes at the speed of `wish`, and goes round all else as if it were upright.
    /// Gives the new position, and whether a wall was met.
    fn stride(
        &mut self,
        mut position: D::Vector,
        mut wish: D::Vector,
        stance: Option<Stance<D>>,
    ) -> (D::Vector, bool) {
        let (start, up) = (position, self.limits.up);
        let base = stance.map(|stance| stance.point);
        // Up or the limit may have changed since the character stood there.
        let mut ground = stance.map(|it| it.normal).filter(|&it| self.is_gentle(it)).unwrap_or(up);
        let mut walls = Planes::default();
        for _ in 0..MOST_PLANES {
            // The level normal of the line along which a wall meets the ground.
            let upright =
                |wall: D::Vector| (wall - ground * (wall.dot(up) / ground.dot(up))).direction();
            let mut fences = Planes::default();
            walls.normals().iter().filter_map(|&wall| upright(wall)).for_each(|it| fences.push(it));
            let level = fences.slide(wish);
            if self.is_negligible(level) {
                // In a corner, backing off each wall in turn would never come to rest.
                let slight = 2.0 * BACK_OFF * self.limits.skin;
                let is_as_near = |wall: &D::Vector| (position - start).dot(*wall).abs() < slight;
                if walls.normals().len() > 1 && walls.normals().iter().all(is_as_near) {
                    position = start;
                }
                break;
            }
            let sloped = level - up * (level.dot(ground) / ground.dot(up));
            let travel = sloped * (level.length() / sloped.length());
            let Some(hit) = self.cast(position, travel, |_| true) else {
                position += travel;
                break;
            };
            position += travel * hit.fraction;
            wish *= 1.0 - hit.fraction;
            self.hits.push(hit);
            if self.is_walkable(&hit, base) {
                position = self.advance(position, up * (BACK_OFF * self.limits.skin));
                ground = hit.normal;
            } else {
                let away = self.level_part(hit.normal).direction().unwrap_or_default();
                position += away * self.back_off(&hit);
                walls.push(hit.normal);
            }
        }
        (position, !walls.normals().is_empty())
    }

    fn is_negligible(&self, travel: D::Vector) -> bool {
        travel.length() < SHORTEST * self.limits.skin
    }

    /// A dynamic body may lean on the character with no gap, and must not drive it back.
    fn back_off(&self, hit: &CastHit<D>) -> f32 {
        let is_loose = self.obstacles[hit.obstacle].kind == ObstacleKind::Loose;
        if is_loose { 0.0 } else { BACK_OFF * self.limits.skin }
    }

    fn is_twin_of(&self, other: usize) -> bool {
        let geometry = self.environment.context.geometry;
        self.is_negligible(geometry.centre(other) - geometry.centre(self.body))
    }

    fn parting(&self, other: usize) -> D::Vector {
        let [side, _] = D::tangents(self.limits.up);
        if self.body < other { side } else { -side }
    }
}

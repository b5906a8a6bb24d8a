//! The moves that a pass is made of: being carried, being pushed out, and falling.

use super::obstacles::{Obstacle, ObstacleKind};
use super::planes::{MOST_PLANES, Planes};
use super::walker::{BACK_OFF, CastHit, STOP, TOO_NEAR, Walker};
use crate::math::{Coordinates, Random, max, min};
use crate::shapes::Dim;

/// How often the character is pushed out of each obstacle in turn. A corner needs a few.
const PUSH_OUT_ROUNDS: usize = 4;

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
        let apart = self.way_out_of_peers(position);
        position = self.shift(position, apart * min(allowance / apart.length(), 1.0));
        for _ in 0..PUSH_OUT_ROUNDS {
            let before = position;
            for (index, obstacle) in self.obstacles.iter().enumerate() {
                let retreats = match obstacle.kind {
                    ObstacleKind::Fixed => false,
                    ObstacleKind::Moving => true,
                    ObstacleKind::Peer | ObstacleKind::Loose => continue,
                };
                let Some((hit, gap)) = self.nearest(position, index, TOO_NEAR) else { continue };
                let distance = gap + if retreats { max(coming.dot(hit.normal), 0.0) } else { 0.0 };
                if distance > TOO_NEAR * self.limits.skin {
                    continue;
                }
                self.hits.extend(retreats.then_some(hit));
                let length = min((STOP + BACK_OFF) * self.limits.skin - distance, allowance);
                position = self.shift(position, hit.normal * length);
                allowance -= length;
            }
            if position == before {
                break;
            }
        }
        position
    }

    /// Half of the way out of each other character. All are judged from one place, as they judge
    /// this one, or a row could jam with some of them overlapping.
    fn way_out_of_peers(&self, position: D::Vector) -> D::Vector {
        let (mut sum, mut count) = (D::Vector::ZERO, 0.0);
        for obstacle in self.obstacles.iter().filter(|it| it.kind == ObstacleKind::Peer) {
            let Some(gap) = self.gap(position, obstacle, TOO_NEAR) else { continue };
            // Two on one spot find the same way out, so the later body takes the opposite one.
            let way = if self.is_twin_of(obstacle.body) {
                self.parting(obstacle.body)
            } else {
                -gap.normal
            };
            sum += way * ((STOP + BACK_OFF) * self.limits.skin - gap.distance);
            count += 1.0;
        }
        // Many that push one way must not overshoot together.
        sum / max(count, 2.0)
    }

    fn is_twin_of(&self, other: usize) -> bool {
        let geometry = self.environment.context.geometry;
        self.is_negligible(geometry.centre(other) - geometry.centre(self.body))
    }

    /// A level direction of the pair's own, so that a heap spreads every way.
    fn parting(&self, other: usize) -> D::Vector {
        let mut random =
            Random::new((self.body.min(other) as u64) << 32 | self.body.max(other) as u64);
        let tangents = D::tangents(self.limits.up);
        let any = tangents[..D::AXES - 1]
            .iter()
            .fold(D::Vector::ZERO, |sum, &it| sum + it * random.between(-1.0, 1.0));
        let side = any.direction().unwrap_or(tangents[0]);
        if self.body < other { side } else { -side }
    }
}

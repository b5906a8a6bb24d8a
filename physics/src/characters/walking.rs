//! Walking along the ground, and up steps.

use super::planes::{MOST_PLANES, Planes};
use super::walker::{BACK_OFF, Walker};
use crate::math::{Coordinates, max, min};
use crate::shapes::Dim;

/// The most strides that a long walk over steps is cut into.
const MOST_STRIDES: f32 = 32.0;
/// However slow or glancing the walk, a step is tried this many skins beyond where the wall stopped
/// it. Any less could not be told from backing off.
const PROBE: f32 = 4.0 * BACK_OFF;

/// The ground that a walk starts on.
#[derive(Clone, Copy)]
pub struct Stance<D: Dim> {
    pub point: D::Vector,
    pub normal: D::Vector,
}

impl<D: Dim> Walker<'_, D> {
    /// Walks by the level vector `wish`: along the ground if it has a `stance`, and up steps where
    /// that gets further. A long walk over steps leaves the last stance that it had.
    pub fn walk(
        &mut self,
        start: D::Vector,
        wish: D::Vector,
        stance: &mut Option<Stance<D>>,
    ) -> D::Vector {
        let (limits, first) = (self.limits, self.hits.len());
        let strides = min((wish.length() / limits.stride).ceil(), MOST_STRIDES);
        if strides <= 1.0 || stance.is_none() {
            return self.stride_or_step(start, wish, *stance);
        }
        let (plain, _) = self.stride(start, wish, *stance);
        if self.hits.len() == first || limits.step == 0.0 {
            return plain;
        }

        self.hits.truncate(first);
        let (mut position, part, mut footing) = (start, wish / strides, *stance);
        for _ in 0..strides as u32 {
            let before = position;
            position = self.stride_or_step(position, part, footing);
            let is_stuck = (position - before).dot(part) <= BACK_OFF * limits.skin * part.length();
            // The obstacles were gathered for no steeper a way than this.
            if is_stuck || (position - start).dot(limits.up).abs() > wish.length() + limits.step {
                break;
            }
            let landing = footing
                .and_then(|it| self.settle(position, limits.snap + limits.skin, Some(it.point)));
            position = landing.map_or(position, |(end, _)| end);
            footing = landing.map(|(_, it)| Stance { point: it.hit.point, normal: it.normal });
            *stance = footing.or(*stance);
        }
        position
    }

    fn stride_or_step(
        &mut self,
        start: D::Vector,
        mut wish: D::Vector,
        stance: Option<Stance<D>>,
    ) -> D::Vector {
        let first = self.hits.len();
        let (plain, walls) = self.stride(start, wish, stance);
        let (up, skin) = (self.limits.up, self.limits.skin);
        let Some(Stance { point: base, .. }) =
            stance.filter(|_| !walls.normals().is_empty() && self.limits.step > 0.0)
        else {
            return plain;
        };
        let mut inwards = Planes::default();
        for inward in walls.normals().iter().filter_map(|&wall| self.level_part(-wall).direction())
        {
            wish += inward * max(PROBE * skin - (start + wish - plain).dot(inward), 0.0);
            inwards.push(inward);
        }
        let gains = |position: D::Vector| {
            inwards
                .normals()
                .iter()
                .any(|&inward| (position - plain).dot(inward) > 0.5 * PROBE * skin)
        };

        let second = self.hits.len();
        let below_base = (base - start).dot(up) + self.limits.depth + skin;
        let raised = self.advance(start, up * (self.limits.step + max(below_base, 0.0)));
        let (over, _) = self.stride(raised, wish, None);
        let stepped = gains(over)
            .then(|| self.settle(over, (raised - start).length() + skin, Some(base)))
            .flatten()
            .filter(|(end, footing)| gains(*end) && self.is_within_a_step(footing.hit.point, base));
        self.hits.drain(if stepped.is_some() { first..second } else { second..self.hits.len() });
        stepped.map_or(plain, |(end, _)| end)
    }

    /// Follows gentle slopes at the speed of `wish`, and goes round all else as if it were upright.
    /// Gives the new position, and the walls that were met.
    fn stride(
        &mut self,
        mut position: D::Vector,
        mut wish: D::Vector,
        stance: Option<Stance<D>>,
    ) -> (D::Vector, Planes<D::Vector>) {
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
        (position, walls)
    }
}

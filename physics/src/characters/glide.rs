//! The usual pass: a short walk over ground that stands still, with nothing else near.
//!
//! It needs no cast. The character is put where it wants to be, and then at the right height over
//! what is nearest. Whatever is not gentle ground there sends it the long way instead.

use super::ground::SETTLED;
use super::obstacles::ObstacleKind;
use super::plan::Plan;
use super::walker::{Footing, STOP, TOUCHING, Walker};
use crate::math::{Coordinates, min};
use crate::shapes::Dim;

/// Two normals whose product is above this are those of one face.
const SAME_FACE: f32 = 1.0 - 1e-6;

/// How often its height is mended. In a hollow, the first correction brings another face nearer.
const CORRECTIONS: usize = 2;

impl<D: Dim> Walker<'_, D> {
    /// Where a walk by the `level` vector ends, if it is that simple.
    pub fn glide(&self, plan: &Plan<D>, level: D::Vector) -> Option<(D::Vector, Footing<D>)> {
        let (limits, length) = (self.limits, level.length());
        let stood = plan.stood.filter(|it| {
            self.is_gentle(it.normal) && length <= limits.stride && plan.skid == D::Vector::ZERO
        })?;
        let body = plan.ride?.body;
        let sloped = level - limits.up * (level.dot(stood.normal) / stood.normal.dot(limits.up));
        let mut position = plan.start + sloped.direction().unwrap_or_default() * length;

        let (mut found, clearance) = (None, TOUCHING + 2.0 * length / limits.skin);
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let Some(nearest) = self.nearest(position, index, clearance) else { continue };
            let is_ground = (obstacle.body, obstacle.part, obstacle.kind)
                == (body, stood.part, ObstacleKind::Fixed);
            if !is_ground || found.replace(nearest).is_some() {
                return None;
            }
        }

        // How far it must rise to stand as `settle` would leave it.
        let shortfall = |normal: D::Vector, gap: f32| {
            self.is_gentle(normal).then(|| {
                (STOP * limits.skin - gap) / normal.dot(limits.up) + (1.0 - STOP) * limits.skin
            })
        };
        let ((mut hit, mut gap), settled) = (found?, SETTLED * limits.skin);
        let (mut rise, mut risen) = (shortfall(hit.normal, gap)?, 0.0);
        for _ in 0..CORRECTIONS {
            if rise.abs() <= settled {
                break;
            }
            risen += rise;
            if risen > min(length, limits.step) || -risen > min(length, limits.snap) {
                return None;
            }
            position += limits.up * rise;
            (hit, gap) = self.nearest(position, hit.obstacle, TOUCHING)?;
            rise = shortfall(hit.normal, gap)?;
        }
        if rise.abs() > settled {
            return None;
        }
        let normal = match hit.normal.dot(stood.normal) > SAME_FACE {
            _ if !self.is_walkable(&hit, Some(stood.point)) => return None,
            true => hit.normal,
            false => self.tread(position, &hit, Some(stood.point))?,
        };
        Some((position, Footing { hit, normal }))
    }
}

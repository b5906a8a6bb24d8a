//! A body's move as a moving level sees it.
//!
//! A mesh has no thickness to push a body back out of. So what rides on one is swept as it is
//! against static geometry, in the frame of the level.

use crate::bodies::{Geometry, Motion};
use crate::map::Map;
use crate::math::{Coordinates, clamp};
use crate::shapes::Dim;

/// The most straight legs that stand for the arc which a turn makes of a path.
const MOST_LEGS: f32 = 16.0;

/// How far one level moves and turns in this pass.
#[derive(Clone, Copy, Debug)]
pub struct LevelMove<D: Dim> {
    body: u32,
    centre: D::Vector,
    travel: D::Vector,
    turn: D::Angular,
}

/// The move of each moving level, lowest index first.
#[derive(Debug, Default)]
pub struct LevelMoves<D: Dim>(Vec<LevelMove<D>>);

impl<D: Dim> LevelMoves<D> {
    pub(super) fn collect(&mut self, map: &Map<D>, geometry: &Geometry<D>, motion: &Motion<D>) {
        self.0.clear();
        self.0.extend(map.levels.bodies().map(|body| LevelMove {
            body,
            centre: geometry.centre(body as usize),
            travel: motion.delta_position[body as usize].get(),
            turn: motion.delta_rotation[body as usize].get(),
        }));
    }

    pub(super) fn of(&self, level: u32) -> &LevelMove<D> {
        &self.0[self.0.partition_point(|it| it.body < level)]
    }
}

impl<D: Dim> LevelMove<D> {
    /// The legs of a `shift` from `start`, were the level to stand still. They stray from the true
    /// path by about `tolerance` at most.
    pub(super) fn legs(
        &self,
        start: D::Vector,
        shift: D::Vector,
        tolerance: f32,
    ) -> impl Iterator<Item = D::Vector> + Clone {
        let (arm, travel, angle) = (start - self.centre, shift - self.travel, self.turn.length());
        // A curve strays from its chord by an eighth of its second derivative.
        let bend = angle * (angle * arm.length() + 2.0 * travel.length()) / 8.0;
        let count = clamp((bend / tolerance).sqrt().ceil(), 1.0, MOST_LEGS);
        let offset = move |leg: u8| {
            let time = f32::from(leg) / count;
            let turned = D::turned(D::NO_ROTATION, self.turn * time);
            (D::unrotate(turned, arm) - arm) + D::unrotate(turned, travel * time)
        };
        (0..count as u8).map(move |leg| offset(leg + 1) - offset(leg))
    }

    /// What a vector of the level's becomes by the end of its move.
    pub(super) fn carry(&self, vector: D::Vector) -> D::Vector {
        D::rotate(D::turned(D::NO_ROTATION, self.turn), vector)
    }
}

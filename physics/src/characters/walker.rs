//! One character among its obstacles: what it would meet, and how near it is.
//!
//! Gaps are shares of the skin. A move stops at [`STOP`], then backs off by [`BACK_OFF`], and the
//! character stands a whole skin above its ground. So a move along a surface starts clear of it,
//! and neither rounding nor the seam between two tiles can stop it.

use super::obstacles::{Environment, Obstacle};
use crate::math::{Aabb, Coordinates, Pose};
use crate::shapes::{Dim, Placed, Separation, Start, cast, separation};

/// The gap at which a move stops.
pub const STOP: f32 = 0.75;
/// How much further it then steps back.
pub const BACK_OFF: f32 = 0.1;
/// The gap below which the character is pushed out.
pub const TOO_NEAR: f32 = 0.5;
/// The gap within which it touches something, as far as events go.
pub const TOUCHING: f32 = 1.5;

/// A character's limits, in world units.
#[derive(Clone, Copy)]
pub struct Limits<D: Dim> {
    /// A unit vector.
    pub up: D::Vector,
    /// The cosine of the steepest ground.
    pub steepest: f32,
    pub step: f32,
    pub snap: f32,
    pub skin: f32,
    /// How far the lowest point of the collider is below the character's position.
    pub depth: f32,
}

/// Where a move meets an obstacle.
#[derive(Clone, Copy, Debug)]
pub struct CastHit<D: Dim> {
    /// The obstacle's position in the list.
    pub obstacle: usize,
    pub fraction: f32,
    pub point: D::Vector,
    /// Out of the obstacle.
    pub normal: D::Vector,
}

/// A place to stand.
#[derive(Clone, Copy, Debug)]
pub struct Footing<D: Dim> {
    pub hit: CastHit<D>,
    /// Out of the ground, which on an edge is not the hit's normal.
    pub normal: D::Vector,
}

pub struct Walker<'a, D: Dim> {
    pub environment: &'a Environment<'a, D>,
    pub body: usize,
    pub limits: Limits<D>,
    /// The box round the collider, from the character's position.
    pub bounds: Aabb<D>,
    pub obstacles: &'a [Obstacle<D>],
    /// What the moves so far have met.
    pub hits: &'a mut Vec<CastHit<D>>,
}

impl<'a, D: Dim> Walker<'a, D> {
    /// The first of the `wanted` obstacles that a move from `position` meets.
    pub fn cast(
        &self,
        position: D::Vector,
        travel: D::Vector,
        wanted: impl Fn(&Obstacle<D>) -> bool,
    ) -> Option<CastHit<D>> {
        let stop = STOP * self.limits.skin;
        let path = self.surroundings(position, self.limits.skin).swept(travel);
        let mut first: Option<CastHit<D>> = None;
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            if !(wanted(obstacle) && obstacle.aabb.meets(&path)) {
                continue;
            }
            let (own, other) = (self.own(position, obstacle), self.environment.placed(obstacle));
            let Some(hit) = cast(own, travel, other, stop, Start::HitIfApproaching) else {
                continue;
            };
            // An earlier move of this pass may have entered a one-way platform from its open side.
            let is_in = || obstacle.one_way.is_some() && separation(own, other, 0.0).is_some();
            if first.is_none_or(|first| hit.fraction < first.fraction)
                && obstacle.is_solid_towards(hit.normal)
                && !is_in()
            {
                let (fraction, point, normal) = (hit.fraction, hit.point, hit.normal);
                first = Some(CastHit { obstacle: index, fraction, point, normal });
            }
        }
        first
    }

    /// How far a move from `position` gets, without sliding.
    pub fn advance(&self, position: D::Vector, travel: D::Vector) -> D::Vector {
        position + travel * self.cast(position, travel, |_| true).map_or(1.0, |hit| hit.fraction)
    }

    /// The gap to an obstacle's solid side, if it is at most `skins` times the skin.
    pub fn gap(
        &self,
        position: D::Vector,
        obstacle: &Obstacle<D>,
        skins: f32,
    ) -> Option<Separation<D>> {
        let within = skins * self.limits.skin;
        if !obstacle.aabb.meets(&self.surroundings(position, within)) {
            return None;
        }
        separation(self.own(position, obstacle), self.environment.placed(obstacle), within)
            .filter(|gap| obstacle.is_solid_towards(-gap.normal))
    }

    /// The part of a vector that is at right angles to up.
    pub fn level_part(&self, vector: D::Vector) -> D::Vector {
        vector - self.limits.up * vector.dot(self.limits.up)
    }

    fn surroundings(&self, position: D::Vector, margin: f32) -> Aabb<D> {
        Aabb { low: self.bounds.low + position, high: self.bounds.high + position }.grown(margin)
    }

    fn own(&self, position: D::Vector, obstacle: &Obstacle<D>) -> Placed<'a, D> {
        let geometry = self.environment.context.geometry;
        let part = &geometry.properties[self.body].collider_def.parts[obstacle.own_part];
        part.placed(&Pose { position, rotation: geometry.rotations[self.body] })
    }
}

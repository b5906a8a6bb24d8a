//! One character among its obstacles: what it would meet, and how near it is.
//!
//! Gaps are shares of the skin. A move stops at [`STOP`], then backs off by [`BACK_OFF`], and the
//! character stands a whole skin above its ground. So a move along a surface starts clear of it,
//! and neither rounding nor the seam between two tiles can stop it.

use super::obstacles::{Environment, Obstacle, ObstacleKind};
use crate::math::{Aabb, Coordinates, Pose};
use crate::shapes::{Dim, Hit, Placed, Separation, Start, cast, element_separation, separation};

/// The gap at which a move stops.
pub const STOP: f32 = 0.75;
/// How much further it then steps back.
pub const BACK_OFF: f32 = 0.1;
/// The gap below which the character is pushed out.
pub const TOO_NEAR: f32 = 0.5;
/// The gap within which it touches something, as far as events go.
pub const TOUCHING: f32 = 1.5;

/// A move shorter than this is not made.
const SHORTEST: f32 = 1e-3;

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
    /// The longest walk that is short for its size.
    pub stride: f32,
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
    /// If that is a mesh, the element.
    pub element: u32,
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
    /// Whether it leaves the sides of dynamic bodies to the solver, which shares out the momentum.
    pub plows: bool,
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
                && !(self.plows
                    && obstacle.kind == ObstacleKind::Loose
                    && hit.normal.dot(self.limits.up) < self.limits.steepest)
                && !is_in()
            {
                let Hit { fraction, point, normal, element } = hit;
                first = Some(CastHit { obstacle: index, fraction, point, normal, element });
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
        self.element_gap(position, obstacle, skins).map(|(gap, _)| gap)
    }

    /// The same for the obstacle at `index`: where it is nearest, and the distance.
    pub fn nearest(
        &self,
        position: D::Vector,
        index: usize,
        skins: f32,
    ) -> Option<(CastHit<D>, f32)> {
        let (gap, element) = self.element_gap(position, &self.obstacles[index], skins)?;
        Some((
            CastHit {
                obstacle: index,
                fraction: 0.0,
                point: gap.point,
                normal: -gap.normal,
                element,
            },
            gap.distance,
        ))
    }

    /// Whether a move is too short to be made.
    pub fn is_negligible(&self, travel: D::Vector) -> bool {
        travel.length() < SHORTEST * self.limits.skin
    }

    /// How far it steps back from a hit. A dynamic body may lean on the character with no gap, and
    /// must not drive it back.
    pub fn back_off(&self, hit: &CastHit<D>) -> f32 {
        let is_loose = self.obstacles[hit.obstacle].kind == ObstacleKind::Loose;
        if is_loose { 0.0 } else { BACK_OFF * self.limits.skin }
    }

    /// The part of a vector that is at right angles to up.
    pub fn level_part(&self, vector: D::Vector) -> D::Vector {
        vector - self.limits.up * vector.dot(self.limits.up)
    }

    fn element_gap(
        &self,
        position: D::Vector,
        obstacle: &Obstacle<D>,
        skins: f32,
    ) -> Option<(Separation<D>, u32)> {
        let within = skins * self.limits.skin;
        if !obstacle.aabb.meets(&self.surroundings(position, within)) {
            return None;
        }
        element_separation(self.own(position, obstacle), self.environment.placed(obstacle), within)
            .filter(|(gap, _)| obstacle.is_solid_towards(-gap.normal))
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

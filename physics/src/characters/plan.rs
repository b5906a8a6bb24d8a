//! What one character sets out to do in a pass, before it has met anything.

use super::obstacles::{Environment, ObstacleSearch};
use super::walker::{Limits, STOP};
use crate::bodies::{Flags, ForceFields};
use crate::components::{Character, Ground, LEVEL};
use crate::math::{Aabb, Coordinates, max, min};
use crate::shapes::Dim;

/// A slope exactly at the limit is ground, whichever way its normal was rounded.
const SLOPE_ROUNDING: f32 = 1e-4;
/// Dynamic ground that is slower than this, in metres a second, is at rest: following its tremor
/// would keep it awake.
const TREMOR: f32 = 0.02;
/// The skins that the region of a pass has to spare, for backing off and for finding what touches.
const SPARE_SKINS: f32 = 8.0;

/// How the ground moves a character in one pass.
#[derive(Clone, Copy)]
pub struct Ride<D: Dim> {
    pub body: usize,
    /// With the ground's body.
    pub carry: D::Vector,
    /// Along a conveyor.
    pub belt: D::Vector,
    pub spin: D::Angular,
}

pub struct Plan<D: Dim> {
    pub body: usize,
    pub start: D::Vector,
    pub limits: Limits<D>,
    /// The box round the collider, from the character's position.
    pub bounds: Aabb<D>,
    /// Its ground, unless it is leaving that.
    pub stood: Option<Ground<D>>,
    pub ride: Option<Ride<D>>,
    /// The move that it wants.
    pub wish: D::Vector,
    /// The moves that its momentum makes: through the air, and along the ground.
    pub fall: D::Vector,
    pub skid: D::Vector,
    /// The velocity that gravity and water add.
    pub pull: D::Vector,
    /// Its velocity as the pass starts.
    pub incoming: D::Vector,
    /// How far it may be pushed out of things.
    pub allowance: f32,
    /// All that it can reach, and the part of that in which it can meet another character.
    pub region: Aabb<D>,
    pub peer_region: Aabb<D>,
}

impl<D: Dim> Plan<D> {
    pub fn search(&self) -> ObstacleSearch<D> {
        let ride = self.ride.map(|ride| (ride.body, ride.carry));
        ObstacleSearch { body: self.body, region: self.region, ride, gap: STOP * self.limits.skin }
    }
}

impl<D: Dim> Environment<'_, D> {
    /// Leaves the character with no ground, and the momentum that it would end the pass with.
    pub fn plan(
        &self,
        body: usize,
        character: &mut Character<D>,
        fields: &ForceFields<D>,
    ) -> Plan<D> {
        let (geometry, params) = (self.context.geometry, self.context.params);
        let (start, limits, seconds) =
            (geometry.centre(body), self.limits(body, character), params.seconds);
        let (up, skin) = (limits.up, limits.skin);
        let teleported = geometry.flags[body].has(Flags::FRESH);
        let is_below = |ground: &Ground<D>| ground.normal.dot(up) > 0.0 && ground.point.is_finite();
        let stood = character.ground.take().filter(|ground| !teleported && is_below(ground));
        let ride = stood.and_then(|ground| self.ride(&ground, start - up * limits.depth, up));
        let (carry, belt) = ride.map(|ride| (ride.carry, ride.belt)).unwrap_or_default();

        let momentum = character.momentum;
        let pull = self.pull(body, character, fields);
        let wish = character.desired_velocity * seconds + std::mem::take(&mut character.nudge);
        let (mut fall, mut skid) =
            ((momentum + pull * 0.5) * seconds + up * wish.dot(up), D::Vector::ZERO);
        let lift = max((momentum * seconds + wish).dot(up), fall.dot(up));
        let stood = stood.filter(|_| lift <= LEVEL * (wish.length() + momentum.length() * seconds));
        if stood.is_some() {
            let level = momentum - up * momentum.dot(up);
            let speed = max(level.length() - character.braking * params.metre * seconds, 0.0);
            character.momentum = level.direction().unwrap_or_default() * speed;
            (fall, skid) = (D::Vector::ZERO, (level + character.momentum) * (0.5 * seconds));
        }
        character.momentum += pull;

        // Whatever way the moves turn, together they are no longer than this.
        let allowance = geometry.properties[body].inner_radius;
        let own = wish.length() + fall.length() + skid.length();
        let (lengths, spare) = (carry.length() + belt.length() + own, SPARE_SKINS * skin);
        let strides = if lengths > limits.stride { 2.0 } else { 1.0 };
        let vertical = (1.0 + strides) * limits.step + strides * limits.snap;
        let bounds = self.bounds(body);
        let placed = Aabb::<D> { low: bounds.low + start, high: bounds.high + start };
        let region = placed.grown(lengths + 2.0 * allowance + vertical + spare);
        // Two that approach each other may each close half of the gap.
        let reach = lengths + min(own, allowance) + spare;
        let peer_region: Aabb<D> = placed.grown(reach).swept(up * vertical).swept(up * -vertical);
        let peer_region = Aabb {
            low: peer_region.low.zip(region.low, max),
            high: peer_region.high.zip(region.high, min),
        };
        let carried = Some(character.carried).filter(|it| it.is_finite()).unwrap_or_default();
        let incoming = momentum + carried;
        Plan {
            body,
            start,
            limits,
            bounds,
            stood,
            ride,
            wish,
            fall,
            skid,
            pull,
            incoming,
            allowance,
            region,
            peer_region,
        }
    }

    /// The velocity that gravity adds in this pass, and for a character with a mass the water.
    fn pull(&self, body: usize, character: &Character<D>, fields: &ForceFields<D>) -> D::Vector {
        let (geometry, params) = (self.context.geometry, self.context.params);
        let (gravity, scale, seconds) = (
            fields.gravity_at(geometry.centre(body)),
            geometry.properties[body].body_def.gravity_scale,
            params.seconds,
        );
        let pull = gravity * (scale * seconds);
        let Some(mass) = character.mass.filter(|_| !fields.waters.is_empty()) else { return pull };
        let halfway = geometry.pose(body).shifted(character.momentum * (0.5 * seconds));
        let buoyancy =
            fields.waters.act_on(geometry, (body, mass), halfway, gravity * scale, params);
        buoyancy.map_or(pull, |water| {
            // The drag is stepped implicitly.
            let drag = water.damping * seconds;
            (pull + water.force * (seconds / mass) - character.momentum * drag) / (1.0 + drag)
        })
    }

    /// The box round a character's collider, from its position.
    pub fn bounds(&self, body: usize) -> Aabb<D> {
        let start = self.context.geometry.centre(body);
        let all = self.pieces(body).fold(Aabb::of_ball(start, 0.0), |all, piece| {
            all.union(&piece.placed.shape.aabb(&piece.placed.pose))
        });
        Aabb { low: all.low - start, high: all.high - start }
    }

    pub fn limits(&self, body: usize, character: &Character<D>) -> Limits<D> {
        let (geometry, metre) = (self.context.geometry, self.context.params.metre);
        let (start, up) =
            (geometry.centre(body), character.up.direction().unwrap_or(D::Vector::unit(1)));
        let depths = self.pieces(body).map(|piece| {
            let pose = piece.placed.pose;
            let down = D::unrotate(pose.rotation, -up);
            piece.placed.shape.support(down).dot(down) + (start - pose.position).dot(up)
        });
        Limits {
            up,
            steepest: libm::cosf(character.slope_limit) - SLOPE_ROUNDING,
            step: character.step_height * metre,
            snap: character.snap_distance * metre,
            skin: character.skin * metre,
            depth: depths.reduce(max).unwrap_or(0.0),
            stride: max(0.5 * geometry.properties[body].inner_radius, character.skin * metre),
        }
    }

    pub fn ride(&self, ground: &Ground<D>, foot: D::Vector, up: D::Vector) -> Option<Ride<D>> {
        let (geometry, params) = (self.context.geometry, self.context.params);
        let body = geometry.index_of(ground.entity)?;
        let part =
            geometry.properties[body].parts().get(ground.part).filter(|part| !part.sensor)?;
        let placed = part.placed(&geometry.origin(body));
        let element = part.materials.as_ref().and_then(|_| placed.element_near(foot));
        let material = part.material(element.map_or(0, |element| part.material_number(element)));
        let belt = D::rotate(placed.pose.rotation, material.surface_velocity) * params.seconds;
        let belt = belt - ground.normal * belt.dot(ground.normal);
        let (carry, axis) = (self.travel(body, foot), D::about(up));
        if geometry.flags[body].has(Flags::DYNAMIC)
            && carry.length() < TREMOR * params.metre * params.seconds
        {
            return Some(Ride { body, carry: D::Vector::ZERO, belt, spin: D::Angular::ZERO });
        }
        Some(Ride { body, carry, belt, spin: axis * axis.dot(self.motion.spin(body)) })
    }
}

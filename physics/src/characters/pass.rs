//! One character's pass, from what it wants to how it moves.

use super::moves::Stance;
use super::obstacles::{Environment, Obstacle, ObstacleKind, ObstacleSearch};
use super::walker::{CastHit, Limits, STOP, TOO_NEAR, TOUCHING, Walker};
use crate::bodies::{Flags, ForceFields};
use crate::components::{Character, Ground};
use crate::math::{Aabb, Coordinates, max};
use crate::shapes::Dim;

/// A slope exactly at the limit is ground, whichever way its normal was rounded.
const SLOPE_ROUNDING: f32 = 1e-4;
/// A move that rises by less than this share of its length is level.
const LEVEL: f32 = 1e-3;
/// Dynamic ground that is slower than this, in metres a second, is at rest: following its tremor
/// would keep it awake.
const TREMOR: f32 = 0.02;
/// The skins that the region of a pass has to spare, for backing off and for finding what touches.
const SPARE_SKINS: f32 = 8.0;

/// Something that a character touches, or was stopped by.
#[derive(Clone, Copy, Debug)]
pub struct Block<D: Dim> {
    /// The character, and the other body.
    pub bodies: [usize; 2],
    /// From the character to the other body.
    pub normal: D::Vector,
    pub point: D::Vector,
    /// How it pushes a dynamic body.
    pub push: Option<Push<D>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Push<D: Dim> {
    /// A unit vector.
    pub direction: D::Vector,
    /// The speed that the body is to be brought up to.
    pub speed: f32,
    pub most_impulse: f32,
}

/// What one thread works with, kept so that a pass allocates nothing.
#[derive(Default)]
pub struct MoveBuffers<D: Dim> {
    bodies: Vec<u32>,
    obstacles: Vec<Obstacle<D>>,
    hits: Vec<CastHit<D>>,
    pub blocks: Vec<Block<D>>,
}

/// How the ground moves a character in one pass.
#[derive(Clone, Copy)]
struct Ride<D: Dim> {
    body: usize,
    /// With the ground's body.
    carry: D::Vector,
    /// Along a conveyor.
    belt: D::Vector,
    spin: D::Angular,
}

impl<D: Dim> Environment<'_, D> {
    /// Works out the velocity and spin that take a character to where it ends this pass.
    pub fn move_character(
        &self,
        body: usize,
        character: &mut Character<D>,
        fields: &ForceFields<D>,
        scratch: &mut MoveBuffers<D>,
    ) -> (D::Vector, D::Angular) {
        let (geometry, seconds) = (self.context.geometry, self.context.params.seconds);
        let (start, limits) = (geometry.centre(body), self.limits(body, character));
        let Limits { up, skin, .. } = limits;
        let teleported = geometry.flags[body].has(Flags::FRESH);
        let is_below = |ground: &Ground<D>| ground.normal.dot(up) > 0.0 && ground.point.is_finite();
        let stood = character.ground.take().filter(|ground| !teleported && is_below(ground));
        let ride = stood.and_then(|ground| self.ride(&ground, start - up * limits.depth, up));
        let (carry, belt) = ride.map(|ride| (ride.carry, ride.belt)).unwrap_or_default();

        let pull =
            fields.gravity_at(start) * (geometry.properties[body].body_def.gravity_scale * seconds);
        let wish = character.desired_velocity * seconds + std::mem::take(&mut character.nudge);
        let mut fall = (character.momentum + pull * 0.5) * seconds + up * wish.dot(up);
        let lift = max((character.momentum * seconds + wish).dot(up), fall.dot(up));
        let stood = stood.filter(|_| lift <= LEVEL * wish.length());
        if stood.is_some() {
            fall = character.momentum * seconds;
            fall -= up * fall.dot(up);
        }
        character.momentum += pull;

        // Whatever way the moves turn, together they are no longer than this.
        let mut allowance = geometry.properties[body].inner_radius;
        let lengths = carry.length() + belt.length() + wish.length() + fall.length();
        let reach = lengths + allowance + 2.0 * limits.step + limits.snap + SPARE_SKINS * skin;
        let bounds = self.pieces(body).fold(Aabb::of_ball(start, 0.0), |all, piece| {
            all.union(&piece.placed.shape.aabb(&piece.placed.pose))
        });
        let mut search = ObstacleSearch {
            body,
            region: bounds.grown(reach),
            ride: ride.map(|ride| (ride.body, ride.carry)),
            gap: STOP * skin,
        };
        let MoveBuffers { bodies, obstacles, hits, blocks } = scratch;
        self.gather(&search, bodies, obstacles);
        let shovers = obstacles.iter().filter(|it| {
            it.kind == ObstacleKind::Moving && Some(it.body) != ride.map(|ride| ride.body)
        });
        let shove = shovers.map(|it| self.travel(it.body, start).length()).fold(0.0, max);
        if shove > 0.0 {
            (allowance, search.region) = (allowance + shove, search.region.grown(shove));
            self.gather(&search, bodies, obstacles);
        }
        hits.clear();
        let bounds = Aabb { low: bounds.low - start, high: bounds.high - start };
        let mut walker = Walker { environment: self, body, limits, bounds, obstacles, hits };

        let mut position = walker.shift(start, carry);
        let stance =
            stood.map(|ground| Stance { point: ground.point + carry, normal: ground.normal });
        position = walker.push_out(position, allowance, fall + walker.level_part(wish));
        // A walk keeps its length along a slope, so the belt's is given in full.
        let along_belt = walker.level_part(belt).direction().unwrap_or_default() * belt.length();
        let level = walker.level_part(wish) + along_belt;
        position = walker.walk(position, level, stance);
        if ride.is_some_and(|ride| self.drops_through(body, ride.body, stood)) {
            // The platform is no obstacle now. Once in it, the character falls on by itself.
            position = walker.advance(position, up * (-2.0 * TOUCHING * skin));
        }
        let lands = |walker: &Walker<D>, position, hit: &CastHit<D>| {
            fall.dot(up) <= 0.0 && walker.tread(position, hit, None).is_some()
        };
        let (mut position, planes) = walker.slide(position, fall, |_| true, lands);
        character.momentum = planes.clip(character.momentum) + (carry + belt) / seconds;

        let rise = (character.momentum * seconds + wish).dot(up) - LEVEL * wish.length();
        let depth = if stood.is_some() { limits.snap + skin } else { TOO_NEAR * skin };
        let landing = walker.settle(position, depth, stance.map(|stance| stance.point));
        if let Some((end, footing)) = landing {
            let Obstacle { body: ground, part, .. } = walker.obstacles[footing.hit.obstacle];
            let point = footing.hit.point;
            if stood.is_some() || rise <= self.travel(ground, point).dot(up) {
                let (entity, normal) = (geometry.entities[ground], footing.normal);
                character.ground = Some(Ground { entity, part, point, normal });
                (position, character.momentum) = (end, D::Vector::ZERO);
            }
        }

        let most_impulse = character.push_force * self.context.params.metre * seconds;
        walker.report(position, (level + carry) / seconds, most_impulse, blocks);
        character.velocity = (position - start - carry - belt) / seconds;
        ((position - start) / seconds, ride.map(|ride| ride.spin).unwrap_or_default())
    }

    fn limits(&self, body: usize, character: &Character<D>) -> Limits<D> {
        let (metre, start) = (self.context.params.metre, self.context.geometry.centre(body));
        let up = character.up.direction().unwrap_or(D::Vector::unit(1));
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
        }
    }

    fn ride(&self, ground: &Ground<D>, foot: D::Vector, up: D::Vector) -> Option<Ride<D>> {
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

    fn drops_through(&self, body: usize, ground: usize, stood: Option<Ground<D>>) -> bool {
        let geometry = self.context.geometry;
        let parts = geometry.properties[ground].parts();
        geometry.is_dropping(body) && stood.is_some_and(|stood| parts[stood.part].one_way)
    }
}

impl<D: Dim> Walker<'_, D> {
    /// Adds all that stopped the character in this pass, or that it ends up against. It pushes the
    /// dynamic bodies that stood in the way of its level `velocity`.
    fn report(
        &self,
        position: D::Vector,
        velocity: D::Vector,
        most_impulse: f32,
        blocks: &mut Vec<Block<D>>,
    ) {
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let bodies = [self.body, obstacle.body];
            let hit = self.hits.iter().find(|hit| hit.obstacle == index);
            if let Some(hit) = hit {
                let pushes = obstacle.kind == ObstacleKind::Loose && !self.is_gentle(hit.normal);
                let direction = self.level_part(-hit.normal).direction().filter(|_| pushes);
                let push = direction
                    .map(|direction| Push {
                        direction,
                        speed: velocity.dot(direction),
                        most_impulse,
                    })
                    .filter(|push| push.speed > 0.0);
                blocks.push(Block { bodies, normal: -hit.normal, point: hit.point, push });
            } else if let Some(gap) = self.gap(position, obstacle, TOUCHING)
                && (obstacle.one_way.is_none() || gap.distance >= 0.0)
            {
                blocks.push(Block { bodies, normal: gap.normal, point: gap.point, push: None });
            }
        }
    }
}

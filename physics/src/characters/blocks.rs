//! What a character has touched or hit in a pass, and how hard.

use super::obstacles::{Obstacle, ObstacleKind};
use super::planes::Planes;
use super::walker::{CastHit, Footing, TOUCHING, Walker};
use crate::bodies::{Geometry, Motion, TouchedPart};
use crate::components::Character;
use crate::events::ContactPair;
use crate::math::{Coordinates, clamp, max, min};
use crate::shapes::Dim;

/// What nears a character by more than this share of its skin in a pass is about to hit it.
const APPROACHING: f32 = 0.05;

/// Something that a character touches, or was stopped by.
#[derive(Clone, Copy, Debug)]
pub struct Block<D: Dim> {
    pub pair: ContactPair<D>,
    /// False if the two have yet to hit: their contact is to begin with the speed and impulse of that.
    pub begins: bool,
    pub push: Option<Push<D>>,
}

/// How a character pushes a dynamic body.
#[derive(Clone, Copy, Debug)]
pub struct Push<D: Dim> {
    body: usize,
    /// A unit vector.
    direction: D::Vector,
    /// The speed that the body is to be brought up to.
    speed: f32,
    most_impulse: f32,
}

/// How a character has moved in a pass.
pub struct Meeting<D: Dim> {
    pub moved: D::Vector,
    pub footing: Option<Footing<D>>,
    /// Whether it started on the ground.
    pub stood: bool,
    /// Its velocity at the start, and what gravity adds to that.
    pub incoming: D::Vector,
    pub pull: D::Vector,
    /// The level velocity that it wants.
    pub walk: D::Vector,
}

impl<D: Dim> Walker<'_, D> {
    /// Adds all that stopped the character in this pass, or that it ends up against. Gives the
    /// surfaces among them that would hold it against a push.
    pub fn report(
        &self,
        position: D::Vector,
        meeting: &Meeting<D>,
        character: &mut Character<D>,
        blocks: &mut Vec<Block<D>>,
    ) -> Planes<D::Vector> {
        let (geometry, params) =
            (self.environment.context.geometry, self.environment.context.params);
        let mass = character.mass.unwrap_or(geometry.properties[self.body].nominal_mass);
        let mut supports = Planes::default();
        meeting.footing.iter().for_each(|_| supports.push(self.limits.up));
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let ground = meeting.footing.map(|it| it.hit).filter(|hit| hit.obstacle == index);
            let hits = self.hits.iter().copied().filter(|hit| hit.obstacle == index).chain(ground);
            let hardest = hits
                .clone()
                .map(|hit| (hit, self.speed(&hit, meeting)))
                .reduce(|a, b| if b.1 > a.1 { b } else { a });
            let near = || {
                let (hit, gap) = self.nearest(position, index, TOUCHING)?;
                (obstacle.one_way.is_none() || gap >= 0.0).then_some((hit, 0.0))
            };
            let Some((hit, speed)) = hardest.or_else(near) else { continue };
            let theirs = self.velocity_of(obstacle, hit.point);
            let approach = (theirs * params.seconds - meeting.moved).dot(hit.normal);

            let is_loose = obstacle.kind == ObstacleKind::Loose;
            let mut pair = self.pair(&hit);
            (pair.speed, pair.blocking) = (speed, true);
            if obstacle.kind == ObstacleKind::Peer && speed > 0.0 {
                // Each of the two reports its own share.
                let own = clamp(-meeting.incoming.dot(hit.normal), 0.0, speed);
                pair.impulse = mass * own * own / speed;
            } else if !is_loose || ground.is_some() {
                pair.impulse = mass * speed;
            }
            if meeting.stood
                && let Some(ground) = ground
            {
                pair.impulse += mass * max(-meeting.pull.dot(ground.normal), 0.0);
            }
            for wall in hits
                .chain(hardest.is_none().then_some(hit))
                .filter(|hit| !self.is_gentle(hit.normal))
            {
                if !is_loose {
                    supports.push(wall.normal);
                }
                if hardest.is_some() {
                    let lag = (theirs - character.carried - character.momentum).dot(wall.normal);
                    character.carried += wall.normal * max(lag, 0.0);
                }
            }

            let pushes = is_loose && hardest.is_some() && !self.is_gentle(hit.normal);
            let push =
                self.level_part(-hit.normal).direction().filter(|_| pushes).map(|direction| Push {
                    body: obstacle.body,
                    direction,
                    speed: meeting.walk.dot(direction),
                    most_impulse: character.push_force * params.metre * params.seconds,
                });
            let begins = hardest.is_some() || approach <= APPROACHING * self.limits.skin;
            blocks.push(Block { pair, begins, push: push.filter(|push| push.speed > 0.0) });
        }
        supports
    }

    /// How fast the character ran into something.
    fn speed(&self, hit: &CastHit<D>, meeting: &Meeting<D>) -> f32 {
        let theirs = self.velocity_of(&self.obstacles[hit.obstacle], hit.point);
        let speed = (theirs - meeting.incoming).dot(hit.normal);
        if meeting.stood {
            let is_footing = meeting
                .footing
                .is_some_and(|it| it.hit.obstacle == hit.obstacle && it.hit.point == hit.point);
            return if is_footing || self.is_gentle(hit.normal) { 0.0 } else { max(speed, 0.0) };
        }
        let (gain, seconds) =
            (max(-meeting.pull.dot(hit.normal), 0.0), self.environment.context.params.seconds);
        let fallen = max((theirs * seconds - meeting.moved).dot(hit.normal), 0.0);
        clamp(speed + gain, 0.0, (speed * speed + 2.0 * gain / seconds * fallen).sqrt())
    }

    fn velocity_of(&self, obstacle: &Obstacle<D>, point: D::Vector) -> D::Vector {
        match obstacle.kind {
            ObstacleKind::Fixed => D::Vector::ZERO,
            _ => {
                self.environment.travel(obstacle.body, point)
                    / self.environment.context.params.seconds
            }
        }
    }

    fn pair(&self, hit: &CastHit<D>) -> ContactPair<D> {
        let (geometry, obstacle) =
            (self.environment.context.geometry, &self.obstacles[hit.obstacle]);
        let bodies = [self.body, obstacle.body];
        let parts = [(self.body, obstacle.own_part), (obstacle.body, obstacle.part)].map(
            |(body, index)| {
                let part = &geometry.properties[body].collider_def.parts[index];
                TouchedPart::new(index, part, part.shape.as_mesh().map(|_| hit.element))
            },
        );
        ContactPair::new(geometry, bodies, parts, -hit.normal, hit.point)
    }
}

/// Speeds a body up through its centre of mass, so that a crate slides and does not topple. Gives
/// the impulse.
pub fn push<D: Dim>(geometry: &Geometry<D>, motion: &mut Motion<D>, push: Push<D>) -> f32 {
    let Push { body, direction, speed, most_impulse } = push;
    let response = geometry.properties[body].inverse_masses().times(direction);
    let (lag, yields) = (speed - motion.velocity(body).dot(direction), response.dot(direction));
    if lag <= 0.0 || yields <= 0.0 || most_impulse == 0.0 {
        return 0.0;
    }
    // Against a lock that nearly faces it, a push would send the body sideways at any speed.
    let impulse = min(lag / response.length(), most_impulse);
    let velocity = motion.velocity(body) + response * impulse;
    motion.linear[body].velocity.set(velocity);
    motion.mark_written(body);
    impulse
}

//! One character's pass, from what it wants to how it moves.

use super::blocks::{Block, Meeting};
use super::obstacles::{Environment, Obstacle};
use super::plan::Plan;
use super::planes::Planes;
use super::walker::{CastHit, Footing, Limits, TOO_NEAR, TOUCHING, Walker};
use super::walking::Stance;
use crate::components::{Character, Ground, LEVEL};
use crate::math::Coordinates;
use crate::shapes::Dim;

#[derive(Default)]
pub struct MoveBuffers<D: Dim> {
    pub obstacles: Vec<Obstacle<D>>,
    hits: Vec<CastHit<D>>,
    pub blocks: Vec<Block<D>>,
}

/// What a pass makes of a character's body.
#[derive(Default)]
pub struct Outcome<D: Dim> {
    /// These take it to where it ends the pass.
    pub velocity: D::Vector,
    pub spin: D::Angular,
    /// The velocity that gravity adds in the pass.
    pub pull: D::Vector,
    /// Its ground, and all else that it touches and cannot push.
    pub supports: Planes<D::Vector>,
}

impl<D: Dim> Environment<'_, D> {
    /// Carries out a plan among the obstacles in `buffers`.
    pub fn move_character(
        &self,
        plan: &mut Plan<D>,
        character: &mut Character<D>,
        buffers: &mut MoveBuffers<D>,
    ) -> Outcome<D> {
        let (params, MoveBuffers { obstacles, hits, blocks }) = (self.context.params, buffers);
        if character.crushed_by.is_some() {
            self.stay_crushed(plan, character, obstacles);
        }
        let Plan { body, start, limits, bounds, wish, pull, incoming, .. } = *plan;
        let (carry, belt, spin) =
            plan.ride.map(|it| (it.carry, it.belt, it.spin)).unwrap_or_default();
        hits.clear();
        let mut walker =
            Walker { environment: self, body, limits, bounds, obstacles, hits, plows: false };
        // A walk keeps its length along a slope, so the belt's is given in full.
        let along_belt = walker.level_part(belt).direction().unwrap_or_default() * belt.length();
        let level = walker.level_part(wish) + along_belt;

        let (position, footing) = match walker.glide(plan, level) {
            Some((position, footing)) => {
                character.momentum = D::Vector::ZERO;
                (position, Some(footing))
            }
            None => walker.travel(plan, level, character),
        };
        character.ground = footing.map(|Footing { hit, normal }| {
            let Obstacle { body, part, .. } = walker.obstacles[hit.obstacle];
            Ground { entity: self.context.geometry.entities[body], part, point: hit.point, normal }
        });
        if let Some(ground) = character.ground.filter(|_| plan.stood.is_none()) {
            self.land(character, &ground, &limits);
        }
        character.crushed_by = character.crushed_by.or_else(|| walker.crusher(position));

        let velocity = (position - start) / params.seconds;
        character.velocity = (position - start - carry - belt) / params.seconds;
        character.carried =
            (if footing.is_some() { wish + carry + belt } else { wish }) / params.seconds;
        let meeting = Meeting {
            moved: position - start,
            footing,
            stood: plan.stood.is_some(),
            incoming,
            pull,
            walk: (level + carry) / params.seconds,
        };
        let supports = walker.report(position, &meeting, character, blocks);
        Outcome { velocity, spin, pull, supports }
    }

    /// Leaves a character that has come down the momentum with which it slides over its new ground.
    fn land(&self, character: &mut Character<D>, ground: &Ground<D>, limits: &Limits<D>) {
        let (seconds, up) = (self.context.params.seconds, limits.up);
        let ride = self.ride(ground, ground.point, up).filter(|_| character.mass.is_some());
        let relative =
            ride.map_or(D::Vector::ZERO, |it| character.momentum - (it.carry + it.belt) / seconds);
        character.momentum = relative - up * relative.dot(up);
    }

    fn drops_through(&self, body: usize, ground: usize, stood: Option<Ground<D>>) -> bool {
        let geometry = self.context.geometry;
        let parts = geometry.properties[ground].parts();
        geometry.is_dropping(body) && stood.is_some_and(|stood| parts[stood.part].one_way)
    }
}

impl<D: Dim> Walker<'_, D> {
    /// Makes each move of a plan in turn. Gives where they end, and what the character stands on there.
    fn travel(
        &mut self,
        plan: &Plan<D>,
        level: D::Vector,
        character: &mut Character<D>,
    ) -> (D::Vector, Option<Footing<D>>) {
        let Plan { start, stood, ride, wish, fall, skid, pull, .. } = *plan;
        let (environment, Limits { up, skin, snap, .. }) = (self.environment, self.limits);
        let seconds = environment.context.params.seconds;
        let (carry, belt) = ride.map(|ride| (ride.carry, ride.belt)).unwrap_or_default();

        let mut position = self.shift(start, carry);
        let mut stance =
            stood.map(|ground| Stance { point: ground.point + carry, normal: ground.normal });
        position = self.push_out(position, plan.allowance, fall + skid + self.level_part(wish));
        position = self.walk(position, level, &mut stance);
        if ride.is_some_and(|ride| environment.drops_through(self.body, ride.body, stood)) {
            // The platform is no obstacle now. Once in it, the character falls on by itself.
            position = self.advance(position, up * (-2.0 * TOUCHING * skin));
        }

        self.plows = character.mass.is_some() && (stood.is_none() || skid != D::Vector::ZERO);
        let (first, mut planes) = (self.hits.len(), Planes::default());
        if stood.is_some() {
            position = self.walk(position, skid, &mut stance);
            let walls = self.hits[first..].iter().filter(|hit| !self.is_gentle(hit.normal));
            walls
                .filter_map(|hit| self.level_part(hit.normal).direction())
                .for_each(|it| planes.push(it));
        } else {
            let lands = |walker: &Self, position, hit: &CastHit<D>| {
                fall.dot(up) <= 0.0 && walker.tread(position, hit, None).is_some()
            };
            (position, planes) = self.slide(position, fall, |_| true, lands);
            character.load_velocity = plan.incoming.dot(up);
        }
        let kept = planes.clip(character.momentum - pull);
        character.momentum = planes.clip(character.momentum) + (carry + belt) / seconds;

        let rise = (character.momentum * seconds + wish).dot(up) - LEVEL * wish.length();
        let depth = if stood.is_some() { snap + skin } else { TOO_NEAR * skin };
        let landing = self.settle(position, depth, stance.map(|stance| stance.point)).filter(
            |(_, footing)| {
                let ground = self.obstacles[footing.hit.obstacle].body;
                stood.is_some() || rise <= environment.travel(ground, footing.hit.point).dot(up)
            },
        );
        let Some((end, footing)) = landing else { return (position, None) };
        if stood.is_some() {
            let sliding = skid != D::Vector::ZERO && !self.is_negligible(kept * seconds);
            character.momentum = if sliding { self.level_part(kept) } else { D::Vector::ZERO };
        }
        (end, Some(footing))
    }
}

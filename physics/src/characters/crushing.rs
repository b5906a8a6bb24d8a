//! A character that a kinematic body has pressed against something.
//!
//! It has no way out then but through the crusher, and the shortest such way is often up. So for as
//! long as the two overlap, nothing kinematic is in its way, and it is neither carried nor falls.

use hecs::Entity;

use super::obstacles::{Environment, Obstacle, ObstacleKind};
use super::plan::Plan;
use super::walker::{TOO_NEAR, TOUCHING, Walker};
use crate::bodies::Flags;
use crate::components::Character;
use crate::math::Coordinates;
use crate::shapes::{Dim, Placed, separation};

impl<D: Dim> Walker<'_, D> {
    /// The moving body that has come into the character in this pass, for all that it gave way.
    pub fn crusher(&self, position: D::Vector) -> Option<Entity> {
        let geometry = self.environment.context.geometry;
        let mut movers = self
            .obstacles
            .iter()
            .filter(|it| it.kind == ObstacleKind::Moving && it.one_way.is_none());
        let crusher = movers.find(|obstacle| {
            let part = &geometry.properties[obstacle.body].collider_def.parts[obstacle.part];
            let was_in = || {
                let before = self.environment.gap_at_start(
                    self.body,
                    obstacle,
                    part.placed(&geometry.origin(obstacle.body)),
                    0.0,
                );
                before.is_some_and(|gap| gap < -TOO_NEAR * self.limits.skin)
            };
            self.gap(position, obstacle, 0.0).is_some() && !was_in()
        });
        crusher.map(|obstacle| geometry.entities[obstacle.body])
    }
}

impl<D: Dim> Environment<'_, D> {
    /// Holds a character where it is while it is crushed, and otherwise lets it go.
    pub fn stay_crushed(
        &self,
        plan: &mut Plan<D>,
        character: &mut Character<D>,
        obstacles: &mut Vec<Obstacle<D>>,
    ) {
        let geometry = self.context.geometry;
        let is_within = |it: &Obstacle<D>, gap: f32| {
            geometry.flags[it.body].has(Flags::KINEMATIC)
                && it.kind != ObstacleKind::Peer
                && it.one_way.is_none()
                && self.gap_at_start(plan.body, it, self.placed(it), gap).is_some()
        };
        let mut crushers =
            obstacles.iter().filter(|it| is_within(it, 0.0)).map(|it| geometry.entities[it.body]);
        let same = crushers.clone().find(|&entity| Some(entity) == character.crushed_by);
        character.crushed_by =
            same.or(crushers.next()).filter(|_| !geometry.flags[plan.body].has(Flags::FRESH));
        if character.crushed_by.is_some() {
            let near = TOUCHING * plan.limits.skin;
            obstacles.retain(|it| {
                !is_within(it, if it.kind == ObstacleKind::Moving { near } else { 0.0 })
            });
            (plan.ride, plan.stood) = (None, None);
            [plan.fall, plan.skid, plan.pull, character.momentum] = [D::Vector::ZERO; 4];
        }
    }

    /// The gap between a character, where it starts the pass, and an obstacle's `shape`.
    fn gap_at_start(
        &self,
        body: usize,
        obstacle: &Obstacle<D>,
        shape: Placed<D>,
        within: f32,
    ) -> Option<f32> {
        let geometry = self.context.geometry;
        let own = &geometry.properties[body].collider_def.parts[obstacle.own_part];
        separation(own.placed(&geometry.origin(body)), shape, within).map(|gap| gap.distance)
    }
}

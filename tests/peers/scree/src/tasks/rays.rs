//! A batch of rays in place of a frame.

use std::collections::HashMap;

use protocol::rays::{self, Hit};
use protocol::{Engine, Result, State};
use scree_physics::QueryFilter;
use scree_physics::d3::{LineCast, Queries};
use scree_physics::hecs::Entity;

use crate::Scree;

/// Frames before the first batch: enough for a gas to lose the lattice that it starts in.
const STIRRING_TICKS: usize = 60;

pub struct Rays {
    scree: Scree,
    casts: Vec<(LineCast, Option<(Entity, f32)>)>,
}

impl Rays {
    pub fn new(mut scree: Scree) -> Result<Self> {
        (0..STIRRING_TICKS).try_for_each(|_| scree.tick())?;
        let states = scree.states()?;
        let rays = rays::among(scree.dynamic().into_iter().map(|at| states[at].position));
        // As Rapier is asked: a ray that starts in a ball hits it at once.
        let filter = QueryFilter::SOLID.with_hit_from_inside(true);
        let cast = |ray: &rays::Ray| {
            let end = ray.origin + ray.direction * rays::LENGTH;
            (LineCast::new(ray.origin, end, filter), None)
        };
        Ok(Self { scree, casts: rays.iter().map(cast).collect() })
    }
}

impl Engine for Rays {
    fn tick(&mut self) -> Result<()> {
        let Self { scree: Scree { schedule, world, .. }, casts } = self;
        Ok(schedule.run(world, |queries: Queries| {
            queries.par_line_casts(
                casts,
                |(line, _)| *line,
                |(_, found), hit| *found = hit.map(|hit| (hit.entity, hit.distance)),
            );
        })?)
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.scree.states()
    }

    fn hits(&self) -> Vec<Option<Hit>> {
        let places: HashMap<Entity, usize> = self.scree.bodies.iter().copied().zip(0..).collect();
        let hit = |(entity, distance)| Hit { body: places[&entity], distance };
        self.casts.iter().map(|(_, found)| found.map(hit)).collect()
    }
}

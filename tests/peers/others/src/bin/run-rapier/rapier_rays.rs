//! A batch of rays in Rapier, among bodies that stand still.

use protocol::rays::{self, Hit};
use protocol::{Engine, Layout, Result, State};
use rapier3d::prelude::{ColliderHandle, Ray};
use rapier3d::rayon::prelude::*;

use crate::rapier3::{Rapier, vector};

/// Rapier improves its tree a little with each update, as it would have in a running game.
const TREE_UPDATES: usize = 10;

pub struct Rays {
    rapier: Rapier,
    casts: Vec<(Ray, Option<(ColliderHandle, f32)>)>,
}

impl Rays {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let moving = layout.bodies.iter().filter(|body| body.dynamic);
        let rays = rays::among(moving.map(|body| body.start.position));
        let cast = |ray: &rays::Ray| (Ray::new(vector(ray.origin), vector(ray.direction)), None);
        let mut rapier = Rapier::new(layout, threads)?;
        (0..TREE_UPDATES).for_each(|_| rapier.world.detect_collisions(&(), &()));
        Ok(Self { rapier, casts: rays.iter().map(cast).collect() })
    }
}

impl Engine for Rays {
    fn tick(&mut self) -> Result<()> {
        let (world, casts) = (&self.rapier.world, &mut self.casts);
        world.thread_pool().ok_or("Rapier has no threads")?.install(|| {
            casts.par_chunks_mut(256).for_each(|casts| {
                let queries = world.query_pipeline();
                for (ray, hit) in casts {
                    *hit = queries.cast_ray(ray, rays::LENGTH, true);
                }
            });
        });
        Ok(())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.rapier.states()
    }

    fn hits(&self) -> Vec<Option<Hit>> {
        // Each body has one collider, and they were inserted in the layout's order.
        let hit = |(collider, distance): (ColliderHandle, f32)| Hit {
            body: collider.into_raw_parts().0 as usize,
            distance,
        };
        self.casts.iter().map(|(_, found)| found.map(hit)).collect()
    }
}

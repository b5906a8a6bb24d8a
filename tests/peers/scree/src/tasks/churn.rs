//! Frames before each of which the game despawns and spawns a hundredth of the crowd.

use std::time::{Duration, Instant};

use protocol::{Engine, Figures, Result, State};
use scree_physics::d3::{Collider, Transform, Velocity};
use scree_physics::{Name, Random, RigidBody, SceneId};

use crate::{Scree, order};

pub struct Churn {
    scree: Scree,
    crowd: Vec<usize>,
    /// What each newcomer is a clone of.
    pattern: (Name, Collider),
    random: Random,
    spawning: Duration,
    /// How many more frames it goes on for.
    frames: usize,
}

impl Churn {
    pub fn new(scree: Scree, frames: usize) -> Result<Self> {
        let crowd = scree.dynamic();
        let first = scree.bodies[*crowd.first().ok_or("the scene has no dynamic body")?];
        let name = Name::clone(&*scree.world.get::<&Name>(first)?);
        let pattern = (name, Collider::clone(&*scree.world.get::<&Collider>(first)?));
        Ok(Self { scree, crowd, pattern, random: Random::new(0), spawning: Duration::ZERO, frames })
    }
}

impl Engine for Churn {
    /// Each newcomer takes over from a body chosen at random, so that the crowd stays as it would be.
    fn prepare(&mut self) -> Result<()> {
        let Some(frames) = self.frames.checked_sub(1) else { return Ok(()) };
        self.frames = frames;
        let Scree { world, bodies, .. } = &mut self.scree;
        let count = self.crowd.len() / 100;
        order::draw(&mut self.crowd, count, &mut self.random);
        let start = Instant::now();
        for &at in &self.crowd[..count] {
            let (&id, &transform, &velocity) =
                world.query_one_mut::<(&SceneId, &Transform, &Velocity)>(bodies[at])?;
            world.despawn(bodies[at])?;
            let (name, collider) = self.pattern.clone();
            bodies[at] =
                world.spawn((id, name, transform, velocity, RigidBody::dynamic(), collider));
        }
        self.spawning = start.elapsed();
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.scree.tick()
    }

    fn note(&mut self, figures: &mut Figures) {
        self.scree.note(figures);
        figures.note_time("spawning", self.spawning);
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.scree.states()
    }
}

//! What Scree can be timed at. Steering is for 2D scenes; churn, queries, rays and snapshots are
//! for 3D ones.

mod churn;
mod cores;
mod query;
mod rays;
mod snapshot;
mod steering;

use protocol::{Job, Result};
use scree_physics::scheduler::ScheduleBuilder;
use scree_physics::{BodyKind, RigidBody};

use crate::Scree;

/// Adds the game's systems that a task needs.
pub fn with_systems(job: &Job, builder: ScheduleBuilder) -> ScheduleBuilder {
    match job.engine.as_str() {
        "scree-steer-components" => builder.add(steering::through_components),
        "scree-steer-bodies" => builder.add(steering::through_bodies),
        _ => builder,
    }
}

pub fn run(job: &Job, scree: Scree) -> Result<()> {
    match job.engine.as_str() {
        "scree" | "scree-steer-components" | "scree-steer-bodies" => job.run(scree),
        "scree-churn" => job.run(churn::Churn::new(scree, job.ticks)?),
        "scree-churn-half" => job.run(churn::Churn::new(scree, job.ticks / 2)?),
        "scree-cores" => job.run(cores::Projection::new(scree)),
        "scree-query" => job.run(query::PlainQuery::new(scree)?),
        "scree-rays" => job.run(rays::Rays::new(scree)?),
        "scree-snapshot" => job.run(snapshot::Replay::new(scree)),
        task => Err(format!("{task} is no task of this runner").into()),
    }
}

impl Scree {
    /// The places in `bodies` of the dynamic ones.
    fn dynamic(&self) -> Vec<usize> {
        let kind = |at: usize| Some(self.world.get::<&RigidBody>(self.bodies[at]).ok()?.kind());
        (0..self.bodies.len()).filter(|&at| kind(at) == Some(BodyKind::Dynamic)).collect()
    }
}

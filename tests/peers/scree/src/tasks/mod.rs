//! What Scree can be timed at. All but plain frames is for 3D scenes.

mod churn;
mod query;
mod rays;
mod snapshot;

use protocol::{Job, Result};
use scree_physics::{BodyKind, RigidBody};

use crate::Scree;

pub fn run(job: &Job, scree: Scree) -> Result<()> {
    match job.engine.as_str() {
        "scree" => job.run(scree),
        "scree-churn" => job.run(churn::Churn::new(scree)?),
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

//! Runs a layout in Rapier, with its default solver settings.

#[macro_use]
mod common;
mod rapier2;
mod rapier3;
mod rapier_rays;

use protocol::{Job, Result};

fn main() -> Result<()> {
    let job = Job::from_args()?;
    let layout = job.layout()?;
    match (job.engine.as_str(), layout.dimension) {
        ("rapier", 2) => job.run(rapier2::Rapier::new(layout, job.threads)?),
        ("rapier", 3) => job.run(rapier3::Rapier::new(layout, job.threads)?),
        ("rapier-rays", 3) => job.run(rapier_rays::Rays::new(layout, job.threads)?),
        (task, dimension) => Err(format!("{task} is no task of Rapier in {dimension}D").into()),
    }
}

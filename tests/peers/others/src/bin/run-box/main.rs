//! Runs a layout in Box2D or Box3D, with their default solver settings.

mod box2d;
mod box3d;

use protocol::{Job, Result};

/// They have no default; this is what their manuals advise.
const SUB_STEPS: i32 = 4;

fn main() -> Result<()> {
    let job = Job::from_args()?;
    let layout = job.layout()?;
    let (name, threads) = (job.engine.as_str(), job.threads);
    match (name, layout.dimension) {
        ("box2d", 2) => job.run(box2d::Box2d::new(layout, threads, SUB_STEPS)?),
        ("box3d", 3) => job.run(box3d::Box3d::new(layout, threads, SUB_STEPS)?),
        (_, dimension) => Err(format!("{name} is no engine of this runner in {dimension}D").into()),
    }
}

//! Runs a layout in another engine, with that engine's default solver settings.

#[cfg(feature = "box2d")]
mod box2d;
#[cfg(feature = "box3d")]
mod box3d;
#[cfg(feature = "rapier")]
mod rapier2;
#[cfg(feature = "rapier")]
mod rapier3;
#[cfg(feature = "rapier")]
mod rapier_rays;

use protocol::{Job, Layout, Result, decode};

/// Box2D and Box3D have no default; this is what their manuals advise.
#[cfg(any(feature = "box2d", feature = "box3d"))]
const SUB_STEPS: i32 = 4;

fn main() -> Result<()> {
    let job = Job::from_args()?;
    // Each engine consumes the layout, so that it is gone before memory peaks.
    let layout: Layout = decode(&std::fs::read(&job.input)?)?;
    match (job.engine.as_str(), layout.dimension) {
        #[cfg(feature = "rapier")]
        ("rapier", 2) => job.run(rapier2::Rapier::new(layout, job.threads)?),
        #[cfg(feature = "rapier")]
        ("rapier", 3) => job.run(rapier3::Rapier::new(layout, job.threads)?),
        #[cfg(feature = "rapier")]
        ("rapier-rays", 3) => job.run(rapier_rays::Rays::new(layout, job.threads)?),
        #[cfg(feature = "box2d")]
        ("box2d", 2) => job.run(box2d::Box2d::new(layout, job.threads)?),
        #[cfg(feature = "box3d")]
        ("box3d", 3) => job.run(box3d::Box3d::new(layout, job.threads)?),
        (engine, dimension) => Err(format!("{engine} is not built in for {dimension}D").into()),
    }
}

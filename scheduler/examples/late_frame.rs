//! Finds a camera that is a frame behind, and mends it. `docs/ordering.md` goes through the output.
//!
//! Run with `cargo run -p scree-scheduler --example late_frame`.

use std::error::Error;
use std::fmt::Write;

use scree_scheduler::prelude::*;

struct Position(f32);
struct Camera(f32);

#[system(group = FixedStep)]
fn run(mut runners: Query<&mut Position>) {
    runners.iter_mut().for_each(|position| position.0 += 1.0);
}

#[system(group = LateSimulation)]
fn follow(runners: Query<&Position>, mut camera: ResMut<Camera>) {
    runners.iter().for_each(|position| camera.0 = position.0);
}

/// Plays three frames, and describes them.
fn play(follow: SystemDef, out: &mut String) -> Result<(), Box<dyn Error>> {
    let builder = Schedule::builder().add((run, follow)).insert_resource(Camera(0.0));
    let (mut schedule, mut world) = (builder.strict(true).build()?, World::new());
    let runner = world.spawn((Position(0.0),));
    for _ in 0..3 {
        schedule.update(&mut world, 0.02)?;
    }
    let (runner, camera) = (world.get::<&Position>(runner)?.0, schedule.resource::<Camera>().0);
    writeln!(out, "the runner is at {runner}, and the camera at {camera}\n")?;
    Ok(writeln!(out, "{}\n{}", schedule.graph(), schedule.graph().report())?)
}

/// The game as it was written, and then mended.
pub fn transcript() -> Result<String, Box<dyn Error>> {
    let mut out = String::new();
    play(follow(), &mut out)?;
    play(follow().group(Simulation), &mut out)?;
    Ok(out)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", transcript()?);
    Ok(())
}

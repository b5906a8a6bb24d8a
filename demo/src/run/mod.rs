//! `scree run`.

mod events;
mod frame_times;
mod records;
mod report;

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use scree_physics::generic::{Bodies, Physics, Scene};
use scree_physics::hecs::World;
use scree_physics::scheduler::{Schedule, Time};
use scree_physics::{PhysicsStats, Settings, Simd};

use crate::error::Result;
use crate::games::{self, Game};
use crate::input::{self, Playable};
use events::EventLog;
use frame_times::FrameTimes;
use records::{Printable, Tracks};
use report::Report;

const USUAL_TICKS: u64 = 600;

#[derive(Args, Default)]
pub struct Options {
    /// A scene file, or the name of a sample
    scene: PathBuf,
    /// Run exactly this many ticks
    #[arg(long, default_value_t = USUAL_TICKS, value_name = "N")]
    ticks: u64,
    /// Threads to work on; 0 is one for each core [default: world.threads]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=1024))]
    threads: Option<u16>,
    /// Feed frames of 1/F seconds [default: one tick a frame]
    #[arg(long, value_name = "F", value_parser = frame_rate)]
    fps: Option<f64>,
    /// The instruction set; the result is the same with either
    #[arg(long, default_value = "auto", ignore_case = true)]
    simd: SimdChoice,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
    /// Add every body as it ends
    #[arg(long, requires = "json")]
    bodies: bool,
    /// Add the body with this name after each tick; may be repeated
    #[arg(long, requires = "json", value_name = "NAME")]
    track: Vec<String>,
    /// Add every collision and trigger event
    #[arg(long, requires = "json")]
    events: bool,
}

#[cfg(feature = "window")]
impl Options {
    /// With no flag but `--ticks`.
    pub fn plain(scene: &std::path::Path, ticks: Option<u64>) -> Self {
        Self { scene: scene.to_owned(), ticks: ticks.unwrap_or(USUAL_TICKS), ..Self::default() }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum SimdChoice {
    /// The widest that this CPU has
    #[default]
    Auto,
    /// What every CPU of its kind has
    Baseline,
}

fn frame_rate(text: &str) -> std::result::Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.001..=100_000.0).contains(rate));
    rate.ok_or("it must be a number from 0.001 to 100000")
}

pub fn run(options: &Options, base: &Settings) -> Result {
    match input::playable(&options.scene, base)? {
        (Playable::D2(scene), game) => simulate(&scene, game, options),
        (Playable::D3(scene), game) => simulate(&scene, game, options),
    }
}

fn simulate<D: Printable>(scene: &Scene<D>, game: Option<Game>, options: &Options) -> Result {
    let mut settings = scene.settings().clone();
    settings.world.threads = options.threads.map_or(settings.world.threads, usize::from);
    let frame = options.fps.map_or(settings.time.fixed_delta, f64::recip);
    let simd = match options.simd {
        SimdChoice::Auto => Simd::Auto,
        SimdChoice::Baseline => Simd::Baseline,
    };

    let mut world = World::new();
    let mut bodies = scene.spawn(&mut world);
    bodies.truncate(scene.body_count());
    if let Some(game) = game {
        (game.spawn)(&mut world);
        bodies = games::bodies(&mut world);
    }
    let mut schedule = Schedule::builder()
        .add(Physics::<D>::new(settings).with_simd(simd))
        .add(game)
        .add(Tracks::<D>::of(&options.track, &bodies, &world)?)
        .add(options.events.then_some(events::log_events::<D>))
        .build()?;
    if options.events {
        schedule.resources_mut().insert(EventLog::default());
    }
    if game.is_some() {
        // A frame of no length, in which a game can load its first level.
        schedule.update(&mut world, 0.0)?;
    }
    let frame_times = advance(&mut schedule, &mut world, frame, options.ticks)?;
    if game.is_some() {
        bodies = games::bodies(&mut world);
    }

    let hash = schedule.run(&mut world, |bodies: Bodies<D>| bodies.state_hash())?;
    let ends = options.bodies.then(|| records::of_all(&bodies, &mut schedule, &mut world));
    let report = Report::<D> {
        ends: ends.transpose()?,
        tracks: schedule.resources_mut().remove::<Tracks<D>>().map(Tracks::into_records),
        events: schedule.resources_mut().remove::<EventLog>().map(EventLog::into_records),
        ..Report::new(&schedule, bodies.len(), hash, frame_times)
    };
    Ok(if options.json { report.print_json() } else { report.print_summary() }?)
}

/// Feeds frames of `seconds` until exactly `ticks` have run. There is always a first frame.
fn advance(
    schedule: &mut Schedule,
    world: &mut World,
    seconds: f64,
    ticks: u64,
) -> Result<FrameTimes> {
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(ticks).with_style(style);
    let mut frame_times = FrameTimes::default();
    schedule.resource_mut::<Time>().set_tick_limit(Some(ticks));
    loop {
        let start = Instant::now();
        schedule.update(world, seconds)?;
        frame_times.add_frame(start.elapsed(), &schedule.resource::<PhysicsStats>());
        let tick = schedule.resource::<Time>().tick();
        progress.set_position(tick);
        if tick >= ticks {
            progress.finish_and_clear();
            return Ok(frame_times);
        }
    }
}

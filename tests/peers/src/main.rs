//! Runs scenes in Scree and in other engines, from the same bodies, and prints time, peak memory
//! and quality side by side. `run.sh` builds the runners and starts this.

mod cache;
mod classics;
mod overlap;
mod quality;
mod runners;
mod solid;
mod studies;
mod summary;
mod table;
mod timing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use protocol::Result;

use quality::Quality;
use runners::{Engine, Runners};
use studies::Bench;
use table::Row;
use timing::Timing;

const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../config/scenes");
/// Crowds that each differ from the plain pile in one way that an engine might trip on.
const CROWDS: [&str; 6] =
    ["radii-10k", "tower-10k", "capsules-10k", "planet-10k", "shuffled-10k", "far-10k"];

/// Compares Scree with other engines.
#[derive(Parser)]
struct Options {
    /// Paths, or names of files in config/scenes; "crowds" for six further scenes; "classics" or
    /// "relatives" for scenes of other engines, or one of them; or a study: rays, sleeping, churn,
    /// steering, one-body, lod, snapshot, uneven, threads, cores, scaling, bandwidth, or "studies"
    #[arg(default_values = [
        "spheres-10k", "spheres-100k", "swarm-100k", "swarm-1m", "circles-20k", "mixed-5k",
        "pyramid-3d", "pyramid-2d", "net-50", "terrain-10k", "cylinders-5k", "vehicles-1k",
        "ragdolls-200",
    ])]
    scenes: Vec<String>,
    /// Engines to run; each is left out of scenes in a dimension that it lacks
    #[arg(long, value_delimiter = ',', default_value = "scree,rapier,box2d,box3d")]
    engines: Vec<Engine>,
    /// Thread counts to run at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// Runs of each engine, taken in turn; the median is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Ticks in a run [default: what the scene's first line says]
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..))]
    ticks: Option<u32>,
    /// End with one table of all the scenes
    #[arg(long)]
    markdown: bool,
    /// Take the other engines' runs from this folder, and add those that it lacks
    #[arg(long, value_name = "FOLDER")]
    peers_from: Option<PathBuf>,
    /// Run nothing, and write the classics and their relatives to this folder as scene files
    #[arg(long, value_name = "FOLDER")]
    write_scenes: Option<PathBuf>,
    /// Where the study "scaling" draws its SVG picture
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The largest crowd in the study "scaling"
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    most_bodies: usize,
    /// Use the runners as they were last built
    #[arg(long = "no-build")]
    _no_build: bool,
}

fn main() -> ExitCode {
    let outcome = run(&Options::parse());
    outcome.map_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// A failure ends only its own scene or study, since the others may have taken long.
fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.write_scenes {
        return classics::write_all(folder);
    }
    let runners = Runners::find(options.peers_from.clone())?;
    let (mut compared, mut failed) = (Vec::new(), Vec::new());
    for name in options.scenes.iter().flat_map(|name| members(name)) {
        let outcome = match studies::ALL.iter().find(|(study, _)| *study == name) {
            Some((_, study)) => study(&Bench { options, runners: &runners }).map(|lines| {
                println!("\n{name}\n");
                table::print_cells(&lines);
            }),
            None => compare(name, options, &runners).map(|rows| compared.push((name, rows))),
        };
        if let Err(error) = outcome {
            eprintln!("{name}: {error}");
            failed.push(name);
        }
    }
    summarise(options, &compared);
    if runners.reused() > 0 {
        println!("\n{} runs of other engines are from an earlier time.", runners.reused());
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}

fn summarise(options: &Options, compared: &[(&str, Vec<Row>)]) {
    let lines: Vec<_> =
        compared.iter().flat_map(|(name, rows)| summary::lines(name, rows)).collect();
    if options.markdown && !lines.is_empty() {
        println!("\nSummary; a pair of figures is Scree's / the fastest peer's\n");
        table::print_cells(&lines);
    }
    let mut groups: Vec<_> =
        options.scenes.iter().map(|name| (name.as_str(), members(name))).collect();
    if groups.len() > 1 {
        groups.push(("all", compared.iter().map(|(name, _)| *name).collect()));
    }
    let mut ratios = Vec::new();
    for (group, members) in groups {
        let scenes = compared.iter().filter(|(name, _)| members.contains(name));
        let scenes: Vec<_> = scenes.map(|(name, rows)| (*name, &rows[..])).collect();
        ratios.extend(
            options.threads.iter().filter_map(|&threads| summary::ratios(group, &scenes, threads)),
        );
    }
    if !ratios.is_empty() {
        println!("\nHow many times as fast Scree is\n");
        table::print_cells(&ratios);
    }
}

/// What a name on the command line stands for.
fn members(name: &str) -> Vec<&str> {
    match name {
        "crowds" => CROWDS.into(),
        "classics" => classics::CLASSICS.map(|(name, _)| name).into(),
        "relatives" => classics::RELATIVES.map(|(name, _)| name).into(),
        "studies" => studies::ALL.map(|(name, _)| name).into(),
        _ => vec![name],
    }
}

fn scene_path(name: &str) -> PathBuf {
    match Path::new(name) {
        path if path.is_file() => path.to_owned(),
        _ => PathBuf::from(format!("{SCENES}/{name}.toml")),
    }
}

fn compare(name: &str, options: &Options, runners: &Runners) -> Result<Vec<Row>> {
    let scene = match classics::generate(name) {
        Some(text) => runners.write_scene(&text)?,
        None => scene_path(name),
    };
    let layout = runners.describe(&scene)?;
    let (ticks, timed) = length_of_run(&std::fs::read_to_string(&scene)?, options.ticks)?;
    let engines = options.engines.iter().filter(|engine| engine.has(layout.dimension));
    for engine in engines.clone() {
        if let Some(lack) = engine.lacks(&layout) {
            println!("\n{name}: {} is left out, as its runner has no {lack}", engine.name());
        }
    }
    let engines = engines.filter(|engine| engine.lacks(&layout).is_none());

    let mut rows = Vec::new();
    for &threads in &options.threads {
        let mut runs: Vec<Vec<Row>> = engines.clone().map(|_| Vec::new()).collect();
        for turn in 0..options.runs {
            for (&engine, runs) in engines.clone().zip(&mut runs) {
                let outcome = runners.run(engine.name(), &scene, threads, ticks, turn)?;
                runs.push(Row {
                    engine,
                    threads,
                    timing: Timing::of(&outcome.tick_ms[ticks - timed..]),
                    peak_bytes: outcome.peak_bytes,
                    capped_bodies: outcome.capped_bodies,
                    figures: outcome.figures.means(timed),
                    quality: Quality::of(&layout, &outcome.ends),
                });
            }
        }
        rows.extend(runs.into_iter().map(median_run));
    }
    println!("\n{name}: {} bodies, the last {timed} of {ticks} ticks\n", layout.bodies.len());
    table::print(&rows);
    Ok(rows)
}

fn median_run(mut runs: Vec<Row>) -> Row {
    runs.sort_by(|a, b| a.timing.mean_ms.total_cmp(&b.timing.mean_ms));
    runs.swap_remove(runs.len() / 2)
}

/// How many ticks to run, and how many of the last to time. A scene's first line says "600 ticks",
/// and may add "the last 400". The first tick is never timed.
fn length_of_run(scene: &str, ticks: Option<u32>) -> Result<(usize, usize)> {
    let line = scene.lines().next().unwrap_or_default();
    let words: Vec<&str> = line.split([' ', '.', ';']).collect();
    let stated = words.windows(2).find(|pair| pair[1] == "ticks").map(|pair| pair[0].parse());
    let last = words.windows(2).find(|pair| pair[0] == "last").map(|pair| pair[1].parse());
    let ticks: usize = match (ticks, stated) {
        (Some(ticks), _) => ticks.try_into()?,
        (None, Some(Ok(ticks @ 2..))) => ticks,
        _ => return Err("the scene's first line names no number of ticks; pass --ticks".into()),
    };
    Ok((ticks, last.and_then(|last| last.ok()).unwrap_or(ticks).clamp(1, ticks - 1)))
}

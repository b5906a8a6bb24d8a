//! Starting the processes that run the engines.

use std::cell::Cell;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::ValueEnum;
use protocol::{Layout, Outcome, Result, decode, encode};

use crate::cache::Kept;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Scree,
    Rapier,
    Box2d,
    Box3d,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scree => "scree",
            Self::Rapier => "rapier",
            Self::Box2d => "box2d",
            Self::Box3d => "box3d",
        }
    }

    pub fn has(self, dimension: usize) -> bool {
        !matches!((self, dimension), (Self::Box2d, 3) | (Self::Box3d, 2))
    }

    /// What the layout has that this engine's runner cannot give it.
    pub fn lacks(self, layout: &Layout) -> Option<&'static str> {
        match (self, layout.dimension) {
            (Self::Scree, _) | (Self::Rapier, 3) => None,
            _ if !layout.sources.is_empty() => Some("radial gravity"),
            _ => (!layout.vehicles.is_empty()).then_some("vehicles"),
        }
    }
}

/// The runners. Those of the other engines are built with compiler flags.
pub struct Runners {
    scree: PathBuf,
    /// The folder of the other engines' runners.
    others: PathBuf,
    /// Where the layout of the present scene is kept for the other engines.
    layout: PathBuf,
    generated: PathBuf,
    /// Where the other engines' runs are kept, if they are.
    cache: Option<PathBuf>,
    reused: Cell<usize>,
}

impl Runners {
    /// Looks where `run.sh` builds them.
    pub fn find(cache: Option<PathBuf>) -> Result<Self> {
        let this = std::env::current_exe()?;
        let folder = this.parent().ok_or("this program is in no folder")?;
        Ok(Self {
            scree: folder.join(format!("run-scree{EXE_SUFFIX}")),
            others: folder.join("../../native/release"),
            layout: folder.join(format!("layout-{}", std::process::id())),
            generated: folder.join(format!("scene-{}.toml", std::process::id())),
            cache,
            reused: Cell::new(0),
        })
    }

    /// Has Scree spawn the scene, and keeps the bodies that it made.
    pub fn describe(&self, scene: &Path) -> Result<Layout> {
        let bytes = ask(&self.scree, "describe", scene, 1, 0)?;
        std::fs::write(&self.layout, &bytes)?;
        decode(&bytes)
    }

    /// Has the other engines start from these bodies instead.
    pub fn replace_layout(&self, layout: &Layout) -> Result<()> {
        Ok(std::fs::write(&self.layout, encode(layout)?)?)
    }

    /// Keeps a generated scene until the next.
    pub fn write_scene(&self, text: &str) -> Result<PathBuf> {
        std::fs::write(&self.generated, text)?;
        Ok(self.generated.clone())
    }

    /// Runs a task: an engine's name, and perhaps what to time in place of its ticks. Scree reads
    /// `scene`, and the others the layout that was kept last. `turn` tells equal runs apart.
    pub fn run(
        &self,
        task: &str,
        scene: &Path,
        threads: usize,
        ticks: usize,
        turn: u16,
    ) -> Result<Outcome> {
        if task.starts_with(Engine::Scree.name()) {
            return decode(&ask(&self.scree, task, scene, threads, ticks)?);
        }
        let family = if task.starts_with(Engine::Rapier.name()) { "rapier" } else { "box" };
        let runner = self.others.join(format!("run-{family}{EXE_SUFFIX}"));
        let run = || ask(&runner, task, &self.layout, threads, ticks);
        let Some(folder) = &self.cache else { return decode(&run()?) };
        let name = format!("{task}-{threads}-{ticks}-{turn}");
        let kept = Kept::new(folder, &name, &std::fs::read(&self.layout)?);
        if let Some(outcome) = kept.read() {
            self.reused.set(self.reused.get() + 1);
            return Ok(outcome);
        }
        let bytes = run()?;
        kept.write(&bytes)?;
        decode(&bytes)
    }

    /// How many runs so far were taken from the cache.
    pub fn reused(&self) -> usize {
        self.reused.get()
    }
}

impl Drop for Runners {
    fn drop(&mut self) {
        // Either may never have been written.
        let _ = [&self.layout, &self.generated].map(std::fs::remove_file);
    }
}

fn ask(runner: &Path, task: &str, input: &Path, threads: usize, ticks: usize) -> Result<Vec<u8>> {
    let mut command = Command::new(runner);
    command.arg(task).arg(input).args([threads.to_string(), ticks.to_string()]);
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot start {}: {error}", runner.display()))?;
    if !output.status.success() {
        return Err(format!("{task} failed on {}: {}", input.display(), output.status).into());
    }
    Ok(output.stdout)
}

//! Starting the processes that run the engines.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::ValueEnum;
use protocol::{Layout, Outcome, Result, decode};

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
}

/// The two runners, which are built with different compiler flags.
pub struct Runners {
    scree: PathBuf,
    others: PathBuf,
    /// Where the layout of the present scene is kept for the other engines.
    layout: PathBuf,
}

impl Runners {
    /// Looks where `run.sh` builds them.
    pub fn find() -> Result<Self> {
        let this = std::env::current_exe()?;
        let folder = this.parent().ok_or("this program is in no folder")?;
        Ok(Self {
            scree: folder.join(format!("run-scree{EXE_SUFFIX}")),
            others: folder.join(format!("../../native/release/run-others{EXE_SUFFIX}")),
            layout: folder.join(format!("layout-{}", std::process::id())),
        })
    }

    /// Has Scree spawn the scene, and keeps the bodies that it made.
    pub fn describe(&self, scene: &Path) -> Result<Layout> {
        let bytes = ask(&self.scree, "describe", scene, 1, 0)?;
        std::fs::write(&self.layout, &bytes)?;
        decode(&bytes)
    }

    /// Runs the scene that was described last.
    pub fn run(
        &self,
        engine: Engine,
        scene: &Path,
        threads: usize,
        ticks: usize,
    ) -> Result<Outcome> {
        let (runner, input) = match engine {
            Engine::Scree => (&self.scree, scene),
            _ => (&self.others, self.layout.as_path()),
        };
        decode(&ask(runner, engine.name(), input, threads, ticks)?)
    }
}

impl Drop for Runners {
    fn drop(&mut self) {
        // It is absent if no scene was described.
        let _ = std::fs::remove_file(&self.layout);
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

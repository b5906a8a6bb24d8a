//! The measurements that are not a scene run beside other engines.

mod bandwidth;
mod cores;
mod detail;
mod plot;
mod ratios;
mod rays;
mod scaling;

use std::path::Path;

use protocol::{Outcome, Result};

use crate::runners::Runners;
use crate::table::Cells;
use crate::timing::Timing;
use crate::{Options, length_of_run};

type Study = fn(&Bench<'_>) -> Result<Vec<Cells>>;

pub const ALL: [(&str, Study); 14] = [
    ("rays", rays::run),
    ("sleeping", ratios::sleeping),
    ("churn", ratios::churn),
    ("steering", ratios::steering),
    ("one-body", ratios::one_body),
    ("lod", ratios::lod),
    ("freezing", detail::freezing),
    ("long-steps", detail::long_steps),
    ("snapshot", ratios::snapshot),
    ("uneven", ratios::uneven),
    ("threads", ratios::threads),
    ("cores", cores::run),
    ("scaling", scaling::run),
    ("bandwidth", bandwidth::run),
];

pub struct Bench<'a> {
    pub options: &'a Options,
    pub runners: &'a Runners,
}

/// What a runner is asked to do: a task, a scene and a number of threads.
type Trial<'a> = (&'a str, &'a Path, usize);

/// One run, over the ticks that are timed.
struct Measured {
    ms: f64,
    figures: Vec<(String, f64)>,
    outcome: Outcome,
}

impl Measured {
    fn figure(&self, name: &str) -> Result<f64> {
        let found = self.figures.iter().find(|(known, _)| known == name);
        Ok(found.ok_or(format!("the runner gave no figure \"{name}\""))?.1)
    }
}

impl Bench<'_> {
    /// Runs the trials in turn, each as long as its scene says, and gives each one's median run.
    fn measure<const N: usize>(&self, trials: [Trial<'_>; N]) -> Result<[Measured; N]> {
        self.measure_for(self.options.ticks, trials)
    }

    fn measure_for<const N: usize>(
        &self,
        ticks: Option<u32>,
        trials: [Trial<'_>; N],
    ) -> Result<[Measured; N]> {
        let mut runs = trials.map(|_| Vec::new());
        for turn in 0..self.options.runs {
            for (&(task, scene, threads), runs) in trials.iter().zip(&mut runs) {
                let (ticks, timed) = length_of_run(&std::fs::read_to_string(scene)?, ticks)?;
                let outcome = self.runners.run(task, scene, threads, ticks, turn)?;
                let ms = Timing::of(&outcome.tick_ms[ticks - timed..]).mean_ms;
                runs.push(Measured { ms, figures: outcome.figures.means(timed), outcome });
            }
        }
        Ok(runs.map(|mut runs| {
            runs.sort_by(|a, b| a.ms.total_cmp(&b.ms));
            runs.swap_remove(runs.len() / 2)
        }))
    }

    /// Makes a line for each thread count.
    fn by_threads(&self, line: impl Fn(usize) -> Result<Cells>) -> Result<Vec<Cells>> {
        let with_count =
            |&threads: &usize| Ok([vec![cell("threads", threads)], line(threads)?].concat());
        self.options.threads.iter().map(with_count).collect()
    }
}

fn cell(heading: &str, value: impl ToString) -> (String, Option<String>) {
    (heading.to_owned(), Some(value.to_string()))
}

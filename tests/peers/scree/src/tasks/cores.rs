//! Frames whose jobs run on one thread, and are then dealt out to simulated ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::Location;
use std::time::{Duration, Instant};

use protocol::{Engine, Figures, Result, State};
use scree_physics::scheduler::TimedJob;

use crate::Scree;

/// The numbers of threads to project for.
const THREADS: [usize; 4] = [2, 4, 8, 16];
/// The number at which the losses are put down to their jobs.
const BLAMED_AT: usize = 8;
/// What each job is charged for reaching the workers, and for their report.
const HAND_OVER: Duration = Duration::from_micros(1);

pub struct Projection {
    scree: Scree,
    frame: Duration,
    /// By the call that made a job: the time lost in it and in the serial gap before it.
    losses: BTreeMap<&'static Location<'static>, [Duration; 2]>,
}

impl Projection {
    pub fn new(scree: Scree) -> Self {
        Self { scree, frame: Duration::ZERO, losses: BTreeMap::new() }
    }
}

impl Engine for Projection {
    fn tick(&mut self) -> Result<()> {
        self.scree.schedule.pool().start_timing();
        let start = Instant::now();
        self.scree.tick()?;
        self.frame = start.elapsed();
        Ok(())
    }

    fn note(&mut self, figures: &mut Figures) {
        let jobs = self.scree.schedule.pool().finish_timing();
        let serial = self.frame.saturating_sub(jobs.iter().map(work).sum());
        figures.note_time("serial", serial);
        figures.note("jobs", jobs.len() as f32);
        for threads in THREADS {
            let parallel: Duration = jobs.iter().map(|job| length_on(threads, job)).sum();
            figures.note_time(&format!("on {threads}"), serial + parallel);
        }

        self.losses.values_mut().for_each(|losses| *losses = Default::default());
        for job in &jobs {
            let [within, before] = self.losses.entry(job.caller).or_default();
            *within += length_on(BLAMED_AT, job) - work(job) / BLAMED_AT as u32;
            *before += job.gap - job.gap / BLAMED_AT as u32;
        }
        for (caller, [within, before]) in &self.losses {
            let file = caller.file().rsplit("src/").next().unwrap_or_default();
            figures.note_time(&format!("lost in {file}:{}", caller.line()), *within);
            figures.note_time(&format!("lost before {file}:{}", caller.line()), *before);
        }
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.scree.states()
    }
}

fn work(job: &TimedJob) -> Duration {
    job.own + job.items.iter().sum::<Duration>()
}

fn length_on(threads: usize, job: &TimedJob) -> Duration {
    HAND_OVER + deal(threads, job.own, &job.items)
}

/// How long the items take if they are claimed as the pool claims them: each thread takes a
/// sixteenth of what is left of its own share from the front, and then of the others' from the back.
/// The first thread starts after its `own` work.
fn deal(threads: usize, own: Duration, items: &[Duration]) -> Duration {
    let sharers = threads.min(items.len());
    let boundary = |share: usize| (items.len() * share.min(sharers)).div_ceil(sharers.max(1));
    let mut shares: Vec<Range<usize>> =
        (0..threads).map(|it| boundary(it)..boundary(it + 1)).collect();
    let mut clocks = vec![Duration::ZERO; threads];
    clocks[0] = own;
    loop {
        let thread = (0..threads).min_by_key(|&thread| clocks[thread]).unwrap_or(0);
        let Some(from) = (thread..threads).chain(0..thread).find(|&it| !shares[it].is_empty())
        else {
            return clocks.into_iter().max().unwrap_or(own);
        };
        let (Range { start, end }, count) =
            (shares[from].clone(), (shares[from].len() / 16).max(1));
        let (taken, left) = match from == thread {
            true => (start..start + count, start + count..end),
            false => (end - count..end, start..end - count),
        };
        shares[from] = left;
        clocks[thread] += items[taken].iter().sum::<Duration>();
    }
}

#[test]
fn items_are_dealt_out_whole_and_idle_threads_steal() {
    let seconds = |threads, own, items: &[u64]| {
        let items: Vec<_> = items.iter().copied().map(Duration::from_secs).collect();
        deal(threads, Duration::from_secs(own), &items).as_secs()
    };
    assert_eq!(seconds(8, 0, &[1; 64]), 8);
    assert_eq!(seconds(8, 0, &[1; 9]), 2);
    assert_eq!(seconds(8, 0, &[5, 1]), 5);
    assert_eq!(seconds(2, 0, &[3, 1, 1, 1]), 3);
    assert_eq!(seconds(2, 4, &[1; 4]), 4);
}

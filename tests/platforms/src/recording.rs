//! How a scene went on one platform, and whether it goes the same on this one.

use scree_physics::{Dim, Simd, Snapshot};
use serde::{Deserialize, Serialize};

use crate::run::{Manner, Observation, Pace, Run, Scene};
use crate::witness::Witness;

/// The ticks from one checkpoint to the next.
const STRIDE: u64 = 10;

const PLAIN: Manner = Manner { threads: 1, simd: Simd::Auto, pace: Pace::FramesASecond(60.0) };
const OTHERS: [Manner; 3] = [
    Manner { threads: 2, simd: Simd::Baseline, pace: Pace::FramesASecond(15.0) },
    Manner { threads: 5, simd: Simd::Auto, pace: Pace::FramesASecond(144.0) },
    Manner { threads: 1, simd: Simd::Auto, pace: Pace::Rollback },
];

#[derive(Serialize, Deserialize)]
pub struct Recording(Vec<(Observation, Snapshot)>);

impl Recording {
    pub fn of<D: Dim>(scene: Scene<D>) -> Self {
        let mut run = Run::new(scene, PLAIN);
        let checkpoint = |nth| (run.play_until(nth * STRIDE), run.save());
        let checkpoints = (1..=scene.ticks / STRIDE).map(checkpoint).collect();
        let witness = run.game.schedule.resource::<Witness>().clone();
        (scene.verify)(&mut run.game, &witness);
        Self(checkpoints)
    }

    pub fn end(&self) -> Option<&Observation> {
        self.0.last().map(|(observation, _)| observation)
    }

    /// Describes each run that differs.
    pub fn check<D: Dim>(&self, scene: Scene<D>) -> Vec<String> {
        let name = format!("{} in {}", scene.name, std::any::type_name::<D>());
        let replays = OTHERS.into_iter().filter_map(|manner| {
            let difference = first_difference(Run::new(scene, manner), &self.0)?;
            Some(format!("{name}, {manner:?}: {difference}"))
        });
        let resumptions = self.0.iter().enumerate().filter_map(|(nth, (_, snapshot))| {
            let mut run = Run::empty(scene, PLAIN);
            run.restore(snapshot);
            // Each goes on to the next, and one goes on for long enough to show a slow drift.
            let checkpoints = if nth == self.0.len() / 3 { self.0.len() } else { 2 };
            let difference = first_difference(run, self.0[nth..].iter().take(checkpoints))?;
            Some(format!("{name}, from the snapshot of tick {}: {difference}", snapshot.tick()))
        });
        replays.chain(resumptions).collect()
    }
}

fn first_difference<'a, D: Dim>(
    mut run: Run<D>,
    checkpoints: impl IntoIterator<Item = &'a (Observation, Snapshot)>,
) -> Option<String> {
    checkpoints.into_iter().find_map(|(expected, _)| {
        let part = run.play_until(expected.tick).difference(expected)?;
        Some(format!("differs by tick {}, in {part}", expected.tick))
    })
}

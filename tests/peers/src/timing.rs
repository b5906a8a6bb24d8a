//! The times of a run, boiled down.

/// How many ticks around one give the median that it is held against.
const NEIGHBOURHOOD: usize = 60;

pub struct Timing {
    pub mean_ms: f64,
    /// The 99th percentile of each tick over the median around it. A pile that grows dearer as it
    /// settles has no spikes by this measure.
    pub spike: f64,
}

impl Timing {
    pub fn of(tick_ms: &[f64]) -> Self {
        let width = NEIGHBOURHOOD.min(tick_ms.len());
        let over_median = tick_ms.iter().enumerate().map(|(tick, ms)| {
            let first = tick.saturating_sub(width / 2).min(tick_ms.len() - width);
            ms / percentile(tick_ms[first..first + width].to_vec(), 50)
        });
        let mean_ms = tick_ms.iter().sum::<f64>() / tick_ms.len() as f64;
        Self { mean_ms, spike: percentile(over_median.collect(), 99) }
    }
}

/// By nearest rank.
pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

#[test]
fn a_slow_climb_is_no_spike_but_a_stutter_is() {
    let mut ticks: Vec<f64> = (0..600).map(|tick| 10.0 + f64::from(tick) / 30.0).collect();
    assert!(Timing::of(&ticks).spike < 1.1);
    ticks.iter_mut().step_by(50).for_each(|ms| *ms *= 3.0);
    assert!((Timing::of(&ticks).spike - 3.0).abs() < 0.1);
}

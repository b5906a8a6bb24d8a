//! What an engine tells of each tick, beside its length.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What the name of a stage's time starts with.
pub const STAGE: &str = "stage ";

/// Named series, each with one value for every tick.
#[derive(Default, Serialize, Deserialize)]
pub struct Figures {
    series: Vec<(String, Vec<f32>)>,
}

impl Figures {
    pub fn note(&mut self, name: &str, value: f32) {
        self.note_under("", name, value);
    }

    /// In milliseconds.
    pub fn note_time(&mut self, name: &str, time: Duration) {
        self.note(name, time.as_secs_f32() * 1e3);
    }

    pub fn note_stage(&mut self, name: &str, time: Duration) {
        self.note_under(STAGE, name, time.as_secs_f32() * 1e3);
    }

    fn note_under(&mut self, prefix: &str, name: &str, value: f32) {
        match self.series.iter_mut().find(|(known, _)| known.strip_prefix(prefix) == Some(name)) {
            Some((_, values)) => values.push(value),
            None => self.series.push((format!("{prefix}{name}"), vec![value])),
        }
    }

    /// The mean of each series over its last `ticks` values.
    pub fn means(&self, ticks: usize) -> Vec<(String, f64)> {
        let mean = |values: &[f32]| {
            values.iter().rev().take(ticks).map(|&value| f64::from(value)).sum::<f64>()
                / ticks as f64
        };
        self.series.iter().map(|(name, values)| (name.clone(), mean(values))).collect()
    }
}

#[test]
fn a_mean_leaves_out_the_ticks_that_are_not_timed() {
    let mut figures = Figures::default();
    for value in [100.0, 1.0, 3.0] {
        figures.note("a", value);
        figures.note("b", -value);
    }
    assert_eq!(figures.means(2), [("a".to_owned(), 2.0), ("b".to_owned(), -2.0)]);
}

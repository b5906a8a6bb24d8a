//! The scenes that are built into the command.

pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
}

/// Every file of `config/scenes`, by name.
pub const SAMPLES: &[Sample] = include!(concat!(env!("OUT_DIR"), "/samples.rs"));

/// A line for each sample: its name, and the comment that it starts with.
pub fn listing() -> String {
    let width = SAMPLES.iter().map(|sample| sample.name.len()).max().unwrap_or(0);
    let lines = SAMPLES.iter().map(|Sample { name, text }| {
        let about = text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default();
        format!("\n  {name:width$}  {about}")
    });
    lines.fold("Samples:".to_owned(), |listing, line| listing + &line)
}

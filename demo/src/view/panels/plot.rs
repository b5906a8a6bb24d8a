//! The time of each stage, stacked, over the last frames that held a tick.

use std::collections::VecDeque;

use eframe::egui::{Align2, Color32, FontId, Mesh, Rect, RichText, Sense, Ui, pos2, vec2};
use scree_physics::PhysicsStats;

use super::style::{FAINT, WELL, figure};

const FRAMES: usize = 113;
/// The figures are means of this many frames, so that they hold still enough to read.
const AVERAGED: usize = 30;
const COLOURS: [u32; 11] = [
    0x7f8fb3, 0x9b7fd6, 0xe8a0a8, 0xc58fd0, 0x30aab4, 0x96d0b2, 0xf8924e, 0xe24c5c, 0xfad680,
    0xa8c860, 0x68a8e8,
];

#[derive(Default)]
pub struct Plot {
    stages: Vec<StageTimes>,
}

struct StageTimes {
    name: &'static str,
    /// Newest first.
    milliseconds: VecDeque<f32>,
}

impl StageTimes {
    fn mean(&self) -> f32 {
        let recent = self.milliseconds.iter().take(AVERAGED);
        recent.clone().sum::<f32>() / recent.len() as f32
    }
}

impl Plot {
    pub fn add(&mut self, stats: &PhysicsStats) {
        if self.stages.is_empty() {
            let empty = |(name, _)| StageTimes { name, milliseconds: VecDeque::new() };
            self.stages.extend(stats.stages().map(empty));
        }
        for (stage, (_, time)) in self.stages.iter_mut().zip(stats.stages()) {
            stage.milliseconds.truncate(FRAMES - 1);
            stage.milliseconds.push_front(time.as_secs_f32() * 1e3);
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        self.bars(ui);
        for (stage, colour) in self.coloured() {
            figure(ui, RichText::new(stage.name).color(colour), format!("{:.2}", stage.mean()));
        }
        figure(ui, "all", format!("{:.2}", self.total()));
    }

    /// The milliseconds of all stages in a recent frame.
    pub fn total(&self) -> f32 {
        self.stages.iter().map(StageTimes::mean).fold(0.0, |a, b| a + b)
    }

    fn coloured(&self) -> impl Iterator<Item = (&StageTimes, Color32)> {
        let colours = COLOURS.map(u32::to_be_bytes).map(|[_, r, g, b]| Color32::from_rgb(r, g, b));
        self.stages.iter().zip(colours.into_iter().cycle())
    }

    fn bars(&self, ui: &mut Ui) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 70.0), Sense::hover());
        let frames = 0..self.stages.first().map_or(0, |stage| stage.milliseconds.len());
        let total = |age: usize| self.stages.iter().map(|it| it.milliseconds[age]).sum::<f32>();
        // A power of two, so that the scale seldom changes.
        let top = frames.clone().map(total).fold(0.25, f32::max).log2().ceil().exp2();

        let (mut bars, width) = (Mesh::default(), area.width() / FRAMES as f32);
        for age in frames {
            let mut foot = pos2(area.right() - width * age as f32, area.bottom());
            for (stage, colour) in self.coloured() {
                let head = foot - vec2(width, area.height() * stage.milliseconds[age] / top);
                bars.add_colored_rect(Rect::from_min_max(head, foot), colour);
                foot.y = head.y;
            }
        }
        let (painter, corner) = (ui.painter(), area.left_top() + vec2(4.0, 2.0));
        painter.rect_filled(area, 3, WELL);
        painter.add(bars);
        painter.text(corner, Align2::LEFT_TOP, format!("{top} ms"), FontId::monospace(10.0), FAINT);
    }
}

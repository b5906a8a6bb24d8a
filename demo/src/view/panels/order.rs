//! The ordering graph: every system in running order, its time, and an arc for each constraint.

use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::{
    Align2, Color32, Context, FontId, Rect, ScrollArea, Sense, SidePanel, Stroke, Ui, pos2, vec2,
};
use scree_physics::scheduler::Schedule;

use super::style::{ACCENT, FAINT, TEXT};

const ROW_HEIGHT: f32 = 15.0;
const INDENT: f32 = 12.0;
/// The room for arcs, left of the outermost names.
const GUTTER: f32 = 10.0;
/// The weight of the newest frame in a row's time.
const SMOOTHING: f32 = 0.1;

pub struct Order {
    rows: Vec<Row>,
    /// The earlier row and the later.
    edges: Vec<[usize; 2]>,
}

struct Row {
    name: String,
    depth: usize,
    is_group: bool,
    /// Where it was declared, and why it follows what it does.
    details: String,
    milliseconds: Option<f32>,
}

impl Order {
    pub fn of(schedule: &Schedule) -> Self {
        let graph = schedule.graph();
        let all: Vec<_> = graph.iter().collect();
        let (mut rows, mut edges) = (Vec::new(), Vec::new());
        for (later, member) in all.iter().enumerate() {
            let (depth, mut details) = (member.depth(), member.to_string());
            let in_its_group = (0..later).rev().take_while(|&row| all[row].depth() >= depth);
            for earlier in in_its_group.filter(|&row| all[row].depth() == depth) {
                if let [link] = graph.why(all[earlier], *member).chain() {
                    details += &format!("\n{link}");
                    edges.push([earlier, later]);
                }
            }
            let (name, is_group) = (member.name().to_owned(), member.is_group());
            rows.push(Row { name, depth, is_group, details, milliseconds: None });
        }
        Self { rows, edges }
    }

    /// Takes in the times of the last frame.
    pub fn measure(&mut self, schedule: &Schedule) {
        for (row, (_, time)) in self.rows.iter_mut().zip(schedule.timings()) {
            let new = time.as_secs_f32() * 1e3;
            let smoothed = row.milliseconds.get_or_insert(new);
            *smoothed += SMOOTHING * (new - *smoothed);
        }
    }

    pub fn show(&self, context: &Context) {
        SidePanel::right("order").exact_width(300.0).resizable(false).show(context, |ui| {
            ui.add_space(10.0);
            ScrollArea::vertical().show(ui, |ui| self.draw(ui));
        });
    }

    fn draw(&self, ui: &mut Ui) {
        let size = vec2(ui.available_width(), ROW_HEIGHT * self.rows.len() as f32);
        let (area, response) = ui.allocate_exact_size(size, Sense::hover());
        let pointed = response.hover_pos().map(|at| ((at.y - area.top()) / ROW_HEIGHT) as usize);
        let dot = |row: usize| {
            let right = GUTTER + INDENT * self.rows[row].depth as f32;
            area.min + vec2(right, ROW_HEIGHT * (row as f32 + 0.5))
        };
        let phases = self.rows.iter().filter(|row| row.depth == 0);
        let frame = phases.filter_map(|row| row.milliseconds).sum::<f32>().max(1e-6);

        let painter = ui.painter();
        for &[earlier, later] in &self.edges {
            let (from, to) = (dot(earlier), dot(later));
            let bulge = vec2(-(6.0 + (later - earlier) as f32).min(INDENT), 0.0);
            let is_pointed = pointed.is_some_and(|row| row == earlier || row == later);
            let stroke = Stroke::new(1.0_f32, if is_pointed { ACCENT } else { FAINT });
            let points = [from, from + bulge, to + bulge, to];
            painter.add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                stroke,
            ));
        }
        for (index, row) in self.rows.iter().enumerate() {
            let (dot, milliseconds) = (dot(index), row.milliseconds.unwrap_or(0.0));
            let (end, colour) =
                (pos2(area.right(), dot.y), if row.is_group { FAINT } else { TEXT });
            let bar = vec2(area.width() / 2.0 * milliseconds / frame, ROW_HEIGHT - 2.0);
            let bar = Rect::from_center_size(end - vec2(bar.x / 2.0, 0.0), bar);
            painter.rect_filled(
                bar,
                2,
                ACCENT.gamma_multiply(if row.is_group { 0.08 } else { 0.35 }),
            );
            painter.circle_filled(dot, 2.0, colour);
            let (words, digits) = (FontId::proportional(12.0), FontId::monospace(11.0));
            painter.text(dot + vec2(7.0, 0.0), Align2::LEFT_CENTER, &row.name, words, colour);
            painter.text(end, Align2::RIGHT_CENTER, format!("{milliseconds:.3}"), digits, colour);
        }
        if let Some(row) = pointed.and_then(|row| self.rows.get(row)) {
            response.on_hover_text_at_pointer(&row.details);
        }
    }
}

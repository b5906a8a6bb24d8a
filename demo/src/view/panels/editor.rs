//! The scene's TOML, which applies as it is typed.

use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    self, Align2, Context, FontId, Id, Margin, Rect, RichText, ScrollArea, SidePanel, TextEdit, Ui,
    pos2,
};

use super::style::{FAINT, WELL, WRONG};
use crate::view::show::Show;

/// The seconds after the last key at which the text applies: a large scene takes a while to start.
const SETTLING: f64 = 0.25;
/// The room for line numbers.
const GUTTER: i8 = 34;

#[derive(Default)]
pub struct Editor {
    /// When the text was last changed, until that has been applied.
    changed_at: Option<f64>,
}

impl Editor {
    pub fn id() -> Id {
        Id::new("scene text")
    }

    /// Starts the scene again once the typing has stopped.
    pub fn apply(&mut self, now: f64, show: &mut Show) {
        if self.changed_at.take_if(|changed_at| now - *changed_at >= SETTLING).is_some() {
            show.restart();
        }
    }

    pub fn show(&mut self, context: &Context, show: &mut Show) {
        let frame = egui::Frame::new().fill(WELL);
        let panel = SidePanel::right("editor").default_width(380.0).min_width(160.0).frame(frame);
        panel.show(context, |ui| {
            let Some(text) = &mut show.source.text else {
                let note =
                    "This scene is a file. Save it from your own editor, and it starts again.";
                ui.centered_and_justified(|ui| ui.label(RichText::new(note).color(FAINT)));
                return;
            };
            let edit = TextEdit::multiline(text)
                .id(Self::id())
                .code_editor()
                .frame(false)
                .margin(Margin { left: GUTTER, ..Margin::same(10) })
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size());
            ScrollArea::vertical().show(ui, |ui| {
                let output = edit.show(ui);
                if output.response.changed() {
                    self.changed_at = Some(ui.input(|input| input.time));
                }
                number_lines(ui, &output, show.mistake.as_ref().map_or(&[], |it| &it.lines));
            });
        });
    }
}

/// Writes each line's number beside it, and marks those that are `wrong`.
fn number_lines(ui: &Ui, output: &TextEditOutput, wrong: &[usize]) {
    let (mut line, mut starts_line) = (1, true);
    for row in &output.galley.rows {
        let rows = row.rect().translate(output.galley_pos.to_vec2()).y_range();
        let band = Rect::from_x_y_ranges(ui.max_rect().x_range(), rows);
        if wrong.contains(&line) {
            ui.painter().rect_filled(band, 0, WRONG.gamma_multiply(0.45));
        }
        if starts_line && ui.is_rect_visible(band) {
            let end = pos2(output.galley_pos.x - 8.0, rows.center());
            ui.painter().text(end, Align2::RIGHT_CENTER, line, FontId::monospace(10.0), FAINT);
        }
        starts_line = row.ends_with_newline;
        line += usize::from(starts_line);
    }
}

//! The card that tells of the selected body.

use eframe::egui::{self, Align2, Context, Rect, RichText, ScrollArea, Sides, Ui, vec2};
use scree_physics::hecs::Entity;

use super::style::{ACCENT, heading};
use crate::view::inspection::Row;
use crate::view::stage::Stage;

const WIDTH: f32 = 250.0;
const MARGIN: f32 = 12.0;

/// In the top right corner of `view`.
pub fn inspector(context: &Context, view: Rect, stage: &mut Stage) {
    let Stage { inspection: Some(inspection), selected, .. } = stage else { return };
    let corner = view.right_top() + vec2(-MARGIN, MARGIN);
    let area = egui::Area::new("inspector".into()).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
    area.fade_in(false).show(context, |ui| {
        egui::Frame::window(ui.style()).inner_margin(MARGIN).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(view.height() - 6.0 * MARGIN);
            Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.label(RichText::new(&inspection.title).size(15.0).color(ACCENT)),
                |ui| {
                    if ui.small_button("×").on_hover_text("Close (Esc)").clicked() {
                        *selected = None;
                    }
                },
            );
            ScrollArea::vertical().show(ui, |ui| {
                for section in &inspection.sections {
                    heading(ui, &section.heading);
                    section.rows.iter().for_each(|row| show_row(ui, row, selected));
                }
            });
        });
    });
}

fn show_row(ui: &mut Ui, row: &Row, selected: &mut Option<Entity>) {
    let name = |ui: &mut Ui| match row.link {
        Some(entity) if ui.link(&row.name).clicked() => *selected = Some(entity),
        Some(_) => {}
        None => _ = ui.label(&row.name),
    };
    let value = RichText::new(&row.value).monospace().size(11.5);
    Sides::new().height(13.0).shrink_left().truncate().show(ui, name, |ui| ui.label(value));
}

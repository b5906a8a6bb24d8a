//! What is written over the scene: a game's caption, the mouse's uses, and mistakes.

use eframe::egui::{self, Align2, Color32, FontId, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::style::{FAINT, TEXT, WRONG};
use crate::games::Caption;
use crate::view::show::Show;

const MARGIN: f32 = 14.0;

pub fn notices(ui: &mut Ui, area: Rect, show: &mut Show) {
    let (inner, painter) = (area.shrink(MARGIN), ui.painter());
    if let Some(caption) = show.stage.schedule.resources().get::<Caption>() {
        painter.text(
            inner.left_top(),
            Align2::LEFT_TOP,
            &caption.0,
            FontId::proportional(17.0),
            TEXT,
        );
    }
    let uses = match show.stage.camera.is_flat {
        true => "Click or drag a body   ·   drag the view   ·   scroll to zoom",
        false => {
            "Click or drag a body   ·   right-drag to turn   ·   shift-drag to move   ·   scroll to zoom"
        }
    };
    painter.text(
        inner.right_bottom(),
        Align2::RIGHT_BOTTOM,
        uses,
        FontId::proportional(11.5),
        FAINT,
    );

    let Some(mistake) = &show.mistake else { return };
    let place = UiBuilder::new().max_rect(inner.translate(vec2(0.0, 30.0))).sense(Sense::CLICK);
    let banner = ui.scope_builder(place, |ui| {
        let frame = egui::Frame::new().fill(WRONG);
        frame.corner_radius(5).inner_margin(10).show(ui, |ui| {
            ui.label(RichText::new(&mistake.message).monospace().color(Color32::WHITE));
        });
    });
    if banner.response.on_hover_text("Click to dismiss").clicked() {
        show.mistake = None;
    }
}

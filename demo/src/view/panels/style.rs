//! The colours and the spacing that the panels share.

use eframe::egui::{self, Color32, Context, Theme};

pub const ACCENT: Color32 = Color32::from_rgb(248, 166, 88);
pub const TEXT: Color32 = Color32::from_rgb(208, 213, 224);
pub const FAINT: Color32 = Color32::from_rgb(128, 137, 156);
pub const WELL: Color32 = Color32::from_rgb(11, 13, 19);
pub const WRONG: Color32 = Color32::from_rgb(136, 32, 46);

pub fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(17, 20, 28);
        visuals.window_fill = Color32::from_rgb(24, 28, 39);
        visuals.hyperlink_color = Color32::from_rgb(104, 168, 232);
        visuals.selection.bg_fill = Color32::from_rgb(92, 62, 38);
        visuals.selection.stroke.color = ACCENT;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(36, 41, 55);
        let control = &mut visuals.widgets.inactive;
        control.fg_stroke.color = TEXT;
        control.bg_fill = Color32::from_rgb(38, 44, 59);
        control.weak_bg_fill = control.bg_fill;
    });
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(10.0);
    ui.label(
        egui::RichText::new(text.to_uppercase()).size(10.0).extra_letter_spacing(1.0).color(FAINT),
    );
}

/// A name on the left, and a figure on the right.
pub fn figure(ui: &mut egui::Ui, name: impl Into<egui::RichText>, value: String) {
    egui::Sides::new().height(13.0).show(ui, |ui| ui.label(name.into()), |ui| ui.monospace(value));
}

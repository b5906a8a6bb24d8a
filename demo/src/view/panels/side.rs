//! The panel of controls and figures.

use std::path::Path;

use eframe::egui::{self, ComboBox, Context, RichText, ScrollArea, SidePanel, Ui};
use scree_physics::{DebugView, PhysicsStats, PhysicsTime, Settings, TimeScale};

use super::style::{ACCENT, FAINT, figure, heading};
use crate::samples;
use crate::view::overlay::Overlay;
use crate::view::picture::palette::{self, Colouring};
use crate::view::show::Show;
use crate::view::source::Source;

const WIDTH: f32 = 250.0;

pub fn side(context: &Context, show: &mut Show, overlay: &mut Overlay) {
    let frame = egui::Frame::side_top_panel(&context.style()).inner_margin(12);
    SidePanel::left("side").exact_width(WIDTH).resizable(false).frame(frame).show(context, |ui| {
        ScrollArea::vertical().show(ui, |ui| {
            picker(ui, show);
            ui.horizontal(|ui| {
                ui.checkbox(&mut overlay.shows_editor, "Edit")
                    .on_hover_text("The scene's TOML (E)");
                ui.checkbox(&mut overlay.shows_order, "Order of systems").on_hover_text("G");
            });
            heading(ui, "Time");
            transport(ui, show);
            heading(ui, "Show");
            overlays(ui, show, overlay);
            heading(ui, "Counts");
            counts(ui, show, overlay.colouring);
            heading(ui, "Milliseconds a frame");
            show.plot.show(ui);
        });
    });
}

fn picker(ui: &mut Ui, show: &mut Show) {
    let current = show.source.name.file_name().unwrap_or_default().to_string_lossy().into_owned();
    ui.horizontal(|ui| {
        ui.label(RichText::new("Scree").size(20.0).color(ACCENT));
        let list = ComboBox::from_id_salt("sample").width(ui.available_width()).height(600.0);
        list.truncate().selected_text(&current).show_ui(ui, |ui| {
            for sample in samples::all() {
                let (name, about) = (sample.name, sample.about());
                if ui.selectable_label(name == current, name).on_hover_text(about).clicked() {
                    show.open(Source::named(Path::new(name)));
                }
            }
        });
    });
    if let Some(sample) = samples::all().find(|sample| show.source.name == Path::new(sample.name)) {
        ui.label(RichText::new(sample.about()).size(11.5).color(FAINT));
    }
}

fn transport(ui: &mut Ui, show: &mut Show) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let back = ui.add_enabled(show.can_step_back(), egui::Button::new("⏮"));
        if back.on_hover_text("One tick back (B)").clicked() {
            show.step_back();
        }
        let (symbol, action) =
            if show.is_paused { ("▶", "Play (P)") } else { ("⏸", "Pause (P)") };
        show.is_paused ^= ui.button(symbol).on_hover_text(action).clicked();
        if ui.button("⏭").on_hover_text("One tick (N)").clicked() {
            show.step();
        }
        if ui.button("⟲").on_hover_text("Restart (R)").clicked() {
            show.restart();
        }
        ui.add_space(4.0);
        let mut time = show.stage.schedule.resource_mut::<PhysicsTime>();
        for scale in [1, 2, 4].into_iter().filter_map(TimeScale::from_factor) {
            let button = ui.selectable_label(time.scale() == scale, format!("{}×", scale.factor()));
            if button.on_hover_text(format!("Time scale ({})", scale.factor())).clicked() {
                time.set_scale(scale);
            }
        }
    });
}

fn overlays(ui: &mut Ui, show: &mut Show, overlay: &mut Overlay) {
    ui.horizontal(|ui| {
        ui.label("Colour by");
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.selectable_value(&mut overlay.colouring, Colouring::Body, "body");
        ui.selectable_value(&mut overlay.colouring, Colouring::Sleep, "sleep");
        ui.selectable_value(&mut overlay.colouring, Colouring::Tier, "tier");
    });
    let mut settings = show.stage.schedule.resource_mut::<Settings>();
    let DebugView { colliders, contacts, pairs, cells, joints, .. } = &mut overlay.lines;
    let queries = &mut settings.debug.show_queries;
    let rows = [
        [(colliders, "colliders"), (contacts, "contacts"), (pairs, "pairs")],
        [(cells, "cells"), (joints, "joints"), (queries, "queries")],
    ];
    egui::Grid::new("lines").spacing([8.0, 2.0]).show(ui, |ui| {
        for row in rows {
            for (is_shown, name) in row {
                ui.checkbox(is_shown, name);
            }
            ui.end_row();
        }
    });
}

/// The names take the colours that the bodies have, and so serve as a key.
fn counts(ui: &mut Ui, show: &mut Show, colouring: Colouring) {
    let hash = show.hash();
    let stats = show.stage.schedule.resource::<PhysicsStats>();
    let key = |name: &str, shown_by, [r, g, b, _]: palette::Colour| match colouring == shown_by {
        true => RichText::new(name).color(egui::Color32::from_rgb(r, g, b)),
        false => RichText::new(name),
    };
    figure(ui, "tick", grouped(show.tick()));
    figure(ui, "hash", hash.unwrap_or("when paused".to_owned()));
    let mut count = |name: RichText, count: usize| figure(ui, name, grouped(count as u64));
    count(key("awake", Colouring::Sleep, palette::SLEEP[0]), stats.awake);
    count(key("asleep", Colouring::Sleep, palette::SLEEP[1]), stats.asleep);
    count("contacts".into(), stats.contacts);
    for (name, rare) in [
        ("waiting", stats.waiting),
        ("frozen", stats.frozen),
        ("long steps", stats.long_stepping),
        ("capped", stats.capped_bodies),
        ("refined", stats.refined_bodies),
        ("limited", stats.limited_bodies),
    ] {
        if rare > 0 || colouring == Colouring::Tier {
            count(name.into(), rare);
        }
    }
    if colouring == Colouring::Tier {
        for (tier, (bodies, colour)) in
            stats.bodies_by_tier.into_iter().zip(palette::TIERS).enumerate()
        {
            count(key(&format!("tier {tier}"), Colouring::Tier, colour), bodies);
        }
    }
}

/// With a comma between thousands.
fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

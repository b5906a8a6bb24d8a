//! What the mouse does in the view.

use eframe::egui::{self, CursorIcon, PointerButton, Pos2, Response};
use scree_physics::glam::Vec2;

use super::stage::Stage;
use crate::error::Result;

/// The points of scrolling that magnify by a factor of e.
const SCROLL_POINTS: f32 = 300.0;

pub fn steer(view: &Response, stage: &mut Stage) -> Result {
    let in_half_heights = |by: egui::Vec2| Vec2::new(by.x, -by.y) * 2.0 / view.rect.height();
    let place = |at: Pos2| in_half_heights(at - view.rect.center());
    let input = view.ctx.input(Clone::clone);

    if let Some(at) = view.hover_pos() {
        let factor = input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_POINTS).exp();
        stage.camera.zoom(factor, place(at));
    }
    if !input.pointer.primary_down() {
        stage.release();
    } else if input.pointer.primary_pressed() && view.hovered() && !input.modifiers.shift {
        input.pointer.press_origin().map_or(Ok(()), |at| stage.grab(place(at)))?;
    }

    if let Some(at) = view.interact_pointer_pos().filter(|_| view.clicked()) {
        stage.select(place(at))?;
    }

    let moved = in_half_heights(view.drag_delta());
    if input.pointer.latest_pos().is_some_and(|at| stage.drag(place(at))) {
        view.ctx.set_cursor_icon(CursorIcon::Grabbing);
    } else if input.modifiers.shift || view.dragged_by(PointerButton::Middle) {
        stage.camera.pan(moved);
    } else {
        stage.camera.orbit(moved);
    }
    Ok(())
}

//! Someone at the window.

use std::path::PathBuf;

use eframe::egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2,
};
use scree_physics::glam::Vec3;

use crate::view::app::App;
use crate::view::options::Options;
use crate::view::panels;

/// That of every sample.
pub const TICK: f64 = 1.0 / 60.0;

pub struct User {
    pub app: App,
    context: Context,
    time: f64,
    /// Where the scene is drawn.
    view: Rect,
    /// All text of the last frame, in the order in which it was drawn.
    texts: Vec<(String, Rect)>,
}

impl User {
    /// At a paused window.
    pub fn opening(sample: &str) -> Self {
        let options =
            Options { scene: Some(PathBuf::from(sample)), paused: true, ..Options::default() };
        let (app, context) = (App::new(&options, None).unwrap(), Context::default());
        panels::set_style(&context);
        let mut user = Self { app, context, time: 0.0, view: Rect::NOTHING, texts: Vec::new() };
        user.frame(TICK, []);
        user
    }

    pub fn frame(&mut self, seconds: f64, events: impl Into<Vec<Event>>) {
        self.time += seconds;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1400.0, 900.0))),
            time: Some(self.time),
            events: events.into(),
            ..RawInput::default()
        };
        let output = self.context.run(input, |context| {
            self.app.advance(context);
            self.app.paint(context, |_, area, _, _| self.view = area);
        });
        let text = |shape| match shape {
            Shape::Text(it) => Some((it.galley.text().to_owned(), it.visual_bounding_rect())),
            _ => None,
        };
        self.texts = output.shapes.into_iter().filter_map(|it| text(it.shape)).collect();
    }

    /// Lets the layout settle, in frames too short for a tick.
    fn settle(&mut self) {
        (0..2).for_each(|_| self.frame(1e-9, []));
    }

    pub fn hold(&mut self, key: Key, pressed: bool) {
        self.hold_with(Modifiers::NONE, key, pressed);
    }

    fn hold_with(&mut self, modifiers: Modifiers, key: Key, pressed: bool) {
        self.frame(
            1e-9,
            [Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }],
        );
    }

    pub fn press(&mut self, key: Key) {
        [true, false].into_iter().for_each(|pressed| self.hold(key, pressed));
    }

    pub fn click(&mut self, pos: Pos2) {
        self.frame(1e-9, [Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.frame(1e-9, [Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.settle();
    }

    pub fn click_text(&mut self, start: &str) {
        self.click(self.texts[self.find(start)].1.center());
    }

    /// Clicks where a point of the scene is drawn.
    pub fn click_on(&mut self, point: Vec3) {
        let at =
            self.app.show.stage.camera.to_screen(self.view.aspect_ratio()).project_point3(point);
        self.click(self.view.center() + vec2(at.x, -at.y) * self.view.size() / 2.0);
    }

    /// Types over all that is in the editor, and waits.
    pub fn write_scene(&mut self, text: &str) {
        if !self.app.overlay.shows_editor {
            self.press(Key::E);
        }
        self.click(self.view.right_center() + vec2(100.0, 0.0));
        [true, false]
            .into_iter()
            .for_each(|pressed| self.hold_with(Modifiers::COMMAND, Key::A, pressed));
        self.frame(1e-9, [Event::Paste(text.to_owned())]);
        self.frame(1.0, []);
        self.settle();
    }

    pub fn sees(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(part))
    }

    /// What stands to the right of the text that begins with `start`.
    #[track_caller]
    pub fn figure(&self, start: &str) -> &str {
        let name = self.texts[self.find(start)].1;
        let is_beside = |place: &Rect| {
            place.left() > name.right() && (place.center().y - name.center().y).abs() < 6.0
        };
        let beside = self.texts.iter().filter(|(_, place)| is_beside(place));
        &beside.min_by(|a, b| a.1.left().total_cmp(&b.1.left())).unwrap().0
    }

    #[track_caller]
    fn find(&self, start: &str) -> usize {
        let found = self.texts.iter().position(|(text, _)| text.starts_with(start));
        found.unwrap_or_else(|| panic!("no text starts with {start:?}: {:?}", self.texts))
    }
}

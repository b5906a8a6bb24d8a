//! One frame of the window: input, simulation, panels, picture. It needs no graphics card.

use std::path::Path;

use eframe::egui::{self, CentralPanel, Context, DroppedFile, Key, Rect, Sense, Ui};
use scree_physics::{PhysicsTime, TimeScale};

use super::camera::Camera;
use super::options::Options;
use super::overlay::Overlay;
use super::panels::{self, Editor};
use super::picture::Picture;
use super::pointer;
use super::show::Show;
use super::source::Source;
use crate::error::Result;
use crate::games::Controls;

pub struct App {
    pub show: Show,
    pub overlay: Overlay,
    editor: Editor,
}

impl App {
    pub fn new(options: &Options, settings: Option<&Path>) -> Result<Self> {
        let mut show = Show::new(Source::named(options.scene()), settings)?;
        show.skip(options.ticks.unwrap_or(0))?;
        show.is_paused = options.paused;
        options.select.iter().try_for_each(|name| show.stage.select_named(name))?;
        let overlay = Overlay::new(options.colour, options.order, options.edit);
        Ok(Self { show, overlay, editor: Editor::default() })
    }

    /// Takes this frame's input, and lets its time pass.
    pub fn advance(&mut self, context: &Context) {
        let input = context.input(Clone::clone);
        if context.memory(|memory| memory.has_focus(Editor::id())) {
            self.read_keys(&egui::InputState::default());
        } else {
            // Keys are for the scene, and Space must not also press a button.
            context.memory_mut(|memory| memory.stop_text_input());
            self.read_keys(&input);
        }
        if let Some(file) = input.raw.dropped_files.first() {
            self.open_dropped(file);
        }
        self.editor.apply(input.time, &mut self.show);
        self.show.advance(input.unstable_dt.into());
    }

    /// Lays out the panels, and has `draw` fill what is left with the scene.
    pub fn paint(&mut self, context: &Context, draw: impl FnOnce(&Ui, Rect, &Picture, &Camera)) {
        panels::side(context, &mut self.show, &mut self.overlay);
        if self.overlay.shows_editor {
            self.editor.show(context, &mut self.show);
        }
        if self.overlay.shows_order {
            self.show.order.show(context);
        }
        CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let (area, view) =
                ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
            if area.is_positive() {
                let stage = &mut self.show.stage;
                stage.fit(area.aspect_ratio());
                let outcome = pointer::steer(&view, stage).and(stage.paint(&self.overlay));
                draw(ui, area, &stage.picture, &stage.camera);
                panels::inspector(context, area, stage);
                self.show.note(outcome);
                panels::notices(ui, area, &mut self.show);
            }
        });
        context.request_repaint();
    }

    /// A browser gives a file's contents, and no path.
    fn open_dropped(&mut self, file: &DroppedFile) {
        if let Some(path) = &file.path {
            self.show.open(Source::named(path));
        } else if let Some(bytes) = &file.bytes {
            // Into the editor first, so that it can be mended there if it is wrong.
            let text = String::from_utf8_lossy(bytes).into_owned();
            self.show.source = Source { name: file.name.clone().into(), text: Some(text) };
            self.show.open(self.show.source.clone());
        }
    }

    fn read_keys(&mut self, input: &egui::InputState) {
        let (show, pressed) = (&mut self.show, |key| input.key_pressed(key));
        // Pressed too, or a tap within one slow frame would be lost.
        let any = |keys: &[Key]| keys.iter().any(|&key| input.key_down(key) || pressed(key));
        let is_played = show.stage.schedule.resources().contains::<Controls>();
        if let Some(mut controls) = show.stage.schedule.resources().get_mut::<Controls>() {
            let [left, right] = [[Key::ArrowLeft, Key::A], [Key::ArrowRight, Key::D]];
            controls.run = f32::from(any(&right)) - f32::from(any(&left));
            let (camera, up) = (show.stage.camera, any(&[Key::ArrowUp, Key::W]));
            controls.jump = any(&[Key::Space]) || up && camera.is_flat;
            controls.drop = any(&[Key::ArrowDown, Key::S]);
            controls.walk = camera.heading(controls.run, f32::from(up) - f32::from(controls.drop));
        }
        show.is_paused ^= pressed(Key::P) || pressed(Key::Space) && !is_played;
        self.overlay.shows_order ^= pressed(Key::G);
        self.overlay.shows_editor ^= pressed(Key::E);
        if pressed(Key::Escape) {
            show.stage.selected = None;
        }
        if pressed(Key::B) {
            show.step_back();
        }
        if pressed(Key::N) {
            show.step();
        }
        if pressed(Key::R) {
            show.restart();
        }
        for (key, factor) in [(Key::Num1, 1), (Key::Num2, 2), (Key::Num4, 4)] {
            if let Some(scale) = TimeScale::from_factor(factor).filter(|_| pressed(key)) {
                show.stage.schedule.resource_mut::<PhysicsTime>().set_scale(scale);
            }
        }
    }
}

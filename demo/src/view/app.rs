//! One frame of the window: input, simulation, panels, picture.

use std::path::Path;

use eframe::egui::{self, CentralPanel, Context, Event, Key, Sense, ViewportCommand};
use scree_physics::{PhysicsTime, TimeScale};

use super::gpu::Gpu;
use super::overlay::Overlay;
use super::show::Show;
use super::{panels, pointer};
use crate::error::Result;
use crate::games::Controls;

/// egui takes a few frames to settle its layout.
const SCREENSHOT_FRAME: u64 = 3;

/// Where to save a picture, and where to say how that went.
type Screenshot<'a> = (&'a Path, &'a mut Option<Result>);

pub struct App<'a> {
    show: Show,
    overlay: Overlay,
    gpu: Gpu,
    screenshot: Option<Screenshot<'a>>,
}

impl<'a> App<'a> {
    pub fn new(
        context: &eframe::CreationContext,
        show: Show,
        overlay: Overlay,
        screenshot: Option<Screenshot<'a>>,
    ) -> std::result::Result<Self, &'static str> {
        let gpu = Gpu::new(context.wgpu_render_state.as_ref().ok_or("wgpu did not start")?);
        panels::set_style(&context.egui_ctx);
        Ok(Self { show, overlay, gpu, screenshot })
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
        if let Some(file) = input.raw.dropped_files.first().and_then(|file| file.path.as_ref()) {
            show.open(file);
        }
    }
}

impl eframe::App for App<'_> {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        if let Some(screenshot) = &mut self.screenshot {
            photograph(context, screenshot);
        } else {
            let input = context.input(Clone::clone);
            self.read_keys(&input);
            self.show.advance(input.unstable_dt.into());
        }
        // Keys are for the scene, and Space must not also press a button.
        context.memory_mut(|memory| memory.stop_text_input());

        panels::side(context, &mut self.show, &mut self.overlay);
        if self.overlay.shows_order {
            self.show.order.show(context);
        }
        CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let (area, view) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
            if area.is_positive() {
                let stage = &mut self.show.stage;
                let outcome = pointer::steer(&view, stage).and(stage.paint(&self.overlay));
                self.gpu.show(ui, area, &stage.picture, &stage.camera);
                self.show.note(outcome);
                panels::notices(ui, area, &mut self.show);
            }
        });
        context.request_repaint();
    }
}

/// Asks for a picture of the window. When it comes, saves it and closes the window.
fn photograph(context: &Context, (file, outcome): &mut Screenshot) {
    if context.cumulative_frame_nr() == SCREENSHOT_FRAME {
        context.send_viewport_cmd(ViewportCommand::Screenshot(Default::default()));
    }
    for event in context.input(|input| input.events.clone()) {
        let Event::Screenshot { image, .. } = event else { continue };
        let pixels: Vec<_> = image.pixels.iter().flat_map(|it| [it.r(), it.g(), it.b()]).collect();
        let [width, height] = image.size.map(|side| side as u32);
        let (colour, format) = (image::ColorType::Rgb8, image::ImageFormat::Png);
        let saved = image::save_buffer_with_format(&file, &pixels, width, height, colour, format);
        let explain = |error| format!("{}: cannot be written: {error}", file.display()).into();
        **outcome = Some(saved.map_err(explain));
        context.send_viewport_cmd(ViewportCommand::Close);
    }
}

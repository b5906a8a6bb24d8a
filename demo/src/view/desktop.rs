//! The window on a desktop.

use std::path::{Path, PathBuf};

use clap::Args;
use eframe::egui::{Context, Event, ViewportBuilder, ViewportCommand};

use super::app::App;
use super::gpu::{self, Gpu};
use super::options::Options;
use super::panels;
use crate::error::Result;
use crate::{input, run};

const USUAL_SIZE: [f32; 2] = [1200.0, 720.0];
/// egui takes a few frames to settle its layout.
const SCREENSHOT_FRAME: u64 = 3;

#[derive(Args, Default)]
pub struct DesktopOptions {
    #[command(flatten)]
    start: Options,
    /// Save a PNG picture of the window, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// The size of the window, in points [default: 1200x720]
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    size: Option<[f32; 2]>,
}

/// The upper limit leaves room for a dense display within the largest texture.
fn window_size(text: &str) -> std::result::Result<[f32; 2], &'static str> {
    let side = |side: &str| side.parse::<u16>().ok().filter(|side| (320..=4096).contains(side));
    let sides = text.split_once('x').and_then(|(x, y)| Some([side(x)?, side(y)?].map(f32::from)));
    sides.ok_or("it must be like 1200x720, with each side from 320 to 4096")
}

pub fn view(options: &DesktopOptions, settings: Option<&Path>) -> Result {
    let scene = options.start.scene();
    if lacks_display() {
        return without_window("there is no display", scene, options, settings);
    }
    let app = App::new(&options.start, input::settings_file(settings))?;

    let window = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size(options.size.unwrap_or(USUAL_SIZE)),
        multisampling: gpu::SAMPLES,
        depth_buffer: gpu::DEPTH_BITS,
        ..Default::default()
    };
    let mut saved = None;
    let screenshot = options.screenshot.as_deref().map(|file| (file, &mut saved));
    let opened = eframe::run_native(
        "Scree",
        window,
        Box::new(|context| {
            panels::set_style(&context.egui_ctx);
            Ok(Box::new(Window { app, gpu: Gpu::new(context)?, screenshot }))
        }),
    );
    match (opened, saved) {
        (Err(error), _) => {
            without_window(&format!("the window cannot open ({error})"), scene, options, settings)
        }
        (Ok(()), Some(saved)) => saved,
        (Ok(()), None) if options.screenshot.is_none() => Ok(()),
        (Ok(()), None) => Err("the window was closed before its picture was saved".into()),
    }
}

/// Windows and macOS always have one.
fn lacks_display() -> bool {
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(is_unset)
}

fn without_window(
    why: &str,
    scene: &Path,
    options: &DesktopOptions,
    settings: Option<&Path>,
) -> Result {
    if let Some(file) = &options.screenshot {
        return Err(format!("{}: no picture was saved, as {why}", file.display()).into());
    }
    eprintln!("{why}, so {} runs with no window", scene.display());
    run::run(&run::Options::plain(scene, options.start.ticks), &input::settings(settings)?)
}

/// Where to save a picture, and where to say how that went.
type Screenshot<'a> = (&'a Path, &'a mut Option<Result>);

struct Window<'a> {
    app: App,
    gpu: Gpu,
    screenshot: Option<Screenshot<'a>>,
}

impl eframe::App for Window<'_> {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        match &mut self.screenshot {
            Some(screenshot) => photograph(context, screenshot),
            None => self.app.advance(context),
        }
        self.app
            .paint(context, |ui, area, picture, camera| self.gpu.show(ui, area, picture, camera));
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

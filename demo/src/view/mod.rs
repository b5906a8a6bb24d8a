//! `scree view`.

mod app;
mod camera;
mod dimension;
mod extent;
mod gpu;
mod grab;
mod overlay;
mod panels;
mod picture;
mod pointer;
mod show;
mod stage;

use std::path::{Path, PathBuf};

use clap::Args;
use eframe::egui::ViewportBuilder;

use crate::error::Result;
use crate::{input, run, samples};
use app::App;
use overlay::Overlay;
use picture::palette::Colouring;
use show::Show;

const FIRST_SAMPLE: &str = samples::SHOWPIECES[0];
const USUAL_SIZE: [f32; 2] = [1200.0, 720.0];

#[derive(Args, Default)]
pub struct Options {
    /// A scene file, or the name of a sample [default: planet]
    scene: Option<PathBuf>,
    /// Run this many ticks before the window opens
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Save a PNG picture of the window, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// What the colour of a body tells
    #[arg(long, default_value = "body", ignore_case = true)]
    colour: Colouring,
    /// Start with the order of the systems shown
    #[arg(long)]
    order: bool,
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

pub fn view(options: &Options, settings: Option<&Path>) -> Result {
    let scene = options.scene.as_deref().unwrap_or(Path::new(FIRST_SAMPLE));
    if lacks_display() {
        return without_window("there is no display", scene, options, settings);
    }
    let mut show = Show::new(scene, input::settings_file(settings))?;
    show.skip(options.ticks.unwrap_or(0))?;
    let overlay = Overlay::new(options.colour, options.order);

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
        Box::new(|context| Ok(Box::new(App::new(context, show, overlay, screenshot)?))),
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

fn without_window(why: &str, scene: &Path, options: &Options, settings: Option<&Path>) -> Result {
    if let Some(file) = &options.screenshot {
        return Err(format!("{}: no picture was saved, as {why}", file.display()).into());
    }
    eprintln!("{why}, so {} runs with no window", scene.display());
    run::run(&run::Options::plain(scene, options.ticks), &input::settings(settings)?)
}

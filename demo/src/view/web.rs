//! The window in a browser: the canvas of `demo/web/index.html`.

use std::collections::BTreeMap;
use std::io;

use clap::Parser;
use eframe::egui::Context;
use eframe::wasm_bindgen::{JsCast, JsValue};
use tracing_subscriber::filter::LevelFilter;
use web_sys::Element;

use super::app::App;
use super::gpu::{self, Gpu};
use super::options::Options;
use super::panels;
use super::show::Show;
use crate::error::Result;

/// The page's query, as if it were a command line: `?scene=pour&ticks=100&paused`.
#[derive(Parser)]
#[command(name = "scree", no_binary_name = true)]
struct Query {
    #[command(flatten)]
    options: Options,
}

struct Page {
    app: App,
    gpu: Gpu,
    /// Says in text what the canvas shows, for screen readers and tests.
    status: Element,
}

pub fn start_page() {
    let log = tracing_subscriber::fmt().with_max_level(LevelFilter::WARN);
    log.without_time().with_ansi(false).with_writer(|| Console).init();
    wasm_bindgen_futures::spawn_local(async {
        if let (Err(error), Ok(notice)) = (start().await, element("notice")) {
            let cause = error.as_string().unwrap_or_else(|| format!("{error:?}"));
            notice.set_text_content(Some(&format!("Scree cannot start: {cause}")));
        }
    });
}

async fn start() -> std::result::Result<(), JsValue> {
    let (canvas, status) = (element("view")?.dyn_into()?, element("status")?);
    let options = eframe::WebOptions { depth_buffer: gpu::DEPTH_BITS, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|context| {
        let query = &context.integration_info.web_info.location.query_map;
        let app = open(query).map_err(|error| error.to_string())?;
        panels::set_style(&context.egui_ctx);
        Ok(Box::new(Page { app, gpu: Gpu::new(context)?, status }))
    });
    eframe::WebRunner::new().start(canvas, options, create).await?;
    element("notice")?.set_text_content(None);
    Ok(())
}

fn element(id: &str) -> std::result::Result<Element, JsValue> {
    let found = web_sys::window().and_then(|window| window.document()?.get_element_by_id(id));
    found.ok_or_else(|| format!("the page has no element {id:?}").into())
}

fn open(query: &BTreeMap<String, Vec<String>>) -> Result<App> {
    let command = <Query as clap::CommandFactory>::command();
    // Links gather keys of their own as they are passed on.
    let is_known = |key: &str| command.get_arguments().any(|known| known.get_id() == key);
    let arguments = query.iter().filter(|(key, _)| is_known(key)).map(|(key, values)| {
        match (key.as_str(), values.last().map_or("", String::as_str)) {
            ("scene", name) => name.to_owned(),
            (flag, "") => format!("--{flag}"),
            (option, value) => format!("--{option}={value}"),
        }
    });
    let mut options = Query::try_parse_from(arguments)?.options;
    options.edit |= options.scene.is_none();
    App::new(&options, None)
}

impl eframe::App for Page {
    fn update(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.app.advance(context);
        self.app
            .paint(context, |ui, area, picture, camera| self.gpu.show(ui, area, picture, camera));
        let status = Some(status(&mut self.app.show));
        if self.status.text_content() != status {
            self.status.set_text_content(status.as_deref());
        }
    }
}

/// It has figures only while paused, so that it holds still.
fn status(show: &mut Show) -> String {
    let state = show.hash().map_or("running".to_owned(), |hash| {
        format!("paused at tick {}, hash {hash}, {:.2} ms a frame", show.tick(), show.plot.total())
    });
    let mistake = show.mistake.as_ref().map_or("", |mistake| &mistake.message);
    format!("{} is {state}. {mistake}", show.source.name.display())
}

/// Where warnings go. Each is one write.
struct Console;

impl io::Write for Console {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        web_sys::console::warn_1(&String::from_utf8_lossy(text).trim_end().into());
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

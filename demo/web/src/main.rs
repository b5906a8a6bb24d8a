//! Builds the window as a static page, in `target/web`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

fn main() -> ExitCode {
    let is_optimised = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => true,
        [flag] if flag == "--unoptimised" => false,
        _ => {
            eprintln!("usage: cargo run -p scree-web [-- --unoptimised]");
            return ExitCode::from(2);
        }
    };
    match build(is_optimised) {
        Ok(page) => {
            println!("The page is in {}. Any web server can serve it:", page.display());
            println!("    python3 -m http.server --bind 127.0.0.1 -d {}", page.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn build(is_optimised: bool) -> Result<PathBuf, Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = here.ancestors().nth(2).ok_or("this package is not in a checkout")?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "-p", "scree-demo", "--no-default-features", "--features", "window"]);
    cargo.args(["--target", WASM, "--target-dir"]).arg(&target);
    cargo.arg("--manifest-path").arg(root.join("Cargo.toml"));
    let (folder, profile) = match is_optimised {
        true => ("release", "--release"),
        false => ("debug", "--config=profile.dev.package.scree-physics.opt-level=0"),
    };
    if !cargo.arg(profile).status()?.success() {
        return Err(format!("the build failed; it needs `rustup target add {WASM}`").into());
    }

    let page = target.join("web");
    Bindgen::new()
        .input_path(target.join(WASM).join(folder).join("scree.wasm"))
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(is_optimised)
        .generate(&page)?;
    fs::copy(here.join("index.html"), page.join("index.html"))?;
    Ok(page)
}

//! Lists the scene files, so that each is built into the command as a sample, and says
//! whether this build is for a browser.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-check-cfg=cfg(web)");
    if env::var("CARGO_CFG_TARGET_OS")? == "unknown" {
        println!("cargo::rustc-cfg=web");
    }

    // `scenes` is a link, which a package follows and a checkout on Windows may not.
    let package = env::var("CARGO_MANIFEST_DIR")?;
    let folders = ["scenes", "../config/scenes"].map(|folder| Path::new(&package).join(folder));
    let folder = folders.iter().find(|folder| folder.is_dir()).ok_or("the scenes are missing")?;
    println!("cargo::rerun-if-changed={}", folder.display());
    println!("cargo::rustc-env=SCREE_SCENES={}", folder.display());

    let mut files =
        fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let mut samples = String::new();
    for file in files {
        let name = file.file_stem().unwrap_or_default();
        writeln!(samples, "Sample {{ name: {name:?}, text: include_str!({file:?}) }},")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("samples.rs"), format!("&[{samples}]"))?)
}

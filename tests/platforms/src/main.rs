//! Records the scenes to a file, or checks one that another build has recorded.

use std::error::Error;
use std::fs;
use std::process::ExitCode;

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [verb, file] if verb == "record" => fs::write(file, scree_platforms::record())?,
        [verb, file] if verb == "check" => {
            println!("{}", scree_platforms::check(&fs::read(file)?)?)
        }
        _ => return Err("usage: scree-platforms record|check FILE".into()),
    }
    Ok(())
}

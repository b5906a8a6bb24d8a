//! From the bytes of a file to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::error::ConfigError;

/// The largest file that is read, in bytes.
pub(super) const MAX_BYTES: u64 = 256 << 20;

/// Gives `read` the text of a file in UTF-8 or UTF-16, and names the file in any error.
pub(crate) fn with_text<T>(
    path: &Path,
    read: impl FnOnce(&str) -> Result<T, ConfigError>,
) -> Result<T, ConfigError> {
    let text = read_bytes(path).and_then(decode);
    text.and_then(|text| read(&text)).map_err(|error| error.in_file(path))
}

pub(super) fn check_size(bytes: u64) -> Result<(), ConfigError> {
    if bytes > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(ConfigError::new(format!("the file is larger than the limit of {limit} MB")));
    }
    Ok(())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, ConfigError> {
    let unreadable = |error: io::Error| ConfigError::new(format!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    check_size(length)?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// UTF-8, unless a byte-order mark says UTF-16.
fn decode(bytes: Vec<u8>) -> Result<String, ConfigError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let malformed = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    let message = "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";
    let mistakes = malformed.map(|offset| (offset, message.to_owned()));
    ConfigError::in_text(&text, Vec::from_iter(mistakes)).map_or_else(|| Ok(text.into_owned()), Err)
}

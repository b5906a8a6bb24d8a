//! From the bytes of a file to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::ConfigError;

/// The largest file that is read, in bytes.
const MAX_BYTES: u64 = 256 << 20;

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
    check_size(file.metadata().map_err(unreadable)?.len())?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn decode(bytes: Vec<u8>) -> Result<String, ConfigError> {
    // TOML starts with an ASCII character and holds no NUL, so UTF-16 shows even without its mark.
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            not_unicode(&String::from_utf8_lossy(valid))
        }),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ConfigError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| not_unicode(&text))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(not_unicode(&text)) }
}

fn not_unicode(before: &str) -> ConfigError {
    ConfigError::new("this character is neither UTF-8 nor UTF-16; save the file as UTF-8")
        .after(before.trim_start_matches('\u{feff}'))
}

//! What `wasm.mjs` calls. Bytes go both ways through one buffer.

#![allow(unsafe_code, reason = "exports need fixed names, and no other symbol has these")]

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn hand_over(bytes: impl Into<Vec<u8>>) {
    *BUFFER.lock().unwrap() = bytes.into();
}

/// Leaves the message of a panic in the buffer, since there is nowhere to print it.
#[unsafe(no_mangle)]
extern "C" fn scree_start() {
    std::panic::set_hook(Box::new(|panic| hand_over(panic.to_string())));
}

#[unsafe(no_mangle)]
extern "C" fn scree_buffer_length() -> usize {
    BUFFER.lock().unwrap().len()
}

/// Makes the buffer `length` long, and tells where it is.
#[unsafe(no_mangle)]
extern "C" fn scree_buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn scree_record() {
    hand_over(crate::record());
}

/// Checks the recording in the buffer, and leaves the verdict there.
#[unsafe(no_mangle)]
extern "C" fn scree_check() -> bool {
    let recording = std::mem::take(&mut *BUFFER.lock().unwrap());
    let verdict = crate::check(&recording);
    let same = verdict.is_ok();
    hand_over(verdict.unwrap_or_else(|differences| differences));
    same
}

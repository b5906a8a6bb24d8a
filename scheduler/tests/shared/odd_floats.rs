//! Sets the floating-point mode as an audio library would. The tests of physics use it too.
#![allow(unsafe_code)]

use std::arch::asm;
use std::hint::black_box;

/// Flush-to-zero, denormals-are-zero, both, and each other way of rounding.
#[cfg(target_arch = "x86_64")]
pub const ODD_MODES: [u64; 6] = [0x9F80, 0x1FC0, 0x9FC0, 0x3F80, 0x5F80, 0x7F80];
#[cfg(target_arch = "x86_64")]
const DEFAULT_MODE: u64 = 0x1F80;

/// Flush-to-zero, and each other way of rounding.
#[cfg(target_arch = "aarch64")]
pub const ODD_MODES: [u64; 4] = [1 << 24, 1 << 22, 2 << 22, 3 << 22];
#[cfg(target_arch = "aarch64")]
const DEFAULT_MODE: u64 = 0;

pub fn set_mode(mode: u64) {
    // SAFETY: the modes are valid. That they change results is what the tests are about.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("ldmxcsr [{}]", in(reg) &(mode as u32));
        #[cfg(target_arch = "aarch64")]
        asm!("msr fpcr, {}", in(reg) mode);
    }
}

/// Runs `work` in `mode`, and checks that the mode is still in force afterwards.
pub fn in_mode<R>(mode: u64, work: impl FnOnce() -> R) -> R {
    let default = probe();
    set_mode(mode);
    let before = probe();
    let result = black_box(work)();
    let after = probe();
    set_mode(DEFAULT_MODE);
    assert_ne!(before, default, "the mode {mode:#x} has no effect");
    assert_eq!(after, before, "the mode {mode:#x} was not given back");
    result
}

/// Results that each odd mode changes.
#[inline(never)]
pub fn probe() -> [u32; 4] {
    let [one, three, tiny, subnormal] = black_box([1.0, 3.0, f32::MIN_POSITIVE, f32::from_bits(9)]);
    black_box([one / three, -one / three, tiny / three, subnormal * 1e30].map(f32::to_bits))
}

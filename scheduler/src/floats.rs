//! The floating-point mode in which all of Scree's work runs.
//!
//! Audio libraries turn on flush-to-zero, and a thread inherits the mode of the one that starts it.
//! Rust assumes the default mode, and so do the same bits on every platform.
#![allow(unsafe_code)]

use std::hint::black_box;
use std::marker::PhantomData;

/// Keeps this thread in the IEEE 754 default mode: round to nearest, with subnormals and no traps.
///
/// Dropping it gives the thread its own mode back. A schedule holds one while it works, and so do
/// its workers. It does nothing on other processors than x86-64 and AArch64; wasm has one mode.
///
/// ```
/// let _mode = scree_scheduler::DefaultFloats::enter();
/// assert!(std::hint::black_box(f32::MIN_POSITIVE) / 2.0 > 0.0);
/// ```
#[derive(Debug)]
#[must_use = "the mode lasts only until this is dropped"]
pub struct DefaultFloats {
    outer: register::Bits,
    /// The mode belongs to one thread.
    thread: PhantomData<*const ()>,
}

impl DefaultFloats {
    /// Switches to the default mode. If that is in force already, it costs a few cycles.
    #[inline]
    pub fn enter() -> Self {
        let outer = register::read();
        if outer != register::DEFAULT {
            register::write(register::DEFAULT);
        }
        Self { outer, thread: PhantomData }
    }

    /// Runs `work` in the default mode. The compiler takes arithmetic to be pure, and could move a
    /// few inlined operations past [`enter`](Self::enter); it cannot move them out of this.
    #[inline]
    pub fn around<R>(work: impl FnOnce() -> R) -> R {
        let _mode = Self::enter();
        black_box(black_box(work)())
    }
}

impl Drop for DefaultFloats {
    #[inline]
    fn drop(&mut self) {
        if register::read() != self.outer {
            register::write(self.outer);
        }
    }
}

/// MXCSR.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Bits = u32;
    /// Every exception masked, and nothing else set.
    pub const DEFAULT: Bits = 0x1F80;
    /// These record which exceptions have happened, and are no part of the mode.
    const STATUS_FLAGS: Bits = 0x3F;

    #[inline]
    pub fn read() -> Bits {
        let mut bits: Bits = 0;
        // SAFETY: it writes four bytes, to `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits & !STATUS_FLAGS
    }

    #[cold]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the one that this thread came with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Bits = u64;
    pub const DEFAULT: Bits = 0;

    #[inline]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: any code may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[cold]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the one that this thread came with.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Bits = u8;
    pub const DEFAULT: Bits = 0;

    pub fn read() -> Bits {
        DEFAULT
    }

    pub fn write(_: Bits) {}
}

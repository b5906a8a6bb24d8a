//! Lanes in two registers of whatever the target guarantees: SSE2, NEON, wasm's SIMD, or none.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use bytemuck::cast;
use wide::{f32x4, u32x4};

use super::{Isa, LANES, Lanes, Quad};

/// Eight numbers in memory, and the lanes of the baseline instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct F32x8(pub [f32; LANES]);

impl F32x8 {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline]
    fn halves(self) -> [f32x4; 2] {
        cast(self.0)
    }

    #[inline]
    fn of(low: f32x4, high: f32x4) -> Self {
        Self(cast([low, high]))
    }
}

// These are only `#[inline]`: each is simplified once before it is copied into the kernels, which
// keeps them quick to compile.
macro_rules! half_by_half {
    ($($method:ident => $of_halves:ident),*) => {$(
        #[inline]
        fn $method(self, other: Self) -> Self {
            let ([a, b], [c, d]) = (self.halves(), other.halves());
            Self::of(a.$of_halves(c), b.$of_halves(d))
        }
    )*};
}

macro_rules! operators {
    ($($op:ident::$method:ident),*) => {$(
        impl $op for F32x8 {
            type Output = Self;

            half_by_half!($method => $method);
        }
    )*};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand, BitOr::bitor);

impl Neg for F32x8 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        let [low, high] = self.halves();
        Self::of(-low, -high)
    }
}

impl Lanes for F32x8 {
    /// All ones or all zeroes in each lane.
    type Mask = Self;

    const ISA: Isa = Isa::Baseline;

    half_by_half!(lt => simd_lt, le => simd_le);

    #[inline]
    fn splat(value: f32) -> Self {
        Self::of(f32x4::splat(value), f32x4::splat(value))
    }

    #[inline]
    fn load(stored: F32x8) -> Self {
        stored
    }

    #[inline]
    fn store(self) -> F32x8 {
        self
    }

    #[inline]
    fn sqrt(self) -> Self {
        let [low, high] = self.halves();
        Self::of(low.sqrt(), high.sqrt())
    }

    #[inline]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        let (mask, yes, no) = (mask.halves(), yes.halves(), no.halves());
        Self::of(mask[0].bitselect(yes[0], no[0]), mask[1].bitselect(yes[1], no[1]))
    }

    #[inline]
    fn bits(mask: Self) -> u32 {
        let [low, high] = mask.halves();
        low.to_bitmask() | high.to_bitmask() << 4
    }

    #[inline]
    fn find(values: &[u32; LANES], wanted: u32) -> u32 {
        let ([low, high], wanted): ([u32x4; 2], _) = (cast(*values), u32x4::splat(wanted));
        low.simd_eq(wanted).to_bitmask() | high.simd_eq(wanted).to_bitmask() << 4
    }

    #[inline]
    fn join(low: Quad, high: Quad) -> Self {
        Self::of(f32x4::from(low.0), f32x4::from(high.0))
    }

    #[inline]
    fn split(self) -> [Quad; 2] {
        let [low, high] = self.halves();
        [Quad(low.to_array()), Quad(high.to_array())]
    }

    #[inline]
    fn broadcast_last(self) -> Self {
        Self::of(f32x4::splat(self.0[3]), f32x4::splat(self.0[7]))
    }

    #[inline]
    fn from_quads([a, b, c, d, e, f, g, h]: [Quad; LANES]) -> [Self; 4] {
        transpose([Self::join(a, e), Self::join(b, f), Self::join(c, g), Self::join(d, h)])
    }

    #[inline]
    fn to_quads(fields: [Self; 4]) -> [Quad; LANES] {
        let [x, y, z, w] = transpose(fields);
        let ([a, e], [b, f], [c, g], [d, h]) = (x.split(), y.split(), z.split(), w.split());
        [a, b, c, d, e, f, g, h]
    }
}

/// Transposes the 4 × 4 block in each half of four sets of lanes.
#[inline]
fn transpose([a, b, c, d]: [F32x8; 4]) -> [F32x8; 4] {
    let ([a, e], [b, f], [c, g], [d, h]) = (a.halves(), b.halves(), c.halves(), d.halves());
    let ([a, b, c, d], [e, f, g, h]) =
        (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
    [F32x8::of(a, e), F32x8::of(b, f), F32x8::of(c, g), F32x8::of(d, h)]
}

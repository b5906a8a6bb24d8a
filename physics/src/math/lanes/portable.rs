//! Lanes as a plain array, which the compiler maps to whatever the target guarantees.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::{LANES, Lanes, Quad};

/// Eight numbers in memory, and the lanes of the baseline instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Eight(pub [f32; LANES]);

impl Eight {
    pub const ZERO: Self = Self([0.0; LANES]);

    /// Runs `kernel` in a function of its own, so that it is compiled once.
    #[inline(never)]
    pub fn run<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

/// All ones or all zeroes in each lane.
#[derive(Clone, Copy)]
pub struct Mask([u32; LANES]);

macro_rules! lane_by_lane {
    ($type:ident: $($op:ident::$method:ident),*) => {$(
        impl $op for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}

lane_by_lane!(Eight: Add::add, Sub::sub, Mul::mul, Div::div);
lane_by_lane!(Mask: BitAnd::bitand, BitOr::bitor);

impl Neg for Eight {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(from_fn(|lane| -self.0[lane]))
    }
}

impl Lanes for Eight {
    type Mask = Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(stored: Eight) -> Self {
        stored
    }

    #[inline(always)]
    fn store(self) -> Eight {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(from_fn(|lane| self.0[lane].sqrt()))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Mask {
        Mask(from_fn(|lane| u32::from(self.0[lane] < other.0[lane]).wrapping_neg()))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Mask {
        Mask(from_fn(|lane| u32::from(self.0[lane] <= other.0[lane]).wrapping_neg()))
    }

    #[inline(always)]
    fn select(mask: Mask, yes: Self, no: Self) -> Self {
        Self(from_fn(|lane| if mask.0[lane] != 0 { yes.0[lane] } else { no.0[lane] }))
    }

    #[inline(always)]
    fn bits(mask: Mask) -> u32 {
        (0..LANES).fold(0, |bits, lane| bits | (mask.0[lane] & (1 << lane)))
    }

    #[inline(always)]
    fn find(values: &[u32; LANES], wanted: u32) -> u32 {
        (0..LANES).fold(0, |bits, lane| bits | (u32::from(values[lane] == wanted) << lane))
    }

    #[inline(always)]
    fn from_quads(quads: [Quad; LANES]) -> [Self; 4] {
        from_fn(|field| Self(from_fn(|lane| quads[lane].0[field])))
    }

    #[inline(always)]
    fn to_quads(fields: [Self; 4]) -> [Quad; LANES] {
        from_fn(|lane| Quad(from_fn(|field| fields[field].0[lane])))
    }
}

//! Lanes in one AVX2 register.
//!
//! The register type is private, and reaches a kernel only through an [`Avx2`], which exists only
//! once the instructions have been detected. That is what makes each intrinsic below safe to run.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::{F32x8, Isa, LANES, Lanes, Quad};

/// Proof that this machine has AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn lanes(self) -> impl Lanes {
        Register::splat(0.0)
    }
}

/// Calls `kernel`, compiling whatever is inlined into it for AVX2.
///
/// It is a macro so that the function is declared within its caller, whose name a profiler shows.
macro_rules! call_with_avx2 {
    ($proof:expr, $kernel:expr) => {{
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        let (_proof, kernel): ($crate::math::Avx2, _) = ($proof, $kernel);
        #[allow(unsafe_code)]
        // SAFETY: an `Avx2` exists, so `detect` found each of these features.
        unsafe {
            avx2(kernel)
        }
    }};
}
pub(crate) use call_with_avx2;

#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 processor has this instruction, and it is harmless at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[derive(Clone, Copy)]
struct Register(__m256);

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: a `Register` is only ever named through an `Avx2`, so the instructions exist.
        // The transmutes are between plain numbers of one size, for which any bits are valid.
        unsafe { $intrinsics }
    };
}

macro_rules! operators {
    ($($op:ident::$method:ident => $intrinsic:ident),*) => {$(
        impl $op for Register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(
    Add::add => _mm256_add_ps, Sub::sub => _mm256_sub_ps,
    Mul::mul => _mm256_mul_ps, Div::div => _mm256_div_ps,
    BitAnd::bitand => _mm256_and_ps, BitOr::bitor => _mm256_or_ps
);

impl Neg for Register {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

/// Transposes the 4 × 4 block in each half of four registers.
#[inline(always)]
fn transpose([a, b, c, d]: [Register; 4]) -> [Register; 4] {
    avx2!({
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a.0, b.0), _mm256_unpackhi_ps(a.0, b.0));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c.0, d.0), _mm256_unpackhi_ps(c.0, d.0));
        [
            Register(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Register(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
            Register(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Register(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    })
}

impl Register {
    #[inline(always)]
    fn from_halves(low: Quad, high: Quad) -> Self {
        Self(avx2!(_mm256_set_m128(
            transmute::<Quad, __m128>(high),
            transmute::<Quad, __m128>(low)
        )))
    }

    #[inline(always)]
    fn half<const HALF: i32>(self) -> Quad {
        avx2!(transmute::<__m128, Quad>(_mm256_extractf128_ps::<HALF>(self.0)))
    }
}

impl Lanes for Register {
    type Mask = Self;

    const ISA: Isa = Isa::Avx2(Avx2(()));

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(stored: F32x8) -> Self {
        Self(avx2!(transmute::<F32x8, __m256>(stored)))
    }

    #[inline(always)]
    fn store(self) -> F32x8 {
        avx2!(transmute::<__m256, F32x8>(self.0))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(no.0, yes.0, mask.0)))
    }

    #[inline(always)]
    fn keep(self, mask: Self) -> Self {
        self & mask
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        avx2!(_mm256_movemask_ps(mask.0)) as u32
    }

    #[inline(always)]
    fn find(values: &[u32; LANES], wanted: u32) -> u32 {
        Self::bits(Self(avx2!({
            let values = transmute::<[u32; LANES], __m256i>(*values);
            _mm256_castsi256_ps(_mm256_cmpeq_epi32(values, _mm256_set1_epi32(wanted as i32)))
        })))
    }

    #[inline(always)]
    fn compress(values: [u32; LANES], bits: u32) -> [u32; LANES] {
        /// For each set of lanes, their numbers in a byte each.
        static ORDERS: [i64; 256] = {
            let (mut orders, mut bits) = ([0; 256], 1_usize);
            while bits < 256 {
                orders[bits] = orders[bits & (bits - 1)] << 8 | bits.trailing_zeros() as i64;
                bits += 1;
            }
            orders
        };
        avx2!({
            let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(ORDERS[bits as usize % 256]));
            let values = transmute::<[u32; LANES], __m256i>(values);
            transmute::<__m256i, [u32; LANES]>(_mm256_permutevar8x32_epi32(values, order))
        })
    }

    #[inline(always)]
    fn from_quads(q: [Quad; LANES]) -> [Self; 4] {
        transpose([
            Self::from_halves(q[0], q[4]),
            Self::from_halves(q[1], q[5]),
            Self::from_halves(q[2], q[6]),
            Self::from_halves(q[3], q[7]),
        ])
    }

    #[inline(always)]
    fn to_quads(fields: [Self; 4]) -> [Quad; LANES] {
        let [a, b, c, d] = transpose(fields);
        let low = [a.half::<0>(), b.half::<0>(), c.half::<0>(), d.half::<0>()];
        [low[0], low[1], low[2], low[3], a.half::<1>(), b.half::<1>(), c.half::<1>(), d.half::<1>()]
    }

    #[inline(always)]
    fn join(low: Quad, high: Quad) -> Self {
        Self::from_halves(low, high)
    }

    #[inline(always)]
    fn split(self) -> [Quad; 2] {
        [self.half::<0>(), self.half::<1>()]
    }

    #[inline(always)]
    fn broadcast_last(self) -> Self {
        Self(avx2!(_mm256_permute_ps::<0xff>(self.0)))
    }

    // These two instructions are defined as exactly the comparison and selection that they replace.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }
}

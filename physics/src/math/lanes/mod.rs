//! Eight numbers at a time, on an instruction set chosen at run time.
//!
//! A kernel is an `#[inline(always)]` function, generic over [`Lanes`], that takes a value of that
//! type as proof that the instructions exist. [`with_lanes!`] compiles it once for each set and
//! picks one. Whatever a kernel calls on lanes must be inlined too, closures included.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::{Avx2, call_with_avx2};
use bytemuck::Pod;
pub use portable::F32x8;

use super::Quad;

/// The number of lanes, on every instruction set.
pub const LANES: usize = 8;

/// A bit for each lane.
pub const ALL_LANES: u32 = (1 << LANES) - 1;

const CACHE_LINE: usize = 64;

/// Eight `f32`s. Every operation gives the same bits in every implementation.
pub trait Lanes:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A truth value for each lane.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask>;

    /// The instruction set of these lanes.
    const ISA: Isa;

    /// The same number in every lane.
    fn splat(value: f32) -> Self;
    /// Reads lanes that are kept in memory.
    fn load(stored: F32x8) -> Self;
    /// The lanes as they are kept in memory.
    fn store(self) -> F32x8;
    /// The square root.
    fn sqrt(self) -> Self;
    /// Whether each lane is less than the other's.
    fn lt(self, other: Self) -> Self::Mask;
    /// Whether each lane is no more than the other's.
    fn le(self, other: Self) -> Self::Mask;
    /// `yes` in the lanes where `mask` holds, and `no` in the others.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit for each lane where `mask` holds.
    fn bits(mask: Self::Mask) -> u32;
    /// One bit for each of `values` that equals `wanted`.
    fn find(values: &[u32; LANES], wanted: u32) -> u32;
    /// Turns eight records into their four fields.
    fn from_quads(quads: [Quad; LANES]) -> [Self; 4];
    /// Turns four fields into eight records.
    fn to_quads(fields: [Self; 4]) -> [Quad; LANES];

    /// Two records side by side.
    fn join(low: Quad, high: Quad) -> Self;
    /// Undoes [`Self::join`].
    fn split(self) -> [Quad; 2];
    /// The last number of each of two joined records, in all four of its lanes.
    fn broadcast_last(self) -> Self;

    /// Moves the `values` that have one of `bits` to the front, in order. The rest mean nothing.
    #[inline(always)]
    fn compress(values: [u32; LANES], bits: u32) -> [u32; LANES] {
        let (mut front, mut len) = (values, 0);
        for (lane, value) in values.into_iter().enumerate() {
            front[len % LANES] = value;
            len += bits as usize >> lane & 1;
        }
        front
    }

    /// `self` in the lanes where `mask` holds, and zero in the others.
    #[inline(always)]
    fn keep(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    /// `self` where it is the smaller, else `other`.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    /// `self` where it is the larger, else `other`.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.lt(self), self, other)
    }

    /// Undoes [`Self::bits`].
    #[inline(always)]
    fn mask(bits: u32) -> Self::Mask {
        const HALVES: [Quad; 16] = {
            let (mut halves, mut at) = ([Quad::ZERO; 16], 0);
            while at < 64 {
                halves[at / 4].0[at % 4] = ((at / 4) >> (at % 4) & 1) as f32;
                at += 1;
            }
            halves
        };
        let (halves, bits) = (&HALVES, bits as usize);
        Self::splat(0.0).lt(Self::join(halves[bits % 16], halves[bits / 16 % 16]))
    }

    /// The distance from zero.
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.max(-self)
    }

    /// Reads the first eight of `values`.
    #[inline(always)]
    fn read(values: &[f32]) -> Self {
        Self::load(F32x8(*values.first_chunk().expect("a column is padded to whole lanes")))
    }

    /// The four fields of the eight records of a column from `first` on.
    #[inline(always)]
    fn read_records<R: Pod>(column: &[R], first: usize) -> [Self; 4] {
        Self::from_quads(load_eight(bytemuck::must_cast_slice(column), first))
    }

    /// Undoes [`Self::read_records`].
    #[inline(always)]
    fn write_records<R: Pod>(column: &mut [R], first: usize, fields: [Self; 4]) {
        let records: &mut [Quad] = bytemuck::must_cast_slice_mut(&mut column[first..]);
        let quads = Self::to_quads(fields);
        match records.first_chunk_mut() {
            Some(eight) => *eight = quads,
            None => records.iter_mut().zip(quads).for_each(|(record, quad)| *record = quad),
        }
    }

    /// Reads one record for each lane, and turns them into their four fields.
    #[inline(always)]
    fn gather<R: Pod>(record: impl Fn(usize) -> R) -> [Self; 4] {
        let mut quads = [Quad::ZERO; LANES];
        for (lane, quad) in quads.iter_mut().enumerate() {
            *quad = Quad::of(record(lane));
        }
        Self::from_quads(quads)
    }
}

/// Asks for a value to be brought into the cache, ahead of a read that the processor cannot foresee.
#[inline(always)]
pub fn prefetch<T>(value: Option<&T>) {
    if let Some(value) = value {
        prefetch_at(value);
    }
}

/// The same for an address, which may be anywhere.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "no stable instruction"))]
pub fn prefetch_at<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    avx2::prefetch(address);
}

/// Asks for what lies some way beyond an item of a list that is read in order. The processor's own
/// foresight ends at each page.
#[inline(always)]
pub fn stream<T>(item: &T) {
    prefetch_all(item, 32 * CACHE_LINE);
}

/// Asks for as many bytes as an item has, from so many bytes `beyond` its start.
#[inline(always)]
pub fn prefetch_all<T>(item: &T, beyond: usize) {
    prefetch_whole(std::ptr::from_ref(item).wrapping_byte_add(beyond));
}

/// Asks for all of an item at an address, which may be anywhere.
#[inline(always)]
pub fn prefetch_whole<T>(address: *const T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch_at(address.wrapping_byte_add(offset));
    }
}

/// The eight values of a column from `first` on. Past its end they are the default.
#[inline(always)]
pub fn load_eight<T: Copy + Default>(column: &[T], first: usize) -> [T; LANES] {
    match column[first..].first_chunk() {
        Some(&values) => values,
        None => std::array::from_fn(|lane| column.get(first + lane).copied().unwrap_or_default()),
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Visits each lane that has a bit. All eight, which is usual, take no branch between them.
#[inline(always)]
pub fn for_lanes(bits: u32, mut visit: impl FnMut(usize)) {
    if bits == ALL_LANES {
        for lane in 0..LANES {
            visit(lane);
        }
    } else {
        for lane in set_bits(bits) {
            visit(lane % LANES);
        }
    }
}

/// An instruction set that this machine is known to have.
#[derive(Clone, Copy, Debug, Default)]
pub enum Isa {
    /// What the compile target guarantees.
    #[default]
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Isa {
    /// The widest set that this machine has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Baseline
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Baseline if cfg!(target_feature = "sse2") => "sse2",
            Self::Baseline if cfg!(target_feature = "neon") => "neon",
            Self::Baseline if cfg!(target_feature = "simd128") => "simd128",
            Self::Baseline => "scalar",
        }
    }
}

/// Has a closure inferred as `FnOnce`. Any other kind is called through a shim that is not inlined,
/// and there each intrinsic becomes a call, at a tenth of the speed.
#[inline(always)]
pub fn once<R, F: FnOnce() -> R>(kernel: F) -> F {
    kernel
}

/// Runs a kernel on an instruction set: `with_lanes!(isa, |lanes| kernel(lanes, ..))`.
macro_rules! with_lanes {
    ($isa:expr, |$lanes:ident| $kernel:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::math::Isa::Avx2(proof) => $crate::math::call_with_avx2!(
                proof,
                $crate::math::once(
                    #[inline(always)]
                    || {
                        let $lanes = proof.lanes();
                        $kernel
                    }
                )
            ),
            $crate::math::Isa::Baseline => {
                #[inline(never)]
                fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                baseline(
                    #[inline(always)]
                    || {
                        let $lanes = $crate::math::F32x8::ZERO;
                        $kernel
                    },
                )
            }
        }
    };
}
pub(crate) use with_lanes;

/// Gives part of a long kernel a stack frame, and a name in profiles, of its own:
/// `outlined!(L, part(..))`.
///
/// An unoptimised build shares no stack between the functions that it inlines, so a kernel in one
/// piece can need megabytes.
macro_rules! outlined {
    ($lanes:ty, $part:expr) => {{
        #[inline]
        fn baseline<R>(part: impl FnOnce() -> R) -> R {
            part()
        }
        let part = $crate::math::once(
            #[inline(always)]
            || $part,
        );
        match const { <$lanes>::ISA } {
            #[cfg(target_arch = "x86_64")]
            $crate::math::Isa::Avx2(proof) => $crate::math::call_with_avx2!(proof, part),
            $crate::math::Isa::Baseline => baseline(part),
        }
    }};
}
pub(crate) use outlined;

#[cfg(test)]
mod tests {
    use super::*;

    #[inline(always)]
    fn check_against_scalars<L: Lanes>(_: L) {
        let a = [0.0, -0.0, 1.5, -3.0, 1e-40, 7.0, 1e30, 0.1];
        let b = [-0.0, 0.0, 1.5, 2.0, 3.0, -7.0, 1e30, 0.3];
        let (x, y) = (L::read(&a), L::read(&b));
        let same = |wide: L, one: fn(f32, f32) -> f32| {
            let expected: [u32; 8] = std::array::from_fn(|i| one(a[i], b[i]).to_bits());
            assert_eq!(wide.store().0.map(f32::to_bits), expected);
        };
        same(x * y + x - y, |a, b| a * b + a - b);
        same(-x, |a, _| -a);
        same(x.min(y), crate::math::min);
        same(x.max(y), crate::math::max);
        same((y * y).sqrt() / L::splat(3.0), |_, b| (b * b).sqrt() / 3.0);
        assert_eq!(L::bits(x.lt(y)), 0b1001_1000);
        assert_eq!(L::bits(x.le(y) & y.le(x)), 0b0100_0111);
        assert_eq!(L::bits(L::mask(0b1001_0110)), 0b1001_0110);
        assert_eq!(L::find(&[4, 9, 4, 0, 1, 2, 3, 4], 4), 0b1000_0101);

        assert_eq!(L::compress([4, 9, 5, 0, 1, 2, 3, 7], 0b1001_0110)[..4], [9, 5, 1, 7]);

        let quads = std::array::from_fn(|i| Quad([0, 10, 20, 30].map(|k| (k + i) as f32)));
        let fields = L::from_quads(quads);
        assert_eq!(fields[2].store().0, [20.0, 21.0, 22.0, 23.0, 24.0, 25.0, 26.0, 27.0]);
        assert_eq!(L::to_quads(fields), quads);
        let joined = L::join(quads[1], quads[2]);
        assert_eq!(joined.split(), [quads[1], quads[2]]);
        assert_eq!(joined.broadcast_last().split(), [Quad([31.0; 4]), Quad([32.0; 4])]);
    }

    #[test]
    fn every_instruction_set_gives_the_bits_of_scalar_code() {
        for isa in [Isa::Baseline, Isa::detect()] {
            with_lanes!(isa, |lanes| check_against_scalars(lanes));
        }
    }
}

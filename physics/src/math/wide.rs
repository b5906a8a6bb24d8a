//! Eight vectors at a time, one lane each.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use super::{Coordinates, F32x8, LANES, Lanes};

/// Eight values of `N` numbers each, stored axis by axis.
#[derive(Clone, Copy, Debug)]
pub struct Wide<L, const N: usize>(pub [L; N]);

/// [`Coordinates`], eight at a time.
pub trait WideCoordinates<L: Lanes>:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<L, Output = Self>
{
    /// What one lane holds.
    type One: Coordinates;

    /// The lanes along one axis.
    fn axis(&self, axis: usize) -> L;
    /// The lanes along one axis, to write.
    fn axis_mut(&mut self, axis: usize) -> &mut L;
    /// Zero in every lane.
    fn zero() -> Self;

    /// The same value in every lane.
    #[inline(always)]
    fn splat(one: Self::One) -> Self {
        let mut wide = Self::zero();
        for axis in 0..Self::One::LEN {
            *wide.axis_mut(axis) = L::splat(one.axis(axis));
        }
        wide
    }

    /// The first axes of `lanes`.
    #[inline(always)]
    fn from_axes(lanes: &[L]) -> Self {
        let mut wide = Self::zero();
        for (axis, &lanes) in lanes[..Self::One::LEN].iter().enumerate() {
            *wide.axis_mut(axis) = lanes;
        }
        wide
    }

    /// The vector and the scalar of eight records of a column.
    #[inline(always)]
    fn fetch(column: &[impl Pod], indices: &[u32; LANES]) -> (Self, L) {
        Self::unpack(L::gather(|lane| column[indices[lane] as usize]))
    }

    /// Undoes [`Self::pack`].
    #[inline(always)]
    fn unpack(fields: [L; 4]) -> (Self, L) {
        (Self::from_axes(&fields), fields[3])
    }

    /// The axes, padded to three, with `scalar` as the fourth: ready for [`Lanes::to_quads`].
    #[inline(always)]
    fn pack(self, scalar: L) -> [L; 4] {
        let mut lanes = [L::splat(0.0), L::splat(0.0), L::splat(0.0), scalar];
        for (axis, lanes) in lanes[..Self::One::LEN].iter_mut().enumerate() {
            *lanes = self.axis(axis);
        }
        lanes
    }

    /// Reads values that are kept in memory.
    #[inline(always)]
    fn load(stored: &impl WideCoordinates<F32x8, One = Self::One>) -> Self {
        let mut wide = Self::zero();
        for axis in 0..Self::One::LEN {
            *wide.axis_mut(axis) = L::load(stored.axis(axis));
        }
        wide
    }

    /// The values as they are kept in memory.
    #[inline(always)]
    fn store<S: WideCoordinates<F32x8, One = Self::One>>(self) -> S {
        let mut stored = S::zero();
        for axis in 0..Self::One::LEN {
            *stored.axis_mut(axis) = self.axis(axis).store();
        }
        stored
    }

    /// The value in one lane.
    #[inline(always)]
    fn lane(&self, lane: usize) -> Self::One {
        Self::One::from_fn(
            #[inline(always)]
            |axis| self.axis(axis).store().0[lane],
        )
    }

    /// Puts a value in one lane.
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, one: Self::One)
    where
        L: std::borrow::BorrowMut<F32x8>,
    {
        for axis in 0..Self::One::LEN {
            self.axis_mut(axis).borrow_mut().0[lane] = one.axis(axis);
        }
    }

    /// The scalar product, summed from the first axis to the last.
    #[inline(always)]
    fn dot(self, other: Self) -> L {
        let mut sum = self.axis(0) * other.axis(0);
        for axis in 1..Self::One::LEN {
            sum = sum + self.axis(axis) * other.axis(axis);
        }
        sum
    }

    /// The way to each of these points from the nearest of a `travel` that starts at the origin.
    #[inline(always)]
    fn miss(self, travel: Self) -> Self {
        let share = self.dot(travel) / (travel.dot(travel) + L::splat(f32::MIN_POSITIVE));
        self - travel * share.max(L::splat(0.0)).min(L::splat(1.0))
    }

    /// The largest size of any coordinate.
    #[inline(always)]
    fn largest(self) -> L {
        let mut largest = self.axis(0).magnitude();
        for axis in 1..Self::One::LEN {
            largest = largest.max(self.axis(axis).magnitude());
        }
        largest
    }

    /// The product along each axis.
    #[inline(always)]
    fn times(mut self, other: Self) -> Self {
        for axis in 0..Self::One::LEN {
            *self.axis_mut(axis) = self.axis(axis) * other.axis(axis);
        }
        self
    }

    /// The product of a matrix with this. Only as many `columns` as there are axes mean anything.
    #[inline(always)]
    fn transformed(self, columns: [Self; 3]) -> Self {
        let mut product = columns[0] * self.axis(0);
        // Spelt out, since a loop may not be unrolled, and then keeps the vector on the stack.
        if Self::One::LEN > 1 {
            product = product + columns[1] * self.axis(1);
        }
        if Self::One::LEN > 2 {
            product = product + columns[2] * self.axis(2);
        }
        product
    }

    /// `yes` in the lanes where `mask` holds, and `no` in the others.
    #[inline(always)]
    fn select(mask: L::Mask, yes: Self, mut no: Self) -> Self {
        for axis in 0..Self::One::LEN {
            *no.axis_mut(axis) = L::select(mask, yes.axis(axis), no.axis(axis));
        }
        no
    }
}

macro_rules! wide_coordinates {
    ($($len:literal => $one:ty),*) => {$(
        impl<L: Lanes> WideCoordinates<L> for Wide<L, $len> {
            type One = $one;

            #[inline(always)]
            fn axis(&self, axis: usize) -> L {
                self.0[axis]
            }

            #[inline(always)]
            fn axis_mut(&mut self, axis: usize) -> &mut L {
                &mut self.0[axis]
            }

            #[inline(always)]
            fn zero() -> Self {
                Self([L::splat(0.0); $len])
            }
        }
    )*};
}

wide_coordinates!(1 => f32, 2 => Vec2, 3 => Vec3);

// Plain loops rather than `array::map`: a closure that is not inlined loses the instruction set.
macro_rules! axis_by_axis {
    ($op:ident::$method:ident($($other:ident: $rhs:ty)?), |$this:ident, $axis:ident| $value:expr) => {
        impl<L: Lanes, const N: usize> $op$(<$rhs>)? for Wide<L, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: $rhs)?) -> Self {
                let mut $this = self.0;
                for $axis in 0..N {
                    $this[$axis] = $value;
                }
                Self($this)
            }
        }
    };
}

axis_by_axis!(Add::add(other: Self), |this, axis| this[axis] + other.0[axis]);
axis_by_axis!(Sub::sub(other: Self), |this, axis| this[axis] - other.0[axis]);
axis_by_axis!(Mul::mul(scale: L), |this, axis| this[axis] * scale);
axis_by_axis!(Neg::neg(), |this, axis| -this[axis]);

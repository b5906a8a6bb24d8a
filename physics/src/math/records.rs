//! Records of four numbers: what one load brings in, and what lanes are gathered from.
//!
//! Hot data is declared as a `#[repr(C, align(16))]` struct with named fields, in groups of four
//! numbers: usually an [`Xyz`] and the scalar that is read along with it.

use bytemuck::{Pod, Zeroable, must_cast, must_cast_slice};

use super::Coordinates;

/// Up to three coordinates. Those that the dimension lacks are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Xyz(pub [f32; 3]);

impl Xyz {
    pub const ZERO: Self = Self([0.0; 3]);

    #[inline(always)]
    pub fn new<C: Coordinates>(value: C) -> Self {
        let axis = |axis| if axis < C::LEN { value.axis(axis) } else { 0.0 };
        Self([axis(0), axis(1), axis(2)])
    }

    #[inline(always)]
    pub fn get<C: Coordinates>(&self) -> C {
        C::from_fn(|axis| self.0[axis])
    }

    #[inline(always)]
    pub fn set<C: Coordinates>(&mut self, value: C) {
        *self = Self::new(value);
    }
}

/// Four numbers with no names: a padded vector, a rotation, or a record on its way into lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [f32; 4]);

impl Quad {
    pub const ZERO: Self = Self([0.0; 4]);

    /// A vector, padded with zeroes.
    #[inline(always)]
    pub fn new<C: Coordinates>(value: C) -> Self {
        let Xyz([x, y, z]) = Xyz::new(value);
        Self([x, y, z, 0.0])
    }

    #[inline(always)]
    pub fn get<C: Coordinates>(&self) -> C {
        C::from_fn(|axis| self.0[axis])
    }

    #[inline(always)]
    pub fn set<C: Coordinates>(&mut self, value: C) {
        *self = Self::new(value);
    }

    /// The numbers of a record of four.
    #[inline(always)]
    pub fn of(record: impl Pod) -> Self {
        must_cast(record)
    }

    /// Undoes [`Self::of`].
    #[inline(always)]
    pub fn to<R: Pod>(self) -> R {
        must_cast(self)
    }

    /// The four numbers of a longer record that start `OFFSET` bytes in; see [`gather!`].
    #[inline(always)]
    pub fn within<const OFFSET: usize>(record: &impl Pod) -> Self {
        const { assert!(OFFSET.is_multiple_of(size_of::<Self>())) };
        must_cast_slice(std::slice::from_ref(record))[OFFSET / size_of::<Self>()]
    }
}

/// A field of eight long records and the numbers after it, four in all, as lanes:
/// `gather!(L, contacts, SphereContact.normal)` gives the normal's axes and the gap.
macro_rules! gather {
    ($lanes:ty, $records:expr, $record:ident.$field:ident) => {
        <$lanes>::gather(|lane| {
            $crate::math::Quad::within::<{ std::mem::offset_of!($record, $field) }>($records[lane])
        })
    };
}
pub(crate) use gather;

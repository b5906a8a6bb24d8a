//! Columns of per-body state, and the macro that declares a table of them.

use std::ops::{Deref, DerefMut};

use crate::math::prefetch;

/// The bodies in one piece of parallel work. A whole number of bit-set words.
pub const CHUNK: usize = 1024;

/// The index of no body.
pub const NO_BODY: u32 = u32::MAX;

/// One value for each body.
pub trait BodyColumn: Default {
    type Value;
    /// The values of one [`CHUNK`] of bodies.
    type Chunk<'a>: Default
    where
        Self: 'a;

    /// Sets the value of a body whose index is at most one past the end.
    fn put(&mut self, body: usize, value: Self::Value);
    fn swap_bodies(&mut self, a: usize, b: usize);
    /// Asks for the value of a body that is about to be used, if the column is large enough to matter.
    #[inline(always)]
    fn prefetch_body(&self, _body: usize) {}
    fn truncate_bodies(&mut self, len: usize);
    /// Whether this can be a column of `len` bodies.
    fn fits(&self, len: usize) -> bool;
    fn lend_chunks(&mut self) -> impl Iterator<Item = Self::Chunk<'_>>;
}

impl<T> BodyColumn for Vec<T> {
    type Value = T;
    type Chunk<'a>
        = &'a mut [T]
    where
        T: 'a;

    #[inline]
    fn put(&mut self, body: usize, value: T) {
        match self.get_mut(body) {
            Some(cell) => *cell = value,
            None => self.push(value),
        }
    }

    #[inline]
    fn swap_bodies(&mut self, a: usize, b: usize) {
        self.swap(a, b);
    }

    #[inline(always)]
    fn prefetch_body(&self, body: usize) {
        prefetch(self.get(body));
    }

    fn truncate_bodies(&mut self, len: usize) {
        self.truncate(len);
    }

    fn fits(&self, len: usize) -> bool {
        self.len() == len
    }

    fn lend_chunks(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.chunks_mut(CHUNK)
    }
}

/// A column that few games use. It stays empty until its writer resizes it to hold every body.
#[derive(Clone, Debug)]
pub struct Lazy<T>(Vec<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Lazy<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Lazy<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> BodyColumn for Lazy<T> {
    type Value = T;
    type Chunk<'a>
        = &'a mut [T]
    where
        T: 'a;

    #[inline]
    fn put(&mut self, body: usize, value: T) {
        if !self.0.is_empty() {
            self.0.put(body, value);
        }
    }

    #[inline]
    fn swap_bodies(&mut self, a: usize, b: usize) {
        if !self.0.is_empty() {
            self.0.swap(a, b);
        }
    }

    #[inline(always)]
    fn prefetch_body(&self, body: usize) {
        self.0.prefetch_body(body);
    }

    fn truncate_bodies(&mut self, len: usize) {
        self.0.truncate(len);
    }

    fn fits(&self, len: usize) -> bool {
        self.0.is_empty() || self.0.len() == len
    }

    fn lend_chunks(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.0.chunks_mut(CHUNK)
    }
}

/// Declares a table of columns. Each is written once, as `name: Type = value of a new body`, and
/// insertion, swapping, truncation, validation, chunks and slots all follow from that line.
///
/// The block that a column stands in says how finely it is lent:
///
/// | Block | Lent |
/// |---|---|
/// | `whole` | Only with the whole table |
/// | `chunks` | Also in chunks, to parallel work |
/// | `slots` | Also one body at a time, to the game |
/// | `shared` | Not a column: `name: Type = default` |
///
/// The values may use the arguments of `put`. The table must have a method `len`.
macro_rules! columns {
    (
        $(#[$doc:meta])*
        pub struct $table:ident<$dim:ident>;
        fn put($($argument:ident: $argument_type:ty),*);
        whole {
            $($(#[$w_doc:meta])* $w:ident: $w_type:ty = $w_value:expr,)+
        }
        chunks $chunk:ident $(<$chunk_dim:ident>)? from $lend_chunks:ident {
            $($(#[$c_doc:meta])* $c:ident: $c_kind:ident $(<$c_type:ty>)? = $c_value:expr,)+
        }
        $(slots $slot:ident {
            $($(#[$s_doc:meta])* $s:ident: $s_kind:ident $(<$s_type:ty>)? = $s_value:expr,)+
        })?
        shared {
            $($(#[$x_doc:meta])* $x_vis:vis $x:ident: $x_type:ty = $x_value:expr,)+
        }
    ) => {
        $(#[$doc])*
        pub struct $table<$dim: Dim> {
            $($(#[$w_doc])* pub $w: $w_type,)+
            $($(#[$c_doc])* pub $c: $c_kind $(<$c_type>)?,)+
            $($($(#[$s_doc])* pub $s: $s_kind $(<$s_type>)?,)+)?
            $($(#[$x_doc])* $x_vis $x: $x_type,)+
        }

        #[doc = concat!("One chunk of the bodies of [`", stringify!($table), "`], to write.")]
        #[allow(dead_code, reason = "a chunk lends every column that is declared for it")]
        pub struct $chunk<'a $(, $chunk_dim: Dim)?> {
            /// The index of the first body.
            pub first: usize,
            $(pub $c: columns!(@chunk 'a $c_kind $($c_type)?),)+
            $($(pub $s: columns!(@chunk 'a $s_kind $($s_type)?),)+)?
        }

        impl<$dim: Dim> Default for $table<$dim> {
            fn default() -> Self {
                Self {
                    $($w: Default::default(),)+
                    $($c: Default::default(),)+
                    $($($s: Default::default(),)+)?
                    $($x: $x_value,)+
                }
            }
        }

        impl<$dim: Dim> $table<$dim> {
            /// Fills an index, or the one past the end, with a new body.
            #[inline]
            pub(super) fn put(&mut self, body: usize $(, $argument: $argument_type)*) {
                $(self.$w.put(body, $w_value);)+
                $(self.$c.put(body, $c_value);)+
                $($(self.$s.put(body, $s_value);)+)?
            }

            pub(super) fn swap(&mut self, a: usize, b: usize) {
                $(self.$w.swap_bodies(a, b);)+
                $(self.$c.swap_bodies(a, b);)+
                $($(self.$s.swap_bodies(a, b);)+)?
            }

            pub(super) fn prefetch(&self, body: usize) {
                $(self.$w.prefetch_body(body);)+
                $(self.$c.prefetch_body(body);)+
                $($(self.$s.prefetch_body(body);)+)?
            }

            pub(super) fn truncate(&mut self, len: usize) {
                $(self.$w.truncate_bodies(len);)+
                $(self.$c.truncate_bodies(len);)+
                $($(self.$s.truncate_bodies(len);)+)?
            }

            /// Whether every column holds `len` bodies.
            pub(super) fn fits(&self, len: usize) -> bool {
                $(self.$w.fits(len))&&+ $(&& self.$c.fits(len))+ $($(&& self.$s.fits(len))+)?
            }

            /// The chunks, in order. Those of a column that is not in use are empty.
            pub fn $lend_chunks(
                &mut self,
            ) -> impl ExactSizeIterator<Item = $chunk<'_ $(, $chunk_dim)?>> + Send {
                let firsts = (0..self.len()).step_by($crate::bodies::CHUNK);
                $(let mut $c = self.$c.lend_chunks();)+
                $($(let mut $s = self.$s.lend_chunks();)+)?
                firsts.map(move |first| $chunk {
                    first,
                    $($c: $c.next().unwrap_or_default(),)+
                    $($($s: $s.next().unwrap_or_default(),)+)?
                })
            }
        }

        $(
            #[doc = concat!("One body's cells in [`", stringify!($table), "`], to write.")]
            pub struct $slot<'a> {
                $(pub $s: columns!(@cell 'a $s_kind $($s_type)?),)+
            }

            impl<$dim: Dim> $table<$dim> {
                #[inline]
                pub fn slot(&mut self, body: usize) -> $slot<'_> {
                    $slot { $($s: columns!(@lend $s_kind self.$s, body),)+ }
                }
            }

            impl $chunk<'_> {
                /// The body `at` in this chunk.
                #[inline]
                pub fn slot(&mut self, at: usize) -> $slot<'_> {
                    $slot { $($s: columns!(@lend $s_kind self.$s, at),)+ }
                }
            }
        )?
    };
    // Spelt out, because associated types would make a `BodyMut` invariant in its lifetime.
    (@chunk $a:lifetime BitSet) => { &$a mut [u64] };
    (@chunk $a:lifetime Forces) => { ForcesChunk<$a> };
    (@chunk $a:lifetime $kind:ident $type:ty) => { &$a mut [$type] };
    (@cell $a:lifetime BitSet) => { BitMut<$a> };
    (@cell $a:lifetime Forces) => { ForceCell<$a> };
    (@cell $a:lifetime Vec $type:ty) => { &$a mut $type };
    (@lend BitSet $column:expr, $at:ident) => { BitMut::new($column.as_mut(), $at) };
    (@lend Forces $column:expr, $at:ident) => { $column.cell($at) };
    (@lend Vec $column:expr, $at:ident) => { &mut $column[$at] };
}

pub(super) use columns;

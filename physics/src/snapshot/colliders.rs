//! How colliders and their shapes are stored.
//!
//! Sizes are read unchecked: a snapshot keeps the bad shape of a body that is set aside.

use smallvec::SmallVec;

use super::Corrupt;
use super::encoding::{Encode, encode_slice, put, record, take, variants};
use crate::bodies::{ColliderDef, Part};
use crate::settings::Layer;
use crate::shapes::{Dim, Hull, Mesh, Shape};

record!(ColliderDef<D: Dim> {
    parts, enabled, boundary, report_contacts, filter_contacts, sense_statics, sense_sensors,
    sense_interval, ignored,
});

record!(Part<D: Dim> {
    shape, offset, density, friction, restitution, rolling_resistance, surface_velocity, layer,
    sensor, one_way,
});

variants!(Shape<D: Dim> {
    0 => Ball { radius },
    1 => Box { half_size },
    2 => Capsule { radius, half_segment },
    3 => Hull(hull),
    4 => Mesh(mesh),
    5 => Plane { normal },
    6 => InsideBall { radius },
    7 => InsideBox { half_size },
});

impl<D: Dim> Encode for Hull<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(self.source(), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Self::new(&take::<Vec<_>>(input)?).map_err(Corrupt::because)
    }
}

impl<D: Dim> Encode for Mesh<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(&(self.vertices(), self.facets(), self.skipped()), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        let (vertices, pieces, skipped) = take(input)?;
        Self::rebuild(vertices, pieces, skipped).map_err(Corrupt::because)
    }
}

impl Encode for Layer {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        u8::from(*self).encode(out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        Self::try_from(u8::decode(input)?).map_err(Corrupt::because)
    }
}

impl<T: Encode> Encode for SmallVec<[T; 1]> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        encode_slice(self, out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        (0..usize::decode(input)?).map(|_| T::decode(input)).collect()
    }
}

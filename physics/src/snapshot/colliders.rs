//! How colliders and their shapes are stored.
//!
//! Sizes are read unchecked: a snapshot keeps the bad shape of a body that is set aside.

use smallvec::SmallVec;

use super::Corrupt;
use super::encoding::{Encode, encode_slice, put, record, take, variants};
use crate::bodies::{ColliderDef, ColliderMaterial, MixRule, Part, Water};
use crate::settings::Layer;
use crate::shapes::{Dim, Hull, Shape};

record!(ColliderDef<D: Dim> {
    parts, enabled, boundary, report_contacts, filter_contacts, sense_statics, sense_sensors,
    sense_interval, ignored, water, impact_speed, centre_of_mass, inertia,
});

record!(Water<D: Dim> { density, drag, flow });

record!(Part<D: Dim> {
    shape, offset, density, friction, restitution, rolling_resistance, surface_velocity, layer,
    sensor, one_way, materials, default_density, friction_mix, restitution_mix,
});

variants!(MixRule { 0 => GeometricMean, 1 => Average, 2 => Min, 3 => Product, 4 => Max });

variants!(Shape<D: Dim> {
    0 => Ball { radius },
    1 => Box { half_size },
    2 => Capsule { radius, half_segment },
    3 => Hull(hull),
    4 => Mesh(mesh),
    5 => Plane { normal },
    6 => InsideBall { radius },
    7 => InsideBox { half_size },
    8 => Cylinder { radius, half_height },
    9 => Cone { radius, half_height },
    10 => RoundedBox { half_size, radius },
    11 => RoundedHull { hull, radius },
});

record!(ColliderMaterial<D: Dim> { friction, restitution, rolling_resistance, surface_velocity });

impl<D: Dim> Encode for Hull<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        put(&(self.source(), self.scale()), out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        let (points, scale): (Vec<_>, _) = take(input)?;
        Self::new(&points).and_then(|hull| hull.scaled(scale)).map_err(Corrupt::because)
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

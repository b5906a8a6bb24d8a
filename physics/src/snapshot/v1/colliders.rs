//! Colliders and their shapes, from format 1.

use super::convert::{FromV1, fields, variants, with};
use super::types;
use crate::bodies::{ColliderDef, Part};
use crate::settings::Layer;
use crate::shapes::{Dim, FacetList, Hull, Mesh, MeshData, Shape};
use crate::snapshot::Corrupt;

/// A damaged count of skipped facets is not trusted with more memory than this many take.
const MOST_SKIPPED: usize = 1 << 22;

fields!(Form<D> => ColliderDef<D> {
    parts, enabled, boundary, report_contacts, filter_contacts, sense_statics, sense_sensors,
    sense_interval, ignored,
} new { water: None, impact_speed: None, centre_of_mass: None, inertia: None });
fields!(Part<D> => Part<D> {
    shape, offset, density, friction, restitution, rolling_resistance, surface_velocity, layer,
    sensor, one_way,
} new { materials: None, default_density: false, friction_mix: None, restitution_mix: None });
variants!(Shape<D> => Shape<D> {
    Ball { radius },
    Box { half_size },
    Capsule { radius, half_segment },
    Hull(points),
    Mesh(mesh),
    Plane { normal },
    InsideBall { radius },
    InsideBox { half_size },
});
with!([D: Dim] |old: Vec<D::Vector>| -> Hull<D> { Self::new(&old).map_err(Corrupt::because) });
with!([D: Dim] |old: types::Mesh<D>| -> Mesh<D> {
    // Format 1 does not tell which facets were skipped, so they count as the last.
    let skipped = vec![old.pieces.len() as u32; old.skipped.min(MOST_SKIPPED)];
    let list = FacetList::rebuild(old.vertices, old.pieces, skipped).map_err(Corrupt::because)?;
    Ok(Self::of(MeshData::List(list.into())))
});
with!(|old: u8| -> Layer { Self::try_from(old).map_err(Corrupt::because) });

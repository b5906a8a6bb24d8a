//! Contacts, and the pairs that raise events, from format 1.

use super::convert::{FromV1, fields, with};
use super::types;
use crate::bodies::TouchedPart;
use crate::events::{BodyRef, ContactPair, OverlapPair};
use crate::shapes::Dim;
use crate::snapshot::contacts::{CachedContact, ContactLists, SavedManifold, SavedSphereContact};
use crate::snapshot::{Corrupt, SavedContacts, SavedPairs};

fields!(Contacts<D> => SavedContacts<D> { round, sphere_static = grounded, general });
with!([C: FromV1] |old: types::Kind<C::V1>| -> ContactLists<C> {
    Ok(Self { active: FromV1::from_v1(old.active)?, sleeping: FromV1::from_v1(old.dormant)? })
});
with!([C: FromV1] |old: types::Contact<C::V1>| -> CachedContact<C> {
    Ok(Self { pair: old.pair, key: old.key, shape: C::from_v1(old.shape)? })
});
fields!(Point<D> => SavedSphereContact<D> { normal, gap, normal_impulse, friction_impulse, total_impulse });
fields!(Manifold<D> => SavedManifold<D> {
    reversed, dropping, normal, points, normal_impulses, friction_impulse, twist_impulse,
    rolling_impulse, offset = apart, rotations, drift = wear, total_impulse,
});

fields!(Events<D> => SavedPairs<D> {
    contacts, overlaps, blocks, handled, watchers_changed, scans_sleepers = recalls_sleepers, sensors_stale,
} new { stored: true });
fields!(ContactPair<D> => ContactPair<D> { bodies = parties, normal, point, impulse, blocking }
    new { parts: [TouchedPart::FIRST; 2], speed: 0.0 });
fields!(Overlap => OverlapPair { sensor, part, other, other_part });
fields!(Party => BodyRef { serial, index, entity });

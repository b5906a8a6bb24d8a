//! The invariants of contacts.

use super::{ContactCache, Contacts};
use crate::bodies::{BrokenInvariant, Geometry, ensure};
use crate::math::{Coordinates, F32x8, Xyz};
use crate::shapes::Dim;

impl<D: Dim> Contacts<D> {
    pub fn validate(&self, geometry: &Geometry<D>) -> Result<(), BrokenInvariant> {
        let is_unit = |normal: Xyz| (normal.get::<D::Vector>().length() - 1.0).abs() < 1e-3;
        for cache in [&self.round, &self.sphere_static] {
            validate(cache, geometry, |contact| {
                is_unit(contact.normal) && contact.impulse.normal >= 0.0
            })?;
        }
        validate(&self.general, geometry, |manifold| {
            let pushes = manifold.normal_impulses.iter().all(|&impulse| impulse >= 0.0);
            !manifold.is_solid() || is_unit(manifold.normal) && pushes
        })
    }
}

fn validate<D: Dim, P: Copy>(
    cache: &ContactCache<P>,
    geometry: &Geometry<D>,
    is_sound: impl Fn(&P) -> bool,
) -> Result<(), BrokenInvariant> {
    let active = cache.lists().iter().flat_map(|list| list.keyed());
    for ([owner, other], _, contact) in active.chain(cache.sleeping_keyed()) {
        let index = owner as usize;
        ensure(
            owner != other && (owner.max(other) as usize) < geometry.len(),
            index,
            "a contact has two bodies",
        )?;
        // Whatever wrecked a body may have wrecked its contacts, which are never read again.
        let is_wrecked = [owner, other]
            .map(|body| body as usize)
            .into_iter()
            .any(|body| geometry.flags[body].is_vacant() || !geometry.centre(body).is_finite());
        ensure(
            is_wrecked || is_sound(contact),
            index,
            "a contact has a unit normal, and only pushes",
        )?;
    }
    for ([owner, other], key, _) in
        cache.sleeping_keyed().filter(|it| geometry.is_asleep(it.0[0] as usize))
    {
        let found = cache.previous().find::<F32x8>(owner, other, |found| found == key);
        ensure(found.is_some(), owner as usize, "a sleeper finds its contacts")?;
    }
    Ok(())
}

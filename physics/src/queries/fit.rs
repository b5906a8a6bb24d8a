//! Whether a body has room for another collider.

use hecs::Entity;

use super::QueryFilter;
use super::search::{QueryRequest, QueryShape, QueryWorld, slop};
use crate::bodies::{ColliderDef, Part};
use crate::math::{F32x8, Pose};
use crate::shapes::{Dim, separation};

impl<D: Dim> QueryWorld<'_, D> {
    pub(super) fn fits(
        &self,
        entity: Entity,
        pose: Pose<D>,
        collider_def: &ColliderDef<D>,
    ) -> bool {
        let Self { geometry, map, params } = *self;
        let (shape, filter) = (QueryShape::Parts(&collider_def.parts), QueryFilter::SOLID);
        let request =
            QueryRequest { shape, pose, motion: None, filter, predicate: None, counts: false };
        let Some(bounds) = request.bounds() else { return false };

        let mut fits = true;
        let mut visit = |body: u32| {
            let (properties, origin) =
                (&geometry.properties[body as usize], geometry.origin(body as usize));
            let other = geometry.entities[body as usize];
            if other == entity
                || collider_def.ignored.contains(&other)
                || properties.collider_def.ignored.contains(&entity)
            {
                return;
            }
            properties.parts_near(
                &origin,
                || bounds,
                |_, theirs| {
                    let overlaps = |own: &Part<D>| {
                        let (a, b) = (own.placed(&pose), theirs.placed(&origin));
                        !(own.sensor || theirs.sensor || theirs.one_way)
                            && params.collides(own.layer.index(), theirs.layer.index())
                            && separation(a, b, 0.0)
                                .is_some_and(|gap| gap.distance < -slop(a, b, params.metre))
                    };
                    fits = fits && !collider_def.parts.iter().any(overlaps);
                },
            );
        };
        map.surfaces.iter().for_each(|&surface| visit(surface));
        map.statics(F32x8::ZERO, &bounds, &mut visit);
        map.sleepers(F32x8::ZERO, &bounds, &mut visit);
        map.awake(F32x8::ZERO, &bounds, &mut visit);
        fits
    }
}

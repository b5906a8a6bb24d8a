//! The pairs of fast bodies, which outrun their place in the grid.

use super::{Beam, Map, PairSearch};
use crate::bodies::{Geometry, Motion, StepParams};
use crate::math::{Coordinates, Lanes, clamp};
use crate::shapes::Dim;

impl<D: Dim> Map<D> {
    /// Prepares for the search for pairs, once the grid has been built.
    pub fn sweep_fast_bodies(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) {
        let fast = self.grid.search_radii.fast().filter(|_| geometry.awake_count > 0);
        self.fast.rebuild(fast, geometry, params, |body| motion.velocity(body) * params.seconds);
    }
}

impl<D: Dim> PairSearch<'_, D> {
    /// Adds the moving bodies that a fast one may meet along its path, and that the grid does not
    /// pair it with. Tells whether it found them all.
    #[inline(always)]
    pub(super) fn along_the_path<L: Lanes>(
        &self,
        lanes: L,
        body: u32,
        list: &mut Vec<[u32; 2]>,
    ) -> bool {
        let Self { map, geometry, motion, params } = *self;
        let (at, first, radii) = (body as usize, list.len(), &map.grid.search_radii);
        let (centre, travel) = (geometry.centre(at), motion.velocity(at) * params.seconds);
        let radius = geometry.radius(at) + params.margin(geometry.radius(at));
        let mut offer = |other: u32| {
            let (apart, in_grid) = (
                geometry.centre(other as usize) - centre,
                radii.of(body).abs() + radii.of(other).abs(),
            );
            let capped = map.lod.is_capped(body) && map.lod.is_capped(other);
            if apart.length_squared() < in_grid * in_grid
                || capped
                || !geometry.may_collide(at, other as usize, params)
            {
                return;
            }
            // One with a long step may be anywhere on its way when this one passes.
            let span = geometry.long_steps.span(other as usize);
            let theirs = motion.velocity(other as usize) * params.seconds;
            let (closing, way) = match span {
                1 => (travel - theirs, 0.0),
                _ => (travel, theirs.length() * span as f32),
            };
            let nearest = clamp(
                apart.dot(closing) / (closing.length_squared() + f32::MIN_POSITIVE),
                0.0,
                1.0,
            );
            let size = geometry.radius(other as usize);
            if (apart - closing * nearest).length() < radius + size + params.margin(size) + way {
                list.push([body, other]);
            }
        };

        let beam = Beam::of_ball(centre, radius, travel);
        map.along_the_grid(lanes, &beam, beam.length, |other| {
            if geometry.awake.contains(other as usize) && radii.of(other) > 0.0 {
                offer(other);
            }
            f32::MAX
        });
        let whole = map.fast.along(lanes, &beam, |other| {
            if other > body {
                offer(other);
            }
        });
        list[first..].sort_unstable();
        whole
    }
}

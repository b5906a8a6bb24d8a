//! The pairs of fast bodies, which outrun their place in the grid.

use super::{Beam, Map, PairSearch};
use crate::bodies::{Geometry, Motion, StepParams};
use crate::math::{Aabb, Coordinates, Lanes, WideCoordinates, load_eight, min, miss};
use crate::shapes::Dim;

/// Up to this many of its radii, in the plane and in space, a look at all the cells round a path costs
/// less than a walk along it and a search of the other paths.
pub const SHORT_PATH_RADII: [f32; 2] = [6.0, 3.0];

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
            let size = geometry.radius(other as usize);
            if miss(apart, closing).length() < radius + size + params.margin(size) + way {
                list.push([body, other]);
            }
        };

        let mut whole = true;
        if self.has_short_path(body) {
            let speed = travel.length_squared();
            self.round_the_path::<L>(body, radius, |other| {
                let theirs = (motion.velocity(other as usize) * params.seconds).length_squared();
                let is_slower = (theirs, other) < (speed, body);
                if radii.of(other) > 0.0 || is_slower && self.has_short_path(other) {
                    offer(other);
                }
            });
        } else {
            let beam = Beam::of_ball(centre, radius, travel);
            map.along_the_grid(lanes, &beam, beam.length, |other| {
                if geometry.awake.contains(other as usize) && radii.of(other) > 0.0 {
                    offer(other);
                }
                f32::MAX
            });
            whole = map.fast.along(lanes, &beam, |other| {
                if other > body || self.has_short_path(other) {
                    offer(other);
                }
            });
        }
        list[first..].sort_unstable();
        whole
    }

    /// Whether a fast body finds its pairs in one look round its path. Of two such, the faster
    /// does; and one with a long path finds both kinds.
    #[inline(always)]
    fn has_short_path(&self, body: u32) -> bool {
        let longest = SHORT_PATH_RADII[D::AXES - 2] * self.geometry.radius(body as usize);
        let travel = self.motion.velocity(body as usize) * self.params.seconds;
        travel.length_squared() <= longest * longest && !self.geometry.long_steps.in_use()
    }

    /// Visits each body beyond the reach of the grid that a ball of `radius` about `body` may meet,
    /// if that one is not fast or is no faster.
    #[inline(always)]
    fn round_the_path<L: Lanes>(&self, body: u32, radius: f32, mut visit: impl FnMut(u32)) {
        let (Self { map, geometry, motion, params }, entries) = (*self, &self.map.grid.entries);
        let (centre, velocity) = (geometry.centre(body as usize), motion.velocity(body as usize));
        let (travel, own) = (velocity * params.seconds, map.grid.search_radii.of(body).abs());
        let seconds = L::splat(params.seconds);
        for level in &map.grid.levels {
            // The search radius of a body that is not fast holds its path.
            let theirs = min(travel.length(), SHORT_PATH_RADII[D::AXES - 2] * level.search_radius);
            map.grid.scan(
                level,
                &Aabb::of_ball(centre, radius + level.search_radius + theirs).swept(travel),
                #[inline(always)]
                |rank| {
                    let apart = map.grid.centres::<L>(rank) - WideCoordinates::splat(centre);
                    let search_radii = L::read(&entries.search_radii[rank..]);
                    let others = load_eight(&entries.bodies, rank);
                    let velocities = D::WideVector::<L>::fetch(&motion.linear, &others).0;
                    let closing = (D::WideVector::<L>::splat(velocity) - velocities) * seconds;
                    let miss = apart.miss(closing);
                    let (met, in_grid) =
                        (search_radii + L::splat(radius), search_radii + L::splat(own));
                    L::bits(miss.dot(miss).le(met * met) & (in_grid * in_grid).le(apart.dot(apart)))
                },
                #[inline(always)]
                |rank| {
                    let other = entries.bodies[rank];
                    if map.is_current(other, None) {
                        visit(other);
                    }
                    true
                },
            );
        }
    }
}

//! The pairs of awake bodies with those that are kept in trees.

use std::ops::Range;

use smallvec::SmallVec;

use super::PairSearch;
use super::entries::within;
use super::neighbourhood::Neighbourhood;
use super::proxies::TreeKind;
use crate::bodies::Flags;
use crate::math::{ALL_LANES, Aabb, Coordinates, F32x8, LANES, Lanes, WideCoordinates, max, min};
use crate::shapes::Dim;

/// The boxes near some entries, up to as many as are worth testing each entry against.
type Boxes<D> = SmallVec<[Aabb<D>; 16]>;

impl<D: Dim> PairSearch<'_, D> {
    /// A bit for each of a batch of `ranks` that may reach something static. Most of a crowd does
    /// not, and is spared its walk down the trees.
    #[inline(always)]
    pub(super) fn near_statics<L: Lanes>(
        &self,
        lanes: L,
        near: &Neighbourhood,
        ranks: Range<usize>,
    ) -> u64 {
        if !(self.map.surfaces.is_empty() && self.map.levels.is_empty()) {
            return u64::MAX;
        }
        if self.map.static_tops.is_empty() {
            return 0;
        }
        // The boxes of the trees are no part of the state, so this must not be what decides.
        let beyond = self.params.fall() + 2.0 * self.params.widest_margin();
        let (mut found, mut bits) = (Boxes::<D>::new(), 0);
        let is_known = self.map.tops_are_leaves
            || self.find_boxes(
                lanes,
                &bounds::<D, L>(near, ranks.clone()).grown(beyond),
                &mut found,
            );
        for rank in ranks.clone().step_by(LANES) {
            let eight = rank..ranks.end.min(rank + LANES);
            if !is_known
                && !self.find_boxes(lanes, &bounds::<D, L>(near, eight).grown(beyond), &mut found)
            {
                bits |= u64::from(ALL_LANES) << (rank - ranks.start);
                continue;
            }
            let boxes = if self.map.tops_are_leaves { &self.map.static_tops[..] } else { &found };
            let (centres, search_radii) = near.read::<D, L>(rank);
            let half = D::WideVector::<L>::from_axes(&[search_radii + L::splat(beyond); 3]);
            let (low, high, mut any) = (centres - half, centres + half, 0);
            for aabb in boxes {
                let mut met = L::splat(0.0).le(search_radii);
                for axis in 0..D::AXES {
                    met = met
                        & L::splat(aabb.low.axis(axis)).le(high.axis(axis))
                        & low.axis(axis).le(L::splat(aabb.high.axis(axis)));
                }
                any |= L::bits(met);
            }
            bits |= u64::from(any) << (rank - ranks.start);
        }
        bits
    }

    /// Lists the boxes of the still bodies that meet a `region`. Tells whether they all had room.
    #[inline(always)]
    fn find_boxes<L: Lanes>(&self, lanes: L, region: &Aabb<D>, boxes: &mut Boxes<D>) -> bool {
        let mut is_whole = true;
        boxes.clear();
        for tree in TreeKind::STILL.iter().flat_map(|&it| self.map.forests[it as usize].trees()) {
            tree.overlapping_boxes(lanes, region, |aabb| {
                is_whole &= boxes.len() < boxes.inline_size();
                boxes.extend(is_whole.then_some(aabb));
                is_whole
            });
        }
        is_whole
    }

    #[inline(always)]
    pub(super) fn among_statics<L: Lanes>(
        &self,
        lanes: L,
        rank: usize,
        fast: bool,
        (list, frozen): (&mut Vec<[u32; 2]>, &mut Vec<[u32; 2]>),
    ) {
        let grid = &self.map.grid;
        let (body, mut centre) = (grid.entries.bodies[rank], grid.centre(rank));
        let mut search_radius = grid.entries.search_radii[rank] + self.params.fall();
        let mut region = Aabb::<D>::of_ball(centre, search_radius);
        if fast {
            let radius = self.geometry.radius(body as usize);
            region = Aabb::of_ball(centre, radius + 2.0 * self.params.margin(radius))
                .swept(self.motion.free_travel(body as usize, self.params.seconds));
            (centre, search_radius) = (region.centre(), region.half_size().length());
        }
        if self.map.has_frozen() && self.geometry.flags[body as usize].has(Flags::DYNAMIC) {
            let (first, near) = (list.len(), search_radius + self.params.widest_margin());
            self.map.sleepers_that_are(
                lanes,
                true,
                &region.grown(self.params.widest_margin()),
                |other| {
                    let apart = (self.geometry.centre(other as usize) - centre).length_squared();
                    let within = near + self.geometry.radius(other as usize);
                    if apart < within * within {
                        list.push([body, other]);
                    }
                },
            );
            list[first..].sort_unstable();
            frozen.extend(&list[first..]);
        }
        let first = list.len();
        if self.map.has_kinematic_trees() && self.geometry.flags[body as usize].has(Flags::DYNAMIC)
        {
            self.map.parked(lanes, &region, |other| list.push([body, other]));
            self.map.levels.overlapping(&region, |other| list.push([body, other]));
            list[first..].sort_unstable();
        }
        let first = list.len();
        self.map.statics(lanes, &region, |other| list.push([body, other]));
        for &surface in &self.map.surfaces {
            if self.geometry.nears_surface(
                surface as usize,
                centre,
                search_radius + self.params.margin(search_radius),
            ) {
                list.push([body, surface]);
            }
        }
        if list.len() > first + 1 {
            list[first..].sort_unstable();
        }
    }
}

/// A box round all that some entries can reach.
#[inline(always)]
fn bounds<D: Dim, L: Lanes>(near: &Neighbourhood, ranks: Range<usize>) -> Aabb<D> {
    let all = Aabb::<D>::empty();
    let (mut low, mut high) =
        (D::WideVector::<L>::splat(all.low), D::WideVector::<L>::splat(all.high));
    for rank in ranks.clone().step_by(LANES) {
        let (centres, search_radii) = near.read::<D, L>(rank);
        let wanted = L::mask(within(rank..ranks.end));
        for axis in 0..D::AXES {
            let (least, most, centre) = (low.axis(axis), high.axis(axis), centres.axis(axis));
            *low.axis_mut(axis) = L::select(wanted, (centre - search_radii).min(least), least);
            *high.axis_mut(axis) = L::select(wanted, (centre + search_radii).max(most), most);
        }
    }
    let (low, high): (D::WideVector<F32x8>, D::WideVector<F32x8>) = (low.store(), high.store());
    Aabb {
        low: D::Vector::from_fn(|axis| low.axis(axis).0.into_iter().fold(f32::MAX, min)),
        high: D::Vector::from_fn(|axis| high.axis(axis).0.into_iter().fold(f32::MIN, max)),
    }
}

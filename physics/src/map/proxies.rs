//! Where each body is kept: in the grid, in a tree, or among the surfaces.

use scree_scheduler::Pool;

use super::earlier::EarlierGrids;
use super::forest::{Forest, Leaf};
use super::moving_levels::MovingLevels;
use super::{Grid, Lod, SweptBoxes};
use crate::bodies::{BitSet, BodyView, Flags, Geometry, Motion, StepParams};
use crate::math::{Aabb, Lanes, Visited};
use crate::shapes::Dim;

/// A body that moves further than this many times its radius in a pass has left its grid entry.
pub const ESCAPE_RADII: f32 = 2.0;

/// The kinds of body that are kept in trees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TreeKind {
    Statics,
    Sleepers,
    /// Kinematic bodies that stand still.
    Parked,
    /// Awake bodies that the grid does not cover, until it is next built.
    Escaped,
    Frozen,
}

impl TreeKind {
    const ALL: [Self; 5] =
        [Self::Statics, Self::Sleepers, Self::Parked, Self::Escaped, Self::Frozen];
    /// Those that an awake body pairs with, and that do not move.
    pub(super) const STILL: [Self; 3] = [Self::Statics, Self::Parked, Self::Frozen];

    pub(super) fn of_sleeper<D: Dim>(geometry: &Geometry<D>, body: usize) -> Self {
        if geometry.frozen.contains(body) { Self::Frozen } else { Self::Sleepers }
    }
}

/// Where a body is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum ProxyLocation {
    #[default]
    Nowhere,
    Grid,
    Surfaces,
    /// About to be built into a tree.
    Pending,
    Tree(TreeKind, Leaf),
}

/// Every body that has a shape, by place.
#[derive(Clone, Debug, Default)]
pub struct Map<D: Dim> {
    pub grid: Grid<D>,
    /// The grids in which the bodies that wait out a long step took it.
    pub earlier: EarlierGrids<D>,
    pub lod: Lod<D>,
    /// The bodies that outrun the grid in this pass.
    pub fast: SweptBoxes<D>,
    pub levels: MovingLevels<D>,
    pub(super) forests: [Forest<D>; TreeKind::ALL.len()],
    /// The surfaces, lowest index first.
    pub surfaces: Vec<u32>,
    /// A few boxes that hold all static colliders, and all parked and frozen bodies.
    pub(super) static_tops: Vec<Aabb<D>>,
    /// Whether each of those is one body's.
    pub(super) tops_are_leaves: bool,
    pub(super) locations: Vec<ProxyLocation>,
    escaped: Vec<u32>,
    /// How far bodies have moved from their grid entries, over their radii, at most.
    pub drift: f32,
}

impl<D: Dim> Map<D> {
    /// Updates the proxy of each of `moved`, as it now is, so that queries find it.
    pub fn update_proxies(
        &mut self,
        moved: &mut Vec<u32>,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        if moved.is_empty() {
            return;
        }
        // Past this share of the crowd, sorting all of it is cheaper than a tree of those that escaped.
        let many = 64 + geometry.awake_count / 16;
        let awake = moved.iter().filter(|&&body| geometry.awake.contains(body as usize));
        if self.escaped.len() + awake.count() > many {
            self.rebuild(moved, geometry, motion, params, pool);
        } else {
            self.file(moved, geometry, false);
        }
    }

    /// Notes that the awake bodies have moved by up to `drift` times their radii more. Those that the
    /// grid does not cover are added to `moved`.
    pub fn add_drift(&mut self, drift: f32, moved: &mut Vec<u32>) {
        self.drift += drift;
        moved.extend(&self.escaped);
    }

    /// Updates the proxy of each of `moved`, and sorts every awake body into the grid.
    pub fn rebuild(
        &mut self,
        moved: &mut Vec<u32>,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        moved.append(&mut self.escaped);
        self.file(moved, geometry, true);
        self.grid.rebuild(geometry, motion, params, geometry.select_pool(pool));
        self.earlier.forget(&geometry.awake);
        self.drift = 0.0;
    }

    /// Makes sure that the grid covers each body that is ahead of time, while those are still awake.
    pub fn cover_long_steps(
        &mut self,
        moved: &mut Vec<u32>,
        BodyView { geometry, motion }: BodyView<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        let is_ahead = |&body: &u32| geometry.long_steps.get(body as usize).lead > 0;
        if self.escaped.iter().chain(&*moved).any(is_ahead) {
            self.rebuild(moved, geometry, motion, params, pool);
        }
    }

    /// Keeps the grid for the bodies that have begun to wait, in a pass that is about to rebuild it.
    pub fn keep_grid(&mut self, bodies: BodyView<D>, params: &StepParams, pool: Pool) {
        let eye = self.lod.views.first().map_or(D::Vector::default(), |view| view.position);
        self.earlier.take_over(&mut self.grid, (self.drift, eye), bodies, params, pool);
    }

    /// Moves each sleeper that a restore has frozen or thawed to the other tree.
    pub fn refile_sleepers(&mut self, moved: &mut Vec<u32>, geometry: &Geometry<D>) {
        if !self.has_frozen() && geometry.frozen.is_empty() {
            return;
        }
        for (body, &location) in self.locations.iter().enumerate() {
            if let ProxyLocation::Tree(kind @ (TreeKind::Sleepers | TreeKind::Frozen), _) = location
                && kind != TreeKind::of_sleeper(geometry, body)
            {
                moved.push(body as u32);
            }
        }
        self.file(moved, geometry, false);
    }

    /// Updates the proxies of the statics and sleepers among `moved`, for a pass that is about to rebuild the
    /// grid. Until it has, the awake bodies cannot be looked up.
    pub fn update_resting_proxies(&mut self, moved: &mut Vec<u32>, geometry: &Geometry<D>) {
        self.file(moved, geometry, true);
    }

    /// Updates the proxies of a few bodies, leaving the grid as it is.
    pub fn update_proxies_only(&mut self, moved: &mut Vec<u32>, geometry: &Geometry<D>) {
        self.file(moved, geometry, false);
    }

    fn file(&mut self, moved: &mut Vec<u32>, geometry: &Geometry<D>, into_grid: bool) {
        if moved.is_empty() {
            return;
        }
        self.locations.resize(self.locations.len().max(geometry.len()), ProxyLocation::Nowhere);
        for body in moved.drain(..) {
            let index = body as usize;
            let Some(home) = self.locations.get_mut(index) else { continue };
            let was_escaped = matches!(*home, ProxyLocation::Tree(TreeKind::Escaped, _));
            match *home {
                ProxyLocation::Pending => continue,
                ProxyLocation::Tree(kind, leaf) => self.forests[kind as usize].remove(leaf),
                ProxyLocation::Surfaces => self.surfaces.retain(|&surface| surface != body),
                ProxyLocation::Nowhere | ProxyLocation::Grid => {}
            }
            let flags = geometry.flags.get(index).copied().unwrap_or_default();
            let is_moving_level = flags.has(Flags::LEVEL) && geometry.awake.contains(index);
            if is_moving_level != self.levels.members.contains(index) {
                self.levels.members.set(index, is_moving_level);
            }
            let mut build = |kind: TreeKind| {
                self.forests[kind as usize].stage(geometry.aabb(index), body);
                ProxyLocation::Pending
            };
            *home = if !flags.has(Flags::SOLID | Flags::SENSOR) {
                ProxyLocation::Nowhere
            } else if flags.has(Flags::BOUNDARY) {
                self.surfaces.insert(self.surfaces.partition_point(|&other| other < body), body);
                ProxyLocation::Surfaces
            } else if flags.has(Flags::STATIC) {
                build(TreeKind::Statics)
            } else if flags.has(Flags::KINEMATIC) && geometry.parked.contains(index) {
                build(TreeKind::Parked)
            } else if geometry.is_asleep(index) {
                build(TreeKind::of_sleeper(geometry, index))
            } else if into_grid {
                ProxyLocation::Grid
            } else {
                self.escaped.extend((!was_escaped).then_some(body));
                build(TreeKind::Escaped)
            };
        }
        for kind in TreeKind::ALL {
            let locations = &mut self.locations;
            self.forests[kind as usize]
                .build(|body, leaf| locations[body as usize] = ProxyLocation::Tree(kind, leaf));
        }
        self.static_tops.clear();
        self.tops_are_leaves = true;
        for tree in TreeKind::STILL.iter().flat_map(|&kind| self.forests[kind as usize].trees()) {
            self.static_tops.extend(tree.tops());
            self.tops_are_leaves &= tree.is_one_node();
        }
    }

    /// Whether a surface, or a static or parked body, may meet `aabb`.
    #[inline]
    pub fn may_meet_still(&self, aabb: &Aabb<D>) -> bool {
        !self.surfaces.is_empty() || self.static_tops.iter().any(|top| top.meets(aabb))
    }

    /// Whether any body is parked, or is a moving level.
    #[inline(always)]
    pub(super) fn has_kinematic_trees(&self) -> bool {
        !(self.forests[TreeKind::Parked as usize].is_empty() && self.levels.is_empty())
    }

    #[inline(always)]
    pub fn has_frozen(&self) -> bool {
        !self.forests[TreeKind::Frozen as usize].is_empty()
    }

    /// Whether any body is asleep and not frozen.
    pub fn has_sleepers(&self) -> bool {
        !self.forests[TreeKind::Sleepers as usize].is_empty()
    }

    /// Visits the static colliders whose boxes meet `aabb`, in no order. Surfaces are not among
    /// them.
    #[inline(always)]
    pub fn statics<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        visit: impl FnMut(u32) -> V,
    ) {
        self.forests[TreeKind::Statics as usize].overlapping(lanes, aabb, visit);
    }

    /// Visits the sleepers whose boxes meet `aabb`, in no order.
    #[inline(always)]
    pub fn sleepers<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> V,
    ) {
        for kind in [TreeKind::Sleepers, TreeKind::Frozen] {
            self.forests[kind as usize].overlapping(lanes, aabb, &mut visit);
        }
    }

    /// The same for those that are `frozen`, or for the others.
    #[inline(always)]
    pub fn sleepers_that_are<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        frozen: bool,
        aabb: &Aabb<D>,
        visit: impl FnMut(u32) -> V,
    ) {
        let kind = if frozen { TreeKind::Frozen } else { TreeKind::Sleepers };
        self.forests[kind as usize].overlapping(lanes, aabb, visit);
    }

    /// Visits the parked bodies whose boxes meet `aabb`, in no order.
    #[inline(always)]
    pub fn parked<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        visit: impl FnMut(u32) -> V,
    ) {
        self.forests[TreeKind::Parked as usize].overlapping(lanes, aabb, visit);
    }

    /// Visits, once each and in no order, every awake or parked body that meets `aabb`, and some
    /// near it.
    #[inline(always)]
    pub fn awake<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> V,
    ) {
        for kind in [TreeKind::Parked, TreeKind::Escaped] {
            self.forests[kind as usize].overlapping(lanes, aabb, &mut visit);
        }
        self.in_the_grid(lanes, aabb, visit);
    }

    /// The same for the bodies in the grid alone.
    #[inline(always)]
    pub fn in_the_grid<L: Lanes, V: Visited>(
        &self,
        lanes: L,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> V,
    ) {
        for (grid, drift, members) in self.grids() {
            grid.overlapping(lanes, aabb, drift, |body| {
                !self.is_current(body, members) || visit(body).goes_on()
            });
        }
    }

    /// Each grid, with the drift of its bodies and, unless it is the latest, those that it is kept for.
    #[inline(always)]
    pub(super) fn grids(&self) -> impl Iterator<Item = (&Grid<D>, f32, Option<&BitSet>)> {
        let earlier = self.earlier.iter().map(|it| (&it.grid, it.drift, Some(&it.members)));
        std::iter::once((&self.grid, self.drift, None)).chain(earlier)
    }

    /// Whether a body's entry in one of [`Self::grids`] is its proxy.
    #[inline(always)]
    pub(super) fn is_current(&self, body: u32, members: Option<&BitSet>) -> bool {
        self.locations[body as usize] == ProxyLocation::Grid
            && members.is_none_or(|members| members.contains(body as usize))
    }
}

//! The broad phase: which bodies are near which.
//!
//! Awake bodies are in a sorted [`Grid`] that each pass rebuilds. Statics and sleepers are in
//! trees that are touched only on change. None of it is simulated state: the grid is a pure
//! function of the awake bodies, and what the trees give is sorted wherever order matters.

mod capped;
mod casings;
mod forest;
mod grid;
mod level;
mod lod;
mod pairs;
mod placing;
mod quota;
mod ray;
mod reaches;
mod sizes;
mod sort;
mod spread;

use scree_scheduler::Pool;

pub use self::casings::Verdicts;
use self::forest::{Forest, Leaf};
pub use self::grid::{FAST, Grid};
pub use self::lod::{Lod, View};
pub use self::pairs::{PairSearch, Pairs, sides_of};
pub use self::quota::MOST_PAIRS;
pub use self::ray::Beam;
use crate::bodies::{Flags, Geometry, Motion, Tuning};
use crate::math::{Aabb, Lanes};
use crate::shapes::{BoxTree, Dim};

/// A body that moves further than this many times its radius in a pass has left its grid entry.
pub const STRAY_RADII: f32 = 2.0;

/// The kinds of body that are kept in trees.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Wood {
    Statics,
    Sleepers,
    /// Awake bodies that the grid does not cover, until it is next built.
    Strays,
}

/// Where a body is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Home {
    #[default]
    Nowhere,
    Grid,
    Surfaces,
    /// About to be planted in a tree.
    Pending,
    Tree(Wood, Leaf),
}

/// Every body that has a shape, by place.
#[derive(Clone, Debug, Default)]
pub struct Map<D: Dim> {
    pub grid: Grid<D>,
    pub lod: Lod<D>,
    forests: [Forest<D>; 3],
    /// The surfaces, lowest index first.
    pub surfaces: Vec<u32>,
    /// A few boxes that hold all static colliders.
    static_tops: Vec<Aabb<D>>,
    homes: Vec<Home>,
    strays: Vec<u32>,
    /// How far bodies have moved from their grid entries, over their radii, at most.
    pub drift: f32,
}

impl<D: Dim> Map<D> {
    /// Files each of `displaced` again, as it now is, so that queries find it.
    pub fn refile(
        &mut self,
        displaced: &mut Vec<u32>,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        tuning: &Tuning,
        pool: Pool,
    ) {
        if displaced.is_empty() {
            return;
        }
        // Past this share of the crowd, sorting all of it is cheaper than a tree of the strays.
        let many = 64 + geometry.awake_count / 16;
        let awake = displaced.iter().filter(|&&body| geometry.awake.contains(body as usize));
        if self.strays.len() + awake.count() > many {
            self.rebuild(displaced, geometry, motion, tuning, pool);
        } else {
            self.file(displaced, geometry, false);
        }
    }

    /// Files each of `displaced` again, and sorts every awake body into the grid.
    pub fn rebuild(
        &mut self,
        displaced: &mut Vec<u32>,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        tuning: &Tuning,
        pool: Pool,
    ) {
        displaced.append(&mut self.strays);
        self.file(displaced, geometry, true);
        self.grid.rebuild(geometry, motion, tuning, geometry.crew(pool));
        self.drift = 0.0;
    }

    /// Files the statics and sleepers among `displaced`, for a pass that is about to rebuild the
    /// grid. Until it has, the awake bodies cannot be looked up.
    pub fn refile_resting(&mut self, displaced: &mut Vec<u32>, geometry: &Geometry<D>) {
        self.file(displaced, geometry, true);
    }

    /// Files a few bodies again, leaving the grid as it is.
    pub fn refile_loosely(&mut self, displaced: &mut Vec<u32>, geometry: &Geometry<D>) {
        self.file(displaced, geometry, false);
    }

    fn file(&mut self, displaced: &mut Vec<u32>, geometry: &Geometry<D>, into_grid: bool) {
        if displaced.is_empty() {
            return;
        }
        self.homes.resize(self.homes.len().max(geometry.len()), Home::Nowhere);
        for body in displaced.drain(..) {
            let index = body as usize;
            let Some(home) = self.homes.get_mut(index) else { continue };
            let was_stray = matches!(*home, Home::Tree(Wood::Strays, _));
            match *home {
                Home::Pending => continue,
                Home::Tree(wood, leaf) => self.forests[wood as usize].remove(leaf),
                Home::Surfaces => self.surfaces.retain(|&surface| surface != body),
                Home::Nowhere | Home::Grid => {}
            }
            let flags = geometry.flags.get(index).copied().unwrap_or_default();
            let mut plant = |wood: Wood| {
                self.forests[wood as usize].stage(geometry.aabb(index), body);
                Home::Pending
            };
            *home = if !flags.has(Flags::SOLID | Flags::SENSOR) {
                Home::Nowhere
            } else if flags.has(Flags::BOUNDARY) {
                self.surfaces.insert(self.surfaces.partition_point(|&other| other < body), body);
                Home::Surfaces
            } else if flags.has(Flags::STATIC) {
                plant(Wood::Statics)
            } else if !geometry.awake.contains(index) {
                plant(Wood::Sleepers)
            } else if into_grid {
                Home::Grid
            } else {
                self.strays.extend((!was_stray).then_some(body));
                plant(Wood::Strays)
            };
        }
        for wood in [Wood::Statics, Wood::Sleepers, Wood::Strays] {
            let homes = &mut self.homes;
            self.forests[wood as usize]
                .plant(|body, leaf| homes[body as usize] = Home::Tree(wood, leaf));
        }
        self.static_tops.clear();
        self.static_tops
            .extend(self.forests[Wood::Statics as usize].trees().flat_map(BoxTree::tops));
    }

    pub fn has_sleepers(&self) -> bool {
        !self.forests[Wood::Sleepers as usize].is_empty()
    }

    /// Visits the static colliders whose boxes meet `aabb`, in no order. Surfaces are not among
    /// them.
    #[inline(always)]
    pub fn statics<L: Lanes>(&self, lanes: L, aabb: &Aabb<D>, visit: impl FnMut(u32)) {
        self.forests[Wood::Statics as usize].overlapping(lanes, aabb, visit);
    }

    /// Visits the sleepers whose boxes meet `aabb`, in no order.
    #[inline(always)]
    pub fn sleepers<L: Lanes>(&self, lanes: L, aabb: &Aabb<D>, visit: impl FnMut(u32)) {
        self.forests[Wood::Sleepers as usize].overlapping(lanes, aabb, visit);
    }

    /// Visits, once each and in no order, every awake body that meets `aabb`, and some near it.
    #[inline(always)]
    pub fn awake<L: Lanes>(&self, lanes: L, aabb: &Aabb<D>, mut visit: impl FnMut(u32)) {
        self.forests[Wood::Strays as usize].overlapping(lanes, aabb, &mut visit);
        self.grid.overlapping(lanes, aabb, self.drift, |body| {
            if self.homes[body as usize] == Home::Grid {
                visit(body);
            }
        });
    }
}

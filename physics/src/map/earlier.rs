//! The grids of earlier passes, kept for the bodies that took a long step in them.
//!
//! Such a body does not move until its step is over, so its entry stays good and it is not sorted
//! again.

use scree_scheduler::Pool;

use super::beam::ROUNDING;
use super::grid::Grid;
use super::groups::TASKS;
use super::occupancy::Occupancy;
use super::spread::Spread;
use crate::bodies::{BitSet, BodyView, CHUNK, LongStep, StepParams, WORD, ones};
use crate::math::{Aabb, Coordinates, Lanes, WideCoordinates, max, min};
use crate::shapes::Dim;

/// The fewest bodies that one task surveys.
const LEAST_SHARE: usize = 8 * CHUNK;

/// Where some waiting bodies are. A body's *way* is what is left of its step.
#[derive(Clone, Debug)]
struct Survey<D: Dim> {
    /// Both hold their centres.
    bounds: Aabb<D>,
    occupancy: Occupancy<D>,
    /// A ball that holds none of them: the place of a camera, and the square of its radius.
    clearing: (D::Vector, f32),
    /// How far a way reaches from its body's centre, at most.
    reach: f32,
    /// How far it reaches out of its body's entry, likewise.
    slack: f32,
}

impl<D: Dim> Default for Survey<D> {
    fn default() -> Self {
        Self {
            bounds: Aabb::empty(),
            occupancy: Occupancy::default(),
            clearing: (D::Vector::ZERO, 0.0),
            reach: 0.0,
            slack: 0.0,
        }
    }
}

impl<D: Dim> Survey<D> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.bounds.low.axis(0) > self.bounds.high.axis(0)
    }

    fn reset(&mut self, bulk: &Aabb<D>, eye: D::Vector) {
        self.clearing = (eye, f32::MAX);
        (self.bounds, self.reach, self.slack) = (Aabb::empty(), 0.0, 0.0);
        self.occupancy.reset(bulk);
    }

    fn take(
        &mut self,
        members: impl Iterator<Item = usize>,
        grid: &Grid<D>,
        BodyView { geometry, motion }: BodyView<D>,
        params: &StepParams,
    ) {
        let Self { mut bounds, mut reach, mut slack, .. } = *self;
        for body in members {
            let (centre, radius) = (geometry.centre(body), geometry.radius(body));
            let travel = motion.delta_position[body].get::<D::Vector>().length();
            // The second margin is for rounding.
            let own = radius + 2.0 * params.margin(radius) + travel;
            let LongStep { span, lead } = geometry.long_steps.get(body);
            let rest = own - travel * ((span - lead - 1) as f32 / span as f32);
            bounds = bounds.union(&Aabb { low: centre, high: centre });
            (reach, slack) =
                (max(rest, reach), max(own - grid.search_radii.of(body as u32).abs(), slack));
            self.clearing.1 = min((centre - self.clearing.0).length_squared(), self.clearing.1);
            self.occupancy.mark(centre);
        }
        (self.bounds, self.reach, self.slack) = (bounds, reach, slack);
    }

    fn add(&mut self, other: &Self) {
        self.bounds = self.bounds.union(&other.bounds);
        (self.reach, self.slack) = (max(self.reach, other.reach), max(self.slack, other.slack));
        self.clearing.1 = min(self.clearing.1, other.clearing.1);
        self.occupancy.add_all(&other.occupancy);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct EarlierGrid<D: Dim> {
    pub grid: Grid<D>,
    /// The bodies that it is kept for.
    pub members: BitSet,
    /// How far they have moved from their entries, over their radii, at most.
    pub drift: f32,
    /// Of those with steps of two passes, and of four. They are in different slabs, and one box round
    /// both would hold those between.
    surveys: [Survey<D>; 2],
}

#[derive(Clone, Debug, Default)]
pub struct EarlierGrids<D: Dim> {
    /// Those past `in_use` are spare.
    grids: Vec<EarlierGrid<D>>,
    in_use: usize,
    /// The bodies that are being surveyed, and what each task finds.
    surveyed: BitSet,
    surveys: Vec<Survey<D>>,
}

impl<D: Dim> EarlierGrids<D> {
    #[inline(always)]
    pub(super) fn iter(&self) -> std::slice::Iter<'_, EarlierGrid<D>> {
        self.grids[..self.in_use].iter()
    }

    pub fn is_empty(&self) -> bool {
        self.in_use == 0
    }

    /// Lets go of `bodies`, which have newer entries.
    pub(super) fn forget(&mut self, bodies: &BitSet) {
        self.narrow(|members| members.remove_all(bodies.words().iter().copied()));
    }

    fn narrow(&mut self, narrow: impl Fn(&mut BitSet)) {
        for nth in (0..self.in_use).rev() {
            narrow(&mut self.grids[nth].members);
            if self.grids[nth].members.is_empty() {
                self.in_use -= 1;
                self.grids.swap(nth, self.in_use);
            }
        }
    }

    /// Lets go of the bodies that no longer wait, and takes the entries of `latest` for those that
    /// have begun to. Few of them should be near the `eye`.
    pub(super) fn take_over(
        &mut self,
        latest: &mut Grid<D>,
        (drift, eye): (f32, D::Vector),
        bodies: BodyView<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        let waiting = bodies.geometry.long_steps.waiting();
        let others = waiting.clone().map(|word| !word).chain(std::iter::repeat(u64::MAX));
        self.narrow(|members| members.remove_all(others.clone()));

        // A step of two passes has one of waiting.
        self.grids.iter_mut().for_each(|it| it.surveys[0].bounds = Aabb::empty());

        self.grids.resize_with(self.grids.len().max(self.in_use + 1), EarlierGrid::default);
        let (older, [new, ..]) = self.grids.split_at_mut(self.in_use) else { return };
        new.members.set_words(waiting);
        older.iter().for_each(|it| new.members.remove_all(it.members.words().iter().copied()));
        if new.members.is_empty() {
            return;
        }
        for (whole, longest) in new.surveys.iter_mut().zip([0, u64::MAX]) {
            let words = new.members.words().iter().zip(&bodies.geometry.long_steps.words);
            self.surveyed
                .set_words(words.map(|(members, steps)| members & !(steps.longest ^ longest)));
            whole.bounds = Aabb::empty();
            let count = self.surveyed.count();
            if count == 0 {
                continue;
            }
            let bulk = Spread::among(&self.surveyed, count, bodies.geometry).bulk();
            let share =
                bodies.geometry.len().div_ceil(WORD * (count / LEAST_SHARE).clamp(1, TASKS));
            let shares = self.surveyed.words().chunks(share);
            let tasks = shares.len();
            self.surveys.resize_with(tasks.max(self.surveys.len()), Survey::default);
            pool.for_each(shares.zip(&mut self.surveys).enumerate(), |(nth, (words, survey))| {
                survey.reset(&bulk, eye);
                survey.take(ones(words).map(|at| nth * share * WORD + at), latest, bodies, params);
            });
            whole.reset(&bulk, eye);
            self.surveys[..tasks].iter().for_each(|survey| whole.add(survey));
        }

        std::mem::swap(&mut new.grid.entries, &mut latest.entries);
        std::mem::swap(&mut new.grid.levels, &mut latest.levels);
        latest.levels.clear();
        new.drift = drift;
        self.in_use += 1;
    }

    /// A bit for each of eight balls that may meet the way of a waiting body.
    #[inline(always)]
    pub fn may_meet<L: Lanes>(&self, centres: D::WideVector<L>, radii: L) -> u32 {
        let mut bits = 0;
        let surveys = self.iter().flat_map(|grid| &grid.surveys);
        for Survey { bounds, reach, clearing: (eye, squared), .. } in
            surveys.filter(|it| !it.is_empty())
        {
            let reach = radii + L::splat(*reach) + centres.largest() * L::splat(ROUNDING);
            let (offset, clear) =
                (centres - WideCoordinates::splat(*eye), L::splat(0.999 * squared.sqrt()));
            let inside = (clear - reach).max(L::splat(0.0));
            let mut met = (inside * inside).le(offset.dot(offset));
            for axis in 0..D::AXES {
                met = met
                    & L::splat(bounds.low.axis(axis)).le(centres.axis(axis) + reach)
                    & (centres.axis(axis) - reach).le(L::splat(bounds.high.axis(axis)));
            }
            bits |= L::bits(met);
        }
        bits
    }

    /// Visits, in no order, each waiting body whose way meets `aabb`, and some near it.
    #[inline(always)]
    pub fn ways_near<L: Lanes>(&self, lanes: L, aabb: &Aabb<D>, mut visit: impl FnMut(u32)) {
        let aabb = aabb.grown(ROUNDING * aabb.high.numbers().map(f32::abs).fold(0.0, max));
        for EarlierGrid { grid, members, surveys, .. } in self.iter() {
            let mut slack = None;
            for survey in surveys.iter().filter(|it| !it.is_empty()) {
                let centres = aabb.grown(survey.reach);
                if centres.meets(&survey.bounds) && survey.occupancy.meets(&centres) {
                    slack = Some(max(survey.slack, slack.unwrap_or(0.0)));
                }
            }
            if let Some(slack) = slack {
                grid.overlapping(lanes, &aabb.grown(slack), 0.0, |body| {
                    if members.contains(body as usize) {
                        visit(body);
                    }
                });
            }
        }
    }
}

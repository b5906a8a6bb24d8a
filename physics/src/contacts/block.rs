//! One block's way from pairs to contacts.

use std::ops::Range;

use super::contact_budget::ContactBudget;
use super::convex::{Window, recycle_grounded};
use super::dops::Dops;
use super::general::Candidates;
use super::list::Lists;
use super::previous::Previous;
use super::{CollisionContext, round, sphere_static};
use crate::bodies::{Flags, Motion};
use crate::map::{ObbCull, Pairs};
use crate::math::{Lanes, outlined, with_lanes};
use crate::shapes::Dim;

/// The path through the narrow phase of a pair that no [`Window`] takes.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Two round bodies, which need no manifold and are collided eight at a time.
    Spheres,
    /// Two other moving bodies: culled as boxes, then collided.
    Moving,
    /// A pair with a static body. All of a body's are judged together, to find the seams.
    Static,
}

impl Route {
    #[inline(always)]
    fn of(flags: [Flags; 2]) -> Self {
        if (flags[0] & flags[1]).has(Flags::ROUND) {
            Self::Spheres
        } else if flags[1].has(Flags::STATIC) {
            Self::Static
        } else {
            Self::Moving
        }
    }
}

/// What one block keeps between passes, besides its contacts.
#[derive(Clone, Debug, Default)]
pub struct ContactBlock<D: Dim> {
    /// Its entries in the grid.
    pub ranks: Range<usize>,
    pub pairs: Pairs,
    /// The bodies that are pressed deep into something static.
    pub pressed: Vec<u32>,
    /// How many contacts it found.
    pub contacts: usize,
    /// Whether it finds its own pairs, under the caps of level of detail.
    pub(super) searched: bool,
    /// Whether it has done so ahead of its next collision.
    pub(super) has_pairs: bool,
    round_pairs: Vec<[u32; 2]>,
    other_pairs: Vec<[u32; 2]>,
    near_pairs: Vec<[u32; 2]>,
    candidates: Candidates<D>,
}

impl<D: Dim> ContactBlock<D> {
    pub(super) fn find_pairs(&mut self, context: &CollisionContext<D>, motion: &Motion<D>) {
        let search = context.pair_search(motion);
        with_lanes!(context.params.isa, |lanes| search.find(
            lanes,
            self.ranks.clone(),
            &mut self.pairs
        ));
        self.has_pairs = true;
    }

    /// Fills `lists` with the contacts among the block's pairs.
    #[inline(always)]
    pub(super) fn collide<L: Lanes>(
        &mut self,
        lanes: L,
        (context, motion): (&CollisionContext<D>, &Motion<D>),
        dops: &Dops,
        previous: &Previous,
        lists: &mut Lists,
    ) {
        let CollisionContext { map, geometry, params, .. } = *context;
        let Self {
            pairs: Pairs { list: pairs, capped, .. },
            pressed,
            round_pairs,
            other_pairs,
            near_pairs,
            candidates,
            searched,
            ..
        } = self;
        pressed.clear();
        let (search, searched_short) = (context.pair_search(motion), capped.len());
        let mut budget = (*searched && map.lod.has_caps()).then(|| ContactBudget::new(&map.lod));
        let (mut cull, mut window) = (ObbCull::default(), Window::new());
        let mut pairs = &pairs[..];
        if budget.is_none() && (dops.any_round || !*searched) {
            pairs = round::take_pairs(context, pairs, round_pairs, other_pairs);
        } else {
            round_pairs.clear();
        }
        if budget.is_none() && *searched {
            pairs = outlined!(L, dops.cull::<D, L>(context, pairs, near_pairs));
        }

        let mut next = 0;
        while let nth = window.next(next)
            && let Some(&pair @ [owner, other]) = pairs.get(nth)
        {
            if !window.covers(nth) && Window::takes(geometry, pairs, nth) {
                outlined!(L, window.fill(lanes, context, motion, &previous.general, pairs, nth));
                next = nth;
                continue;
            }
            next = nth + 1;
            if let Some(budget) = &mut budget
                && geometry.flags[other as usize].has(Flags::DYNAMIC)
                && !budget.admits(pair, round_pairs.len() + lists.general.len())
            {
                capped.push(owner);
                continue;
            }
            if window.has_contact(nth) {
                // A budget judges each contact by itself.
                let end = if budget.is_some() { next } else { pairs.len() };
                next = window.hand_over(context, pairs, nth..end, lists.general, pressed);
                continue;
            }
            match Route::of(pair.map(|body| geometry.flags[body as usize])) {
                Route::Spheres => {
                    if geometry.can_collide(owner as usize, other as usize, params) {
                        round_pairs.push(pair);
                    }
                    continue;
                }
                Route::Moving => {
                    if outlined!(L, cull.judge(lanes, &search, pairs, nth)) {
                        continue;
                    }
                    candidates.add(context, motion, pair);
                }
                Route::Static => {
                    let own = pairs[nth..].iter().take_while(|next| next[0] == owner);
                    let own = &pairs[nth..][..own.count()];
                    next = nth + own.len();
                    let is_done = match own {
                        [_] if geometry.flags[owner as usize].has(Flags::ROUND) => {
                            sphere_static::detect::<D, L>(
                                context, motion, pair, previous, lists, pressed,
                            )
                        }
                        _ => outlined!(
                            L,
                            recycle_grounded::<D, L>(
                                (context, motion),
                                own,
                                &previous.general,
                                lists.general,
                                pressed
                            )
                        ),
                    };
                    if is_done {
                        continue;
                    }
                    own.iter().for_each(|&pair| candidates.add(context, motion, pair));
                }
            }
            candidates.finish(lanes, context, previous, lists, pressed);
        }
        if capped.len() > searched_short {
            capped.sort_unstable();
            capped.dedup();
        }
        outlined!(
            L,
            round::detect(lanes, context, motion, round_pairs, &previous.round, lists.round)
        );
        self.contacts = lists.seal();
    }
}

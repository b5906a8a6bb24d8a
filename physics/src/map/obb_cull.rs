//! Telling, eight pairs at a time, which are too far apart to need a manifold.
//!
//! The grid knows each body as a ball, which for a capsule or a plank takes in many bodies that it
//! is nowhere near. Its OBB is an oriented box with a rounded skin: exact for a ball, a box and a
//! capsule. Two OBBs are apart if they are apart along some direction.

use super::{PairSearch, sides_of};

use crate::math::{LANES, Lanes, Quad, Wide, WideCoordinates};
use crate::shapes::Dim;

/// Keeps rounding from parting two OBBs along a direction of almost no length.
const SHORTEST_DIRECTION: f32 = 1e-3;

/// Two bodies are deep in each other by this share of the smaller inner radius.
const DEEP: f32 = 0.25;

/// Eight bodies.
struct Obbs<D: Dim, L: Lanes> {
    centre: D::WideVector<L>,
    /// Unit vectors.
    axes: [D::WideVector<L>; 3],
    half_size: D::WideVector<L>,
    rounding: L,
    /// The margin, and how far the skin can move in this pass.
    skin: L,
}

impl<D: Dim, L: Lanes> Obbs<D, L> {
    #[inline(always)]
    fn of(search: &PairSearch<D>, bodies: &[u32; LANES]) -> Self {
        let PairSearch { geometry, motion, params, .. } = *search;
        let (centre, radius) = D::WideVector::<L>::fetch(&geometry.bounding_spheres, bodies);
        let obbs = L::gather(|lane| geometry.properties[bodies[lane] as usize].obb);
        let (half_size, rounding) = D::WideVector::<L>::unpack(obbs);
        let turn = |lane: usize| D::rotation_numbers(geometry.rotations[bodies[lane] as usize]);
        let turns = Wide(L::gather(|lane| Quad(turn(lane))));
        let mut axes = [D::WideVector::<L>::zero(); 3];
        for (nth, axis) in axes[..D::AXES].iter_mut().enumerate() {
            *axis = D::wide_axis(turns, nth);
        }

        let velocity = D::WideVector::<L>::fetch(&motion.linear, bodies).0;
        let spin = D::WideAngular::<L>::fetch(&motion.angular, bodies).0;
        let speed = velocity.dot(velocity).sqrt() + spin.dot(spin).sqrt() * (radius - rounding);
        let margin = params.wide_margin(radius).max(L::splat(0.5 * params.fall()));
        Self { centre, axes, half_size, rounding, skin: margin + speed * L::splat(params.seconds) }
    }

    /// How far the box reaches along `direction`, times the length of that.
    #[inline(always)]
    fn extent(&self, direction: D::WideVector<L>) -> L {
        let mut extent = L::splat(0.0);
        for (nth, axis) in self.axes[..D::AXES].iter().enumerate() {
            extent = extent + magnitude(axis.dot(direction)) * self.half_size.axis(nth);
        }
        extent
    }

    /// The gap between the two boxes along `direction`, times the length of that.
    #[inline(always)]
    fn gap(&self, other: &Self, direction: D::WideVector<L>) -> L {
        magnitude((other.centre - self.centre).dot(direction))
            - (self.extent(direction) + other.extent(direction))
    }

    /// The axis along which the box is longest.
    #[inline(always)]
    fn spine(&self) -> D::WideVector<L> {
        let (mut spine, mut longest) = (self.axes[0], self.half_size.axis(0));
        for nth in 1..D::AXES {
            let longer = longest.lt(self.half_size.axis(nth));
            spine = WideCoordinates::select(longer, self.axes[nth], spine);
            longest = longest.max(self.half_size.axis(nth));
        }
        spine
    }
}

#[inline(always)]
fn magnitude<L: Lanes>(value: L) -> L {
    value.max(-value)
}

impl<D: Dim> PairSearch<'_, D> {
    /// Tests the first eight `pairs`. Only with `DEPTH` does it tell which are deep.
    #[inline(always)]
    pub(super) fn overlaps<L: Lanes, const DEPTH: bool>(
        &self,
        _: L,
        pairs: &[[u32; 2]],
    ) -> Overlaps {
        let bodies = sides_of(pairs);
        let (a, b) = (Obbs::<D, L>::of(self, &bodies[0]), Obbs::<D, L>::of(self, &bodies[1]));
        let between = b.centre - a.centre;
        let length = between.dot(between).sqrt();
        let shortest = L::splat(f32::MIN_POSITIVE);
        let mut gap = L::select(
            shortest.lt(length),
            a.gap(&b, between) / length.max(shortest),
            L::splat(f32::MIN),
        );
        for nth in 0..D::AXES {
            gap = gap.max(a.gap(&b, a.axes[nth])).max(a.gap(&b, b.axes[nth]));
        }
        if D::AXES == 3 {
            // What parts two long bodies that cross.
            let across = D::wide_cross::<L>(a.spine(), b.spine());
            let across = D::WideVector::<L>::unpack(across.pack(L::splat(0.0))).0;
            let length = across.dot(across).sqrt();
            let crossed = L::splat(SHORTEST_DIRECTION).lt(length);
            gap = L::select(crossed, gap.max(a.gap(&b, across) / length), gap);
        }
        let gap = gap - (a.rounding + b.rounding);
        let mut overlaps = Overlaps { apart: L::bits((a.skin + b.skin).lt(gap)), deep: 0 };
        if DEPTH {
            let [.., inner_a] = L::gather(|lane| self.geometry.materials[bodies[0][lane] as usize]);
            let [.., inner_b] = L::gather(|lane| self.geometry.materials[bodies[1][lane] as usize]);
            overlaps.deep = L::bits(gap.lt(L::splat(-DEEP) * inner_a.min(inner_b)));
        }
        overlaps
    }
}

/// A bit for each of eight pairs.
pub(super) struct Overlaps {
    /// It cannot have a contact in this pass.
    pub apart: u32,
    /// Its boxes overlap by more than any load would press them.
    pub deep: u32,
}

/// Which of the last eight pairs that were judged, in a walk along a list, are out of reach.
#[derive(Default)]
pub struct ObbCull {
    /// The position after the last of them.
    end: usize,
    bits: u32,
}

impl ObbCull {
    /// Whether the `nth` pair has been judged, and is out of reach.
    #[inline(always)]
    pub fn known_apart(&self, nth: usize) -> bool {
        nth < self.end && self.bits >> (nth + LANES - self.end) & 1 != 0
    }

    /// Whether the `nth` pair is out of reach. If that is not known, judges the next seven too.
    #[inline(always)]
    pub fn judge<D: Dim, L: Lanes>(
        &mut self,
        lanes: L,
        search: &PairSearch<D>,
        pairs: &[[u32; 2]],
        nth: usize,
    ) -> bool {
        if nth >= self.end {
            *self = Self {
                end: nth + LANES,
                bits: search.overlaps::<L, false>(lanes, &pairs[nth..]).apart,
            };
        }
        self.known_apart(nth)
    }
}

//! Telling, eight pairs at a time, which are too far apart to need a manifold.
//!
//! The grid knows each body as a ball, which for a capsule or a plank takes in many bodies that it
//! is nowhere near. Its OBB is an oriented box with a rounded skin: exact for a ball, a box and a
//! capsule. Two OBBs are apart if they are apart along some direction.

use super::{PairSearch, sides_of};
use crate::bodies::Flags;
use crate::math::{LANES, Lanes, Quad, Turns, Wide, WideCoordinates, min};
use crate::shapes::{Dim, separation};

/// Keeps rounding from parting two OBBs along a direction of almost no length.
const SHORTEST_DIRECTION: f32 = 1e-3;

/// Two bodies are deep in each other by this share of the smaller inner radius.
const DEEP: f32 = 0.25;

/// Eight bodies.
struct Obbs<D: Dim, L: Lanes> {
    centre: D::WideVector<L>,
    rotation: Turns<L>,
    half_size: D::WideVector<L>,
    rounding: L,
    /// The margin, and how far the skin can move in this pass.
    skin: L,
}

impl<D: Dim, L: Lanes> Obbs<D, L> {
    #[inline(always)]
    fn of(search: &PairSearch<D>, bodies: &[u32; LANES]) -> Self {
        let PairSearch { geometry, motion, params, .. } = *search;
        // With one length for all, one check of an index serves.
        let (len, spheres) = (geometry.len(), &geometry.bounding_spheres[..]);
        let (properties, rotations) = (&geometry.properties[..len], &geometry.rotations[..len]);
        let (linear, angular) = (&motion.linear[..len], &motion.angular[..len]);
        let (centre, radius) = D::WideVector::<L>::fetch(spheres, bodies);
        let obbs = L::gather(|lane| properties[bodies[lane] as usize].obb);
        let (half_size, rounding) = D::WideVector::<L>::unpack(obbs);
        let turn = |lane: usize| D::rotation_numbers(rotations[bodies[lane] as usize]);
        let rotation = Wide(L::gather(|lane| Quad(turn(lane))));

        let velocity = D::WideVector::<L>::fetch(linear, bodies).0;
        let spin = D::WideAngular::<L>::fetch(angular, bodies).0;
        let speed = velocity.dot(velocity).sqrt() + spin.dot(spin).sqrt() * (radius - rounding);
        let margin = params.wide_margin(radius).max(L::splat(0.5 * params.fall()));
        let skin = margin + speed * L::splat(params.seconds);
        Self { centre, rotation, half_size, rounding, skin }
    }

    /// Of the box's `axes`, the one along which it is longest.
    #[inline(always)]
    fn spine(&self, axes: &[D::WideVector<L>; 3]) -> D::WideVector<L> {
        let (mut spine, mut longest) = (axes[0], self.half_size.axis(0));
        for (nth, &axis) in axes[..D::AXES].iter().enumerate().skip(1) {
            spine = WideCoordinates::select(longest.lt(self.half_size.axis(nth)), axis, spine);
            longest = longest.max(self.half_size.axis(nth));
        }
        spine
    }
}

/// Eight pairs of boxes, in the frame of the first.
struct BoxPairs<D: Dim, L: Lanes> {
    half_sizes: [D::WideVector<L>; 2],
    centre: D::WideVector<L>,
    axes: [D::WideVector<L>; 3],
}

impl<D: Dim, L: Lanes> BoxPairs<D, L> {
    /// The gap along `direction`, times the length of that.
    #[inline(always)]
    fn gap(&self, direction: D::WideVector<L>) -> L {
        let [first, second] = &self.half_sizes;
        let mut gap = self.centre.dot(direction).magnitude();
        for (nth, axis) in self.axes[..D::AXES].iter().enumerate() {
            gap = gap
                - (direction.axis(nth).magnitude() * first.axis(nth)
                    + axis.dot(direction).magnitude() * second.axis(nth));
        }
        gap
    }

    /// The widest gap along an axis of either.
    #[inline(always)]
    fn widest_face_gap(&self) -> L {
        let ([first, second], mut widest) = (self.half_sizes, L::splat(f32::MIN));
        let mut reach = first;
        for (nth, &axis) in self.axes[..D::AXES].iter().enumerate() {
            let mut sizes = axis;
            for along in 0..D::AXES {
                *sizes.axis_mut(along) = axis.axis(along).magnitude();
            }
            reach = reach + sizes * second.axis(nth);
            widest = widest
                .max(self.centre.dot(axis).magnitude() - (sizes.dot(first) + second.axis(nth)));
        }
        for nth in 0..D::AXES {
            widest = widest.max(self.centre.axis(nth).magnitude() - reach.axis(nth));
        }
        widest
    }
}

impl<D: Dim> PairSearch<'_, D> {
    /// Tests eight pairs, given side by side. Only with `DEPTH` does it tell which are deep.
    #[inline(always)]
    pub fn overlaps<L: Lanes, const DEPTH: bool>(
        &self,
        _: L,
        bodies: &[[u32; LANES]; 2],
    ) -> Overlaps {
        let (a, b) = (Obbs::<D, L>::of(self, &bodies[0]), Obbs::<D, L>::of(self, &bodies[1]));
        let back = D::wide_inverse(a.rotation);
        let boxes = BoxPairs::<D, L> {
            half_sizes: [a.half_size, b.half_size],
            centre: D::wide_rotate(back, b.centre - a.centre),
            axes: D::wide_axes(D::wide_compose(back, b.rotation)),
        };
        let (reach, mut gap) =
            (a.skin + b.skin + (a.rounding + b.rounding), boxes.widest_face_gap());
        if L::bits(gap.le(reach)) != 0 {
            let length = boxes.centre.dot(boxes.centre).sqrt();
            let has_length = L::splat(f32::MIN_POSITIVE).lt(length);
            gap = L::select(has_length, gap.max(boxes.gap(boxes.centre) / length), gap);
            if D::AXES == 3 {
                // What parts two long bodies that cross.
                let mut own = [D::WideVector::<L>::zero(); 3];
                for (nth, axis) in own.iter_mut().enumerate() {
                    *axis.axis_mut(nth) = L::splat(1.0);
                }
                let own = a.spine(&own);
                let across = D::wide_cross::<L>(own, b.spine(&boxes.axes));
                let across = D::WideVector::<L>::unpack(across.pack(L::splat(0.0))).0;
                let length = across.dot(across).sqrt();
                let crossed = L::splat(SHORTEST_DIRECTION).lt(length);
                gap = L::select(crossed, gap.max(boxes.gap(across) / length), gap);
            }
        }
        let mut overlaps = Overlaps { apart: L::bits(reach.lt(gap)), deep: 0 };
        if DEPTH {
            let [.., inner_a] = L::gather(|lane| self.geometry.materials[bodies[0][lane] as usize]);
            let [.., inner_b] = L::gather(|lane| self.geometry.materials[bodies[1][lane] as usize]);
            let gap = gap - (a.rounding + b.rounding);
            overlaps.deep = L::bits(gap.lt(L::splat(-DEEP) * inner_a.min(inner_b)));
        }
        overlaps
    }
}

impl<D: Dim> PairSearch<'_, D> {
    /// Whether two bodies whose OBBs are deep in each other are so themselves. A hull or a bowl
    /// fills little of its box.
    pub fn is_deep(&self, pair: [u32; 2]) -> bool {
        let (geometry, [a, b]) = (self.geometry, pair.map(|body| body as usize));
        let [a, b] = if geometry.flags[a].has(Flags::DYNAMIC) { [a, b] } else { [b, a] };
        let depth =
            DEEP * min(geometry.materials[a].inner_radius, geometry.materials[b].inner_radius);
        let (origin, its_origin) = (geometry.origin(a), geometry.origin(b));
        geometry.properties[a].solid_parts().any(|(_, part)| {
            let (own, mut is_deep) = (part.placed(&origin), false);
            let aabb = || own.shape.aabb(&own.pose);
            geometry.properties[b].parts_near(&its_origin, aabb, |_, other| {
                let nearest = || separation(own, other.placed(&its_origin), 0.0);
                is_deep =
                    is_deep || !other.sensor && nearest().is_some_and(|it| it.distance < -depth);
            });
            is_deep
        })
    }
}

/// A bit for each of eight pairs.
pub struct Overlaps {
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
                bits: search.overlaps::<L, false>(lanes, &sides_of(&pairs[nth..])).apart,
            };
        }
        self.bits >> (nth + LANES - self.end) & 1 != 0
    }
}

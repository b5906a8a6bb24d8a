//! The [lead of a wobbling rim](crate::contacts::rim_lead), eight pairs at a time. Which pairs stand
//! on a cap is taken from their last contacts, so that each is collided only once.

use crate::contacts::rim_lead::{LEAD, LONGEST_LEAD, NEARLY_LEVEL};
use crate::math::{Lanes, WideCoordinates};
use crate::shapes::{Dim, Manifold, WideManifold, WideShapes};

/// How far each body has been turned ahead.
pub struct RimLead<D: Dim, L: Lanes>([D::WideAngular<L>; 2]);

impl<D: Dim, L: Lanes> RimLead<D, L> {
    /// Turns the shapes, if any needs it. `turn` is the first body's, less the second's.
    #[inline(always)]
    pub fn apply(
        shapes: &mut [WideShapes<D, L>; 2],
        apart: D::WideVector<L>,
        turn: D::WideAngular<L>,
        last_normal: D::WideVector<L>,
        is_present: L::Mask,
    ) -> Option<Self> {
        let [a, b] = shapes;
        if D::AXES == 2 || L::bits(a.has_rim() | b.has_rim()) == 0 {
            return None;
        }
        let (level, none) = (L::splat(NEARLY_LEVEL), WideCoordinates::zero());
        let on_a = is_present & a.has_rim() & level.lt(a.up().dot(last_normal).magnitude());
        let on_b = is_present & b.has_rim() & level.lt(b.up().dot(last_normal).magnitude());
        let (turn, longest) = (turn * L::splat(LEAD), L::splat(LONGEST_LEAD));
        let turn = turn * (longest / turn.dot(turn).sqrt().max(longest));
        let turns = [
            WideCoordinates::select(on_a, turn, none),
            WideCoordinates::select(on_a, none, WideCoordinates::select(on_b, -turn, none)),
        ];
        a.turn(turns[0], WideCoordinates::zero());
        b.turn(turns[1], apart);
        Some(Self(turns))
    }

    /// Takes each point back to where it is before the turn.
    #[inline(always)]
    pub fn undo(&self, manifold: &mut WideManifold<D, L>, apart: D::WideVector<L>) {
        for nth in 0..Manifold::<D>::MAX_POINTS {
            let (point, normal) = (manifold.points[nth], manifold.normal);
            let first = D::wide_spin_at::<L>(self.0[0], point);
            let second = D::wide_spin_at::<L>(self.0[1], point - apart);
            manifold.points[nth] = point - (first - normal * first.dot(normal)) - second;
            manifold.gaps[nth] = manifold.gaps[nth] + (first - second).dot(normal);
        }
    }
}

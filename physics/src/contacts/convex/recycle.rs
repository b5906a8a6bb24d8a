//! Keeping the manifold of a pair that has hardly moved.
//!
//! In a stack, working out manifolds costs more than solving them, and gives the same answer pass
//! after pass. So the old points are kept, and their gaps moved along to first order, until the
//! bodies have slipped by a part of the margin. A point that the manifold left out was a
//! whole margin away, and cannot have arrived by then.

use super::pair::{Batch, Stamps};
use crate::bodies::Motion;
use crate::contacts::{CollisionContext, ContactManifold};
use crate::math::{Coordinates, F32x8, Lanes, Wide, WideCoordinates, gather};
use crate::shapes::{Dim, Manifold, NO_POINT};

/// How far a manifold's points may slip before it is worked out again, over the pair's margin; and
/// over the smaller radius, which bounds the error in its arms and its normal.
const MOST_DRIFT: f32 = 0.4;
const DRIFT_OVER_RADIUS: f32 = 0.02;
/// Likewise on a cap, where the least tilt sends the lowest point far round the rim.
const MOST_DRIFT_ON_A_CAP: f32 = 0.02;
/// How far the bodies may be about to move, over the margin, without needing points further off.
const UNHURRIED: f32 = 0.5;

/// The last contacts that are still good, and what has to change in them.
pub struct Recycled {
    pub lanes: u32,
    gaps: [F32x8; 4],
    stamps: Stamps,
}

impl Recycled {
    /// Brings a copy of one of those contacts up to date.
    #[inline(always)]
    pub fn update<D: Dim>(&self, lane: usize, manifold: &mut ContactManifold) {
        self.stamps.write(lane, manifold);
        for (point, gaps) in manifold.points.iter_mut().zip(&self.gaps[..Manifold::<D>::MAX_POINTS])
        {
            point.gap = gaps.0[lane];
        }
    }
}

/// Whether a body that stands on something static is slow enough for [`recycle`] to be worth trying.
#[inline(always)]
pub fn is_unhurried<D: Dim>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    body: usize,
) -> bool {
    let (radius, params) = (context.geometry.radius(body), context.params);
    let most = params.margin(radius) * (UNHURRIED / params.seconds);
    let swinging = motion.spin(body).length_squared() * radius * radius;
    0.5 * motion.velocity(body).length_squared() + swinging <= most * most
}

/// Judges the last contacts for a pass of `seconds`; `None` if it is plain that none will do. `rims` has
/// a bit for each pair with a cylinder or cone.
#[inline(always)]
pub fn recycle<D: Dim, L: Lanes>(batch: &Batch<D, L>, rims: u32, seconds: f32) -> Option<Recycled> {
    let Batch { sides: [a, b], before, apart, margin, .. } = batch;
    let (area_a, area_b) = (a.radius * a.radius, b.radius * b.radius);
    let swinging = a.spin.dot(a.spin) * area_a + b.spin.dot(b.spin) * area_b;
    // Four lengths add up to no more than twice the root of the sum of their squares.
    let unhurried = *margin * L::splat(0.5 * UNHURRIED / seconds);
    let (spare, relative) = (unhurried * unhurried - swinging, a.velocity - b.velocity);
    let mut kept = batch.lanes & L::bits((L::splat(0.5) * relative.dot(relative)).le(spare));
    if kept == 0 {
        return None;
    }

    let (offset, drift) = D::WideVector::<L>::unpack(gather!(L, before, ContactManifold.offset));
    let shift = *apart - offset;
    let turn_a = D::wide_small_turn(Wide(L::gather(|lane| before[lane].rotations[0])), a.rotation);
    let turn_b = D::wide_small_turn(Wide(L::gather(|lane| before[lane].rotations[1])), b.rotation);
    let slip = shift.dot(shift) + turn_a.dot(turn_a) * area_a + turn_b.dot(turn_b) * area_b;
    let drift = drift + slip.sqrt().max(L::splat(f32::MIN_POSITIVE));
    let most =
        (*margin * L::splat(MOST_DRIFT)).min(a.radius.min(b.radius) * L::splat(DRIFT_OVER_RADIUS));
    kept &= L::bits(drift.le(most));

    // How the gap changes at the first body's centre, and with each step from there.
    let normal = D::WideVector::<L>::unpack(gather!(L, before, ContactManifold.normal)).0;
    let opening = (shift - D::wide_spin_at::<L>(turn_b, *apart)).dot(normal);
    let slope = D::wide_spin_at::<L>(turn_a - turn_b, normal);
    let (mut gaps, mut deepest, mut last) = ([F32x8::ZERO; 4], L::splat(NO_POINT), opening);
    for (nth, moved) in gaps[..Manifold::<D>::MAX_POINTS].iter_mut().enumerate() {
        let (arm, gap) = D::WideVector::<L>::unpack(L::gather(|lane| before[lane].points[nth]));
        (deepest, last) = (deepest.min(gap), gap);
        if nth == 2 {
            let limit = *margin * L::splat(MOST_DRIFT_ON_A_CAP);
            kept &= !(rims & L::bits(gap.lt(L::splat(NO_POINT)) & limit.lt(drift)));
        }
        *moved = (gap + (opening + arm.dot(slope))).store();
    }
    // A third body may stop either of two that move together. A whole face is ready for that.
    let is_whole = last.lt(L::splat(NO_POINT)) & deepest.le(L::splat(0.0));
    kept &= L::bits(is_whole | (a.velocity.dot(a.velocity) + b.velocity.dot(b.velocity)).le(spare));

    Some(Recycled { lanes: kept, gaps, stamps: batch.stamp(*apart, drift) })
}

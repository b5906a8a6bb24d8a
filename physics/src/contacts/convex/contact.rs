//! From eight manifolds to contacts, with the impulses that they had in the last pass.

use super::advance::Impacts;
use super::found::Found;
use super::pair::Batch;
use crate::contacts::ContactManifold;
use crate::contacts::warm_start::{SAME_NORMAL, SAME_POINT};
use crate::math::{LANES, Lanes, Quad, WideCoordinates, gather, set_bits};
use crate::shapes::{Dim, Manifold, NO_POINT};

#[inline(always)]
pub fn add_contacts<D: Dim, L: Lanes>(
    batch: &Batch<D, L>,
    impacts: &Impacts<D, L>,
    found: &mut Found,
) {
    let Impacts { manifold, closed, .. } = impacts;
    let (zero, normal, count) = (L::splat(0.0), manifold.normal, Manifold::<D>::MAX_POINTS);
    let (mut arms, mut points) = ([D::WideVector::<L>::zero(); 4], [[Quad::ZERO; LANES]; 4]);
    let (mut len, mut nearest, mut closed_at_nearest) = (zero, L::splat(NO_POINT), zero);
    for nth in 0..count {
        let (arm, gap) =
            (manifold.points[nth] - normal * manifold.gaps[nth], manifold.gaps[nth] + closed[nth]);
        arms[nth] = WideCoordinates::select(manifold.has(nth), arm, arms[nth]);
        points[nth] = L::to_quads(arms[nth].pack(gap));
        len = len + L::select(manifold.has(nth), L::splat(1.0), zero);
        closed_at_nearest = L::select(gap.lt(nearest), closed[nth], closed_at_nearest);
        nearest = nearest.min(gap);
    }
    // A manifold of another time cannot be moved along from this one.
    let drift = L::select(impacts.is_present, zero, L::splat(ContactManifold::STALE));
    let stamps = batch.stamp(impacts.apart + normal * closed_at_nearest, drift);

    let last_normal =
        D::WideVector::<L>::unpack(gather!(L, batch.before, ContactManifold.normal)).0;
    let inherits = L::bits(L::splat(SAME_NORMAL).lt(last_normal.dot(normal))) & impacts.lanes;
    let impulses =
        L::to_quads(if inherits == 0 { [zero; 4] } else { inherited(batch, &arms, len) });
    let normals = L::to_quads(normal.pack(len));
    let mut room = found.room(impacts.lanes.count_ones());
    for lane in set_bits(impacts.lanes).map(|lane| lane % LANES) {
        let contact = room.add(batch.places[lane], &ContactManifold::NONE);
        let Quad([x, y, z, len]) = normals[lane];
        contact.bodies = [batch.sides[0].bodies[lane], batch.sides[1].bodies[lane]];
        (contact.normal.0, contact.len) = ([x, y, z], len as u32);
        stamps.write(lane, contact);
        for (point, records) in contact.points.iter_mut().zip(&points[..count]) {
            *point = records[lane].to();
        }
        if inherits >> lane & 1 != 0 {
            let before = batch.before[lane];
            contact.normal_impulses = impulses[lane].0;
            (contact.friction_impulse, contact.twist_impulse) =
                (before.friction_impulse, before.twist_impulse);
        }
    }
}

/// [`ContactManifold::inherit`], for the first `len` of `arms`.
#[inline(always)]
fn inherited<D: Dim, L: Lanes>(
    batch: &Batch<D, L>,
    arms: &[D::WideVector<L>; 4],
    len: L,
) -> [L; 4] {
    let (Batch { before, sides: [a, b], .. }, zero) = (batch, L::splat(0.0));
    let count = Manifold::<D>::MAX_POINTS;
    let reach =
        L::select(batch.both_dynamic, a.radius.min(b.radius), a.radius) * L::splat(SAME_POINT);
    let mut old = [(D::WideVector::<L>::zero(), zero); 4];
    for (nth, old) in old[..count].iter_mut().enumerate() {
        *old = WideCoordinates::unpack(L::gather(|lane| before[lane].points[nth]));
    }
    let (mut left, mut impulses) = (L::gather(|lane| before[lane].normal_impulses), [zero; 4]);
    for nth in 0..count {
        let mut least = L::select(L::splat(nth as f32).lt(len), reach * reach, zero);
        let mut nearest = L::splat(-1.0);
        for (at, &(arm, gap)) in old[..count].iter().enumerate() {
            let squared = (arm - arms[nth]).dot(arm - arms[nth]);
            let wins = gap.lt(L::splat(NO_POINT)) & squared.lt(least);
            least = L::select(wins, squared, least);
            nearest = L::select(wins, L::splat(at as f32), nearest);
            impulses[nth] = L::select(wins, left[at], impulses[nth]);
        }
        for (at, left) in left[..count].iter_mut().enumerate() {
            let at = L::splat(at as f32);
            *left = L::select(at.le(nearest) & nearest.le(at), zero, *left);
        }
    }
    impulses
}

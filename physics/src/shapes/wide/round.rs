//! Eight balls or capsules against balls, capsules and boxes: the
//! [closed forms](crate::shapes::convex::round), with a ball as a capsule of no length.

use super::{Findings, NO_POINT, WideManifold, WidePairs};
use crate::math::{Lanes, Turns, Wide, WideCoordinates};
use crate::shapes::convex::round::{ACROSS, SAME_NORMAL, TRUSTED_GAP};
use crate::shapes::convex::{FACE_BIAS, TIE};
use crate::shapes::{Dim, Manifold};

/// Eight segments, each in the frame of a box that may have no width.
struct Segments<D: Dim, L: Lanes> {
    start: D::WideVector<L>,
    span: D::WideVector<L>,
    half_size: D::WideVector<L>,
}

/// From a point of each segment to its box.
#[derive(Clone, Copy)]
struct Gap<D: Dim, L: Lanes> {
    normal: D::WideVector<L>,
    distance: L,
    on_box: D::WideVector<L>,
}

impl<D: Dim, L: Lanes> Segments<D, L> {
    /// The point at a `share` of the way along, and the nearest of the box.
    #[inline(always)]
    fn at(&self, share: L) -> [D::WideVector<L>; 2] {
        let point = self.start + self.span * share;
        let mut on_box = point;
        for axis in 0..D::AXES {
            let half = self.half_size.axis(axis);
            *on_box.axis_mut(axis) = point.axis(axis).max(-half).min(half);
        }
        [point, on_box]
    }

    #[inline(always)]
    fn gap(&self, share: L) -> Gap<D, L> {
        let [point, on_box] = self.at(share);
        let distance = (on_box - point).dot(on_box - point).sqrt();
        let normal = (on_box - point) * (L::splat(1.0) / distance.max(L::splat(1e-18)));
        Gap { normal, distance, on_box }
    }

    /// Half the slope of the squared distance.
    #[inline(always)]
    fn slope(&self, share: L) -> L {
        let [point, on_box] = self.at(share);
        self.span.dot(point - on_box)
    }

    /// How far along each crosses the two planes of its box on an axis. NaN or infinite if never.
    #[inline(always)]
    fn crossings(&self, axis: usize) -> [L; 2] {
        let (half, start) = (self.half_size.axis(axis), self.start.axis(axis));
        [(-half - start) / self.span.axis(axis), (half - start) / self.span.axis(axis)]
    }

    /// How far along each is nearest its box.
    #[inline(always)]
    fn nearest(&self) -> L {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let (at_start, at_end) = (self.slope(zero), self.slope(one));
        let ([mut low, mut falling], [mut high, mut rising]) = ([zero, at_start], [one, at_end]);
        for axis in 0..D::AXES {
            for share in self.crossings(axis) {
                let (between, slope) = (low.lt(share) & share.lt(high), self.slope(share));
                let (is_low, is_high) = (between & slope.lt(zero), between & zero.le(slope));
                (low, falling) = (L::select(is_low, share, low), L::select(is_low, slope, falling));
                (high, rising) =
                    (L::select(is_high, share, high), L::select(is_high, slope, rising));
            }
        }
        let within = low + (high - low) * (falling / (falling - rising));
        L::select(zero.le(at_start), zero, L::select(at_end.le(zero), one, within))
    }

    /// The ends of the stretch that lies along the box, as seen along a `normal`.
    #[inline(always)]
    fn stretch(&self, normal: D::WideVector<L>) -> [L; 2] {
        let (zero, mut first, mut last) = (L::splat(0.0), L::splat(0.0), L::splat(1.0));
        for axis in 0..D::AXES {
            let bounds = normal.axis(axis).magnitude().lt(L::splat(ACROSS))
                & zero.lt(self.half_size.axis(axis))
                & zero.lt(self.span.axis(axis).magnitude());
            let [a, b] = self.crossings(axis);
            first = L::select(bounds, a.min(b).max(first), first);
            last = L::select(bounds, a.max(b).min(last), last);
        }
        [first, last]
    }
}

/// Leaves unsettled the pairs whose cores meet, or nearly do.
#[inline(always)]
pub fn collide<D: Dim, L: Lanes>(pairs: &WidePairs<D, L>, lanes: u32) -> Findings<D, L> {
    let WidePairs { shapes: [a, b], margin, slop, .. } = pairs;
    let (zero, none) = (L::splat(0.0), L::splat(NO_POINT));
    let (half_a, form_a) = D::WideVector::<L>::unpack(L::gather(|lane| a.packed[lane].round_box));
    let (half_b, form_b) = D::WideVector::<L>::unpack(L::gather(|lane| b.packed[lane].round_box));
    // The segment is the simpler of the two, and of two alike the smaller.
    let flip = form_b.lt(form_a) | form_b.le(form_a) & b.reach.lt(a.reach);
    let [centre, origin] = ordered(flip, [a.position, b.position]);
    let [own_size, half_size] = ordered(flip, [half_a, half_b]);
    let rotation = select_turns(flip, a.rotation, b.rotation);
    let (back, up) =
        (D::wide_inverse(rotation), D::wide_axis(select_turns(flip, b.rotation, a.rotation), 1));
    let tip = D::wide_rotate(back, up * own_size.axis(1));
    let start = D::wide_rotate(back, centre - origin) - tip;
    let segments = Segments::<D, L> { start, span: tip + tip, half_size };

    let (nearest, radii) = (segments.gap(segments.nearest()), a.rounding + b.rounding);
    let mut rounding = segments.span.dot(segments.span).sqrt();
    for axis in 0..D::AXES {
        rounding = rounding + (nearest.normal.axis(axis) * start.axis(axis)).magnitude();
    }
    let is_trusted = (L::splat(TRUSTED_GAP) * rounding + L::splat(1e-18)).lt(nearest.distance);
    let (within, mut manifold) = (*margin + radii, WideManifold::none());
    let settled = lanes & L::bits(is_trusted);
    let near = settled & L::bits(nearest.distance.le(within));
    if near == 0 {
        return Findings { manifold, settled, nearest: 0 };
    }

    let [first, last] = segments.stretch(nearest.normal);
    let mut gaps = [segments.gap(first), segments.gap(last), nearest];
    let has_length = first.lt(last) & zero.lt(own_size.axis(1));
    for end in &mut gaps[..2] {
        let is_alike = L::splat(SAME_NORMAL).le(end.normal.dot(nearest.normal));
        end.distance =
            L::select(has_length & is_alike & end.distance.le(within), end.distance, none);
    }
    // Points that all but coincide count as one.
    let (between, tie) = (gaps[1].on_box - gaps[0].on_box, *slop * L::splat(TIE));
    let is_repeated = gaps[0].distance.lt(none) & between.dot(between).le(tie * tie);
    gaps[1].distance = L::select(is_repeated, none, gaps[1].distance);
    let bar = nearest.distance + *slop * L::splat(FACE_BIAS);
    let is_needed = bar.lt(gaps[0].distance.min(gaps[1].distance));
    gaps[2].distance = L::select(is_needed, nearest.distance, none);

    let its_rounding = L::select(flip, a.rounding, b.rounding);
    for gap in gaps.iter().rev() {
        // Each goes in front of the others, so that those in use come first.
        let (is_used, distance) = (gap.distance.lt(none), gap.distance - radii);
        let point = gap.on_box
            - gap.normal * its_rounding
            - nearest.normal * L::select(flip, distance, zero);
        let (mut point, mut distance) = (origin + D::wide_rotate(rotation, point), distance);
        for nth in 0..Manifold::<D>::MAX_POINTS.min(gaps.len()) {
            let next = (manifold.points[nth], manifold.gaps[nth]);
            manifold.points[nth] = WideCoordinates::select(is_used, point, next.0);
            manifold.gaps[nth] = L::select(is_used, distance, next.1);
            (point, distance) = next;
        }
    }
    let normal = D::wide_rotate(rotation, nearest.normal);
    manifold.normal = WideCoordinates::select(flip, -normal, normal);
    manifold.keep(near);
    Findings { manifold, settled, nearest: 0 }
}

#[inline(always)]
fn ordered<L: Lanes, V: WideCoordinates<L>>(flip: L::Mask, [a, b]: [V; 2]) -> [V; 2] {
    [V::select(flip, b, a), V::select(flip, a, b)]
}

#[inline(always)]
fn select_turns<L: Lanes>(mask: L::Mask, Wide(yes): Turns<L>, Wide(mut no): Turns<L>) -> Turns<L> {
    for (no, yes) in no.iter_mut().zip(yes) {
        *no = L::select(mask, yes, *no);
    }
    Wide(no)
}

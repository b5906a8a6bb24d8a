//! One step of eight convex pairs along their paths.
//!
//! These are the rules of [speculative contacts](crate::contacts::speculative), less those that only
//! a mesh needs. Positions are measured from the first body's centre of mass.

use super::pair::{Batch, Side};
use super::rim_lead::RimLead;
use crate::bodies::{Geometry, Motion};
use crate::contacts::speculative::LONGEST_TURN;
use crate::contacts::{CollisionContext, ContactManifold, SLOP_OVER_MARGIN};
use crate::math::{LANES, Lanes, Turns, WideCoordinates, gather};
use crate::shapes::{Dim, Kernel, Manifold, PackedShape, WideManifold, WidePairs, WideShapes};

/// A turn is made in two to the power of this many equal parts, each short enough for a series.
const HALVINGS: u32 = 5;

/// What a step has found.
pub struct Impacts<D: Dim, L: Lanes> {
    /// The lanes that have a contact.
    pub lanes: u32,
    /// As it is at the time of the step.
    pub manifold: WideManifold<D, L>,
    /// How much of each point's gap has closed by then.
    pub closed: [L; 4],
    /// From the first centre of mass to the second, by then.
    pub apart: D::WideVector<L>,
    /// Whether that time is the start of the pass.
    pub is_present: L::Mask,
    /// The lanes that need another step, and when.
    pub unfinished: u32,
    pub clear_until: L,
}

/// The [`Path`](crate::contacts::Path) of eight bodies, and their shapes.
struct Paths<'a, D: Dim, L: Lanes> {
    shapes: [&'a PackedShape<D>; LANES],
    travel: D::WideVector<L>,
    turn: D::WideAngular<L>,
    /// The length of the turn, and how far it can move the skin.
    angle: L,
    swing: L,
}

impl<'a, D: Dim, L: Lanes> Paths<'a, D, L> {
    #[inline(always)]
    fn new(side: &Side<D, L>, geometry: &'a Geometry<D>, seconds: L) -> Self {
        let properties = |lane: usize| &*geometry.properties[side.bodies[lane] as usize];
        let (axle, radius) = D::WideVector::<L>::unpack(L::gather(|lane| properties(lane).swing));
        let (zero, mut turn) = (L::splat(0.0), side.spin * seconds);
        if D::AXES == 3 && L::bits(zero.lt(axle.dot(axle))) != 0 {
            let axle = D::wide_about::<L>(D::wide_rotate(side.rotation, axle));
            turn = turn - axle * turn.dot(axle);
        }
        let turn = D::WideAngular::<L>::select(zero.lt(radius), turn, WideCoordinates::zero());
        let mut shapes = [properties(0).convex_shape(); LANES];
        for (lane, shape) in shapes.iter_mut().enumerate().skip(1) {
            *shape = properties(lane).convex_shape();
        }
        let angle = turn.dot(turn).sqrt();
        Self { shapes, travel: side.velocity * seconds, turn, angle, swing: angle * radius }
    }

    #[inline(always)]
    fn rotation_at(&self, start: Turns<L>, time: L) -> Turns<L> {
        if L::bits(L::splat(0.0).lt(time)) == 0 {
            return start;
        }
        let mut turned =
            D::wide_rotation(self.turn * (time * L::splat(1.0 / (1 << HALVINGS) as f32)));
        for _ in 0..HALVINGS {
            turned = D::wide_compose(turned, turned);
        }
        D::wide_compose(turned, start)
    }
}

/// Looks at the pairs as they are when this share of the pass is over.
#[inline(always)]
pub fn advance<D: Dim, L: Lanes>(
    batch: &Batch<D, L>,
    (kernel, time): (Kernel, L),
    context: &CollisionContext<D>,
    motion: &Motion<D>,
) -> Impacts<D, L> {
    let (Batch { sides, margin, both_dynamic, .. }, zero, one) =
        (batch, L::splat(0.0), L::splat(1.0));
    let (margin, seconds) = (*margin, L::splat(context.params.seconds));
    let mut a = Paths::new(&sides[0], context.geometry, seconds);
    let b = Paths::new(&sides[1], context.geometry, seconds);
    // Two dynamic bodies fall alike, unless one is held up; the margin covers that.
    if L::bits(*both_dynamic) != (1 << LANES) - 1 {
        let pull = D::WideVector::<L>::fetch(&motion.linear_acceleration, &sides[0].bodies).0;
        a.travel = a.travel + pull * L::select(*both_dynamic, zero, seconds * seconds);
    }
    let travels = a.travel.dot(a.travel).sqrt() + b.travel.dot(b.travel).sqrt();
    let (is_present, travel) = (time.le(zero), a.travel - b.travel);
    let look_ahead = travels.min(sides[0].radius + sides[1].radius);
    let look_ahead = L::select(*both_dynamic & is_present, look_ahead, zero);
    let (speed, turn, swing) = (travel.dot(travel).sqrt(), a.angle.max(b.angle), a.swing + b.swing);
    let span = (L::splat(LONGEST_TURN) / turn.max(L::splat(LONGEST_TURN))).min(one - time);

    let (apart, origin) = (batch.apart - travel * time, WideCoordinates::zero());
    let last_normal =
        D::WideVector::<L>::unpack(gather!(L, batch.before, ContactManifold.normal)).0;
    let mut pairs = WidePairs {
        shapes: [
            WideShapes::new(a.shapes, origin, a.rotation_at(sides[0].rotation, time)),
            WideShapes::new(b.shapes, apart, b.rotation_at(sides[1].rotation, time)),
        ],
        margin: margin + swing * span + (speed * span).max(look_ahead),
        slop: margin * L::splat(SLOP_OVER_MARGIN),
        last_normal,
    };
    let lead = RimLead::apply(&mut pairs.shapes, apart, a.turn - b.turn, last_normal, is_present);
    let mut manifold = pairs.collide(batch.lanes, kernel);
    if let Some(lead) = lead {
        lead.undo(&mut manifold, apart);
    }

    let thinner = sides[0].inner_radius.min(sides[1].inner_radius);
    let (tolerance, normal) =
        (CollisionContext::<D>::wide_tolerance(margin, thinner), manifold.normal);
    // A bound on the second derivative of any point's gap.
    let curvature = a.angle * a.swing + b.angle * b.swing + (turn + turn) * speed;
    let curvature = L::select((tolerance + tolerance).lt(curvature * span * span), curvature, zero);
    let (at_centre, spin) = (travel + D::wide_spin_at::<L>(b.turn, apart), a.turn - b.turn);
    let (deepest, mut closed) = (manifold.deepest(), [zero; 4]);
    let mut touches = is_present & deepest.le(tolerance);
    // When the first point may touch, and how it moves.
    let (mut soonest, mut first) = (span, origin);
    for (nth, closed) in closed[..Manifold::<D>::MAX_POINTS].iter_mut().enumerate() {
        let velocity = at_centre + D::wide_spin_at::<L>(spin, manifold.points[nth]);
        let (gap, rate) = (manifold.gaps[nth], velocity.dot(normal));
        // A point that opens was no nearer before, or the shapes would have met sooner.
        *closed = L::select(manifold.has(nth), (rate * time).max(zero), zero);
        let closes = (gap.max(zero) + L::splat(0.1) * tolerance).lt(rate * (one - time));
        touches = touches | gap.le(tolerance) & closes;
        // The first root of room − rate t − curvature t² / 2.
        let room = gap.max(tolerance);
        let pace = L::splat(0.5) * (rate + (rate * rate + (curvature + curvature) * room).sqrt());
        let is_sooner = manifold.has(nth) & room.lt(pace * soonest);
        soonest = L::select(is_sooner, room / pace, soonest);
        first = WideCoordinates::select(is_sooner, velocity, first);
    }
    // Head on, the plane is as good as the shape.
    let (rate, is_clear) = (first.dot(normal), span.le(soonest));
    let aside = first - normal * rate;
    let straying = (aside.dot(aside).sqrt() + L::splat(0.5) * curvature * soonest) * soonest;
    touches = touches | zero.lt(rate) & straying.le(tolerance);
    // Either may be stopped by a third body, so neither's retreat is counted on.
    let approach = a.travel.dot(normal).max(zero) + (-b.travel.dot(normal)).max(zero);
    let could_meet = deepest.lt(margin + swing + approach.max(speed.min(margin)));
    let lanes = batch.lanes & L::bits(touches | is_clear & one.le(span) & is_present & could_meet);

    let clear_until = time + soonest;
    let unfinished = batch.lanes & !lanes & L::bits(clear_until.lt(one));
    Impacts { lanes, manifold, closed, apart, is_present, unfinished, clear_until }
}

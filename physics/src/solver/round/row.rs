//! Eight contacts of round bodies.
//!
//! The arm lies along the normal and the inertia is one number. So pushing never touches the spin,
//! and friction has the same mass in every direction and needs no tangents.

use crate::math::{Eight, LANES, Lanes, Quad, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::bounce::Bounce;
use crate::solver::phases::{Field, Seats, States};
use crate::solver::spring::{Spring, Step, shortening};

type Vector<D, L> = <D as crate::math::Space>::WideVector<L>;

/// What the pushing sweep needs.
pub struct Row<D: Dim, const GROUNDED: bool> {
    seats: [Seats; 2],
    normal: Vector<D, Eight>,
    gap: Eight,
    impulse: Eight,
}

/// What the other sweeps need besides.
pub struct Grip<D: Dim> {
    first_gap: Eight,
    friction: Eight,
    impulse: Vector<D, Eight>,
    /// The normal impulse of the whole pass.
    total: Eight,
}

impl<D: Dim> Grip<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(gap: L, friction: L, impulse: Vector<D, L>) -> Self {
        let (first_gap, friction, impulse) = (gap.store(), friction.store(), impulse.store());
        Self { first_gap, friction, impulse, total: Eight::ZERO }
    }
}

/// The inverse of an inverse mass. It is finite in a lane that holds no contact, where all that
/// it multiplies is zero.
#[inline(always)]
fn mass<L: Lanes>(lightness: L) -> L {
    L::splat(1.0) / lightness.max(L::splat(f32::MIN_POSITIVE))
}

/// One field of the two bodies of each lane, with its tags.
struct Both<V, L> {
    values: [V; 2],
    tags: [L; 2],
}

impl<D: Dim, const GROUNDED: bool> Row<D, GROUNDED> {
    #[inline(always)]
    pub fn new<L: Lanes>(seats: [Seats; 2], normal: Vector<D, L>, gap: L, impulse: L) -> Self {
        Self { seats, normal: normal.store(), gap: gap.store(), impulse: impulse.store() }
    }

    /// Asks for bodies that later rows will need.
    #[inline(always)]
    pub fn look_ahead(&self, states: &States) {
        self.seats
            .iter()
            .take(if GROUNDED { 1 } else { 2 })
            .for_each(|seats| states.look_ahead(seats));
    }

    #[inline(always)]
    fn read<L: Lanes, V: WideCoordinates<L>>(&self, states: &States, field: Field) -> Both<V, L> {
        let first = V::untag(states.read(&self.seats[0], field));
        let second = match GROUNDED {
            true => (V::zero(), L::splat(0.0)),
            false => V::untag(states.read(&self.seats[1], field)),
        };
        Both { values: [first.0, second.0], tags: [first.1, second.1] }
    }

    /// Adds `change` times each body's `weights` to a field that was read as `old`.
    #[inline(always)]
    fn write<L: Lanes, V: WideCoordinates<L>>(
        &self,
        states: &mut States,
        field: Field,
        old: &Both<V, L>,
        change: V,
        weights: [L; 2],
    ) {
        for (side, weight) in weights.into_iter().enumerate().take(if GROUNDED { 1 } else { 2 }) {
            let value = old.values[side] + change * weight;
            states.write(&self.seats[side], field, value.with_tag(old.tags[side]));
        }
    }

    /// Applies `impulse` to the second body, and its opposite to the first.
    #[inline(always)]
    fn shove<L: Lanes>(
        &self,
        states: &mut States,
        linear: &Both<Vector<D, L>, L>,
        impulse: Vector<D, L>,
    ) {
        self.write(states, Field::Linear, linear, impulse, [-linear.tags[0], linear.tags[1]]);
    }

    /// Applies the torque of a friction `impulse`, which turns both bodies the same way.
    #[inline(always)]
    fn roll<L: Lanes>(
        &self,
        states: &mut States,
        angular: &Both<D::WideAngular<L>, L>,
        impulse: Vector<D, L>,
    ) {
        let torque = D::wide_cross::<L>(impulse, WideCoordinates::load(&self.normal));
        self.write(states, Field::Angular, angular, torque, angular.tags);
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&self, grip: &Grip<D>, states: &mut States) {
        let friction = Vector::<D, L>::load(&grip.impulse);
        let impulse = Vector::<D, L>::load(&self.normal) * L::load(self.impulse) + friction;
        let linear = self.read(states, Field::Linear);
        self.shove::<L>(states, &linear, impulse);
        let angular = self.read(states, Field::Angular);
        self.roll::<L>(states, &angular, friction);
    }

    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, spring: &Spring, states: &mut States, step: &Step) {
        let normal = Vector::<D, L>::load(&self.normal);
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let speed = (linear.values[1] - linear.values[0]).dot(normal);
        let (old, mass) = (L::load(self.impulse), mass(linear.tags[0] + linear.tags[1]));
        let new = spring.impulse::<L, false>(old, mass, speed, L::load(self.gap), step);
        self.impulse = new.store();
        self.shove(states, &linear, normal * (new - old));
    }

    #[inline(always)]
    pub fn relax<L: Lanes>(
        &mut self,
        grip: &mut Grip<D>,
        spring: &Spring,
        states: &mut States,
        step: &Step,
    ) {
        let normal = Vector::<D, L>::load(&self.normal);
        let Both { values: shifts, tags: radii } =
            self.read::<L, Vector<D, L>>(states, Field::Shift);
        let gap = L::load(grip.first_gap) + (shifts[1] - shifts[0]).dot(normal);
        self.gap = gap.store();

        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let (relative, lightness) =
            (linear.values[1] - linear.values[0], linear.tags[0] + linear.tags[1]);
        let (speed, old) = (relative.dot(normal), L::load(self.impulse));
        let gap = step.relaxing_gap(gap, old);
        let new = spring.impulse::<L, true>(old, mass(lightness), speed, gap, step);
        self.impulse = new.store();
        grip.total = (L::load(grip.total) + new).store();

        let angular = self.read::<L, D::WideAngular<L>>(states, Field::Angular);
        let spin = angular.values[0] * radii[0] + angular.values[1] * radii[1];
        let turning = angular.tags[0] * radii[0] + angular.tags[1] * radii[1];
        let slip = relative - normal * speed - D::wide_spin_at::<L>(spin, normal);
        let old_friction = Vector::<D, L>::load(&grip.impulse);
        let friction = old_friction - slip * mass(lightness + turning);
        let friction = friction * shortening(friction.dot(friction), L::load(grip.friction) * new);
        grip.impulse = friction.store();

        self.shove(states, &linear, normal * (new - old) + (friction - old_friction));
        self.roll(states, &angular, friction - old_friction);
    }

    #[inline(always)]
    pub fn bounce<L: Lanes>(
        &mut self,
        grip: &mut Grip<D>,
        states: &mut States,
        bounce: &mut Bounce,
        first: bool,
        step: &Step,
    ) {
        let old = L::load(grip.total);
        if first {
            let (start, end) = (L::load(grip.first_gap), L::load(self.gap));
            self.impulse = bounce.aim(start, end, old, L::load(self.impulse), step).store();
        }
        let normal = Vector::<D, L>::load(&self.normal);
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let speed = (linear.values[1] - linear.values[0]).dot(normal);
        let new = bounce.total(old, mass(linear.tags[0] + linear.tags[1]), speed);
        grip.total = new.store();
        self.shove(states, &linear, normal * (new - old));
    }

    /// Each contact's impulses as a `Touch` keeps them, and its total.
    #[inline(always)]
    pub fn impulses<L: Lanes>(&self, grip: &Grip<D>) -> ([Quad; LANES], Eight) {
        let friction = Vector::<D, L>::load(&grip.impulse);
        (L::to_quads(friction.with_tag(L::load(self.impulse))), grip.total)
    }
}

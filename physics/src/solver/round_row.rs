//! Eight contacts of round bodies.
//!
//! The arm lies along the normal and the inertia is one number. So pushing never touches the spin,
//! and friction has the same mass in every direction and needs no tangents.

use super::block::Packing;
use super::bounce::Bounce;
use super::phases::{Field, Footprint, Seats, States};
use super::spring::{Spring, Step, inverse, shortening};
use crate::contacts::{List, Touch};
use crate::math::{Eight, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

type Vector<D, L> = <D as crate::math::Space>::WideVector<L>;

/// When `GROUNDED`, the second body is static, and is neither read nor written.
#[repr(C)] // What the pushing sweep reads comes first.
pub struct RoundRow<D: Dim, const GROUNDED: bool> {
    seats: [Seats; 2],
    normal: Vector<D, Eight>,
    gap: Eight,
    mass: Eight,
    impulse: Eight,
    spring: Spring,
    first_gap: Eight,
    friction: Eight,
    friction_mass: Eight,
    radii: [Eight; 2],
    friction_impulse: Vector<D, Eight>,
    total: Eight,
}

/// One field of the two bodies of each lane, with its tags.
struct Both<V, L> {
    values: [V; 2],
    tags: [L; 2],
}

impl<D: Dim, const GROUNDED: bool> RoundRow<D, GROUNDED> {
    /// Packs the contacts of `list` that `lanes` names. Also gives their bounce, if any has one.
    #[inline(always)]
    pub fn new<L: Lanes>(
        lanes: &[u32; LANES],
        list: &List<Touch>,
        empty_seat: u32,
        footprint: &mut Footprint,
        packing: &Packing<D>,
    ) -> (Self, Option<Bounce>) {
        let Packing { movers, geometry, motion, step, .. } = *packing;
        let zero = L::splat(0.0);
        let mut touches = [&Touch::NONE; LANES];
        let (mut bodies, mut seats) = ([[0; LANES]; 2], [[empty_seat; LANES]; 2]);
        for (lane, &contact) in lanes.iter().enumerate() {
            let contact = contact as usize;
            let Some(touch) = list.data.get(contact) else { break };
            touches[lane] = touch;
            (bodies[0][lane], bodies[1][lane]) = (list.owners[contact], list.others[contact]);
            seats[0][lane] = movers.seat_of(bodies[0][lane]);
            if !GROUNDED {
                seats[1][lane] = movers.seat_of(bodies[1][lane]);
            }
        }
        let (normal, gap) = Vector::<D, L>::untag(L::gather(|lane| touches[lane].normal));
        let (slide, impulse) = Vector::<D, L>::untag(L::gather(|lane| touches[lane].impulse));
        let [friction, restitution, softness, _] = L::gather(|lane| touches[lane].material);

        let (mut speed, mut radii) = (zero, [zero; 2]);
        let (mut inverse_mass, mut inverse_turning) = (zero, zero);
        for side in 0..if GROUNDED { 1 } else { 2 } {
            let state = |lane: usize, field: Field| {
                movers.states[seats[side][lane] as usize].0[field as usize]
            };
            let (velocity, lightness) =
                Vector::<D, L>::untag(L::gather(|lane| state(lane, Field::Linear)));
            let inverse_inertia = L::gather(|lane| state(lane, Field::Angular))[3];
            radii[side] = Vector::<D, L>::fetch(&geometry.balls, &bodies[side]).1;
            speed = if side == 0 { -velocity.dot(normal) } else { speed + velocity.dot(normal) };
            inverse_mass = inverse_mass + lightness;
            inverse_turning = inverse_turning + inverse_inertia * radii[side] * radii[side];
        }

        let mut bounce = None;
        if L::bits(zero.lt(restitution)) != 0 {
            let first = Vector::<D, L>::fetch(&motion.linear_drive, &bodies[0]).0;
            let second = match GROUNDED {
                true => Vector::<D, L>::zero(),
                false => Vector::<D, L>::fetch(&motion.linear_drive, &bodies[1]).0,
            };
            bounce = Some(Bounce::new(restitution, speed, normal, [first, second], step));
        }
        let first = footprint.claim(seats[0]);
        let row = Self {
            seats: [first, if GROUNDED { first } else { footprint.claim(seats[1]) }],
            normal: normal.store(),
            gap: gap.store(),
            mass: inverse(inverse_mass).store(),
            impulse: impulse.store(),
            spring: Spring::new(softness, GROUNDED, step),
            first_gap: gap.store(),
            friction: friction.store(),
            friction_mass: inverse(inverse_mass + inverse_turning).store(),
            radii: [radii[0].store(), radii[1].store()],
            // The normal has turned since this impulse was found.
            friction_impulse: (slide - normal * slide.dot(normal)).store(),
            total: Eight::ZERO,
        };
        (row, bounce)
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
        for side in 0..if GROUNDED { 1 } else { 2 } {
            let value = old.values[side] + change * weights[side];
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
        let weights =
            [angular.tags[0] * L::load(self.radii[0]), angular.tags[1] * L::load(self.radii[1])];
        self.write(states, Field::Angular, angular, torque, weights);
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&self, states: &mut States) {
        let friction = Vector::<D, L>::load(&self.friction_impulse);
        let impulse = Vector::<D, L>::load(&self.normal) * L::load(self.impulse) + friction;
        let (linear, angular) =
            (self.read(states, Field::Linear), self.read(states, Field::Angular));
        self.shove::<L>(states, &linear, impulse);
        self.roll::<L>(states, &angular, friction);
    }

    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, states: &mut States, step: &Step) {
        let normal = Vector::<D, L>::load(&self.normal);
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let speed = (linear.values[1] - linear.values[0]).dot(normal);
        let old = L::load(self.impulse);
        let new = self.spring.impulse::<L, false>(
            old,
            L::load(self.mass),
            speed,
            L::load(self.gap),
            step,
        );
        self.impulse = new.store();
        self.shove(states, &linear, normal * (new - old));
    }

    #[inline(always)]
    pub fn relax<L: Lanes>(&mut self, states: &mut States, step: &Step) {
        let normal = Vector::<D, L>::load(&self.normal);
        let shifts = self.read::<L, Vector<D, L>>(states, Field::Shift).values;
        let gap = L::load(self.first_gap) + (shifts[1] - shifts[0]).dot(normal);
        self.gap = gap.store();

        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let relative = linear.values[1] - linear.values[0];
        let (speed, old) = (relative.dot(normal), L::load(self.impulse));
        let new = self.spring.impulse::<L, true>(old, L::load(self.mass), speed, gap, step);
        self.impulse = new.store();
        self.total = (L::load(self.total) + new).store();

        let angular = self.read::<L, D::WideAngular<L>>(states, Field::Angular);
        let spin =
            angular.values[0] * L::load(self.radii[0]) + angular.values[1] * L::load(self.radii[1]);
        let slip = relative - normal * speed - D::wide_spin_at::<L>(spin, normal);
        let old_friction = Vector::<D, L>::load(&self.friction_impulse);
        let friction = old_friction - slip * L::load(self.friction_mass);
        let friction = friction * shortening(friction.dot(friction), L::load(self.friction) * new);
        self.friction_impulse = friction.store();

        self.shove(states, &linear, normal * (new - old) + (friction - old_friction));
        self.roll(states, &angular, friction - old_friction);
    }

    #[inline(always)]
    pub fn bounce<L: Lanes>(
        &mut self,
        states: &mut States,
        bounce: &mut Bounce,
        first: bool,
        step: &Step,
    ) {
        let old = L::load(self.total);
        if first {
            let (start, end) = (L::load(self.first_gap), L::load(self.gap));
            self.impulse = bounce.aim(start, end, old, L::load(self.impulse), step).store();
        }
        let normal = Vector::<D, L>::load(&self.normal);
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let new = bounce.total(
            old,
            L::load(self.mass),
            (linear.values[1] - linear.values[0]).dot(normal),
        );
        self.total = new.store();
        self.shove(states, &linear, normal * (new - old));
    }

    /// Writes the impulses back to the contacts that `lanes` names.
    #[inline(always)]
    pub fn store_impulses<L: Lanes>(&self, lanes: &[u32; LANES], list: &mut List<Touch>) {
        let friction = Vector::<D, L>::load(&self.friction_impulse);
        let impulses = L::to_quads(friction.with_tag(L::load(self.impulse)));
        for (lane, &contact) in lanes.iter().enumerate() {
            let Some(touch) = list.data.get_mut(contact as usize) else { break };
            (touch.impulse, touch.material.0[3]) = (impulses[lane], self.total.0[lane]);
        }
    }
}

//! Eight contacts of round bodies.
//!
//! The arm lies along the normal and the inertia is one number. So pushing never touches the spin,
//! and friction has the same mass in every direction and needs no tangents.

use crate::math::{F32x8, LANES, Lanes, Quad, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::phases::{BodyAccess, Field, SolverIndices};
use crate::solver::restitution::{Outcome, Restitution};
use crate::solver::softness::{Softness, shortening};
use crate::solver::stage::{Bounce, Progress, Rebound, SubStep};

type Vector<D, L> = <D as crate::math::Space>::WideVector<L>;

/// What the pushing sweep needs.
pub struct Row<D: Dim, const GROUNDED: bool> {
    indices: [SolverIndices; 2],
    normal: Vector<D, F32x8>,
    gap: F32x8,
    impulse: F32x8,
}

/// What the other sweeps need besides.
pub struct FrictionRow<D: Dim> {
    first_gap: F32x8,
    friction: F32x8,
    impulse: Vector<D, F32x8>,
    /// The normal impulse of the whole pass.
    total: F32x8,
}

impl<D: Dim> FrictionRow<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(gap: L, friction: L, impulse: Vector<D, L>) -> Self {
        let (first_gap, friction, impulse) = (gap.store(), friction.store(), impulse.store());
        Self { first_gap, friction, impulse, total: F32x8::ZERO }
    }
}

/// The inverse of an inverse mass. It is finite in a lane that holds no contact, where all that
/// it multiplies is zero.
#[inline(always)]
fn effective_mass<L: Lanes>(inv_effective_mass: L) -> L {
    L::splat(1.0) / inv_effective_mass.max(L::splat(f32::MIN_POSITIVE))
}

/// One field of the two bodies of each lane, with its scalars.
struct Both<V, L> {
    values: [V; 2],
    scalars: [L; 2],
    /// The third number of each record, which in the plane is the spin.
    thirds: [L; 2],
}

impl<D: Dim, const GROUNDED: bool> Row<D, GROUNDED> {
    #[inline(always)]
    pub fn new<L: Lanes>(
        indices: [SolverIndices; 2],
        normal: Vector<D, L>,
        gap: L,
        impulse: L,
    ) -> Self {
        Self { indices, normal: normal.store(), gap: gap.store(), impulse: impulse.store() }
    }

    /// Asks for bodies that later rows will need.
    #[inline(always)]
    pub fn look_ahead(&self, states: &BodyAccess) {
        self.indices
            .iter()
            .take(if GROUNDED { 1 } else { 2 })
            .for_each(|indices| states.look_ahead(indices));
    }

    #[inline(always)]
    fn read<L: Lanes, V: WideCoordinates<L>>(
        &self,
        states: &BodyAccess,
        field: Field,
    ) -> Both<V, L> {
        let first = states.read(&self.indices[0], field);
        let second =
            if GROUNDED { [L::splat(0.0); 4] } else { states.read(&self.indices[1], field) };
        Both {
            values: [V::from_axes(&first), V::from_axes(&second)],
            scalars: [first[3], second[3]],
            thirds: [first[2], second[2]],
        }
    }

    /// The spins that go with some `linear` velocities.
    #[inline(always)]
    fn spins<L: Lanes>(
        &self,
        states: &BodyAccess,
        linear: &Both<Vector<D, L>, L>,
    ) -> Both<D::WideAngular<L>, L> {
        let mut angular = self.read::<L, D::WideAngular<L>>(states, Field::Angular);
        if D::AXES == 2 {
            let [first, second] = linear.thirds;
            angular.values =
                [WideCoordinates::from_axes(&[first]), WideCoordinates::from_axes(&[second])];
        }
        angular
    }

    /// Adds `change` times each body's `weights` to a field that was read as `old`.
    #[inline(always)]
    fn write<L: Lanes, V: WideCoordinates<L>>(
        &self,
        states: &mut BodyAccess,
        field: Field,
        old: &Both<V, L>,
        change: V,
        weights: [L; 2],
    ) {
        for (side, weight) in weights.into_iter().enumerate().take(if GROUNDED { 1 } else { 2 }) {
            let mut record = (old.values[side] + change * weight).pack(old.scalars[side]);
            if D::AXES == 2 {
                record[2] = old.thirds[side];
            }
            states.write(&self.indices[side], field, record);
        }
    }

    /// Applies `impulse` to the second body, and its opposite to the first.
    #[inline(always)]
    fn apply_impulse<L: Lanes>(
        &self,
        states: &mut BodyAccess,
        linear: &Both<Vector<D, L>, L>,
        impulse: Vector<D, L>,
    ) {
        self.write(states, Field::Linear, linear, impulse, [-linear.scalars[0], linear.scalars[1]]);
    }

    /// The same, with the torque of its part that is `friction`, which turns both bodies one way.
    #[inline(always)]
    fn apply_and_roll<L: Lanes>(
        &self,
        states: &mut BodyAccess,
        mut linear: Both<Vector<D, L>, L>,
        angular: &Both<D::WideAngular<L>, L>,
        [impulse, friction]: [Vector<D, L>; 2],
    ) {
        let torque = D::wide_cross::<L>(friction, WideCoordinates::load(&self.normal));
        if D::AXES == 2 {
            for (spin, &scalar) in linear.thirds.iter_mut().zip(&angular.scalars) {
                *spin = *spin + torque.axis(0) * scalar;
            }
        }
        self.apply_impulse(states, &linear, impulse);
        if D::AXES == 3 {
            self.write(states, Field::Angular, angular, torque, angular.scalars);
        }
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&self, friction_row: &FrictionRow<D>, states: &mut BodyAccess) {
        let friction = Vector::<D, L>::load(&friction_row.impulse);
        let impulse = Vector::<D, L>::load(&self.normal) * L::load(self.impulse) + friction;
        let linear = self.read(states, Field::Linear);
        let angular = self.spins::<L>(states, &linear);
        self.apply_and_roll(states, linear, &angular, [impulse, friction]);
    }

    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, softness: &Softness, states: &mut BodyAccess, step: &SubStep) {
        let normal = Vector::<D, L>::load(&self.normal);
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let speed = (linear.values[1] - linear.values[0]).dot(normal);
        let (old, mass) =
            (L::load(self.impulse), effective_mass(linear.scalars[0] + linear.scalars[1]));
        let new = softness.impulse::<L, false>(old, mass, speed, L::load(self.gap), step);
        self.impulse = new.store();
        self.apply_impulse(states, &linear, normal * (new - old));
    }

    #[inline(always)]
    pub fn relax<L: Lanes>(
        &mut self,
        friction_row: &mut FrictionRow<D>,
        softness: Option<&Softness>,
        states: &mut BodyAccess,
        step: &SubStep,
    ) {
        let normal = Vector::<D, L>::load(&self.normal);
        let Both { values: shifts, scalars: radii, .. } =
            self.read::<L, Vector<D, L>>(states, Field::DeltaPosition);
        let gap = L::load(friction_row.first_gap) + (shifts[1] - shifts[0]).dot(normal);
        self.gap = gap.store();

        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let (relative, inv_effective_mass) =
            (linear.values[1] - linear.values[0], linear.scalars[0] + linear.scalars[1]);
        let (speed, old) = (relative.dot(normal), L::load(self.impulse));
        let gap = step.relaxing_gap(gap, old + L::load(friction_row.total));
        let (zero, mass) = (L::splat(0.0), effective_mass(inv_effective_mass));
        let new = match softness {
            Some(softness) => softness.impulse::<L, true>(old, mass, speed, gap, step),
            None => (old - mass * (speed + gap.max(zero) * L::splat(step.rate))).max(zero),
        };
        self.impulse = new.store();
        friction_row.total = (L::load(friction_row.total) + new).store();

        let angular = self.spins(states, &linear);
        let spin = angular.values[0] * radii[0] + angular.values[1] * radii[1];
        let turning = angular.scalars[0] * radii[0] + angular.scalars[1] * radii[1];
        let (slip, mass) = (
            relative - D::wide_spin_at::<L>(spin, normal),
            effective_mass(inv_effective_mass + turning),
        );
        let (old_friction, limit) =
            (Vector::<D, L>::load(&friction_row.impulse), L::load(friction_row.friction) * new);
        let friction = if D::AXES == 2 {
            let [tangent, _] = D::wide_tangents::<L>(normal);
            tangent * (old_friction.dot(tangent) - slip.dot(tangent) * mass).min(limit).max(-limit)
        } else {
            let friction = old_friction - (slip - normal * speed) * mass;
            friction * shortening(friction.dot(friction), limit)
        };
        friction_row.impulse = friction.store();

        let change = friction - old_friction;
        self.apply_and_roll(states, linear, &angular, [normal * (new - old) + change, change]);
    }

    #[inline(always)]
    pub fn bounce<L: Lanes>(
        &mut self,
        (friction_row, restitution): (&mut FrictionRow<D>, &mut Restitution),
        states: &mut BodyAccess,
        bounce: Bounce,
        step: &SubStep,
        progress: &mut Progress,
    ) {
        let reached = bounce.reached::<L, GROUNDED>(states, &self.indices);
        if reached == 0 && bounce.rebound != Rebound::Aim {
            return;
        }
        progress.effort += 1;
        let (normal, old) = (Vector::<D, L>::load(&self.normal), L::load(friction_row.total));
        let linear = self.read::<L, Vector<D, L>>(states, Field::Linear);
        let speed = (linear.values[1] - linear.values[0]).dot(normal);
        let inv_effective_mass = linear.scalars[0] + linear.scalars[1];
        let mut struck = match bounce.rebound {
            Rebound::Aim => {
                let (first_gap, last_gap) = (L::load(friction_row.first_gap), L::load(self.gap));
                let outcome =
                    Outcome { first_gap, last_gap, total_impulse: old, inv_effective_mass };
                restitution.aim(outcome, &mut self.impulse, step, progress)
            }
            Rebound::Propagate => restitution.propagate(old, speed),
            Rebound::Solve => 0,
        };
        if bounce.rebound == Rebound::Propagate {
            progress.goes_on |= struck != 0;
        } else if reached | struck != 0 {
            let new = (old - effective_mass(inv_effective_mass) * restitution.excess(speed))
                .max(restitution.settled());
            friction_row.total = new.store();
            self.apply_impulse(states, &linear, normal * (new - old));
            struck |= reached & restitution.is_felt((new - old) * inv_effective_mass);
        }
        bounce.strike::<L, GROUNDED>(states, &self.indices, struck, progress);
    }

    /// Each contact's impulses as a `SphereContact` keeps them, and its total.
    #[inline(always)]
    pub fn impulses<L: Lanes>(&self, friction_row: &FrictionRow<D>) -> ([Quad; LANES], F32x8) {
        let friction = Vector::<D, L>::load(&friction_row.impulse);
        (L::to_quads(friction.pack(L::load(self.impulse))), friction_row.total)
    }
}

//! What a row takes from the two bodies of each lane.

use super::friction::Friction;
use super::row::{Extras, Rolling};
use crate::contacts::ContactManifold;
use crate::math::{Coordinates, F32x8, LANES, Lanes, WideCoordinates, gather};
use crate::shapes::Dim;
use crate::solver::context::PrepareContext;
use crate::solver::softness::inverse;
use crate::solver::twists::InverseMasses;

/// Two bodies that turn together by fewer radians in a pass are taken to move in straight lines.
const LEAST_TURN: f32 = 1e-3;
/// Two bodies are stuck together if their skins slip by less than this share of the speed at which
/// their centres go round each other.
const STUCK: f32 = 0.25;

/// The two bodies of each lane, at the start of the pass.
pub struct Sides<D: Dim, L: Lanes> {
    pub bodies: [[u32; LANES]; 2],
    pub inverse_masses: [InverseMasses<D, L>; 2],
    /// From the first's centre of mass to the second's.
    pub offset: D::WideVector<L>,
}

impl<D: Dim, L: Lanes> Sides<D, L> {
    /// The torque on each body of a unit impulse along `direction`, at the ends of `arms`.
    #[inline(always)]
    pub fn levers(
        arms: [D::WideVector<L>; 2],
        direction: D::WideVector<L>,
    ) -> [D::WideAngular<L>; 2] {
        [D::wide_cross::<L>(arms[0], direction), D::wide_cross::<L>(arms[1], direction)]
    }

    /// The spin that a torque on each body gives it.
    #[inline(always)]
    pub fn turns(&self, torques: [D::WideAngular<L>; 2]) -> [D::WideAngular<L>; 2] {
        [self.inverse_masses[0].turn(torques[0]), self.inverse_masses[1].turn(torques[1])]
    }

    /// The part of an inverse effective mass that comes from turning.
    #[inline(always)]
    pub fn inverse_inertia(&self, levers: [D::WideAngular<L>; 2]) -> L {
        let turns = self.turns(levers);
        levers[0].dot(turns[0]) + levers[1].dot(turns[1])
    }

    /// The part of an inverse effective mass along `direction` that does not come from turning.
    #[inline(always)]
    pub fn inverse_mass(&self, direction: D::WideVector<L>) -> L {
        let [first, second] = &self.inverse_masses;
        direction.times(direction).dot(first.inverse_mass + second.inverse_mass)
    }

    /// [`Extras::centripetal`] at the ends of `arms`, unless it is zero.
    ///
    /// Arms stay as they are for a whole pass. Without this a load on a turntable would follow
    /// each tangent in turn, and spiral outwards.
    #[inline(always)]
    fn centripetal(
        &self,
        arms: [D::WideVector<L>; 2],
        context: &PrepareContext<D>,
    ) -> Option<D::WideVector<L>> {
        let (zero, motion, [first, second]) = (L::splat(0.0), context.motion, &self.bodies);
        let least =
            L::splat(LEAST_TURN * LEAST_TURN / (context.step.whole_pass * context.step.whole_pass));
        let spin_b = D::WideAngular::<L>::fetch(&motion.angular, second).0;
        if L::bits(least.lt(spin_b.dot(spin_b))) == 0 {
            return None;
        }
        let (spin_a, mut shared) = (D::WideAngular::<L>::fetch(&motion.angular, first).0, spin_b);
        for axis in 0..D::Angular::LEN {
            let (a, b) = (spin_a.axis(axis), spin_b.axis(axis));
            *shared.axis_mut(axis) = a.min(b).max(zero) + a.max(b).min(zero);
        }
        let orbit = D::WideVector::<L>::fetch(&motion.linear, first).0
            - D::WideVector::<L>::fetch(&motion.linear, second).0;
        let slip =
            orbit + D::wide_spin_at::<L>(spin_a, arms[0]) - D::wide_spin_at::<L>(spin_b, arms[1]);
        let turns = least.lt(shared.dot(shared))
            & slip.dot(slip).lt(orbit.dot(orbit) * L::splat(STUCK * STUCK));
        if L::bits(turns) == 0 {
            return None;
        }
        // The acceleration turns too. Taken a third of the way through, it ends the pass on the arc.
        let first = D::wide_spin_at::<L>(shared, orbit);
        let mean = first + D::wide_spin_at::<L>(shared, first) * L::splat(context.step.pass / 3.0);
        Some(WideCoordinates::select(turns, mean, WideCoordinates::zero()))
    }

    /// `None` if no lane needs any.
    #[inline(always)]
    pub fn extras<const GROUNDED: bool>(
        &self,
        manifolds: &[&ContactManifold; LANES],
        arms: [D::WideVector<L>; 2],
        surface_velocity: D::WideVector<L>,
        rolling_resistance: L,
        context: &PrepareContext<D>,
    ) -> Option<Extras<D>> {
        let (mut linear, mut angular) = (D::WideVector::<L>::zero(), D::WideAngular::<L>::zero());
        if GROUNDED {
            linear = D::WideVector::<L>::fetch(&context.motion.linear, &self.bodies[1]).0;
            angular = D::WideAngular::<L>::fetch(&context.motion.angular, &self.bodies[1]).0;
        }
        let (zero, centripetal) = (L::splat(0.0), self.centripetal(arms, context));
        let moving =
            linear.dot(linear) + angular.dot(angular) + surface_velocity.dot(surface_velocity);
        if centripetal.is_none() && L::bits(zero.lt(moving + rolling_resistance)) == 0 {
            return None;
        }
        let mut rolling = None;
        if L::bits(zero.lt(rolling_resistance)) != 0 {
            let mut trace = zero;
            for (side, axis) in itertools::iproduct!(&self.inverse_masses, 0..D::Angular::LEN) {
                trace = trace + side.inverse_inertia[axis].axis(axis);
            }
            let impulse = L::gather(|lane| manifolds[lane].rolling_impulse);
            rolling = Some(Rolling {
                resistance: rolling_resistance.store(),
                mass: inverse(trace).store(),
                impulse: D::WideAngular::<L>::from_axes(&impulse).store(),
            });
        }
        Some(Extras {
            carried: (linear.store(), angular.store()),
            surface_velocity: surface_velocity.store(),
            centripetal: centripetal.unwrap_or(WideCoordinates::zero()).store(),
            rolling,
        })
    }

    #[inline(always)]
    pub fn friction(
        &self,
        manifolds: &[&ContactManifold; LANES],
        arms: [D::WideVector<L>; 2],
        normal: D::WideVector<L>,
        coefficient: L,
        has_several: bool,
    ) -> Friction<D> {
        let (pull, twist) =
            D::WideVector::<L>::unpack(gather!(L, manifolds, ContactManifold.friction_impulse));
        let (mut largest, tangents) = (L::splat(0.0), D::wide_tangents::<L>(normal));
        for &tangent in &tangents[..D::AXES - 1] {
            largest = largest.max(
                self.inverse_inertia(Self::levers(arms, tangent)) + self.inverse_mass(tangent),
            );
        }
        let (mut twist_mass, mut twist_impulse) = (F32x8::ZERO, F32x8::ZERO);
        if D::AXES == 3 && has_several {
            twist_mass = inverse(self.inverse_inertia([D::wide_about::<L>(normal); 2])).store();
            twist_impulse = twist.store();
        }
        Friction {
            arms: [arms[0].store(), arms[1].store()],
            coefficient: coefficient.store(),
            mass: inverse(largest).store(),
            impulses: [pull.dot(tangents[0]).store(), pull.dot(tangents[1]).store()],
            twist_mass,
            twist_impulse,
        }
    }
}

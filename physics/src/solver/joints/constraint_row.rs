//! One degree of freedom of eight joints.

use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::jacobian::{InverseMasses, Twists};

/// A row that the earlier ones, or its bodies' locks, leave with less than this share of its
/// inverse mass is only rounding, and is dropped.
const REDUNDANT: f32 = 1e-9;

/// The two bodies of each lane. One that the solver does not move has the block's dummy index.
pub type BodyPair<D, L> = Twists<D, L, false>;

/// How readily the two bodies of each lane move.
pub struct MassTerms<D: Dim> {
    pub inverse_masses: [InverseMasses<D, F32x8>; 2],
    /// The two inverse masses together, whatever is locked.
    pub inv_effective_mass: F32x8,
    /// The trace of each inverse inertia.
    pub inertia_traces: [F32x8; 2],
}

/// A row of the Jacobian, with its position and the impulse along it.
#[derive(Clone, Copy)]
pub struct ConstraintRow<D: Dim> {
    pub direction: D::WideVector<F32x8>,
    /// For each body, the torque of a unit impulse.
    pub levers: [D::WideAngular<F32x8>; 2],
    /// For each body, the spin that it gives.
    turns: [D::WideAngular<F32x8>; 2],
    /// For a locked row, how far it is out; for a driven one, where it stands.
    pub position: F32x8,
    /// The speed that comes from bodies that the solver does not move.
    pub kinematic_speed: F32x8,
    pub mass: F32x8,
    pub inv_effective_mass: F32x8,
    pub impulse: F32x8,
}

impl<D: Dim> ConstraintRow<D> {
    pub fn blank() -> Self {
        let (zero, no_turns) = (F32x8::ZERO, [WideCoordinates::zero(); 2]);
        Self {
            direction: WideCoordinates::zero(),
            levers: no_turns,
            turns: no_turns,
            position: zero,
            kinematic_speed: zero,
            mass: zero,
            inv_effective_mass: zero,
            impulse: zero,
        }
    }

    /// Sets up the row along `direction`, at the ends of `arms`.
    #[inline(always)]
    pub fn along<L: Lanes>(
        &mut self,
        direction: D::WideVector<L>,
        arms: [D::WideVector<L>; 2],
        position: L,
    ) {
        self.direction = direction.store();
        for (lever, arm) in self.levers.iter_mut().zip(arms) {
            *lever = D::wide_cross::<L>(arm, direction).store();
        }
        self.position = position.store();
    }

    /// Sets up the row about `axis`.
    #[inline(always)]
    pub fn about<L: Lanes>(&mut self, axis: D::WideAngular<L>, position: L) {
        self.direction = D::WideVector::<L>::zero().store();
        self.levers = [axis.store(); 2];
        self.position = position.store();
    }

    /// Takes out of a row that has just been set up what the `locked` ones already govern, and
    /// weighs the rest. This is modified Gram-Schmidt, in the metric of the inverse masses.
    #[inline(always)]
    pub fn reduce<L: Lanes>(&mut self, locked: &[Self], is_locked: bool, masses: &MassTerms<D>) {
        let inverse_masses =
            [masses.inverse_masses[0].cast::<L>(), masses.inverse_masses[1].cast::<L>()];
        let inverse_mass = inverse_masses[0].inverse_mass + inverse_masses[1].inverse_mass;
        let (mut direction, mut levers) = self.load::<L>();
        let mut position = L::load(self.position);
        let scale = direction.dot(direction) * L::load(masses.inv_effective_mass)
            + levers[0].dot(levers[0]) * L::load(masses.inertia_traces[0])
            + levers[1].dot(levers[1]) * L::load(masses.inertia_traces[1]);

        for row in locked {
            let (its_direction, its_levers) = row.load::<L>();
            let coupling = direction.times(inverse_mass).dot(its_direction)
                + levers[0].dot(WideCoordinates::load(&row.turns[0]))
                + levers[1].dot(WideCoordinates::load(&row.turns[1]));
            let share = coupling * L::load(row.mass);
            direction = direction - its_direction * share;
            levers = [levers[0] - its_levers[0] * share, levers[1] - its_levers[1] * share];
            position = position - L::load(row.position) * share;
        }

        let turns = [inverse_masses[0].turn(levers[0]), inverse_masses[1].turn(levers[1])];
        let inv_effective_mass = direction.times(inverse_mass).dot(direction)
            + levers[0].dot(turns[0])
            + levers[1].dot(turns[1]);
        let matters =
            (scale * L::splat(REDUNDANT) + L::splat(f32::MIN_POSITIVE)).lt(inv_effective_mass);
        self.mass = L::select(matters, L::splat(1.0) / inv_effective_mass, L::splat(0.0)).store();
        (self.direction, self.inv_effective_mass) = (direction.store(), inv_effective_mass.store());
        self.levers = [levers[0].store(), levers[1].store()];
        self.turns = [turns[0].store(), turns[1].store()];
        if is_locked {
            self.position = position.store();
        }
    }

    #[inline(always)]
    fn load<L: Lanes>(&self) -> (D::WideVector<L>, [D::WideAngular<L>; 2]) {
        let [first, second] = &self.levers;
        (
            WideCoordinates::load(&self.direction),
            [WideCoordinates::load(first), WideCoordinates::load(second)],
        )
    }

    /// How fast the position grows, leaving out the drift.
    #[inline(always)]
    pub fn speed<L: Lanes>(&self, bodies: &BodyPair<D, L>) -> L {
        let (direction, levers) = self.load::<L>();
        bodies.relative().dot(direction)
            + (bodies.angular[1].dot(levers[1]) - bodies.angular[0].dot(levers[0]))
    }

    #[inline(always)]
    pub fn apply<L: Lanes>(&self, impulse: L, masses: &MassTerms<D>, bodies: &mut BodyPair<D, L>) {
        let linear_impulse = D::WideVector::<L>::load(&self.direction) * impulse;
        let [first, second] = &masses.inverse_masses;
        bodies.apply_impulse(&[first.inverse_mass, second.inverse_mass], linear_impulse);
        bodies.angular[0] = bodies.angular[0] - D::WideAngular::<L>::load(&self.turns[0]) * impulse;
        bodies.angular[1] = bodies.angular[1] + D::WideAngular::<L>::load(&self.turns[1]) * impulse;
    }
}

impl<D: Dim> MassTerms<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(inverse_masses: &[InverseMasses<D, L>; 2], inv_effective_mass: L) -> Self {
        let mut inertia_traces = [L::splat(0.0); 2];
        for (trace, inverse_mass_of) in inertia_traces.iter_mut().zip(inverse_masses) {
            for axis in 0..D::Angular::LEN {
                *trace = *trace
                    + inverse_mass_of
                        .turn(WideCoordinates::splat(D::Angular::unit(axis)))
                        .axis(axis);
            }
        }
        Self {
            inverse_masses: [inverse_masses[0].cast(), inverse_masses[1].cast()],
            inv_effective_mass: inv_effective_mass.store(),
            inertia_traces: [inertia_traces[0].store(), inertia_traces[1].store()],
        }
    }
}

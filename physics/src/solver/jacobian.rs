//! One degree of freedom between two bodies of any shape, eight at a time.
//!
//! Where `GROUNDED`, the second body is static or kinematic: the solver cannot change its motion,
//! so that is a constant `drift` and the body itself is neither read nor written.

use super::phases::{BodyAccess, Field, SolverIndices};
use super::solver_bodies::SolverBodies;
use crate::math::{Coordinates, F32x8, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// The inverse mass and inertia of eight bodies.
pub struct InverseMasses<D: Dim, L: Lanes> {
    pub inverse_mass: D::WideVector<L>,
    pub inverse_inertia: [D::WideAngular<L>; 3],
}

impl<D: Dim, L: Lanes> InverseMasses<D, L> {
    /// Of bodies that nothing can move.
    #[inline(always)]
    pub fn immovable() -> Self {
        Self {
            inverse_mass: WideCoordinates::zero(),
            inverse_inertia: [WideCoordinates::zero(); 3],
        }
    }

    #[inline(always)]
    pub fn of(solver_bodies: &SolverBodies, indices: &[u32; LANES]) -> Self {
        let inverse_mass_of = |lane: usize| &solver_bodies.inverse_masses[indices[lane] as usize];
        let mut wide = Self::immovable();
        wide.inverse_mass =
            WideCoordinates::from_axes(&L::gather(|lane| inverse_mass_of(lane).inverse_mass));
        for axis in 0..D::Angular::LEN {
            let column = L::gather(|lane| inverse_mass_of(lane).inverse_inertia[axis]);
            wide.inverse_inertia[axis] = WideCoordinates::from_axes(&column);
        }
        wide
    }

    /// The same in other lanes: as they are kept in memory, or back from there.
    #[inline(always)]
    pub fn cast<M: Lanes>(&self) -> InverseMasses<D, M> {
        let mut cast = InverseMasses::<D, M>::immovable();
        cast.inverse_mass =
            WideCoordinates::load(&self.inverse_mass.store::<D::WideVector<F32x8>>());
        for axis in 0..D::Angular::LEN {
            let column: D::WideAngular<F32x8> = self.inverse_inertia[axis].store();
            cast.inverse_inertia[axis] = WideCoordinates::load(&column);
        }
        cast
    }

    /// The spin that an angular impulse gives.
    #[inline(always)]
    pub fn turn(&self, torque: D::WideAngular<L>) -> D::WideAngular<L> {
        let mut spin = self.inverse_inertia[0] * torque.axis(0);
        for axis in 1..D::Angular::LEN {
            spin = spin + self.inverse_inertia[axis] * torque.axis(axis);
        }
        spin
    }
}

/// The velocities, or the moves, of the two bodies of each lane.
pub struct Twists<D: Dim, L: Lanes, const GROUNDED: bool> {
    pub linear: [D::WideVector<L>; 2],
    pub angular: [D::WideAngular<L>; 2],
    /// The scalars that share their records, to write back unchanged.
    scalars: [[L; 2]; 2],
}

impl<D: Dim, L: Lanes, const GROUNDED: bool> Twists<D, L, GROUNDED> {
    const SIDES: usize = if GROUNDED { 1 } else { 2 };

    #[inline(always)]
    pub fn still() -> Self {
        Self {
            linear: [WideCoordinates::zero(); 2],
            angular: [WideCoordinates::zero(); 2],
            scalars: [[L::splat(0.0); 2]; 2],
        }
    }

    #[inline(always)]
    pub fn velocities(states: &BodyAccess, indices: &[SolverIndices; 2]) -> Self {
        Self::read(states, indices, [Field::Linear, Field::Angular])
    }

    /// How far the bodies have moved and turned in this pass.
    #[inline(always)]
    pub fn moves(states: &BodyAccess, indices: &[SolverIndices; 2]) -> Self {
        Self::read(states, indices, [Field::DeltaPosition, Field::DeltaRotation])
    }

    #[inline(always)]
    fn read(
        states: &BodyAccess,
        indices: &[SolverIndices; 2],
        [linear, angular]: [Field; 2],
    ) -> Self {
        let mut twists = Self::still();
        for (side, indices) in indices[..Self::SIDES].iter().enumerate() {
            (twists.linear[side], twists.scalars[side][0]) =
                WideCoordinates::unpack(states.read(indices, linear));
            (twists.angular[side], twists.scalars[side][1]) =
                WideCoordinates::unpack(states.read(indices, angular));
        }
        twists
    }

    /// Writes these back as the bodies' velocities.
    #[inline(always)]
    pub fn write(&self, states: &mut BodyAccess, indices: &[SolverIndices; 2]) {
        for (side, indices) in indices[..Self::SIDES].iter().enumerate() {
            states.write(indices, Field::Linear, self.linear[side].pack(self.scalars[side][0]));
            states.write(indices, Field::Angular, self.angular[side].pack(self.scalars[side][1]));
        }
    }

    /// The second body's linear part, less the first's.
    #[inline(always)]
    pub fn relative(&self) -> D::WideVector<L> {
        if GROUNDED { -self.linear[0] } else { self.linear[1] - self.linear[0] }
    }

    /// What the angular parts add along a degree of freedom.
    #[inline(always)]
    pub fn swing(&self, jacobian: &Jacobian<D>) -> L {
        let first = self.angular[0].dot(WideCoordinates::load(&jacobian.levers[0]));
        if GROUNDED {
            -first
        } else {
            self.angular[1].dot(WideCoordinates::load(&jacobian.levers[1])) - first
        }
    }

    /// Applies the angular part of an impulse along a degree of freedom.
    #[inline(always)]
    pub fn spin(&mut self, jacobian: &Jacobian<D>, impulse: L) {
        self.angular[0] = self.angular[0] - D::WideAngular::<L>::load(&jacobian.turns[0]) * impulse;
        if !GROUNDED {
            self.angular[1] =
                self.angular[1] + D::WideAngular::<L>::load(&jacobian.turns[1]) * impulse;
        }
    }

    /// Applies a linear impulse to the second body, and its opposite to the first.
    #[inline(always)]
    pub fn apply_impulse(
        &mut self,
        inverse_masses: &[D::WideVector<F32x8>; 2],
        impulse: D::WideVector<L>,
    ) {
        self.linear[0] = self.linear[0] - impulse.times(WideCoordinates::load(&inverse_masses[0]));
        if !GROUNDED {
            self.linear[1] =
                self.linear[1] + impulse.times(WideCoordinates::load(&inverse_masses[1]));
        }
    }
}

/// The angular part of a Jacobian, and the impulse along it. The linear direction is kept by the
/// row, since several often share one.
pub struct Jacobian<D: Dim> {
    /// For each body, the torque of a unit impulse.
    levers: [D::WideAngular<F32x8>; 2],
    /// For each body, the spin that it gives.
    turns: [D::WideAngular<F32x8>; 2],
    /// The speed along this row that does not come from the solver's bodies.
    pub drift: F32x8,
    /// Of a friction row; a manifold's points share a matrix.
    pub effective_mass: F32x8,
    pub impulse: F32x8,
}

impl<D: Dim> Jacobian<D> {
    #[inline(always)]
    pub fn new<L: Lanes>(
        inverse_masses: &[InverseMasses<D, L>; 2],
        levers: [D::WideAngular<L>; 2],
        drift: L,
        impulse: L,
    ) -> Self {
        let turns = [inverse_masses[0].turn(levers[0]), inverse_masses[1].turn(levers[1])];
        Self {
            levers: [levers[0].store(), levers[1].store()],
            turns: [turns[0].store(), turns[1].store()],
            drift: drift.store(),
            effective_mass: F32x8::ZERO,
            impulse: impulse.store(),
        }
    }

    /// The speed along this row that comes of the spin that a unit impulse along `other` gives.
    #[inline(always)]
    pub fn coupling<L: Lanes, const GROUNDED: bool>(&self, other: &Self) -> L {
        let mut sum = L::splat(0.0);
        for side in 0..if GROUNDED { 1 } else { 2 } {
            let lever = D::WideAngular::<L>::load(&self.levers[side]);
            sum = sum + lever.dot(WideCoordinates::load(&other.turns[side]));
        }
        sum
    }
}

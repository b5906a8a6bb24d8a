//! The motion and the inertia of eight pairs of bodies of any shape.
//!
//! Where `GROUNDED`, the second body is static or kinematic: the solver cannot change its motion,
//! so the body is neither read nor written.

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
        torque.transformed(self.inverse_inertia)
    }
}

/// The fields of a velocity.
pub const VELOCITY: [Field; 2] = [Field::Linear, Field::Angular];

/// The velocities, or the moves, of eight bodies.
pub struct Twist<D: Dim, L: Lanes> {
    pub linear: D::WideVector<L>,
    pub angular: D::WideAngular<L>,
    /// The scalars that share their records, to write back unchanged.
    scalars: [L; 2],
}

impl<D: Dim, L: Lanes> Twist<D, L> {
    #[inline(always)]
    fn still() -> Self {
        let scalars = [L::splat(0.0); 2];
        Self { linear: WideCoordinates::zero(), angular: WideCoordinates::zero(), scalars }
    }

    #[inline(always)]
    pub fn read(states: &BodyAccess, indices: &SolverIndices, fields: [Field; 2]) -> Self {
        let first = states.read::<L>(indices, fields[0]);
        let second = if D::AXES == 2 { [first[2]; 4] } else { states.read(indices, fields[1]) };
        Self {
            linear: WideCoordinates::from_axes(&first),
            angular: WideCoordinates::from_axes(&second),
            scalars: [first[3], second[3]],
        }
    }

    /// Writes this back as the bodies' velocities.
    #[inline(always)]
    pub fn write(&self, states: &mut BodyAccess, indices: &SolverIndices) {
        let mut first = self.linear.pack(self.scalars[0]);
        if D::AXES == 2 {
            first[2] = self.angular.axis(0);
        } else {
            states.write(indices, Field::Angular, self.angular.pack(self.scalars[1]));
        }
        states.write(indices, Field::Linear, first);
    }
}

/// The velocities, or the moves, of the two bodies of each lane.
pub struct Twists<D: Dim, L: Lanes, const GROUNDED: bool> {
    pub linear: [D::WideVector<L>; 2],
    pub angular: [D::WideAngular<L>; 2],
    scalars: [[L; 2]; 2],
}

impl<D: Dim, L: Lanes, const GROUNDED: bool> Twists<D, L, GROUNDED> {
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
        Self::read(states, indices, VELOCITY)
    }

    /// How far the bodies have moved and turned in this pass.
    #[inline(always)]
    pub fn moves(states: &BodyAccess, indices: &[SolverIndices; 2]) -> Self {
        Self::read(states, indices, [Field::DeltaPosition, Field::DeltaRotation])
    }

    #[inline(always)]
    fn read(states: &BodyAccess, indices: &[SolverIndices; 2], fields: [Field; 2]) -> Self {
        let first = Twist::<D, L>::read(states, &indices[0], fields);
        let second = if GROUNDED {
            Twist::<D, L>::still()
        } else {
            Twist::read(states, &indices[1], fields)
        };
        Self {
            linear: [first.linear, second.linear],
            angular: [first.angular, second.angular],
            scalars: [first.scalars, second.scalars],
        }
    }

    /// Writes these back as the bodies' velocities.
    #[inline(always)]
    pub fn write(&self, states: &mut BodyAccess, indices: &[SolverIndices; 2]) {
        self.side(0).write(states, &indices[0]);
        if !GROUNDED {
            self.side(1).write(states, &indices[1]);
        }
    }

    #[inline(always)]
    fn side(&self, side: usize) -> Twist<D, L> {
        Twist {
            linear: self.linear[side],
            angular: self.angular[side],
            scalars: self.scalars[side],
        }
    }

    /// The second body's linear part, less the first's.
    #[inline(always)]
    pub fn relative(&self) -> D::WideVector<L> {
        self.linear[1] - self.linear[0]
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

//! One degree of freedom between two bodies of any shape, eight at a time.
//!
//! Where `GROUNDED`, the second body is static or kinematic: the solver cannot change its motion,
//! so that is a constant `drift` and the body itself is neither read nor written.

use super::movers::Movers;
use super::phases::{Field, Seats, States};
use crate::math::{Coordinates, Eight, LANES, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// The inverse mass and inertia of eight bodies.
pub struct Hefts<D: Dim, L: Lanes> {
    pub inverse_mass: D::WideVector<L>,
    inverse_inertia: [D::WideAngular<L>; 3],
}

impl<D: Dim, L: Lanes> Hefts<D, L> {
    /// Of bodies that nothing can move.
    #[inline(always)]
    pub fn immovable() -> Self {
        Self {
            inverse_mass: WideCoordinates::zero(),
            inverse_inertia: [WideCoordinates::zero(); 3],
        }
    }

    #[inline(always)]
    pub fn of(movers: &Movers, seats: &[u32; LANES]) -> Self {
        let heft = |lane: usize| &movers.hefts[seats[lane] as usize];
        let mut wide = Self::immovable();
        wide.inverse_mass = WideCoordinates::from_axes(&L::gather(|lane| heft(lane).inverse_mass));
        for axis in 0..D::Angular::LEN {
            let column = L::gather(|lane| heft(lane).inverse_inertia[axis]);
            wide.inverse_inertia[axis] = WideCoordinates::from_axes(&column);
        }
        wide
    }

    /// The same in other lanes: as they are kept in memory, or back from there.
    #[inline(always)]
    pub fn cast<M: Lanes>(&self) -> Hefts<D, M> {
        let mut cast = Hefts::<D, M>::immovable();
        cast.inverse_mass =
            WideCoordinates::load(&self.inverse_mass.store::<D::WideVector<Eight>>());
        for axis in 0..D::Angular::LEN {
            let column: D::WideAngular<Eight> = self.inverse_inertia[axis].store();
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
    tags: [[L; 2]; 2],
}

impl<D: Dim, L: Lanes, const GROUNDED: bool> Twists<D, L, GROUNDED> {
    const SIDES: usize = if GROUNDED { 1 } else { 2 };

    #[inline(always)]
    pub fn still() -> Self {
        Self {
            linear: [WideCoordinates::zero(); 2],
            angular: [WideCoordinates::zero(); 2],
            tags: [[L::splat(0.0); 2]; 2],
        }
    }

    #[inline(always)]
    pub fn velocities(states: &States, seats: &[Seats; 2]) -> Self {
        Self::read(states, seats, [Field::Linear, Field::Angular])
    }

    /// How far the bodies have moved and turned in this pass.
    #[inline(always)]
    pub fn moves(states: &States, seats: &[Seats; 2]) -> Self {
        Self::read(states, seats, [Field::Shift, Field::Turn])
    }

    #[inline(always)]
    fn read(states: &States, seats: &[Seats; 2], [linear, angular]: [Field; 2]) -> Self {
        let mut twists = Self::still();
        for (side, seats) in seats[..Self::SIDES].iter().enumerate() {
            (twists.linear[side], twists.tags[side][0]) =
                WideCoordinates::untag(states.read(seats, linear));
            (twists.angular[side], twists.tags[side][1]) =
                WideCoordinates::untag(states.read(seats, angular));
        }
        twists
    }

    /// Writes these back as the bodies' velocities.
    #[inline(always)]
    pub fn write(&self, states: &mut States, seats: &[Seats; 2]) {
        for (side, seats) in seats[..Self::SIDES].iter().enumerate() {
            states.write(seats, Field::Linear, self.linear[side].with_tag(self.tags[side][0]));
            states.write(seats, Field::Angular, self.angular[side].with_tag(self.tags[side][1]));
        }
    }

    /// The second body's linear part, less the first's.
    #[inline(always)]
    pub fn relative(&self) -> D::WideVector<L> {
        if GROUNDED { -self.linear[0] } else { self.linear[1] - self.linear[0] }
    }

    /// What the angular parts add along a degree of freedom.
    #[inline(always)]
    pub fn swing(&self, freedom: &Freedom<D>) -> L {
        let first = self.angular[0].dot(WideCoordinates::load(&freedom.levers[0]));
        if GROUNDED {
            -first
        } else {
            self.angular[1].dot(WideCoordinates::load(&freedom.levers[1])) - first
        }
    }

    /// Applies the angular part of an impulse along a degree of freedom.
    #[inline(always)]
    pub fn spin(&mut self, freedom: &Freedom<D>, impulse: L) {
        self.angular[0] = self.angular[0] - D::WideAngular::<L>::load(&freedom.turns[0]) * impulse;
        if !GROUNDED {
            self.angular[1] =
                self.angular[1] + D::WideAngular::<L>::load(&freedom.turns[1]) * impulse;
        }
    }

    /// Applies a linear impulse to the second body, and its opposite to the first.
    #[inline(always)]
    pub fn shove(&mut self, inverse_masses: &[D::WideVector<Eight>; 2], impulse: D::WideVector<L>) {
        self.linear[0] = self.linear[0] - impulse.times(WideCoordinates::load(&inverse_masses[0]));
        if !GROUNDED {
            self.linear[1] =
                self.linear[1] + impulse.times(WideCoordinates::load(&inverse_masses[1]));
        }
    }
}

/// The angular part of a Jacobian, and the impulse along it. The linear direction is kept by the
/// row, since several often share one.
pub struct Freedom<D: Dim> {
    /// For each body, the torque of a unit impulse.
    levers: [D::WideAngular<Eight>; 2],
    /// For each body, the spin that it gives.
    turns: [D::WideAngular<Eight>; 2],
    /// The speed along this freedom that does not come from the solver's bodies.
    pub drift: Eight,
    pub mass: Eight,
    pub impulse: Eight,
}

impl<D: Dim> Freedom<D> {
    /// Also gives the angular part of the inverse mass; `mass` is left for the caller to set.
    #[inline(always)]
    pub fn new<L: Lanes>(
        hefts: &[Hefts<D, L>; 2],
        levers: [D::WideAngular<L>; 2],
        drift: L,
        impulse: L,
    ) -> (Self, L) {
        let turns = [hefts[0].turn(levers[0]), hefts[1].turn(levers[1])];
        let freedom = Self {
            levers: [levers[0].store(), levers[1].store()],
            turns: [turns[0].store(), turns[1].store()],
            drift: drift.store(),
            mass: Eight::ZERO,
            impulse: impulse.store(),
        };
        (freedom, levers[0].dot(turns[0]) + levers[1].dot(turns[1]))
    }
}

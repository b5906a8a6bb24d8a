//! One degree of freedom of eight joints.

use super::ends::{BodyPair, Ends};
use super::lock::abs;
use super::solver_data::NO_LIMIT;
use crate::math::{F32x8, Lanes, WideCoordinates};
use crate::shapes::Dim;

/// A row that the earlier ones, or its bodies' locks, leave with less than this share of its
/// inverse mass is only rounding, and is dropped.
const REDUNDANT: f32 = 1e-9;
/// The least share of its bodies' inverse mass that their locks leave to a row.
const DEAD_CENTRE: f32 = 0.01;
/// The error, in metres, at which that share has grown to the whole.
const OUT_OF_REACH: f32 = 0.1;

/// A row of the Jacobian, with its position and the impulse along it.
#[derive(Clone, Copy)]
pub struct ConstraintRow<D: Dim> {
    pub direction: D::WideVector<F32x8>,
    /// For each body, the torque of a unit impulse.
    pub levers: [D::WideAngular<F32x8>; 2],
    /// For each body, the spin that it gives.
    spins: [D::WideAngular<F32x8>; 2],
    /// For a locked row, how far it is out; for a driven one, where it stands.
    pub position: F32x8,
    /// The part of a lock's error that pushes leave alone.
    pub slack: F32x8,
    /// No more of an error upwards counts.
    pub max_error: F32x8,
    /// Less than 1 where an angle changes faster than the bodies turn.
    pub impulse_per_torque: F32x8,
    /// The speed that comes from bodies that the solver does not move.
    pub kinematic_speed: F32x8,
    pub mass: F32x8,
    pub inv_effective_mass: F32x8,
    pub impulse: F32x8,
    /// What [`REDUNDANT`] and [`DEAD_CENTRE`] come to for the row as it was set up.
    redundant_below: F32x8,
    least_share: F32x8,
}

impl<D: Dim> ConstraintRow<D> {
    pub fn blank() -> Self {
        let (zero, none) = (F32x8::ZERO, [WideCoordinates::zero(); 2]);
        Self {
            direction: WideCoordinates::zero(),
            levers: none,
            spins: none,
            position: zero,
            slack: zero,
            max_error: F32x8([NO_LIMIT; 8]),
            impulse_per_torque: F32x8([1.0; 8]),
            kinematic_speed: zero,
            mass: zero,
            inv_effective_mass: zero,
            impulse: zero,
            redundant_below: zero,
            least_share: zero,
        }
    }

    /// Points the row along `direction`, at the ends of `arms`.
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

    /// Makes it a turn about `axis`, which is longer than 1 where the angle changes faster.
    #[inline(always)]
    pub fn about<L: Lanes>(&mut self, axis: D::WideAngular<L>, position: L) {
        self.direction = D::WideVector::<L>::zero().store();
        self.levers = [axis.store(); 2];
        self.position = position.store();
    }

    /// Takes out of `rows` that have just been set up what the locked ones before each already govern,
    /// and weighs the rest. This is modified Gram-Schmidt, in the metric of the inverse masses. Each
    /// locked row is taken out of all later ones at once, so that no step waits for the one before.
    ///
    /// The first rows are `locks`. For the nth of the others, `excess` tells how far a position is
    /// beyond its limits.
    #[inline(always)]
    pub fn reduce<L: Lanes>(
        rows: &mut [Self],
        locks: usize,
        excess: impl Fn(usize, L) -> L,
        ends: &Ends<D>,
        metre: f32,
    ) {
        let [first, second] = &ends.inverse_masses;
        let inverse_mass = D::WideVector::<L>::load(&first.inverse_mass)
            + WideCoordinates::load(&second.inverse_mass);
        for (nth, row) in rows.iter_mut().enumerate() {
            let ((direction, levers), position) = (row.load::<L>(), L::load(row.position));
            let scale = direction.dot(direction) * L::load(ends.unlocked_inv_mass)
                + levers[0].dot(levers[0]) * L::load(ends.inertia_traces[0])
                + levers[1].dot(levers[1]) * L::load(ends.inertia_traces[1]);
            row.redundant_below =
                (scale * L::splat(REDUNDANT) + L::splat(f32::MIN_POSITIVE)).store();
            if ends.has_locks {
                let error = if nth < locks { abs(position) } else { excess(nth - locks, position) };
                let share = L::splat(DEAD_CENTRE) + error * L::splat(1.0 / (OUT_OF_REACH * metre));
                row.least_share = share.min(L::splat(1.0)).store();
            }
        }
        for nth in 0..rows.len() {
            let Some((row, later)) = rows[nth..].split_first_mut() else { break };
            row.weigh::<L>(inverse_mass, ends);
            if nth >= locks {
                continue;
            }
            let (its_direction, its_levers) = row.load::<L>();
            for (nth, other) in (nth + 1..).zip(later) {
                let (direction, levers) = other.load::<L>();
                let coupling = direction.times(inverse_mass).dot(its_direction)
                    + levers[0].dot(WideCoordinates::load(&row.spins[0]))
                    + levers[1].dot(WideCoordinates::load(&row.spins[1]));
                let share = coupling * L::load(row.mass);
                other.direction = (direction - its_direction * share).store();
                for side in 0..2 {
                    other.levers[side] = (levers[side] - its_levers[side] * share).store();
                }
                if nth < locks {
                    other.position =
                        (L::load(other.position) - L::load(row.position) * share).store();
                }
            }
        }
    }

    #[inline(always)]
    fn weigh<L: Lanes>(&mut self, inverse_mass: D::WideVector<L>, ends: &Ends<D>) {
        let ((direction, levers), [first, second]) = (self.load::<L>(), &ends.inverse_masses);
        let spins = [first.cast::<L>().turn(levers[0]), second.cast::<L>().turn(levers[1])];
        let mut inv_effective_mass = direction.times(inverse_mass).dot(direction)
            + levers[0].dot(spins[0])
            + levers[1].dot(spins[1]);
        let (one, matters) = (L::splat(1.0), L::load(self.redundant_below).lt(inv_effective_mass));
        if ends.has_locks {
            // At the dead centre of a crank, no spin is fast enough to follow a pull. Damped least
            // squares (Wampler, 1986) gives up there, the sooner the further out the row is.
            let whole = direction.dot(direction).min(one) * L::load(ends.unlocked_inv_mass);
            inv_effective_mass = inv_effective_mass.max(whole * L::load(self.least_share));
        }
        self.mass = L::select(matters, one / inv_effective_mass, L::splat(0.0)).store();
        self.inv_effective_mass = inv_effective_mass.store();
        self.spins = [spins[0].store(), spins[1].store()];
    }

    #[inline(always)]
    fn load<L: Lanes>(&self) -> (D::WideVector<L>, [D::WideAngular<L>; 2]) {
        let [first, second] = &self.levers;
        (
            WideCoordinates::load(&self.direction),
            [WideCoordinates::load(first), WideCoordinates::load(second)],
        )
    }

    /// How fast the position grows, leaving out the kinematic speed.
    #[inline(always)]
    pub fn speed<L: Lanes>(&self, bodies: &BodyPair<D, L>) -> L {
        let (direction, levers) = self.load::<L>();
        bodies.relative().dot(direction)
            + (bodies.angular[1].dot(levers[1]) - bodies.angular[0].dot(levers[0]))
    }

    #[inline(always)]
    pub fn apply<L: Lanes>(&self, impulse: L, ends: &Ends<D>, bodies: &mut BodyPair<D, L>) {
        let linear = D::WideVector::<L>::load(&self.direction) * impulse;
        let [first, second] = &ends.inverse_masses;
        bodies.apply_impulse(&[first.inverse_mass, second.inverse_mass], linear);
        bodies.angular[0] = bodies.angular[0] - D::WideAngular::<L>::load(&self.spins[0]) * impulse;
        bodies.angular[1] = bodies.angular[1] + D::WideAngular::<L>::load(&self.spins[1]) * impulse;
    }
}

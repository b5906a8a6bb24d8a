//! The friction of eight manifolds, at their middles.

use super::row::{Rolling, Row};
use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::softness::shortening;
use crate::solver::twists::Twists;

pub struct Friction<D: Dim> {
    /// From each centre of mass to the middle.
    pub arms: [D::WideVector<F32x8>; 2],
    pub coefficient: F32x8,
    /// One for both tangents. With one each, friction at its limit would not point against the slip.
    pub mass: F32x8,
    /// Along each tangent.
    pub impulses: [F32x8; 2],
    /// About the normal.
    pub twist_mass: F32x8,
    pub twist_impulse: F32x8,
}

impl<D: Dim> Friction<D> {
    /// The impulse against sliding, as one vector.
    #[inline(always)]
    pub fn impulse<L: Lanes>(&self, row: &Row<D>) -> D::WideVector<L> {
        let [u, v] = D::wide_tangents::<L>(WideCoordinates::load(&row.normal));
        u * L::load(self.impulses[0]) + v * L::load(self.impulses[1])
    }

    /// The torque of an impulse at the middle, on each body.
    #[inline(always)]
    pub fn torques<L: Lanes>(&self, impulse: D::WideVector<L>) -> [D::WideAngular<L>; 2] {
        let [first, second] = &self.arms;
        [
            D::wide_cross::<L>(WideCoordinates::load(first), impulse),
            D::wide_cross::<L>(WideCoordinates::load(second), impulse),
        ]
    }

    /// Resists sliding. `drift` is the part of the slip that does not come from the bodies.
    #[inline(always)]
    pub fn solve_sliding<L: Lanes, const GROUNDED: bool>(
        &mut self,
        row: &Row<D>,
        bodies: &mut Twists<D, L, GROUNDED>,
        load: L,
        drift: Option<D::WideVector<L>>,
    ) {
        let ([first, second], [a, b]) = (&self.arms, bodies.angular);
        let mut slip = bodies.relative()
            + (D::wide_spin_at::<L>(b, WideCoordinates::load(second))
                - D::wide_spin_at::<L>(a, WideCoordinates::load(first)));
        if let Some(drift) = drift {
            slip = slip + drift;
        }
        let ([u, v], mass) =
            (D::wide_tangents::<L>(WideCoordinates::load(&row.normal)), L::load(self.mass));
        let (old, limit) = (
            [L::load(self.impulses[0]), L::load(self.impulses[1])],
            L::load(self.coefficient) * load,
        );
        let first = old[0] - mass * slip.dot(u);
        let change = if D::AXES == 2 {
            let first = first.min(limit).max(-limit);
            self.impulses[0] = first.store();
            u * (first - old[0])
        } else {
            let second = old[1] - mass * slip.dot(v);
            let scale = shortening(first * first + second * second, limit);
            self.impulses = [(first * scale).store(), (second * scale).store()];
            u * (first * scale - old[0]) + v * (second * scale - old[1])
        };
        row.apply(bodies, change, self.torques(change));
    }

    /// Resists twisting about the normal. `load` counts each point's by its distance from the middle.
    #[inline(always)]
    pub fn solve_twist<L: Lanes, const GROUNDED: bool>(
        &mut self,
        row: &Row<D>,
        bodies: &mut Twists<D, L, GROUNDED>,
        load: L,
    ) {
        let axis = D::wide_about::<L>(WideCoordinates::load(&row.normal));
        let (old, limit) = (L::load(self.twist_impulse), L::load(self.coefficient) * load);
        let speed = (bodies.angular[1] - bodies.angular[0]).dot(axis);
        let new = (old - L::load(self.twist_mass) * speed).min(limit).max(-limit);
        self.twist_impulse = new.store();
        row.spin(bodies, [axis * (new - old); 2]);
    }
}

impl<D: Dim> Rolling<D> {
    #[inline(always)]
    pub fn solve<L: Lanes, const GROUNDED: bool>(
        &mut self,
        row: &Row<D>,
        bodies: &mut Twists<D, L, GROUNDED>,
        load: L,
    ) {
        let (old, limit) =
            (D::WideAngular::<L>::load(&self.impulse), L::load(self.resistance) * load);
        let mut new = old - (bodies.angular[1] - bodies.angular[0]) * L::load(self.mass);
        match D::Angular::LEN {
            1 => *new.axis_mut(0) = new.axis(0).min(limit).max(-limit),
            _ => new = new * shortening(new.dot(new), limit),
        }
        self.impulse = new.store();
        row.spin(bodies, [new - old; 2]);
    }
}

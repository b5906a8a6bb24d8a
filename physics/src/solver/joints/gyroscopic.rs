//! The gyroscopic torque on a jointed body that spins fast.
//!
//! Applied after the pass, as a free body's is, it would jerk at the joint in every pass. The jerks
//! lose energy, and a gyroscope sags. So the torque at the start acts through the pass, like
//! gravity, and only what the implicit midpoint rule adds to that comes at the end.

use crate::bodies::{Flags, Geometry};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The most turn in a pass, in radians, for which the torque at the start is a fair guess.
const MAX_TURN: f32 = 0.3;

/// One body in one pass.
#[derive(Clone, Copy)]
pub struct Gyroscopic<D: Dim> {
    spin: D::Angular,
    /// To be added to the body's angular acceleration.
    pub acceleration: D::Angular,
}

impl<D: Dim> Gyroscopic<D> {
    pub fn new(
        geometry: &Geometry<D>,
        body: usize,
        spin: D::Angular,
        seconds: f32,
    ) -> Option<Self> {
        let (properties, rotation) = (&geometry.properties[body], geometry.rotations[body]);
        let applies = geometry.flags[body].has(Flags::PRECESSES)
            && properties.body_def.locks.free_rotation::<D>() == D::Angular::splat(1.0)
            && spin.length() * seconds < MAX_TURN;
        applies.then(|| {
            let local = D::rotate_angular(D::inverse(rotation), spin);
            let momentum = D::rotate_angular(rotation, D::apply_inertia(properties.inertia, local));
            let torque = D::Angular::from_fn(|axis| {
                let [a, b] = [1, 2].map(|ahead| (axis + ahead) % D::Angular::LEN);
                momentum.axis(a) * spin.axis(b) - momentum.axis(b) * spin.axis(a)
            });
            Self {
                spin,
                acceleration: D::apply_inertia(properties.inverse_inertia(rotation), torque),
            }
        })
    }

    /// The spin at the end of the pass, from the one that was `solved`. The body has yet to `turn`.
    pub fn correct(
        &self,
        geometry: &Geometry<D>,
        body: usize,
        solved: D::Angular,
        turn: D::Angular,
        seconds: f32,
    ) -> D::Angular {
        let without = solved - self.acceleration * seconds;
        let (mean, halfway) =
            ((self.spin + without) * 0.5, D::turned(geometry.rotations[body], turn * 0.5));
        without + (D::precess(mean, geometry.properties[body].inertia, halfway, seconds) - mean)
    }
}

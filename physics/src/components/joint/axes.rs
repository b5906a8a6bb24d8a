//! Each axis by itself, and what is built on that.

use std::f32::consts::TAU;

use super::component::Joint;
use crate::math::{Coordinates, D3};
use crate::shapes::Dim;
use crate::solver::{AxisMode, Drive, JointAxis};

impl<D: Dim> Joint<D> {
    /// What acts along an axis, all told. One that 2D lacks is locked.
    pub fn axis_mode(&self, axis: JointAxis) -> AxisMode {
        axis.coordinate::<D>().map_or(AxisMode::LOCKED, |coordinate| self.def.modes()[coordinate])
    }

    /// Gives an axis a mode of its own, or with `None` that of the joint's kind. The joint's
    /// limits, motor, spring and drive, where it has them, are laid over that.
    pub fn set_axis_mode(&mut self, axis: JointAxis, mode: impl Into<Option<AxisMode>>) {
        self.def_mut().set_own_mode(axis, mode.into());
    }

    /// With another [`axis_mode`](Self::axis_mode).
    #[must_use]
    pub fn with_axis_mode(mut self, axis: JointAxis, mode: AxisMode) -> Self {
        self.set_axis_mode(axis, mode);
        self
    }

    /// Drives the second anchor to a point of the first frame, with up to `max_force` along each
    /// axis that is not locked.
    pub fn set_target_position(&mut self, target: D::Vector, max_force: f32) {
        for (axis, target) in JointAxis::ALL.into_iter().zip(target.numbers()) {
            self.drive_axis(axis, Drive::new(target, max_force));
        }
    }

    /// Drives the second frame to a rotation in the first, with up to `max_torque` about each axis
    /// that is not locked.
    pub fn set_target_rotation(&mut self, target: D::Rotation, max_torque: f32) {
        let x = D::Vector::unit(0);
        let to = D::rotate(target, x);
        let across = D::cross(x, to);
        let angle = libm::atan2f(across.length(), to.dot(x));
        let swing = across.direction().unwrap_or(D::Angular::unit(D::Angular::LEN - 1)) * angle;
        let [qx, _, _, qw] = D::rotation_numbers(target);
        let twist = libm::atan2f(2.0 * qw * qx, qw * qw - qx * qx);

        let axes = &JointAxis::ALL[6 - D::Angular::LEN..];
        for (nth, &axis) in axes.iter().enumerate() {
            let mut target = if nth == 0 && D::AXES == 3 { twist } else { swing.axis(nth) };
            if nth == 0 {
                // The nearest way round, or the one between the limits.
                let near = match self.axis_mode(axis).limits {
                    Some([low, high]) if high - low <= TAU => 0.5 * (low + high),
                    _ if self.kind().is_angular() == Some(true) => self.position(),
                    _ => 0.0,
                };
                target += TAU * ((near - target) / TAU).round();
            }
            self.drive_axis(axis, Drive::new(target, max_torque));
        }
    }

    /// Takes every drive off the joint.
    pub fn clear_targets(&mut self) {
        if self.def.drive.is_some() || self.def.axes.iter().any(|(_, mode)| mode.drive.is_some()) {
            let def = self.def_mut();
            def.drive = None;
            def.axes.iter_mut().for_each(|(_, mode)| mode.drive = None);
        }
    }

    fn drive_axis(&mut self, axis: JointAxis, drive: Drive) {
        if self.axis_mode(axis).lock().is_none() {
            self.set_axis_mode(axis, self.def.own_mode(axis).unwrap_or_default().with_drive(drive));
        }
    }
}

impl Joint<D3> {
    /// Turns a wheel about its up, and holds it there. For steering of limited force, give
    /// [`JointAxis::AngularY`] a [`Drive`] instead.
    pub fn set_steering(&mut self, radians: f32) {
        self.set_axis_mode(JointAxis::AngularY, AxisMode::locked_at(radians));
    }

    /// How far the joint's axis may swing from where it joined, in radians: the larger of
    /// [`swing_limits`](Self::swing_limits).
    pub fn swing_limit(&self) -> Option<f32> {
        self.def.swing_limits.map(|[y, z]| crate::math::max(y, z))
    }

    /// Sets both [`swing_limits`](Self::swing_limits) alike.
    pub fn set_swing_limit(&mut self, radians: impl Into<Option<f32>>) {
        self.set_swing_limits(radians.into().map(|radians| [radians; 2]));
    }

    /// With a [`swing_limit`](Self::swing_limit), from 0 to π.
    #[must_use]
    pub fn with_swing_limit(self, radians: f32) -> Self {
        self.with_swing_limits(radians, radians)
    }

    /// How far the axis of a ball or general joint may swing about its y, and about its z. Between
    /// them the limit is an ellipse. [`Self::with_up`] says where y is.
    pub fn swing_limits(&self) -> Option<[f32; 2]> {
        self.def.swing_limits
    }

    /// Sets or clears [`swing_limits`](Self::swing_limits).
    pub fn set_swing_limits(&mut self, radians: impl Into<Option<[f32; 2]>>) {
        self.def_mut().swing_limits = radians.into();
    }

    /// With [`swing_limits`](Self::swing_limits), each from 0 to π.
    #[must_use]
    pub fn with_swing_limits(mut self, about_y: f32, about_z: f32) -> Self {
        self.set_swing_limits([about_y, about_z]);
        self
    }
}

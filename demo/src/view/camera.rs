//! Where the window looks from. A 2D scene lies in the plane z = 0, seen from +z.

use std::f32::consts::FRAC_PI_2;

use scree_physics::glam::camera::rh::proj::directx::{orthographic, perspective};
use scree_physics::glam::camera::rh::view::look_to_mat4;
use scree_physics::glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

/// From the top of the view to the bottom, in radians.
const FIELD_OF_VIEW: f32 = 0.8;
/// Short of straight up or down, where the view would flip.
const MAX_PITCH: f32 = FRAC_PI_2 - 0.02;
/// The nearest and furthest that is drawn, as multiples of the range.
const DEPTHS: [f32; 2] = [0.02, 200.0];

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub is_flat: bool,
    /// What it looks at, and turns about.
    pub target: Vec3,
    /// From the eye to the target.
    pub range: f32,
    yaw: f32,
    pitch: f32,
}

impl Camera {
    /// A view of the box from `low` to `high`, in a window `aspect` times as wide as it is tall.
    pub fn framing(is_flat: bool, [low, high]: [Vec3; 2], aspect: f32) -> Self {
        let half = (high - low) / 2.0;
        let (yaw, pitch) = if is_flat { (0.0, 0.0) } else { (0.5, -0.45) };
        let seen = if is_flat { 1.08 * half.y.max(half.x / aspect) } else { 0.95 * half.length() };
        let range = seen.max(1.0) / (FIELD_OF_VIEW / 2.0).tan();
        Self { is_flat, target: low + half, range, yaw, pitch }
    }

    /// Moves to `eye`, and looks along `forward` at whatever is as far off as the old target.
    pub fn place(&mut self, eye: Vec3, forward: Vec3) {
        if self.is_flat {
            self.target = eye;
            return;
        }
        let forward = forward.try_normalize().unwrap_or((self.target - eye).normalize_or(-Vec3::Z));
        self.yaw = (-forward.x).atan2(-forward.z);
        self.pitch = forward.y.asin().clamp(-MAX_PITCH, MAX_PITCH);
        self.range = eye.distance(self.target).max(1.0);
        self.target = eye + self.forward() * self.range;
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The level unit vector that leads so far to the right and ahead in the view, or zero.
    pub fn heading(&self, right: f32, ahead: f32) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::new(right, 0.0, -ahead).normalize_or_zero()
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.forward() * self.range
    }

    /// How far it sees above the target.
    pub fn half_height(&self) -> f32 {
        self.range * (FIELD_OF_VIEW / 2.0).tan()
    }

    pub fn to_screen(self, aspect: f32) -> Mat4 {
        let ([near, far], y) = (DEPTHS.map(|depth| depth * self.range), self.half_height());
        let lens = match self.is_flat {
            true => orthographic(-y * aspect, y * aspect, -y, y, near, far),
            false => perspective(FIELD_OF_VIEW, aspect, near, far),
        };
        lens * look_to_mat4(self.eye(), self.forward(), Vec3::Y)
    }

    /// The point that is as deep in the view as `level`, and seen at `place`: so many half heights
    /// right of and above the middle.
    pub fn point_at(&self, place: Vec2, level: Vec3) -> Vec3 {
        let beside_target =
            self.target + self.rotation() * (place * self.half_height()).extend(0.0);
        let depth = (level - self.eye()).dot(self.forward()) / self.range;
        if self.is_flat { beside_target } else { self.eye().lerp(beside_target, depth) }
    }

    /// Moves the scene with a pointer that has moved so many half heights.
    pub fn pan(&mut self, by: Vec2) {
        self.target = self.point_at(-by, self.target);
    }

    /// Turns the scene with such a pointer. A flat one can only be moved.
    pub fn orbit(&mut self, by: Vec2) {
        if self.is_flat {
            return self.pan(by);
        }
        self.yaw -= 2.0 * by.x;
        self.pitch = (self.pitch + 2.0 * by.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Magnifies by `factor`, keeping still what is seen at `place`.
    pub fn zoom(&mut self, factor: f32, place: Vec2) {
        let before = self.point_at(place, self.target);
        self.range = (self.range / factor).clamp(0.05, 1e6);
        self.target += before - self.point_at(place, self.target);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_drawn_where_it_was_pointed_at_even_after_a_zoom_there() {
        for is_flat in [true, false] {
            let mut camera = Camera::framing(is_flat, [Vec3::ZERO, Vec3::new(8.0, 6.0, 0.0)], 2.0);
            let place = Vec2::new(1.2, -0.4);
            let [anywhere, level] = [Vec3::X, camera.target].map(|at| camera.point_at(place, at));
            let is_at_place = |camera: &Camera, point| {
                let drawn = camera.to_screen(2.0).project_point3(point).truncate();
                drawn.distance(Vec2::new(0.6, -0.4)) < 1e-4
            };
            assert!(is_at_place(&camera, anywhere));
            camera.zoom(3.0, place);
            assert!(is_at_place(&camera, level));
        }
    }

    #[test]
    fn a_placed_camera_is_where_the_scene_put_it() {
        let mut camera = Camera::framing(false, [Vec3::ZERO, Vec3::ONE], 1.0);
        let (eye, forward) = (Vec3::new(3.0, 20.0, 60.0), Vec3::new(1.0, -0.5, -2.0));
        camera.place(eye, forward);
        assert!(camera.eye().distance(eye) < 1e-3);
        assert!(camera.forward().distance(forward.normalize()) < 1e-5);
    }
}

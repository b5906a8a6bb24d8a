//! What the window does differently in 2D and in 3D. It works in three axes throughout.

use scree_physics::generic::{Queries, QueryHit};
use scree_physics::glam::{Quat, Vec2, Vec3};
use scree_physics::{D2, D3, Dim, QueryFilter, Rot2};

use super::camera::Camera;

/// How near the pointer must come to a 2D body, in half heights of the view.
const POINTER_RADIUS: f32 = 0.015;

pub trait ViewDim: Dim {
    fn lift(vector: Self::Vector) -> Vec3;
    fn lower(vector: Vec3) -> Self::Vector;
    fn lift_spin(spin: Self::Angular) -> Vec3;
    fn quat(rotation: Self::Rotation) -> Quat;

    /// Fills `hits` with what is seen at `place`, nearest first, and says how many there are.
    fn seen_at(
        place: Vec2,
        camera: &Camera,
        queries: &Queries<Self>,
        hits: &mut [QueryHit<Self>],
    ) -> usize;
}

impl ViewDim for D2 {
    fn lift(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }

    fn lower(vector: Vec3) -> Vec2 {
        vector.truncate()
    }

    fn lift_spin(spin: f32) -> Vec3 {
        Vec3::Z * spin
    }

    fn quat(rotation: Rot2) -> Quat {
        Quat::from_rotation_arc_2d(Vec2::X, Vec2::new(rotation.cos(), rotation.sin()))
    }

    fn seen_at(
        place: Vec2,
        camera: &Camera,
        queries: &Queries<Self>,
        hits: &mut [QueryHit<Self>],
    ) -> usize {
        let point = camera.point_at(place, camera.target).truncate();
        let radius = POINTER_RADIUS * camera.half_height();
        queries.overlap_ball(point, radius, QueryFilter::SOLID.with_sensors(true), hits)
    }
}

impl ViewDim for D3 {
    fn lift(vector: Vec3) -> Vec3 {
        vector
    }

    fn lower(vector: Vec3) -> Vec3 {
        vector
    }

    fn lift_spin(spin: Vec3) -> Vec3 {
        spin
    }

    fn quat(rotation: Quat) -> Quat {
        rotation
    }

    fn seen_at(
        place: Vec2,
        camera: &Camera,
        queries: &Queries<Self>,
        hits: &mut [QueryHit<Self>],
    ) -> usize {
        let direction = camera.point_at(place, camera.target) - camera.eye();
        queries.raycast_all(
            camera.eye(),
            direction,
            f32::INFINITY,
            QueryFilter::SOLID.with_sensors(true),
            hits,
        )
    }
}

//! Dragging a body with the pointer.

use scree_physics::generic::{Bodies, BodiesMut, Queries, QueryHit};
use scree_physics::glam::{Vec2, Vec3};
use scree_physics::scheduler::prelude::*;
use scree_physics::{BodyKind, PhysicsTime, PhysicsUserGroup};

use super::camera::Camera;
use super::dimension::ViewDim;

/// How fast a held point closes on the pointer, as a share of the gap each second.
const PULL: f32 = 12.0;
/// The share of its wrong velocity that a held point loses in a pass. A push at a corner moves it
/// some four times as much as a push at the centre, so more would overshoot.
const GRIP: f32 = 0.25;
/// How fast a held body stops spinning, per second.
const SPIN_DAMPING: f32 = 6.0;

/// A resource, for as long as a body is held.
#[derive(Clone, Copy)]
pub struct Grab {
    pub entity: Entity,
    /// The point that is held, in the body's own frame.
    pub handle: Vec3,
    /// Where the pointer wants it.
    pub goal: Vec3,
}

impl Grab {
    /// Takes the nearest dynamic body that is seen at `place`, through any wall.
    pub fn at<D: ViewDim>(
        place: Vec2,
        camera: &Camera,
        queries: &Queries<D>,
        bodies: &Bodies<D>,
    ) -> Option<Self> {
        let mut hits = [QueryHit::default(); 8];
        let count = D::seen_at(place, camera, queries, &mut hits);
        hits.iter().take(count).find_map(|hit| {
            let body = bodies.get(hit.entity).filter(|body| body.kind() == BodyKind::Dynamic)?;
            let goal = camera.point_at(place, D::lift(hit.point));
            let handle =
                D::quat(body.transform().rotation).inverse() * (goal - D::lift(body.position()));
            Some(Self { entity: hit.entity, handle, goal })
        })
    }
}

/// Pulls the held point towards the pointer.
#[system(group = PhysicsUserGroup, last, requires = Grab)]
pub fn drag<D: ViewDim>(grab: Res<Grab>, time: Res<PhysicsTime>, mut bodies: BodiesMut<D>) {
    let Some(mut body) = bodies.get_mut(grab.entity) else { return };
    let point = body.transform().transform_point(D::lower(grab.handle));
    let wanted = (D::lower(grab.goal) - point) * PULL.min(0.5 / time.delta());
    body.set_angular_velocity(body.angular_velocity() / (1.0 + SPIN_DAMPING * time.delta()));
    body.apply_impulse_at((wanted - body.velocity_at(point)) * (GRIP * body.mass()), point);
}

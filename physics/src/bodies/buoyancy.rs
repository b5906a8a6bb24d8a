//! What water does to the bodies in it.
//!
//! Buoyancy is a spring that is sampled once in a pass, and for a light body it is too stiff for
//! that. Such a body gets implicit damping in proportion, which leaves its depth at rest exact.

use smallvec::SmallVec;

use super::{BodyView, Changes, Flags, Geometry, StepParams};
use crate::math::{Aabb, Coordinates, F32x8, Pose, max};
use crate::shapes::{
    BoxTree, Dim, Placed, Shape, Start, Submersion, raycast, separation, submersion,
};

/// The square of the angle, in radians, through which a body may bob in a pass without help.
const STABLE: f32 = 0.25;
/// The damping for what is beyond that, over what would close the gap to rest in one pass. More than
/// that keeps a light body from leaping out.
const OVERDAMPING: f32 = 3.0;

/// The bodies that hold water, by place.
#[derive(Clone, Debug, Default)]
pub struct Waters<D: Dim> {
    /// Lowest index first.
    volumes: Vec<usize>,
    /// The velocity of each one's body.
    velocities: Vec<D::Vector>,
    /// Of their places in those lists.
    tree: BoxTree<D>,
    boxes: Vec<(Aabb<D>, u32)>,
}

/// What the water does to one body in a pass.
#[derive(Clone, Copy, Default)]
pub struct Buoyancy<D: Dim> {
    /// With the pull of the flow.
    pub force: D::Vector,
    pub torque: D::Angular,
    /// Of the velocity and the spin, per second.
    pub damping: f32,
    /// The square of the fastest rate at which it bobs or rocks, over gravity: about one over its draught.
    pub stiffness: f32,
}

impl<D: Dim> Waters<D> {
    pub fn is_empty(&self) -> bool {
        self.volumes.is_empty()
    }

    /// Follows the volumes that have changed or moved, and wakes what is in those that move.
    pub fn update(&mut self, bodies: BodyView<D>, changes: &mut Changes<D>) {
        let BodyView { geometry, motion } = bodies;
        let mut changed = std::mem::take(&mut changes.waters);
        if changed {
            self.volumes.clear();
            self.volumes
                .extend((0..geometry.len()).filter(|&body| geometry.flags[body].has(Flags::WATER)));
            self.boxes.clear();
            self.boxes.extend(self.volumes.iter().map(|&body| geometry.aabb(body)).zip(0..));
        }
        self.velocities.clear();
        for (&body, (aabb, _)) in self.volumes.iter().zip(&mut self.boxes) {
            self.velocities.push(motion.velocity(body));
            if geometry.flags[body].has(Flags::MOVING) {
                let now = geometry.aabb(body);
                changed |= std::mem::replace(aabb, now) != now;
                if motion.is_moving(body) {
                    changes.wake_around(now);
                }
            }
        }
        if changed {
            self.tree.rebuild(&self.boxes);
        }
    }

    /// For a body of this `mass` whose centre is at `pose`, where this is the `gravity`.
    pub fn act_on(
        &self,
        geometry: &Geometry<D>,
        (body, mass): (usize, f32),
        pose: Pose<D>,
        gravity: D::Vector,
        params: &StepParams,
    ) -> Option<Buoyancy<D>> {
        let mut near = SmallVec::<[usize; 8]>::new();
        let region = Aabb::of_ball(pose.position, geometry.radius(body));
        self.tree.overlapping(F32x8::ZERO, &region, |nth| {
            let volume = self.volumes[nth as usize];
            if volume != body && !geometry.ignore_each_other(body, volume) {
                near.push(nth as usize);
            }
        });
        if near.is_empty() {
            return None;
        }
        near.sort_unstable();

        let (properties, origin) = (&*geometry.properties[body], geometry.origin_at(body, pose));
        let up = (-gravity).direction().unwrap_or(params.up::<D>());
        let (inverse_mass, inverse_inertia) =
            (1.0 / mass, properties.inverse_inertia(pose.rotation));
        // The acceleration of a point along `up`, for a unit force there.
        let mobility = |point: D::Vector| {
            let lever = D::cross(point - pose.position, up);
            inverse_mass + lever.dot(D::apply_inertia(inverse_inertia, lever))
        };
        let turning = (0..D::Angular::LEN)
            .map(|axis| D::inertia_column(inverse_inertia, axis).axis(axis))
            .fold(0.0, max);

        let (mut sum, mut stiffness, mut drift) = (None::<Buoyancy<D>>, 0.0, D::Vector::ZERO);
        for (_, part) in properties.solid_parts() {
            let placed = part.placed(&origin);
            let middle = placed.pose.point(part.shape.centroid());
            // Of volumes that overlap or adjoin, the one with the highest surface holds the part.
            let mut best: Option<(f32, usize, Submersion<D>)> = None;
            for (nth, volume) in near.iter().map(|&nth| (nth, self.volumes[nth])) {
                for basin in geometry.properties[volume].parts().iter().filter(|it| it.sensor) {
                    let shape = basin.placed(&geometry.origin(volume));
                    if params.collides(part.layer.index(), basin.layer.index())
                        && let Some(surface) = surface_over(middle, up, shape)
                        && best.is_none_or(|(height, ..)| surface.dot(up) > height)
                        && let Some(wet) = submersion(placed, surface, up, mobility)
                        && holds(shape, middle + up * (wet.centre - middle).dot(up), params)
                    {
                        best = Some((surface.dot(up), nth, wet));
                    }
                }
            }
            let Some((_, nth, wet)) = best else { continue };
            let volume = self.volumes[nth];
            let Some(water) = geometry.properties[volume].collider_def.water else { continue };
            let (displaced, arm) = (water.density * wet.volume, wet.centre - pose.position);
            let flow = D::rotate(geometry.rotations[volume], water.flow) + self.velocities[nth];
            let sum = sum.get_or_insert_default();
            sum.force += (flow * water.drag - gravity) * displaced;
            sum.torque += D::cross(arm, gravity * -displaced);
            sum.damping += water.drag * displaced * inverse_mass;
            drift = flow;
            stiffness += water.density * wet.waterplane + displaced * arm.length() * turning;
        }
        let excess = stiffness * gravity.length() * params.seconds - STABLE / params.seconds;
        let extra = OVERDAMPING * max(excess, 0.0);
        sum.map(|Buoyancy { force, torque, damping, .. }| Buoyancy {
            force: force + drift * (extra * mass),
            torque,
            damping: damping + extra,
            stiffness,
        })
    }
}

/// Where the line along `up` through `point` leaves a volume at the top.
fn surface_over<D: Dim>(point: D::Vector, up: D::Vector, volume: Placed<D>) -> Option<D::Vector> {
    let extreme = |way: D::Vector| {
        volume.pose.point(volume.shape.support(D::unrotate(volume.pose.rotation, way)))
    };
    let (top, bottom) = (extreme(up), extreme(-up));
    let depth = (top - bottom).dot(up);
    // From well above, so that rounding cannot put the start inside.
    let start = point + up * ((top - point).dot(up) + 0.125 * depth);
    raycast(start, up * (-2.0 * depth), volume, Start::Ignore).map(|hit| hit.point)
}

fn holds<D: Dim>(volume: Placed<D>, point: D::Vector, params: &StepParams) -> bool {
    let point = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(point) };
    separation(point, volume, params.widest_margin()).is_some()
}

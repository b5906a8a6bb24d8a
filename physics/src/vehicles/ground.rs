//! Finding what wheels stand on.

use super::wheel::Wheel;
use crate::bodies::{Flags, Geometry, MixRule, Motion, StepParams};
use crate::contacts::LANDING_COSINE;
use crate::map::Map;
use crate::math::{Aabb, Coordinates, Pose, with_lanes};
use crate::shapes::{Dim, Hit, ParallelRays};

/// The cosine between a wheel's up and the ground's normal, below which that is a wall.
const STEEPEST: f32 = 0.2;
/// What the search of the map is widened by, in metres: its tests round otherwise than a ray's.
const SLACK: f32 = 0.01;

/// All that vehicles read.
#[derive(Clone, Copy)]
pub struct Scenery<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
}

/// One wheel's ray. It starts at the top of the wheel, so as to find ground which that has sunk into.
pub struct Probe<D: Dim> {
    top: D::Vector,
    length: f32,
    pub ground: Option<Ground<D>>,
}

/// Where a ray meets a part of a body.
#[derive(Clone, Copy)]
pub struct Ground<D: Dim> {
    pub body: usize,
    pub part: usize,
    pub hit: Hit<D>,
}

impl<D: Dim> Probe<D> {
    /// How far the ground lifts the wheel from hanging free, were there no end to its travel.
    pub fn compression(&self) -> f32 {
        self.ground.map_or(0.0, |ground| self.length * (1.0 - ground.hit.fraction))
    }
}

impl<D: Dim> Scenery<'_, D> {
    /// Finds for each wheel the first thing below that `body` would collide with. All of them share
    /// one search of the map.
    pub(super) fn cast(
        &self,
        (body, origin): (usize, &Pose<D>),
        wheels: &[Wheel<D>],
        up: D::Vector,
        probes: &mut Vec<Probe<D>>,
    ) {
        let Self { map, params, .. } = *self;
        let (mut region, axes) = (Aabb::<D>::empty(), D::axes(origin.rotation));
        probes.clear();
        for &Wheel { position, radius, travel, .. } in wheels {
            let arm = (1..D::AXES).fold(axes[0] * position.axis(0), |sum, axis| {
                sum + axes[axis] * position.axis(axis)
            });
            let (top, length) =
                (origin.position + arm + up * (travel + radius), travel + 2.0 * radius);
            region = region.union(&Aabb { low: top, high: top }.swept(up * -length));
            probes.push(Probe { top, length, ground: None });
        }
        if probes.is_empty() {
            return;
        }
        let region = region.grown(SLACK * params.metre);
        let test: &mut dyn FnMut(u32) = &mut |other| {
            if other as usize != body {
                self.cast_at([body, other as usize], &region, up, probes);
            }
        };
        map.surfaces.iter().for_each(|&surface| test(surface));
        with_lanes!(params.isa, |lanes| {
            map.statics(lanes, &region, &mut *test);
            map.sleepers(lanes, &region, &mut *test);
            map.awake(lanes, &region, &mut *test);
        });
        for probe in probes {
            probe.ground.take_if(|ground| ground.hit.normal.dot(up) <= STEEPEST);
        }
    }

    fn cast_at(
        &self,
        [body, other]: [usize; 2],
        region: &Aabb<D>,
        up: D::Vector,
        probes: &mut [Probe<D>],
    ) {
        let Self { geometry, params, .. } = *self;
        if geometry.ignore_each_other(body, other) || geometry.joint_disables_collision(body, other)
        {
            return;
        }
        let (origin, layer) = (geometry.origin(other), geometry.flags[body].layer());
        geometry.properties[other].parts_near(
            &origin,
            || *region,
            |index, part| {
                if part.sensor || !params.collides(layer, part.layer.index()) {
                    return;
                }
                let placed = part.placed(&origin);
                let rays = ParallelRays::new(-up, placed);
                let is_solid = |hit: &Hit<D>| {
                    !part.one_way
                        || hit.normal.dot(params.top::<D>(placed.pose.rotation)) > LANDING_COSINE
                };
                for probe in probes.iter_mut() {
                    let Some(hit) = rays.cast(probe.top, probe.length).filter(is_solid) else {
                        continue;
                    };
                    // The map gives its bodies in no order, so a tie goes by index.
                    let rank = (hit.fraction, other, index);
                    if probe.ground.is_none_or(|it| rank < (it.hit.fraction, it.body, it.part)) {
                        probe.ground = Some(Ground { body: other, part: index, hit });
                    }
                }
            },
        );
    }

    /// The friction of a tyre on the ground, and the velocity of the surface there, a conveyor's
    /// included.
    #[inline]
    pub(super) fn surface(&self, ground: &Ground<D>, tyre_friction: f32) -> (f32, D::Vector) {
        let (Self { geometry, motion, .. }, Ground { body, hit, .. }) = (*self, *ground);
        let part = &geometry.properties[body].parts()[ground.part];
        let material = part.material(part.material_number(hit.element));
        let mut velocity = D::Vector::ZERO;
        if geometry.flags[body].has(Flags::MOVING) {
            velocity = motion.velocity(body)
                + D::spin_at(motion.spin(body), hit.point - geometry.centre(body));
        }
        if material.surface_velocity != D::Vector::ZERO {
            let rotation = part.placed(&geometry.origin(body)).pose.rotation;
            let belt = D::rotate(rotation, material.surface_velocity);
            velocity += belt - hit.normal * belt.dot(hit.normal);
        }
        let rule = part.friction_mix.unwrap_or(MixRule::GeometricMean);
        (rule.apply(tyre_friction, material.friction), velocity)
    }

    /// What an impulse on dynamic ground adds to its velocity at that point.
    pub(super) fn response(&self, ground: &Ground<D>) -> impl Fn(D::Vector) -> D::Vector + use<D> {
        let (geometry, properties) = (self.geometry, &self.geometry.properties[ground.body]);
        let (arm, inv_mass) =
            (ground.hit.point - geometry.centre(ground.body), properties.inverse_masses());
        let inv_inertia = properties.inverse_inertia(geometry.rotations[ground.body]);
        move |impulse| {
            let spin = D::apply_inertia(inv_inertia, D::cross(arm, impulse));
            impulse.times(inv_mass) + D::spin_at(spin, arm)
        }
    }
}

//! Putting a vehicle into a lane of a batch, and taking its results out.

use itertools::izip;

use super::batch::{Batch, Bodies, Wheels};
use super::component::{Make, Vehicle};
use super::ground::{Probe, Scenery};
use super::wheel::{Wheel, WheelContact};
use crate::bodies::{Flags, ForceDuration, ForceFields};
use crate::components::Transform;
use crate::math::{Coordinates, F32x8, LANES, WideCoordinates, max, min, prefetch};
use crate::shapes::Dim;

/// The share of its part of the body's mass that a wheel is taken to have.
const WHEEL_MASS: f32 = 1.0 / 12.0;

impl<D: Dim> Vehicle<D> {
    /// Asks for the wheels, which each vehicle keeps somewhere else.
    #[inline]
    pub(super) fn prefetch(&self) {
        for (wheel, state) in self.wheels.iter().zip(&self.states) {
            prefetch(Some(wheel));
            prefetch(Some(&state.spin));
            prefetch(Some(&state.contact));
        }
    }

    /// Casts the wheels, and fills a lane. Tells whether any stands on something dynamic.
    pub(super) fn pack(
        &mut self,
        body: usize,
        (scenery, fields): (&Scenery<D>, &ForceFields<D>),
        (batch, lane): (&mut Batch<D>, usize),
        probes: &mut Vec<Probe<D>>,
    ) -> bool {
        let (Scenery { geometry, motion, params, .. }, lane) = (*scenery, lane % LANES);
        let (origin, centre) = (geometry.origin(body), geometry.centre(body));
        let make = &self.make();
        let [forward, up] = make.axes;
        let (forward, up) = (D::rotate(origin.rotation, forward), D::rotate(origin.rotation, up));
        let bodies = &mut batch.bodies;
        pack_body(body, scenery, fields, bodies, lane);
        bodies.forward.set_lane(lane, forward);
        bodies.up.set_lane(lane, up);
        bodies.top_speed.0[lane] = self.top_speed * params.metre;
        bodies.is_new.0[lane] = f32::from(self.last_controls == 0);

        let wheels = batch.make_room(self.wheels.len());
        scenery.cast((body, &origin), &self.wheels, up, probes);
        let count = self.wheels.len() as f32;
        let share = geometry.properties[body].mass / count;
        let (mut ground_velocity, mut touching, mut is_borne) = (D::Vector::ZERO, 0.0, false);
        for (nth, (probe, to)) in probes.iter().zip(&mut *wheels).enumerate() {
            let wheel = &self.wheels[nth];
            self.pack_wheel(wheel, (make, share, params.seconds), to, lane);
            let state = &mut self.states[nth];
            (to.rolling.spin.0[lane], to.rolling.angle.0[lane]) = (state.spin, state.angle);
            state.compression = min(probe.compression(), wheel.travel);
            let Some(ground) = &probe.ground else {
                state.contact = None;
                continue;
            };
            let (hit, (friction, velocity)) = (ground.hit, scenery.surface(ground, wheel.friction));
            let force = state.contact.as_ref().map_or(D::Vector::ZERO, |last| last.force);
            to.suspension.compression.0[lane] = probe.compression();
            to.tyres.friction.0[lane] = friction;
            to.contact.normal.set_lane(lane, hit.normal);
            to.contact.arm.set_lane(lane, hit.point - centre);
            to.contact.velocity.set_lane(lane, velocity);
            to.contact.force.set_lane(lane, force);
            if geometry.flags[ground.body].has(Flags::DYNAMIC) {
                // It may have every wheel on it.
                let response = scenery.response(ground);
                for (axis, column) in to.contact.response[..D::AXES].iter_mut().enumerate() {
                    column.set_lane(lane, response(D::Vector::unit(axis) * count));
                }
                is_borne = true;
            }
            (ground_velocity, touching) = (ground_velocity + velocity, touching + 1.0);
            state.contact = Some(WheelContact {
                entity: geometry.entities[ground.body],
                part: ground.part,
                point: hit.point,
                normal: hit.normal,
                load: 0.0,
                force,
                forward_slip: 0.0,
                side_slip: 0.0,
            });
        }
        self.pack_anti_roll(wheels, lane, params.seconds);
        self.speed = (motion.velocity(body) - ground_velocity / max(touching, 1.0)).dot(forward);
        is_borne
    }

    /// What follows from a wheel's make and the controls. `share` is its part of the body's mass.
    #[inline]
    fn pack_wheel(
        &self,
        wheel: &Wheel<D>,
        (make, share, seconds): (&Make<D>, f32, f32),
        Wheels { rolling, suspension, tyres, .. }: &mut Wheels<D>,
        lane: usize,
    ) {
        let (radius, spring) = (wheel.radius, wheel.suspension.coefficients());
        if D::AXES == 3 && wheel.max_steering != 0.0 {
            let ([forward, up], place) = (make.axes, wheel.position - make.pivot);
            let (ahead, aside) = (place.dot(forward), place.dot(D::spin_at(D::about(up), forward)));
            rolling.steering.0[lane] = self.steering * wheel.max_steering;
            rolling.offset.0[lane] = if ahead.abs() < radius { 0.0 } else { aside / ahead };
        }
        rolling.torque.0[lane] = self.throttle * wheel.drive_torque;
        rolling.peak_slip.0[lane] = wheel.peak_slip;
        suspension.travel.0[lane] = wheel.travel;
        suspension.stiffness.0[lane] = spring.stiffness + spring.stiffness_per_mass * share;
        suspension.damping.0[lane] = spring.damping + spring.damping_per_mass * share;
        // An infinite torque times a control at zero is none.
        let braking =
            |control: f32, torque: f32| if control > 0.0 { control * torque } else { 0.0 };
        let brake = braking(self.brake, wheel.brake_torque)
            + braking(self.handbrake, wheel.handbrake_torque);
        tyres.brake.0[lane] = brake * seconds;
        tyres.radius.0[lane] = radius;
        tyres.inertia.0[lane] = wheel.inertia.unwrap_or(0.5 * WHEEL_MASS * share * radius * radius);
    }

    fn pack_anti_roll(&self, wheels: &mut [Wheels<D>], lane: usize, seconds: f32) {
        for bar in &self.anti_roll_bars {
            let [a, b] = bar.wheels;
            for (own, other) in [(a, b), (b, a)] {
                let difference = self.states[own].compression - self.states[other].compression;
                let suspension = &mut wheels[own].suspension;
                suspension.preload.0[lane] += bar.stiffness * difference * seconds;
                // Implicitly, as if the other wheel moved the opposite way.
                suspension.drag.0[lane] += 2.0 * bar.stiffness * seconds * seconds;
            }
        }
    }

    /// Takes each wheel's state from a lane that has been solved.
    pub(super) fn unpack(&mut self, batch: &Batch<D>, lane: usize) {
        let ([forward, up], of) = (self.make().axes, |lanes: &F32x8| lanes.0[lane % LANES]);
        let rotation =
            |axis, [sine, cosine]: &[F32x8; 2]| D::rotation_about(axis, of(sine), of(cosine));
        for (wheel, state, Wheels { rolling, contact: solved, .. }) in
            izip!(&self.wheels, &mut self.states, batch.wheels())
        {
            (state.steering, state.angle) = (of(&rolling.steering), of(&rolling.angle));
            state.spin = of(&rolling.spin);
            let mut turned = rotation(D::cross(up, forward), &rolling.half_angle);
            if state.steering != 0.0 {
                turned = D::compose(rotation(D::about(up), &rolling.half_steering), turned);
            }
            let position = wheel.position + up * state.compression;
            state.pose = Transform { position, rotation: turned };
            if let Some(contact) = &mut state.contact {
                (contact.load, contact.force) = (of(&solved.load), solved.force.lane(lane % LANES));
                (contact.forward_slip, contact.side_slip) =
                    (of(&solved.slips[0]), of(&solved.slips[1]));
            }
        }
    }
}

/// A body's motion and mass, and what gravity and the forces that the game holds do to it.
#[inline]
fn pack_body<D: Dim>(
    body: usize,
    &Scenery { geometry, motion, params, .. }: &Scenery<D>,
    fields: &ForceFields<D>,
    to: &mut Bodies<D>,
    lane: usize,
) {
    let properties = &*geometry.properties[body];
    let inv_inertia = properties.inverse_inertia(geometry.rotations[body]);
    let mut linear = fields.gravity_at(geometry.centre(body)) * properties.body_def.gravity_scale;
    let mut angular = D::Angular::ZERO;
    for duration in ForceDuration::ALL {
        if let Some([force, torque]) = motion.forces.get(duration, body) {
            linear += force.get::<D::Vector>() * properties.inverse_mass;
            angular += D::apply_inertia(inv_inertia, torque.get());
        }
    }
    let (gain, spin_gain) = properties.allowed(linear * params.seconds, angular * params.seconds);
    to.velocity.set_lane(lane, motion.velocity(body));
    to.spin.set_lane(lane, motion.spin(body));
    to.gain.set_lane(lane, gain);
    to.spin_gain.set_lane(lane, spin_gain);
    to.inv_mass.set_lane(lane, properties.inverse_masses());
    for (axis, column) in to.inv_inertia[..D::Angular::LEN].iter_mut().enumerate() {
        column.set_lane(lane, D::inertia_column(inv_inertia, axis));
    }
}

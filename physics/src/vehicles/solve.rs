//! One vehicle's pass.

use std::f32::consts::TAU;

use super::component::Vehicle;
use super::ground::Scenery;
use super::tyre::Tyre;
use super::wheel::{Wheel, WheelContact};
use crate::bodies::Flags;
use crate::components::Transform;
use crate::math::{Coordinates, clamp, max, min};
use crate::shapes::Dim;

/// Sweeps over the wheels. They start from the last pass's forces, so few are needed.
const SWEEPS: usize = 3;
/// The share of its part of the body's mass that a wheel is taken to have.
const WHEEL_MASS: f32 = 1.0 / 12.0;
/// The share of the top speed over which the drive fades.
const FADE: f32 = 0.05;
/// The share of its depth by which a wheel that is past the end of its travel is lifted in a pass.
const LIFT: f32 = 0.2;

/// One direction at one contact.
#[derive(Clone, Copy)]
struct Row<D: Dim> {
    direction: D::Vector,
    lever: D::Angular,
    /// What a unit of impulse adds to the body's spin.
    spin: D::Angular,
    /// The ground's speed, if the impulse were zero.
    ground_speed: f32,
    /// What a unit of impulse adds to the speed over the ground: in all, and through the ground.
    inv_mass: f32,
    ground_inv_mass: f32,
    impulse: f32,
}

/// A wheel on the ground.
pub struct Support<D: Dim> {
    wheel: usize,
    /// Along the normal, forwards, and to the left.
    rows: [Row<D>; 3],
    tyre: Tyre,
    /// The suspension's impulse if it did not move, and what each unit of speed takes off that.
    preload: f32,
    drag: f32,
    /// The least speed along the normal that the end of the travel allows.
    least_speed: f32,
}

/// The vehicle's body, as it will move at the end of the pass.
struct Chassis<D: Dim> {
    velocity: D::Vector,
    spin: D::Angular,
    inv_mass: D::Vector,
}

impl<D: Dim> Chassis<D> {
    /// Its speed over the ground along a row, but for the row's own impulse.
    fn free_speed(&self, row: &Row<D>) -> f32 {
        let own = self.velocity.dot(row.direction) + self.spin.dot(row.lever);
        own - row.ground_speed - row.impulse * (row.inv_mass - row.ground_inv_mass)
    }

    fn set_impulse(&mut self, row: &mut Row<D>, impulse: f32) {
        let change = impulse - std::mem::replace(&mut row.impulse, impulse);
        self.velocity += row.direction.times(self.inv_mass) * change;
        self.spin += row.spin * change;
    }
}

impl<D: Dim> Vehicle<D> {
    /// Works out each wheel's force and state. `acceleration` is what else acts on the body.
    pub(super) fn step(
        &mut self,
        body: usize,
        acceleration: (D::Vector, D::Angular),
        scenery: &Scenery<D>,
        supports: &mut Vec<Support<D>>,
    ) {
        let Scenery { geometry, motion, params, .. } = *scenery;
        let Some(axes) = self.unit_axes() else { return };
        let (properties, seconds) = (&*geometry.properties[body], params.seconds);
        let (gain, spin_gain) =
            properties.allowed(acceleration.0 * seconds, acceleration.1 * seconds);
        let mut chassis = Chassis::<D> {
            velocity: motion.velocity(body) + gain,
            spin: motion.spin(body) + spin_gain,
            inv_mass: properties.inverse_masses(),
        };
        self.steer(axes);
        self.find_supports(body, axes, scenery, &mut chassis, supports);
        self.add_anti_roll(supports, seconds);

        for _ in 0..SWEEPS {
            for Support { rows: [normal, ..], preload, drag, least_speed, .. } in
                supports.iter_mut()
            {
                let speed = chassis.free_speed(normal);
                let spring = (*preload - *drag * speed) / (1.0 + *drag * normal.inv_mass);
                let stop = if normal.inv_mass > 0.0 {
                    (*least_speed - speed) / normal.inv_mass
                } else {
                    0.0
                };
                chassis.set_impulse(normal, max(max(spring, stop), 0.0));
            }
            for Support { wheel, rows: [normal, forward, side], tyre, .. } in supports.iter_mut() {
                let velocity = [chassis.free_speed(forward), chassis.free_speed(side)];
                let ([along, across], spin) = tyre.solve(velocity, normal.impulse);
                chassis.set_impulse(forward, along);
                chassis.set_impulse(side, across);
                self.states[*wheel].spin = spin;
            }
        }

        for Support { wheel, rows, tyre, .. } in supports.iter() {
            let state = &mut self.states[*wheel];
            let Some(contact) = &mut state.contact else { continue };
            let speed = |row: &Row<D>| chassis.free_speed(row) + row.impulse * row.inv_mass;
            contact.load = rows[0].impulse / seconds;
            contact.force = rows
                .iter()
                .fold(D::Vector::ZERO, |sum, row| sum + row.direction * (row.impulse / seconds));
            (contact.forward_slip, contact.side_slip) =
                (speed(&rows[1]) - state.spin * tyre.radius, speed(&rows[2]));
        }
        self.pose_wheels(axes, seconds);
    }

    /// Turns each wheel so that all roll about one point, level with those that do not steer
    /// (Ackermann's geometry).
    fn steer(&mut self, [forward, up]: [D::Vector; 2]) {
        let mean = |wanted: fn(&Wheel<D>) -> bool| {
            let wheels = self.wheels.iter().filter(|wheel| wanted(wheel));
            let (sum, count) = wheels.fold((D::Vector::ZERO, 0.0), |(sum, count), wheel| {
                (sum + wheel.position, count + 1.0)
            });
            (count > 0.0).then(|| sum / count)
        };
        let pivot =
            mean(|wheel| wheel.max_steering == 0.0).or_else(|| mean(|_| true)).unwrap_or_default();
        let left = D::spin_at(D::about(up), forward);
        for (wheel, state) in self.wheels.iter().zip(&mut self.states) {
            let (angle, place) = (self.steering * wheel.max_steering, wheel.position - pivot);
            let ahead = place.dot(forward);
            state.steering = if D::AXES == 2 {
                0.0
            } else if angle == 0.0 || ahead.abs() < wheel.radius {
                angle
            } else {
                let (sin, cos) = libm::sincosf(angle);
                libm::atan2f(sin, max(cos - sin * place.dot(left) / ahead, 0.0))
            };
        }
    }

    /// Casts each wheel, and starts those that find ground from their last forces.
    fn find_supports(
        &mut self,
        body: usize,
        axes: [D::Vector; 2],
        scenery: &Scenery<D>,
        chassis: &mut Chassis<D>,
        supports: &mut Vec<Support<D>>,
    ) {
        let Scenery { geometry, motion, params, .. } = *scenery;
        let (properties, origin, seconds) =
            (&*geometry.properties[body], geometry.origin(body), params.seconds);
        let [forward, up] = axes.map(|axis| D::rotate(origin.rotation, axis));
        let (inv_inertia, centre) =
            (properties.inverse_inertia(origin.rotation), geometry.centre(body));
        let count = self.wheels.len() as f32;
        let mut ground_velocity = D::Vector::ZERO;
        supports.clear();
        for nth in 0..self.wheels.len() {
            let (wheel, share) = (&self.wheels[nth], properties.mass / count);
            let mut tyre = self.tyre(nth, share, seconds, params.metre);
            let state = &mut self.states[nth];
            let last = state.contact.take();
            // From the top of the wheel, so that ground which it has sunk into is still found.
            let reach = wheel.travel + wheel.radius;
            let top = origin.point(wheel.position) + up * reach;
            let Some((ground, hit)) = scenery.cast(body, top, up, reach + wheel.radius) else {
                (state.compression, state.spin) = (0.0, tyre.spin_aloft());
                continue;
            };
            let (normal, compression) = (hit.normal, reach + wheel.radius - hit.distance);
            state.compression = min(compression, wheel.travel);
            state.contact = Some(WheelContact {
                entity: hit.entity,
                part: hit.part,
                point: hit.point,
                normal,
                load: 0.0,
                force: D::Vector::ZERO,
                forward_slip: 0.0,
                side_slip: 0.0,
            });

            let mut heading = forward;
            if state.steering != 0.0 {
                let (sin, cos) = libm::sincosf(state.steering);
                heading = forward * cos + D::spin_at(D::about(up), forward) * sin;
            }
            let slope = normal.dot(up);
            let ahead = (heading * slope - up * heading.dot(normal)).direction().unwrap_or(heading);
            let (velocity, its) = (scenery.velocity(ground, &hit), &*geometry.properties[ground]);
            ground_velocity += velocity;
            let warm = last.map_or(D::Vector::ZERO, |last| last.force * seconds);
            let mut rows = [normal, ahead, D::spin_at(D::about(normal), ahead)].map(|direction| {
                let lever = D::cross(hit.point - centre, direction);
                let spin = D::apply_inertia(inv_inertia, lever);
                // Whatever holds the ground up has met the last force, so only a change moves it.
                // It may have every wheel on it.
                let mut ground_inv_mass = 0.0;
                if geometry.flags[ground].has(Flags::DYNAMIC) {
                    let lever = D::cross(hit.point - geometry.centre(ground), direction);
                    let spin =
                        D::apply_inertia(its.inverse_inertia(geometry.rotations[ground]), lever);
                    ground_inv_mass = count
                        * (direction.times(its.inverse_masses()).dot(direction) + spin.dot(lever));
                }
                let inv_mass = direction.times(chassis.inv_mass).dot(direction)
                    + spin.dot(lever)
                    + ground_inv_mass;
                let ground_speed = velocity.dot(direction) + warm.dot(direction) * ground_inv_mass;
                Row {
                    direction,
                    lever,
                    spin,
                    ground_speed,
                    inv_mass,
                    ground_inv_mass,
                    impulse: 0.0,
                }
            });
            for row in &mut rows {
                chassis.set_impulse(row, warm.dot(row.direction));
            }

            let travel = motion.velocity(body) + D::spin_at(motion.spin(body), hit.point - centre)
                - velocity;
            if self.circumstances == 0 {
                // A vehicle that is spawned in motion rolls from the start.
                tyre.free_spin += travel.dot(ahead) / wheel.radius;
            }
            tyre.friction = (wheel.friction * its.parts()[hit.part].friction).sqrt();
            tyre.peak_slip = wheel.peak_slip * travel.dot(ahead).abs();
            tyre.inv_masses = [rows[1].inv_mass, rows[2].inv_mass];

            // The spring is stepped implicitly. It acts along the normal, so that it does not push
            // a parked car down a slope.
            let spring = wheel.suspension.coefficients();
            let stiffness = (spring.stiffness + spring.stiffness_per_mass * share) * seconds;
            let damping = spring.damping + spring.damping_per_mass * share;
            let room = (wheel.travel - compression) * slope / seconds;
            supports.push(Support {
                wheel: nth,
                rows,
                tyre,
                preload: stiffness * state.compression / slope,
                drag: (damping + stiffness) * seconds / (slope * slope),
                least_speed: if room > 0.0 {
                    -room
                } else {
                    min(-LIFT * room, params.push_out_speed)
                },
            });
        }
        self.speed = (motion.velocity(body) - ground_velocity / max(supports.len() as f32, 1.0))
            .dot(forward);
    }

    /// A wheel's tyre under the controls, with no ground yet. `share` is its part of the body's mass.
    fn tyre(&self, nth: usize, share: f32, seconds: f32, metre: f32) -> Tyre {
        let (wheel, spin) = (&self.wheels[nth], self.states[nth].spin);
        let radius = wheel.radius;
        let inertia = wheel.inertia.unwrap_or(0.5 * WHEEL_MASS * share * radius * radius);
        let torque = self.throttle * wheel.drive_torque;
        let fraction = spin * radius * torque.signum() / (self.top_speed * metre);
        let drive = torque * clamp((1.0 - fraction) / FADE, 0.0, 1.0) * seconds;
        // An infinite torque times a control at zero is none.
        let braking =
            |control: f32, torque: f32| if control > 0.0 { control * torque } else { 0.0 };
        let brake = braking(self.brake, wheel.brake_torque)
            + braking(self.handbrake, wheel.handbrake_torque);
        Tyre {
            radius,
            inertia,
            free_spin: spin + drive / inertia,
            brake: brake * seconds,
            ..Tyre::default()
        }
    }

    fn add_anti_roll(&self, supports: &mut [Support<D>], seconds: f32) {
        for bar in &self.anti_roll_bars {
            let [a, b] = bar.wheels;
            for (own, other) in [(a, b), (b, a)] {
                if let Ok(at) = supports.binary_search_by_key(&own, |support| support.wheel) {
                    let difference = self.states[own].compression - self.states[other].compression;
                    supports[at].preload += bar.stiffness * difference * seconds;
                    // Implicitly, as if the other wheel moved the opposite way.
                    supports[at].drag += 2.0 * bar.stiffness * seconds * seconds;
                }
            }
        }
    }

    fn pose_wheels(&mut self, [forward, up]: [D::Vector; 2], seconds: f32) {
        for (wheel, state) in self.wheels.iter().zip(&mut self.states) {
            let angle = state.angle + state.spin * seconds;
            state.angle = angle - TAU * (angle / TAU).round();
            let mut rotation = D::rotation_from_turn(D::cross(up, forward) * state.angle);
            if state.steering != 0.0 {
                rotation =
                    D::compose(D::rotation_from_turn(D::about(up) * state.steering), rotation);
            }
            state.pose = Transform { position: wheel.position + up * state.compression, rotation };
        }
    }
}

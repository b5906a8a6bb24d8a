//! The suspension and tyres of eight vehicles at once.

use std::f32::consts::{PI, TAU};

use super::batch::{Batch, Bodies, Rolling, Row, Wheels};
use crate::bodies::StepParams;
use crate::math::{Coordinates, F32x8, Lanes, WideCoordinates, angle_of, sine_and_cosine};
use crate::shapes::Dim;

/// Sweeps over the wheels. They start from the last pass's forces, so few are needed.
const SWEEPS: usize = 3;
/// The share of the top speed over which the drive fades.
const FADE: f32 = 0.05;
/// The share of its depth by which a wheel that is past the end of its travel is lifted in a pass.
const LIFT: f32 = 0.2;
/// Adding this and taking it away again rounds to a whole number.
const ROUNDER: f32 = 1.5 / f32::EPSILON;

/// The vehicles' bodies, as they will move at the end of the pass.
struct Chassis<D: Dim, L: Lanes> {
    velocity: D::WideVector<L>,
    spin: D::WideAngular<L>,
    inv_mass: D::WideVector<L>,
}

impl<D: Dim, L: Lanes> Chassis<D, L> {
    /// Its speed over the ground along a row, but for the row's own impulse.
    #[inline(always)]
    fn free_speed(&self, row: &Row<D>) -> L {
        let own = self.velocity.dot(WideCoordinates::load(&row.direction))
            + self.spin.dot(WideCoordinates::load(&row.lever));
        own - (L::load(row.ground_speed) + L::load(row.impulse) * L::load(row.own_inv_mass))
    }

    #[inline(always)]
    fn set_impulse(&mut self, row: &mut Row<D>, impulse: L) {
        let change = impulse - L::load(std::mem::replace(&mut row.impulse, impulse.store()));
        self.velocity =
            self.velocity + D::WideVector::<L>::load(&row.direction).times(self.inv_mass) * change;
        self.spin = self.spin + D::WideAngular::<L>::load(&row.spin) * change;
    }
}

impl<D: Dim> Batch<D> {
    /// Works out each wheel's force and state.
    #[inline(always)]
    pub fn solve<L: Lanes>(&mut self, _: L, params: &StepParams) {
        let (bodies, wheels) = self.parts_mut();
        let mut chassis = Chassis::<D, L> {
            velocity: D::WideVector::<L>::load(&(bodies.velocity + bodies.gain)),
            spin: D::WideAngular::<L>::load(&(bodies.spin + bodies.spin_gain)),
            inv_mass: D::WideVector::<L>::load(&bodies.inv_mass),
        };
        for wheel in wheels.iter_mut() {
            let heading = wheel.rolling.steer::<D, L>(bodies);
            wheel.start_rows(heading, bodies, &mut chassis, params.seconds);
            wheel.start_tyres::<L>(bodies, params.seconds);
            wheel.start_suspension::<L>(bodies, params);
        }
        for _ in 0..SWEEPS {
            for wheel in wheels.iter_mut() {
                wheel.solve_suspension(&mut chassis);
            }
            for Wheels { rows: [normal, forward, side], tyres, rolling, .. } in wheels.iter_mut() {
                let velocity = [chassis.free_speed(forward), chassis.free_speed(side)];
                let ([along, across], spin) = tyres.solve(velocity, L::load(normal.impulse));
                chassis.set_impulse(forward, along);
                chassis.set_impulse(side, across);
                rolling.spin = spin.store();
            }
        }
        let (mut force, mut torque) = (D::WideVector::<L>::zero(), D::WideAngular::<L>::zero());
        for wheel in wheels.iter_mut() {
            let own = wheel.finish(&chassis, params.seconds);
            force = force + own;
            torque = torque + D::wide_cross(D::WideVector::<L>::load(&wheel.contact.arm), own);
            wheel.rolling.roll::<L>(params.seconds);
        }
        (bodies.force, bodies.torque) = (force.store(), torque.store());
    }
}

impl Rolling {
    /// Turns the wheel so that all roll about one point (Ackermann's geometry), and gives the way
    /// that it then faces.
    #[inline(always)]
    fn steer<D: Dim, L: Lanes>(&mut self, bodies: &Bodies<D>) -> D::WideVector<L> {
        let forward = D::WideVector::<L>::load(&bodies.forward);
        let (zero, one, angle) = (L::splat(0.0), L::splat(1.0), L::load(self.steering));
        if L::bits(zero.lt(angle.max(-angle))) == 0 {
            return forward;
        }
        let (sine, cosine) = sine_and_cosine(angle);
        let cosine = (cosine - sine * L::load(self.offset)).max(zero);
        let scale = one / (sine * sine + cosine * cosine).sqrt();
        let (sine, cosine) = (sine * scale, cosine * scale);
        let half = ((one + cosine) * L::splat(0.5)).sqrt();
        self.steering = angle_of(cosine, sine).store();
        self.half_steering = [(sine / (half + half)).store(), half.store()];
        let up = D::wide_about(D::WideVector::<L>::load(&bodies.up));
        forward * cosine + D::wide_spin_at(up, forward) * sine
    }

    #[inline(always)]
    fn roll<L: Lanes>(&mut self, seconds: f32) {
        let angle = L::load(self.angle) + L::load(self.spin) * L::splat(seconds);
        let turns = angle * L::splat(1.0 / TAU) + L::splat(ROUNDER) - L::splat(ROUNDER);
        let angle = (angle - turns * L::splat(TAU)).max(L::splat(-PI)).min(L::splat(PI));
        let (sine, cosine) = sine_and_cosine(angle * L::splat(0.5));
        (self.angle, self.half_angle) = (angle.store(), [sine.store(), cosine.store()]);
    }
}

impl<D: Dim> Wheels<D> {
    /// Sets the rows, and applies the last pass's force along them.
    #[inline(always)]
    fn start_rows<L: Lanes>(
        &mut self,
        heading: D::WideVector<L>,
        bodies: &Bodies<D>,
        chassis: &mut Chassis<D, L>,
        seconds: f32,
    ) {
        let (contact, up) = (&self.contact, D::WideVector::<L>::load(&bodies.up));
        let normal = D::WideVector::<L>::load(&contact.normal);
        let ahead = heading * normal.dot(up) - up * heading.dot(normal);
        let length = ahead.dot(ahead).max(L::splat(f32::MIN_POSITIVE)).sqrt();
        let ahead = ahead * (L::splat(1.0) / length);
        let warm = D::WideVector::<L>::load(&contact.force) * L::splat(seconds);
        let directions = [normal, ahead, D::wide_spin_at(D::wide_about(normal), ahead)];
        for (row, direction) in self.rows.iter_mut().zip(directions) {
            let lever = D::wide_cross(D::WideVector::<L>::load(&contact.arm), direction);
            let spin = product(&bodies.inv_inertia, lever);
            let (own, of_ground, impulse) = (
                direction.times(chassis.inv_mass).dot(direction) + spin.dot(lever),
                product(&contact.response, direction).dot(direction),
                warm.dot(direction),
            );
            // Whatever holds the ground up has met the last force, so only a change moves it.
            let ground_speed =
                D::WideVector::<L>::load(&contact.velocity).dot(direction) + impulse * of_ground;
            *row = Row {
                direction: direction.store(),
                lever: lever.store(),
                spin: spin.store(),
                ground_speed: ground_speed.store(),
                own_inv_mass: own.store(),
                inv_mass: (own + of_ground).store(),
                impulse: F32x8::ZERO,
            };
            chassis.set_impulse(row, impulse);
        }
    }

    #[inline(always)]
    fn start_tyres<L: Lanes>(&mut self, bodies: &Bodies<D>, seconds: f32) {
        let Self { rolling, contact, tyres, rows: [_, forward, side], .. } = self;
        let (zero, one, radius) = (L::splat(0.0), L::splat(1.0), L::load(tyres.radius));
        let (spin, torque) = (L::load(rolling.spin), L::load(rolling.torque));
        let onward = L::select(torque.lt(zero), -spin, spin) * radius;
        let fade = (one - onward / L::load(bodies.top_speed)) * L::splat(1.0 / FADE);
        let drive = torque * fade.max(zero).min(one) * L::splat(seconds);
        let over_ground = D::WideVector::<L>::load(&bodies.velocity)
            - D::WideVector::<L>::load(&contact.velocity);
        let travel = over_ground.dot(WideCoordinates::load(&forward.direction))
            + D::WideAngular::<L>::load(&bodies.spin).dot(WideCoordinates::load(&forward.lever));
        let taken_up = L::load(bodies.is_new) * travel / radius;
        tyres.free_spin = (spin + drive / L::load(tyres.inertia) + taken_up).store();
        tyres.peak_slip = (L::load(rolling.peak_slip) * travel.max(-travel)).store();
        tyres.inv_masses = [forward.inv_mass, side.inv_mass];
    }

    /// The spring is stepped implicitly. It acts along the normal, so that it does not push a parked
    /// car down a slope.
    #[inline(always)]
    fn start_suspension<L: Lanes>(&mut self, bodies: &Bodies<D>, params: &StepParams) {
        let (zero, seconds, spring) =
            (L::splat(0.0), L::splat(params.seconds), &mut self.suspension);
        let slope =
            D::WideVector::<L>::load(&self.contact.normal).dot(WideCoordinates::load(&bodies.up));
        let (touches, secant) = (zero.lt(slope), L::splat(1.0) / slope);
        let (compression, travel) = (L::load(spring.compression), L::load(spring.travel));
        let stiffness = L::load(spring.stiffness) * seconds;
        let preload = L::load(spring.preload) + stiffness * compression.min(travel) * secant;
        let drag = (L::load(spring.damping) + stiffness) * seconds * (secant * secant);
        let excess = (compression - travel) * slope / seconds;
        let lift = (excess * L::splat(LIFT)).min(L::splat(params.push_out_speed));
        spring.preload = L::select(touches, preload, zero).store();
        spring.drag = L::select(touches, L::load(spring.drag) + drag, zero).store();
        spring.least_speed = L::select(excess.lt(zero), excess, lift).store();
    }

    #[inline(always)]
    fn solve_suspension<L: Lanes>(&mut self, chassis: &mut Chassis<D, L>) {
        let (zero, normal, suspension) = (L::splat(0.0), &mut self.rows[0], &self.suspension);
        let (speed, inv_mass, drag) =
            (chassis.free_speed(normal), L::load(normal.inv_mass), L::load(suspension.drag));
        let (softened, mass) =
            (L::splat(1.0) / (L::splat(1.0) + drag * inv_mass), L::splat(1.0) / inv_mass);
        let spring = (L::load(suspension.preload) - drag * speed) * softened;
        let stop = (L::load(suspension.least_speed) - speed) * mass;
        chassis.set_impulse(normal, spring.max(L::select(zero.lt(inv_mass), stop, zero)).max(zero));
    }

    /// Records the load and the slips, and gives the force.
    #[inline(always)]
    fn finish<L: Lanes>(&mut self, chassis: &Chassis<D, L>, seconds: f32) -> D::WideVector<L> {
        let (rate, mut force) = (L::splat(1.0 / seconds), D::WideVector::<L>::zero());
        let mut speeds = [L::splat(0.0); 3];
        for (row, speed) in self.rows.iter().zip(&mut speeds) {
            force =
                force + D::WideVector::<L>::load(&row.direction) * (L::load(row.impulse) * rate);
            *speed = chassis.free_speed(row) + L::load(row.impulse) * L::load(row.inv_mass);
        }
        let tread = L::load(self.rolling.spin) * L::load(self.tyres.radius);
        self.contact.load = (L::load(self.rows[0].impulse) * rate).store();
        self.contact.slips = [(speeds[1] - tread).store(), speeds[2].store()];
        self.contact.force = force.store();
        force
    }
}

/// A matrix, given by its columns, times a vector.
#[inline(always)]
fn product<L: Lanes, V: WideCoordinates<L>>(
    columns: &[impl WideCoordinates<F32x8, One = V::One>; 3],
    vector: V,
) -> V {
    let mut sum = V::load(&columns[0]) * vector.axis(0);
    for (axis, column) in columns[..V::One::LEN].iter().enumerate().skip(1) {
        sum = sum + V::load(column) * vector.axis(axis);
    }
    sum
}

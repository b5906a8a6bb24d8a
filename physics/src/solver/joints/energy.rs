//! Keeping the energy of a mechanism that has nothing to lose it to.
//!
//! Soft locks, the damping that stands for geometric stiffness, and the projection of velocities all
//! take energy, most of all from a chain that whips. So the energy of each pass is balanced: what a
//! mechanism has gained or lost, beyond the work of gravity and other forces, is taken or given
//! back by scaling its velocities. That keeps them consistent with its joints. It is the projection
//! onto an invariant of Hairer, Lubich and Wanner ("Geometric Numerical Integration", IV.4).
//!
//! A pass counts only if nothing else can have changed the energy: no contact pushes, each joint only
//! locks or is a taut rope, no anchor moves, nothing is damped, and the game has written nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use scree_scheduler::Pool;

use super::direct::Mechanism;
use super::set::Joints;
use super::sim::JointSim;
use crate::bodies::{Flags, Geometry, Motion, StepParams};
use crate::contacts::{ContactCache, Contacts};
use crate::math::{Coordinates, clamp, max, min};
use crate::shapes::Dim;

/// The most that a mechanism gets back in a pass, and is owed after it, over the kinetic energy that
/// it has left. A load that a chain has stopped dead has made an inelastic impact, and is not set
/// swinging.
const MOST_GIVEN: f32 = 2.0;
/// Likewise, the most that is taken from it.
const MOST_TAKEN: f32 = 0.25;
/// A joint that is open by more than this, in metres and in radians, does work as it closes.
const OPEN: [f32; 2] = [0.05, 0.1];
/// A joint's stretch counts as stored work up to this many times the mechanism's weight. A greater
/// pull is a jerk, which is over before the joint has given way.
const STEADY_LOAD: f32 = 3.0;
/// Only kinetic energy beyond this many times the strain, and that of a fall from this height in
/// metres, is scaled. Less may be the bounce of a chain that takes up its load.
const BOUNCE: [f32; 2] = [6.0, 0.005];
/// In one piece of parallel work.
const MECHANISMS_PER_CHUNK: usize = 32;
const NO_ACCOUNT: u32 = u32::MAX;

/// One mechanism in one pass.
#[derive(Default)]
struct Account<D: Dim> {
    /// Its place among the mechanisms.
    mechanism: usize,
    /// `None` if the pass does not count.
    opening: Option<Opening>,
    is_touched: AtomicBool,
    /// What is still to be given back after the pass.
    deficit: f32,
    /// By what share of itself each body's velocity is to change, apart from the rigid motion.
    gain: f32,
    rigid: RigidMotion<D>,
}

#[derive(Clone, Copy)]
struct Opening {
    /// With the deficit of earlier passes.
    energy: f32,
    /// Whether nothing holds it to the world, so that it must keep its momenta.
    is_free: bool,
    strain: f32,
    weight: f32,
}

/// The motion of a free mechanism as a whole. Zero for one that is held.
#[derive(Clone, Copy, Default)]
struct RigidMotion<D: Dim> {
    centre: D::Vector,
    velocity: D::Vector,
    spin: D::Angular,
}

/// It keeps only buffers between passes.
#[derive(Default)]
pub struct EnergyBalance<D: Dim> {
    accounts: Vec<Account<D>>,
    /// By body, while contacts are looked through.
    account_of: Vec<u32>,
}

/// A mechanism, and all that is read about it.
#[derive(Clone, Copy)]
struct View<'a, D: Dim> {
    mechanism: &'a Mechanism,
    joints: &'a Joints<D>,
    geometry: &'a Geometry<D>,
    motion: &'a Motion<D>,
}

impl<D: Dim> EnergyBalance<D> {
    /// Notes the energies before the solver runs.
    pub fn open(
        &mut self,
        joints: &Joints<D>,
        (geometry, motion): (&Geometry<D>, &Motion<D>),
        params: &StepParams,
        pool: Pool,
    ) {
        let mechanisms = joints.mechanisms().awake();
        self.accounts.clear();
        let may_count = |mechanism: &Mechanism| {
            let first = &joints.sims[joints.mechanisms().first_joint(mechanism)];
            !mechanism.is_net() && first.is_passive()
        };
        let kept = (0..mechanisms.len()).filter(|&at| may_count(&mechanisms[at]));
        self.accounts.extend(kept.map(|mechanism| Account { mechanism, ..Account::default() }));
        pool.for_each(self.accounts.chunks_mut(MECHANISMS_PER_CHUNK), |accounts| {
            for account in accounts {
                let mechanism = &mechanisms[account.mechanism];
                account.opening = View { mechanism, joints, geometry, motion }.open(params);
            }
        });
    }

    /// Mends the velocities that the solver has left.
    pub fn close(
        &mut self,
        (joints, contacts): (&mut Joints<D>, &Contacts<D>),
        (geometry, motion): (&Geometry<D>, &mut Motion<D>),
        params: &StepParams,
        pool: Pool,
    ) {
        if self.accounts.iter().any(|account| account.opening.is_some()) {
            self.find_touched(joints, contacts, geometry.len(), pool);
            pool.for_each(self.accounts.chunks_mut(MECHANISMS_PER_CHUNK), |accounts| {
                for account in accounts {
                    let mechanism = &joints.mechanisms().awake()[account.mechanism];
                    View { mechanism, joints, geometry, motion }.close(account, params);
                }
            });
        }
        for &Account { mechanism, deficit, gain, rigid, .. } in &self.accounts {
            let (mechanisms, mechanism) =
                (joints.mechanisms(), &joints.mechanisms().awake()[mechanism]);
            for body in mechanisms.bodies(mechanism).filter(|_| gain != 0.0) {
                let (linear, angular) = rigid.relative(geometry, motion, body);
                let (velocity, spin) = (motion.velocity(body), motion.spin(body));
                motion.linear[body].velocity.set(velocity + linear * gain);
                motion.angular[body].velocity.set(spin + angular * gain);
            }
            let first = mechanisms.first_joint(mechanism);
            joints.sims[first].warm_start.deficit = deficit;
        }
    }

    fn find_touched(&mut self, joints: &Joints<D>, contacts: &Contacts<D>, len: usize, pool: Pool) {
        let mechanisms = joints.mechanisms();
        let counted = || (0..).zip(&self.accounts).filter(|(_, it)| it.opening.is_some());
        let bodies =
            |account: &Account<D>| mechanisms.bodies(&mechanisms.awake()[account.mechanism]);
        self.account_of.resize(len, NO_ACCOUNT);
        for (nth, account) in counted() {
            bodies(account).for_each(|body| self.account_of[body] = nth);
        }
        self.mark_pushed(&contacts.round, |contact| contact.total_impulse, pool);
        self.mark_pushed(&contacts.sphere_static, |contact| contact.total_impulse, pool);
        self.mark_pushed(&contacts.general, |manifold| manifold.total_impulse, pool);
        counted()
            .flat_map(|(_, it)| bodies(it))
            .for_each(|body| self.account_of[body] = NO_ACCOUNT);
    }

    fn mark_pushed<P: Copy + Sync>(
        &self,
        contacts: &ContactCache<P>,
        impulse: impl Fn(&P) -> f32 + Sync,
        pool: Pool,
    ) {
        pool.for_each(contacts.lists().iter().filter(|list| list.len() > 0), |list| {
            for (owner, other, contact) in list.iter() {
                for body in [owner, other] {
                    let account = self.accounts.get(self.account_of[body as usize] as usize);
                    if let Some(account) = account.filter(|_| impulse(contact) > 0.0) {
                        account.is_touched.store(true, Relaxed);
                    }
                }
            }
        });
    }
}

impl<'a, D: Dim> View<'a, D> {
    fn bodies(self) -> impl Iterator<Item = usize> + 'a {
        self.joints.mechanisms().bodies(self.mechanism)
    }

    fn sims(self) -> impl Iterator<Item = &'a JointSim<D>> {
        self.joints.mechanisms().joints(self.mechanism).map(|joint| &self.joints.sims[joint])
    }

    fn open(self, params: &StepParams) -> Option<Opening> {
        let (Self { geometry, motion, .. }, mut is_free) = (self, true);
        for sim in self.sims() {
            if !sim.is_holding() {
                return None;
            }
            for anchor in sim.bodies.into_iter().filter(|&body| !geometry.is_awake_dynamic(body)) {
                if motion.is_moving(anchor as usize) || motion.written.contains(anchor as usize) {
                    return None;
                }
                is_free = false;
            }
        }
        let sliding =
            |body: usize| geometry.properties[body].body_def.locks.free_translation::<D>();
        let first = sliding(self.mechanism.root as usize);
        let mut weight = 0.0;
        for body in self.bodies() {
            let retention = motion.linear_acceleration[body].retention
                * motion.angular_acceleration[body].retention;
            if retention != 1.0
                || motion.written.contains(body)
                || geometry.flags[body].has(Flags::LENT_MASS | Flags::TRANSIENT)
            {
                return None;
            }
            is_free &= sliding(body) == first;
            let acceleration = motion.linear_acceleration[body].value.get::<D::Vector>();
            weight += geometry.properties[body].mass * acceleration.length();
        }
        let velocity = self.mean(is_free, |body| motion.velocity(body));
        let kinetic = self.bodies().fold(0.0, |sum, body| {
            let motion = (motion.velocity(body) - velocity, motion.spin(body));
            sum + self.kinetic(body, geometry.rotations[body], motion)
        });
        let first = self.joints.mechanisms().first_joint(self.mechanism);
        let deficit = self.joints.sims[first].warm_start.deficit;
        let strain = self.strain(weight, params)?;
        Some(Opening { energy: kinetic + strain + deficit, is_free, strain, weight })
    }

    fn close(self, account: &mut Account<D>, params: &StepParams) -> Option<()> {
        let Self { geometry, motion, .. } = self;
        let Opening { energy, is_free, strain: last_strain, weight } =
            account.opening.filter(|_| !account.is_touched.load(Relaxed))?;
        // As it will be rounded. Far from the origin, a small move is never made.
        let shift = |body: usize| end(geometry, motion, body) - geometry.centre(body);
        let (mean_shift, rigid) = (self.mean(is_free, shift), self.rigid_motion(is_free));
        let strain = self.strain(weight, params)?;
        let mut deficit = energy - strain;
        let (mut scaled, mut power, mut floor) = (0.0, 0.0, 0.0);
        for body in self.bodies() {
            let (properties, rotation) = (&geometry.properties[body], self.end_rotation(body));
            let acceleration = motion.linear_acceleration[body].value.get::<D::Vector>();
            deficit += properties.mass * acceleration.dot(shift(body) - mean_shift);
            let turning = motion.angular_acceleration[body].value.get::<D::Angular>();
            if turning != D::Angular::ZERO {
                let torque = D::apply_inertia(self.inertia(body), turning);
                deficit += torque.dot(motion.delta_rotation[body].get());
            }
            let own = (motion.velocity(body) - rigid.velocity, motion.spin(body));
            let kinetic = self.kinetic(body, rotation, own);
            deficit -= kinetic;
            scaled += match is_free {
                true => self.kinetic(body, rotation, rigid.relative(geometry, motion, body)),
                false => kinetic,
            };
            power += properties.mass * acceleration.dot(own.0);
            floor += properties.mass * acceleration.length_squared();
        }
        // A velocity lags its position by half a sub-step. So what falls seems to have lost this much,
        // which is left alone, and what climbs to have gained it, half of which is.
        let lag = 0.5 * params.sub_step() * power;
        // The strain is only a fair guess, and is more than the energy of a gentle swing.
        let excused = clamp(deficit, 0.5 * (min(lag, 0.0) - strain), max(lag, 0.0) + strain);
        let bounce = BOUNCE[0] * max(strain, last_strain) + BOUNCE[1] * params.metre * weight;
        let lively = max(scaled - bounce, 0.0);
        let given = clamp(deficit - excused, -MOST_TAKEN * lively, MOST_GIVEN * lively);
        // At the end of a swing there is nothing to scale, and a pass's error in falling has to wait.
        let waiting = excused.abs() + floor * params.seconds * params.sub_step();
        let bound = MOST_GIVEN * (scaled + given) + waiting;
        (deficit + bound).is_finite().then(|| {
            account.deficit = clamp(deficit - given, -bound, bound);
            if scaled.is_normal() {
                (account.gain, account.rigid) = ((1.0 + given / scaled).sqrt() - 1.0, rigid);
            }
        })
    }

    /// The work that the loads have done in stretching the joints, unless one is torn open or slack.
    fn strain(self, weight: f32, params: &StepParams) -> Option<f32> {
        self.sims().try_fold(0.0, |sum, sim| {
            let (loads, [length, angle]) = (&sim.warm_start, sim.warm_start.errors);
            let work = min(loads.force.value.get::<D::Vector>().length(), STEADY_LOAD * weight)
                * length
                + loads.torque.value.get::<D::Angular>().length() * angle;
            (length <= OPEN[0] * params.metre && angle <= OPEN[1] && sim.is_holding())
                .then_some(sum + work)
        })
    }

    #[inline]
    fn kinetic(self, body: usize, rotation: D::Rotation, motion: (D::Vector, D::Angular)) -> f32 {
        let (properties, spin) =
            (&self.geometry.properties[body], D::rotate_angular(D::inverse(rotation), motion.1));
        let turning = spin.dot(D::apply_inertia(properties.inertia, spin));
        0.5 * (properties.mass * motion.0.length_squared() + turning)
    }

    /// As far as it matters to the inertia.
    #[inline]
    fn end_rotation(self, body: usize) -> D::Rotation {
        let rotation = self.geometry.rotations[body];
        match self.geometry.flags[body].has(Flags::PRECESSES) {
            true => D::turned(rotation, self.motion.delta_rotation[body].get()),
            false => rotation,
        }
    }

    /// About the world's axes, at the end of the pass.
    fn inertia(self, body: usize) -> D::Inertia {
        D::rotate_inertia(self.geometry.properties[body].inertia, self.end_rotation(body))
    }

    /// The mean by mass, for a mechanism that is free; otherwise zero.
    fn mean(self, is_free: bool, of: impl Fn(usize) -> D::Vector) -> D::Vector {
        if !is_free {
            return D::Vector::ZERO;
        }
        // Taken from one of the values, so that it is exact if all are alike.
        let first = of(self.mechanism.root as usize);
        let (sum, whole) = self.bodies().fold((D::Vector::ZERO, 0.0), |(sum, whole), body| {
            let mass = self.geometry.properties[body].mass;
            (sum + (of(body) - first) * mass, whole + mass)
        });
        first + sum / whole
    }

    /// The motion that has all of a free mechanism's momenta.
    fn rigid_motion(self, is_free: bool) -> RigidMotion<D> {
        let Self { geometry, motion, .. } = self;
        if !is_free {
            return RigidMotion::default();
        }
        let centre = self.mean(is_free, |body| end(geometry, motion, body));
        let velocity = self.mean(is_free, |body| motion.velocity(body));
        let (mut inertia, mut momentum) = (D::diagonal_inertia(D::Angular::ZERO), D::Angular::ZERO);
        for body in self.bodies() {
            let (mass, own) = (geometry.properties[body].mass, self.inertia(body));
            let arm = end(geometry, motion, body) - centre;
            inertia = inertia + own + D::point_inertia(arm) * mass;
            momentum += D::apply_inertia(own, motion.spin(body))
                + D::cross(arm, motion.velocity(body) - velocity) * mass;
        }
        let spin = D::apply_inertia(D::invert_inertia(inertia, D::Angular::splat(1.0)), momentum);
        RigidMotion { centre, velocity, spin }
    }
}

impl<D: Dim> RigidMotion<D> {
    /// A body's velocity and spin, less this.
    #[inline]
    fn relative(
        &self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        body: usize,
    ) -> (D::Vector, D::Angular) {
        let carried =
            self.velocity + D::spin_at(self.spin, end(geometry, motion, body) - self.centre);
        let properties = &geometry.properties[body];
        properties.allowed(motion.velocity(body) - carried, motion.spin(body) - self.spin)
    }
}

/// Where a body's centre ends the pass.
#[inline]
fn end<D: Dim>(geometry: &Geometry<D>, motion: &Motion<D>, body: usize) -> D::Vector {
    geometry.centre(body) + motion.delta_position[body].get()
}

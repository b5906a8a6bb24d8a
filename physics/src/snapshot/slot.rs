//! One body, as it is stored.

use hecs::Entity;

use super::encoding::{Encode, record};
use super::section::BodySummary;
use super::{Corrupt, require};
use crate::bodies::{BodyKind, Flags, Geometry, Motion, check_rotation};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

/// No stored length, speed or impulse is larger, unless its body is about to be set aside.
const LARGEST: f32 = 1e36;

/// Whether each number is one that a running simulation can hold.
pub fn is_sane(value: impl Coordinates) -> bool {
    value.numbers().all(|number| number.abs() <= LARGEST)
}

pub fn check_pose<D: Dim>(pose: &Pose<D>) -> Result<(), Corrupt> {
    require(is_sane(pose.position), "a position is not a number")?;
    require(check_rotation::<D>("", pose.rotation).is_ok(), "a rotation does not have length 1")
}

/// What differs from body to body and from tick to tick.
#[derive(Clone, Copy, Debug)]
pub struct SavedBody<D: Dim> {
    pub entity: Entity,
    /// The place of its profile. That follows from its components, so it is not stored.
    pub properties: u32,
    /// 0 until its first tick.
    pub serial: u64,
    /// Of the centre of mass.
    pub pose: Pose<D>,
    /// The pose before the last tick, if it is drawn between the two.
    pub previous: Option<Pose<D>>,
    pub velocity: D::Vector,
    pub spin: D::Angular,
    /// For how many seconds it has been nearly still.
    pub rest: f32,
    /// How many numbers it has drawn from its random stream.
    pub draws: u32,
    pub awake: bool,
    /// It has joined or been teleported since the last pass.
    pub fresh: bool,
    /// It has asked to drop through one-way platforms since the last pass.
    pub dropping: bool,
    /// Its shape, material or rotation was written since the last pass.
    pub edited: bool,
    /// Its velocity came from a target.
    pub steered: bool,
    /// The game has written it since the last pass.
    pub written: bool,
    /// Its components are behind.
    pub unexported: bool,
}

impl<D: Dim> SavedBody<D> {
    #[inline]
    pub fn of(geometry: &Geometry<D>, motion: &Motion<D>, body: usize) -> Self {
        let previous = geometry.previous.get(body).filter(|_| geometry.blending.contains(body));
        Self {
            entity: geometry.entities[body],
            properties: 0,
            serial: geometry.serials[body],
            pose: geometry.pose(body),
            previous: previous.copied(),
            velocity: motion.velocity(body),
            spin: motion.spin(body),
            rest: motion.sleep_time[body],
            draws: motion.draws[body],
            awake: geometry.awake.contains(body),
            fresh: geometry.flags[body].has(Flags::FRESH),
            dropping: geometry.flags[body].has(Flags::DROPPING),
            edited: geometry.flags[body].has(Flags::EDITED),
            steered: motion.target_driven.contains(body),
            written: motion.written.contains(body),
            unexported: motion.unexported.contains(body),
        }
    }

    /// Writes this over a body that has just been given its entity and profile.
    #[inline]
    pub fn write(&self, geometry: &mut Geometry<D>, motion: &mut Motion<D>, body: usize) {
        geometry.serials[body] = self.serial;
        geometry.set_pose(body, self.pose);
        geometry.set_awake(body, self.awake);
        geometry.flags[body].set(Flags::FRESH, self.fresh);
        geometry.flags[body].set(Flags::DROPPING, self.dropping);
        geometry.flags[body].set(Flags::EDITED, self.edited);
        if let Some((previous, saved)) = geometry.previous.get_mut(body).zip(self.previous) {
            *previous = saved;
            geometry.blending.set(body, true);
        }
        motion.linear[body].velocity.set(self.velocity);
        motion.angular[body].velocity.set(self.spin);
        (motion.sleep_time[body], motion.draws[body]) = (self.rest, self.draws);
        motion.target_driven.set(body, self.steered);
        motion.written.set(body, self.written);
        motion.unexported.set(body, self.unexported);
    }

    pub fn check(&self, kind: BodyKind) -> Result<BodySummary, Corrupt> {
        let fits = match kind {
            BodyKind::Dynamic => !self.steered,
            BodyKind::Kinematic => {
                self.awake || self.written || (self.velocity, self.spin) == Default::default()
            }
            BodyKind::Static => !self.awake && !self.steered,
        };
        require(fits, "a body is in a state that its kind cannot be in")?;
        require(self.rest >= 0.0, "a body has rested for no possible time")?;
        let sane =
            std::iter::once(&self.pose).chain(&self.previous).all(|it| check_pose(it).is_ok())
                && is_sane(self.velocity)
                && is_sane(self.spin);
        Ok(BodySummary { kind, awake: self.awake, sane, doomed: false })
    }
}

record!(SavedBody<D: Dim> {
    entity, serial, pose, previous, velocity, spin, rest, draws, awake, fresh, dropping, edited,
    steered, written, unexported,
} skip { properties });

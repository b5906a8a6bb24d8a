//! The component that makes a kinematic body walk.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::property::properties;
use crate::bodies::{BadValue, StepParams};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// The steepest slope that can be walked, in radians. A wall must stay a wall.
const STEEPEST: f32 = 89_f32.to_radians();
/// The range of the skin in metres. A thinner one is lost to rounding a kilometre from the origin.
const SKINS: std::ops::RangeInclusive<f32> = 0.001..=1.0;
/// The highest step and the longest snap, in metres.
const LONGEST: f32 = 1e3;
/// The range of the mass in kilograms, as of any body.
const MASSES: std::ops::RangeInclusive<f32> = 1e-15..=1e15;
/// The hardest braking, in metres a second squared.
const HARDEST: f32 = 1e9;
/// A motion that rises by less than this share of its length is level.
pub(crate) const LEVEL: f32 = 1e-3;
/// The strongest push, in newtons.
const STRONGEST: f32 = 1e15;

/// Moves a kinematic body as a player or a walker expects: along walls, up steps and slopes, down
/// to the ground, and with whatever it stands on. The entity needs a `RigidBody::kinematic()` and a
/// `Collider`, usually a capsule.
///
/// The game says where the character wants to go, from any system, and the controller moves it in
/// every pass. `Velocity` tells how it really moved. It falls under the world's gravity times the
/// body's `gravity_scale`; set that to 0 to give all of its motion yourself.
///
/// Writing a character's `Transform` teleports or turns it. A value that is out of range sets the
/// body aside until it is mended.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # let mut world = hecs::World::new();
/// # struct Input { stick: Vec3, jump: bool }
/// world.spawn((
///     Transform::at(0.0, 1.0, 0.0),
///     RigidBody::kinematic(),
///     Collider::capsule(0.3, 1.8),
///     Character::new().with_step_height(0.4),
/// ));
///
/// #[system(group = FixedStep)]
/// fn control(input: Res<Input>, mut characters: Query<&mut Character>) {
///     for character in characters.iter_mut() {
///         character.set_desired_velocity(input.stick * 5.0);
///         if input.jump && character.is_grounded() {
///             character.jump(6.0);
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Character<D: Dim> {
    pub(crate) desired_velocity: D::Vector,
    pub(crate) momentum: D::Vector,
    /// What is to be added to the next move.
    pub(crate) nudge: D::Vector,
    pub(crate) up: D::Vector,
    pub(crate) slope_limit: f32,
    pub(crate) step_height: f32,
    pub(crate) snap_distance: f32,
    pub(crate) skin: f32,
    pub(crate) push_force: f32,
    pub(crate) ground: Option<Ground<D>>,
    pub(crate) velocity: D::Vector,
    /// Whether `up` follows gravity, as it does until it is set.
    #[serde(default)]
    pub(crate) default_up: bool,
    /// What jumps have added to the momentum since the last pass, along an `up` that may yet change.
    #[serde(default)]
    pub(crate) jumped: f32,
    #[serde(default)]
    pub(crate) mass: Option<f32>,
    #[serde(default = "default_braking")]
    pub(crate) braking: f32,
    #[serde(default)]
    pub(crate) crushed_by: Option<Entity>,
    /// What the last pass left of its walk and its ride. With the momentum, it is what it hits at.
    #[serde(default)]
    pub(crate) carried: D::Vector,
    /// The velocity along `up` of its mass, which a dynamic ground takes over as fast as it can.
    #[serde(default)]
    pub(crate) load_velocity: f32,
}

/// About that of a shoe on a road.
pub(crate) fn default_braking() -> f32 {
    10.0
}

/// What a [`Character`] stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The entity with the collider or surface.
    pub entity: Entity,
    /// The position of the part in its compound, and otherwise 0.
    pub part: usize,
    /// Where the character stands.
    pub point: D::Vector,
    /// The unit vector out of the ground. On the edge of a step, out of its tread.
    pub normal: D::Vector,
}

impl<D: Dim> Character<D> {
    /// A character of about human size that stands still.
    pub fn new() -> Self {
        Self {
            desired_velocity: D::Vector::ZERO,
            momentum: D::Vector::ZERO,
            nudge: D::Vector::ZERO,
            up: D::Vector::unit(1),
            slope_limit: std::f32::consts::FRAC_PI_4,
            step_height: 0.3,
            snap_distance: 0.3,
            skin: 0.02,
            push_force: 500.0,
            ground: None,
            velocity: D::Vector::ZERO,
            default_up: true,
            jumped: 0.0,
            mass: None,
            braking: default_braking(),
            crushed_by: None,
            carried: D::Vector::ZERO,
            load_velocity: 0.0,
        }
    }

    /// Leaves the ground, or rises anew in the air, at `speed` along [`up`](Self::up).
    pub fn jump(&mut self, speed: f32) {
        let up = self.up.direction().unwrap_or_default();
        let gain = speed - self.momentum.dot(up);
        self.momentum += up * gain;
        self.jumped += gain;
    }

    /// Adds a displacement to the next move, once: the root motion of an animation, or a dash.
    pub fn move_by(&mut self, offset: D::Vector) {
        self.nudge += offset;
    }

    /// Whether the last move ended on the ground, and no jump has been asked for since.
    pub fn is_grounded(&self) -> bool {
        self.ground().is_some()
    }

    /// What the character stands on, if it [is grounded](Self::is_grounded).
    pub fn ground(&self) -> Option<Ground<D>> {
        let level = LEVEL * self.momentum.length() * self.up.length();
        self.ground.filter(|_| self.momentum.dot(self.up) <= level)
    }

    /// The kinematic body that has pressed the character against something, for as long as the two
    /// overlap. The character stays where it is, unless it walks away.
    pub fn crushed_by(&self) -> Option<Entity> {
        self.crushed_by
    }

    /// How the character moved in the last pass, apart from being carried by its ground: the speed
    /// to animate it at. The entity's `Velocity` includes the ground's.
    pub fn velocity(&self) -> D::Vector {
        self.velocity
    }

    /// The way that steps and slopes rise, of any length. It does not turn the collider.
    ///
    /// Until it is set, each pass makes it the opposite of `world.gravity`, or +y if that is zero.
    pub fn up(&self) -> D::Vector {
        self.up
    }

    /// Sets [`up`](Self::up).
    pub fn set_up(&mut self, up: D::Vector) {
        (self.up, self.default_up) = (up, false);
    }

    /// With another [`up`](Self::up).
    #[must_use]
    pub fn with_up(mut self, up: D::Vector) -> Self {
        self.set_up(up);
        self
    }

    /// Starts a pass in a world where this is `up`.
    pub(crate) fn orient(&mut self, up: D::Vector) {
        let jumped = std::mem::take(&mut self.jumped);
        if self.default_up && self.up != up {
            if jumped.is_finite() {
                self.momentum += (up - self.up) * jumped;
            }
            self.up = up;
        }
    }

    fn read(&self) -> &Self {
        self
    }

    fn edit(&mut self, edit: impl Fn(&mut Self)) {
        edit(self);
    }

    properties! { read, edit;
        /// How the character wants to move, until this is set again. On the ground it keeps this
        /// speed along the slope; a part along [`up`](Self::up) lifts it off.
        desired_velocity, set_desired_velocity, with_desired_velocity: D::Vector;
        /// The velocity that it has from gravity, jumps and the platform that it left. Add to it
        /// to throw the character. On the ground, [`braking`](Self::braking) wears it off; landing
        /// ends it at once, unless the character has a mass.
        momentum, set_momentum, with_momentum: D::Vector;
        /// The steepest slope that is ground, in radians, up to 89°; 45° by default.
        slope_limit, set_slope_limit, with_slope_limit: f32;
        /// The highest step that is climbed, in metres (times `world.length_unit`); 0.3 by default.
        step_height, set_step_height, with_step_height: f32;
        /// The furthest drop that is walked down rather than fallen, in metres; 0.3 by default.
        snap_distance, set_snap_distance, with_snap_distance: f32;
        /// About how far the collider keeps from everything, in metres; 0.02 by default.
        skin, set_skin, with_skin: f32;
        /// The most force with which it pushes a dynamic body, in newtons; 500 by default.
        push_force, set_push_force, with_push_force: f32;
        /// How fast it loses its momentum on the ground, in metres a second squared; 10 by default.
        braking, set_braking, with_braking: f32;
    }

    properties! { optional read, edit;
        /// In kilograms. With one, it weighs on what it stands on, is thrown by what hits it, and is
        /// held by joints. With `None`, the default, no dynamic body or joint can move it.
        mass, set_mass, with_mass: Option<f32>;
    }

    pub(crate) fn check(&self, params: &StepParams) -> Result<(), BadValue> {
        BadValue::unless_within(
            "Character.desired_velocity",
            self.desired_velocity,
            params.fastest(),
        )?;
        if self.up.direction().is_none() {
            let problem = format!("is {:?}; it must be a direction", self.up);
            return Err(BadValue::new("Character.up", problem));
        }
        BadValue::unless_within("Character.momentum", self.momentum, params.fastest())?;
        BadValue::unless_within("Character.move_by", self.nudge, params.limit)?;
        BadValue::unless_in("Character.slope_limit", self.slope_limit, 0.0..=STEEPEST)?;
        BadValue::unless_in("Character.step_height", self.step_height, 0.0..=LONGEST)?;
        BadValue::unless_in("Character.snap_distance", self.snap_distance, 0.0..=LONGEST)?;
        BadValue::unless_in("Character.skin", self.skin, SKINS)?;
        BadValue::unless_in("Character.mass", self.mass.unwrap_or(1.0), MASSES)?;
        BadValue::unless_in("Character.braking", self.braking, 0.0..=HARDEST)?;
        BadValue::unless_in("Character.push_force", self.push_force, 0.0..=STRONGEST)
    }
}

impl<D: Dim> Default for Character<D> {
    fn default() -> Self {
        Self::new()
    }
}

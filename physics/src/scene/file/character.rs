//! The `character` table of a body.

use super::material::Mass;
use super::placement::or_zero;
use crate::components::Character;
use crate::config::{At, Mistake, Numbers, bounded, set, table};
use crate::math::Coordinates;
use crate::shapes::Dim;

bounded! {
    SlopeLimit(real f32) = 0.0, 89.0, "a number of degrees from 0 to 89";
    Height(real f32) = 0.0, 1e3, "a number of metres from 0 to 1000";
    SkinWidth(real f32) = 0.001, 1.0, "a number of metres from 0.001 to 1";
    Braking(real f32) = 0.0, 1e9, "a number of metres a second squared from 0 to 1e9";
    PushForce(real f32) = 0.0, 1e15, "a number of newtons from 0 to 1e15";
}

table! {
    /// Makes the body a character, which walks, climbs and falls.
    pub(super) struct CharacterTable {
        /// How it wants to move, in world units a second.
        desired_velocity: Option<Numbers>,
        /// The way that steps and slopes rise.
        up: Option<Numbers>,
        /// The steepest slope that is ground.
        slope_limit_degrees: Option<SlopeLimit>,
        /// The highest step that is climbed.
        step_height: Option<Height>,
        /// The furthest drop that is walked down rather than fallen.
        snap_distance: Option<Height>,
        /// About how far the shape keeps from everything.
        skin: Option<SkinWidth>,
        /// The most force with which it pushes a dynamic body.
        push_force: Option<PushForce>,
        /// In kilograms. With one, it weighs on its ground, and bodies and joints move it.
        mass: Option<Mass>,
        /// How fast it loses its momentum on the ground.
        braking: Option<Braking>,
    }
}

impl CharacterTable {
    pub fn build<D: Dim>(&self) -> Result<Character<D>, Mistake> {
        let mut character = Character::<D>::new();
        character.desired_velocity = or_zero(&self.desired_velocity).at("desired_velocity")?;
        if let Some(up) = &self.up {
            let up = up.coordinates::<D::Vector>().at("up")?.direction();
            character.set_up(up.ok_or_else(|| Mistake::must_be("a direction, not zero").at("up"))?);
        }
        set(
            &mut character.slope_limit,
            self.slope_limit_degrees.map(|it| f32::from(it).to_radians()),
        );
        set(&mut character.step_height, self.step_height);
        set(&mut character.snap_distance, self.snap_distance);
        set(&mut character.skin, self.skin);
        set(&mut character.push_force, self.push_force);
        set(&mut character.braking, self.braking);
        Ok(character.with_mass(self.mass.map(f32::from)))
    }
}

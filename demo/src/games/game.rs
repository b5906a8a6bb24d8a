//! What a game is, and what it shares with the window.

use scree_physics::RigidBody;
use scree_physics::glam::Vec3;
use scree_physics::scheduler::prelude::*;

/// What a game adds to the scene that it starts from.
#[derive(Clone, Copy)]
pub struct Game {
    pub name: &'static str,
    /// A scene file, which may hold no more than settings. Its first comment says what the game is.
    pub scene: &'static str,
    /// Adds entities to those of the scene.
    pub spawn: fn(&mut World),
    /// Adds its systems and resources. If it has state of its own, one of those is a `Rollback`
    /// that knows of it, by which the window steps back.
    pub install: fn(ScheduleBuilder) -> ScheduleBuilder,
}

impl SystemBundle for Game {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        (self.install)(builder)
    }
}

/// The bodies that there are now, whether the scene or the game made them.
pub fn bodies(world: &mut World) -> Vec<Entity> {
    let mut bodies: Vec<_> = world.query_mut::<With<Entity, &RigidBody>>().into_iter().collect();
    bodies.sort_by_key(|body| body.id());
    bodies
}

/// A resource: what the player holds down. The window fills it in, if the game has one.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1 (left) to 1.
    pub run: f32,
    /// In 3D: the level direction to go in, or zero.
    pub walk: Vec3,
    pub jump: bool,
    pub drop: bool,
}

/// A resource: the text that the window writes over the scene.
#[derive(Clone, Default)]
pub struct Caption(pub String);

/// A component: the colour to draw an entity in, as sRGB and opacity.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
pub struct Tint(pub [u8; 4]);

/// A component: the window's camera stays on this entity.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
pub struct Follow {
    /// How far the camera starts by seeing above it.
    pub half_height: f32,
}

//! A world with its schedule.

use std::marker::PhantomData;

use scree_physics::generic::{Bodies, BodiesMut, BodyMut, Collider, Physics, Transform, Velocity};
use scree_physics::hecs::{Component, DynamicBundle, Entity, RefMut, World};
use scree_physics::scheduler::{Schedule, ScheduleBuilder, SystemBundle};
use scree_physics::{Dim, PhysicsStats, RigidBody, Settings};

/// The length of a tick under [`settings`].
pub const TICK: f64 = 1.0 / 60.0;
/// The default strength of gravity.
pub const GRAVITY: f32 = 9.81;

/// The defaults at 60 ticks a second, with the keys of `toml` changed.
pub fn settings(toml: &str) -> Settings {
    let mut settings = Settings::from_toml(toml).unwrap();
    if !toml.contains("tick_rate") && !toml.contains("fixed_delta") {
        settings.time.fixed_delta = TICK;
    }
    settings
}

/// A world with a schedule that has physics, and refuses any order that was left open.
pub struct Game<D: Dim> {
    /// The entities.
    pub world: World,
    /// The systems and resources.
    pub schedule: Schedule,
    dimension: PhantomData<D>,
}

impl<D: Dim> Game<D> {
    /// Physics alone, under [`settings`].
    pub fn new(toml: &str) -> Self {
        Self::with(toml, ())
    }

    /// Physics under [`settings`], and a game's own systems.
    pub fn with(toml: &str, systems: impl SystemBundle) -> Self {
        Self::of(Schedule::builder().add(Physics::<D>::new(settings(toml))).add(systems))
    }

    /// Whatever `builder` holds.
    pub fn of(builder: ScheduleBuilder) -> Self {
        let schedule = builder.strict(true).build().unwrap_or_else(|error| panic!("{error}"));
        Self { world: World::new(), schedule, dimension: PhantomData }
    }

    /// Spawns anything.
    pub fn spawn(&mut self, components: impl DynamicBundle) -> Entity {
        self.world.spawn(components)
    }

    /// Spawns a dynamic body at rest.
    pub fn dynamic(&mut self, transform: Transform<D>, collider: Collider<D>) -> Entity {
        self.launch(transform, Velocity::ZERO, collider)
    }

    /// Spawns a dynamic body in motion.
    pub fn launch(
        &mut self,
        transform: Transform<D>,
        velocity: Velocity<D>,
        collider: Collider<D>,
    ) -> Entity {
        self.spawn((transform, velocity, RigidBody::dynamic(), collider))
    }

    /// Runs one frame, and checks the invariants of all that physics keeps.
    pub fn frame(&mut self, seconds: f64) {
        self.schedule.update(&mut self.world, seconds).unwrap_or_else(|error| panic!("{error}"));
        scree_physics::validate(&self.schedule).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Runs `count` frames at `rate` frames a second.
    pub fn frames(&mut self, count: u32, rate: f64) {
        (0..count).for_each(|_| self.frame(1.0 / rate));
    }

    /// Runs `count` frames of one tick each.
    pub fn ticks(&mut self, count: u32) {
        let seconds = self.schedule.resource::<Settings>().time.fixed_delta;
        (0..count).for_each(|_| self.frame(seconds));
    }

    /// A copy of a component.
    pub fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        T::clone(&self.world.get::<&T>(entity).unwrap())
    }

    /// A component, to write.
    pub fn edit<T: Component>(&self, entity: Entity) -> RefMut<'_, T> {
        self.world.get::<&mut T>(entity).unwrap()
    }

    /// The position in the entity's `Transform`.
    pub fn position(&self, entity: Entity) -> D::Vector {
        self.get::<Transform<D>>(entity).position
    }

    /// The linear part of the entity's `Velocity`.
    pub fn velocity(&self, entity: Entity) -> D::Vector {
        self.get::<Velocity<D>>(entity).linear
    }

    /// The angular part of the entity's `Velocity`.
    pub fn spin(&self, entity: Entity) -> D::Angular {
        self.get::<Velocity<D>>(entity).angular
    }

    /// Reads the bodies, between frames.
    pub fn bodies<R>(&mut self, read: impl FnOnce(&Bodies<D>) -> R) -> R {
        self.schedule.run(&mut self.world, |bodies: Bodies<D>| read(&bodies)).unwrap()
    }

    /// Acts on one body, between frames.
    pub fn push(&mut self, entity: Entity, act: impl FnOnce(&mut BodyMut<D>)) {
        let run = |mut bodies: BodiesMut<D>| act(&mut bodies.get_mut(entity).unwrap());
        self.schedule.run(&mut self.world, run).unwrap();
    }

    /// Whether the entity's body is asleep.
    pub fn is_asleep(&mut self, entity: Entity) -> bool {
        self.bodies(|bodies| bodies.get(entity).unwrap().is_asleep())
    }

    /// The digest of the simulated state.
    pub fn hash(&mut self) -> u64 {
        self.bodies(|bodies| bodies.state_hash())
    }

    /// The last frame's statistics.
    pub fn stats(&self) -> PhysicsStats {
        self.schedule.resource::<PhysicsStats>().clone()
    }

    /// The last frame's events of one type.
    pub fn events<T: Clone + Send + Sync + 'static>(&self) -> Vec<T> {
        self.schedule.events::<T>().into_iter().collect()
    }
}

//! The settings, as the kernels want them.

use glam::Vec3;

use super::{BadValue, check_rotation};
use crate::math::{Coordinates, Isa, Lanes, Pose, min};
use crate::settings::{Layer, Settings};
use crate::shapes::Dim;

/// How far from a body contacts are looked for, in metres: enough that they never flicker.
const MARGIN: f32 = 0.01;
/// The margin of a small body, over its radius: more would make neighbours of its whole pile.
const MARGIN_OVER_RADIUS: f32 = 0.1;
/// The fastest that a body may be told to move or turn, in metres or radians a second.
const FASTEST: f32 = 1e6;

/// Numbers that follow from the settings. Lengths are in world units.
#[derive(Clone, Debug)]
pub struct StepParams {
    pub isa: Isa,
    /// The length of a pass.
    pub seconds: f32,
    /// The solver's sub-steps in a pass.
    pub sub_steps: u32,
    /// One metre.
    pub metre: f32,
    /// The strength of the directional field.
    gravity: f32,
    /// The directional field, reversed.
    lift: Vec3,
    pub push_out_speed: f32,
    pub limit: f32,
    pub cell_width: Option<f32>,
    pub sleep: bool,
    /// Whether any tier of detail freezes bodies.
    pub freezes: bool,
    pub interpolate: bool,
    pub show_queries: bool,
    pub max_bodies: usize,
    pub seed: u64,
    /// For each layer, one bit for each layer that it collides with.
    partners: [u64; 64],
}

impl StepParams {
    pub fn new(settings: &Settings, isa: Isa) -> Self {
        let (time, world) = (&settings.time, &settings.world);
        let seconds = (time.fixed_delta / f64::from(time.substeps)) as f32;
        let partners = |layer| settings.layers.partners(Layer::from_index(layer)).bits();
        Self {
            isa,
            seconds,
            sub_steps: settings.solver.iterations,
            metre: world.length_unit,
            gravity: world.gravity.length(),
            lift: -world.gravity,
            push_out_speed: settings.solver.max_push_out_speed * world.length_unit,
            limit: world.limit * world.length_unit,
            cell_width: settings.map.cell_width,
            sleep: world.sleep,
            freezes: settings.lod.iter().any(|tier| tier.freeze_resting),
            interpolate: time.interpolate,
            show_queries: settings.debug.show_queries,
            max_bodies: world.max_bodies,
            seed: world.seed,
            partners: std::array::from_fn(partners),
        }
    }

    /// For one of so many short `passes`, each with `sub_steps` times the sub-steps.
    pub fn divided(&self, passes: u32, sub_steps: u32) -> Self {
        Self {
            seconds: self.seconds / passes as f32,
            sub_steps: self.sub_steps * sub_steps,
            ..self.clone()
        }
    }

    /// For a step that spans so many `passes`, in sub-steps of the same length.
    pub fn lengthened(&self, passes: u32) -> Self {
        Self {
            seconds: self.seconds * passes as f32,
            sub_steps: self.sub_steps * passes,
            ..self.clone()
        }
    }

    /// Whether anything asks for how long bodies have been at rest.
    #[inline(always)]
    pub fn times_rest(&self) -> bool {
        self.sleep || self.freezes
    }

    /// The unit vector against the directional field, or +y if there is none.
    pub fn up<D: Dim>(&self) -> D::Vector {
        // Adding zero turns −0 into 0.
        D::Vector::from_fn(|axis| self.lift[axis] + 0.0).direction().unwrap_or(D::Vector::unit(1))
    }

    /// The solid side of a one-way platform that is turned by `rotation`.
    #[inline]
    pub fn top<D: Dim>(&self, rotation: D::Rotation) -> D::Vector {
        D::rotate(rotation, D::Vector::unit(1)) * if self.lift.y < 0.0 { -1.0 } else { 1.0 }
    }

    /// The length of one of the solver's sub-steps.
    #[inline]
    pub fn sub_step(&self) -> f32 {
        self.seconds / self.sub_steps as f32
    }

    /// A body's share of the distance within which a pair at rest has a contact.
    #[inline(always)]
    pub fn margin(&self, radius: f32) -> f32 {
        min(MARGIN * self.metre, MARGIN_OVER_RADIUS * radius)
    }

    /// [`Self::margin`], eight at a time.
    #[inline(always)]
    pub fn wide_margin<L: Lanes>(&self, radius: L) -> L {
        L::splat(MARGIN * self.metre).min(L::splat(MARGIN_OVER_RADIUS) * radius)
    }

    /// Whether two layers, given by index, collide.
    #[inline(always)]
    pub fn collides(&self, a: usize, b: usize) -> bool {
        self.partners[a % 64] >> (b % 64) & 1 != 0
    }

    /// The distance within which any pair at rest has a contact.
    pub fn widest_margin(&self) -> f32 {
        2.0 * MARGIN * self.metre
    }

    /// How far a body falls in a pass from rest, at most, in the directional field.
    #[inline(always)]
    pub fn fall(&self) -> f32 {
        self.gravity * self.seconds * self.seconds
    }

    /// Whether a position is within the world's limit, which no NaN is.
    #[inline(always)]
    pub fn holds(&self, position: impl Coordinates) -> bool {
        position.numbers().fold(true, |within, along| within & (along.abs() <= self.limit))
    }

    pub fn check_pose<D: Dim>(&self, pose: &Pose<D>) -> Result<(), BadValue> {
        if !self.holds(pose.position) {
            return Err(BadValue::beyond_the_limit(pose.position, self.limit));
        }
        check_rotation::<D>("Transform.rotation", pose.rotation)
    }

    #[inline]
    pub fn check_velocity<D: Dim>(
        &self,
        linear: D::Vector,
        angular: D::Angular,
    ) -> Result<(), BadValue> {
        BadValue::unless_within("Velocity.linear", linear, self.fastest())?;
        BadValue::unless_within("Velocity.angular", angular, FASTEST)
    }

    /// Whether [`Self::check_velocity`] would pass.
    #[inline(always)]
    pub fn allows_velocity<D: Dim>(&self, linear: D::Vector, angular: D::Angular) -> bool {
        let within = |most: f32| move |all: bool, speed: f32| all & (speed.abs() <= most);
        linear.numbers().fold(true, within(self.fastest()))
            & angular.numbers().fold(true, within(FASTEST))
    }

    /// The highest speed along an axis.
    #[inline]
    pub fn fastest(&self) -> f32 {
        FASTEST * self.metre
    }
}

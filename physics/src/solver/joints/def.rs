//! What a joint is, as its component says.

use hecs::Entity;

use super::axis::{AxisMode, Drive, JointAxis, Motor, Spring};
use super::coordinate::{COUNT, DISTANCE, bit};
use super::kind::JointKind;
use crate::math::{Pose, Quad, mix};
use crate::shapes::Dim;

/// Where a joint holds each body. Joining makes it `Local`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchors<D: Dim> {
    Default,
    World([D::Vector; 2]),
    /// In the frame of each body's `Transform`.
    Local([D::Vector; 2]),
}

/// Which way a joint faces. Joining makes it `Local`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation<D: Dim> {
    Default,
    /// The axis, at any length.
    World(D::Vector),
    /// A frame in each body, whose x is the axis. The two coincide at position 0.
    Local([D::Rotation; 2]),
}

/// All that a game says about a joint.
#[derive(Clone, Debug, PartialEq)]
pub struct JointDef<D: Dim> {
    pub kind: JointKind,
    pub ends: [Entity; 2],
    pub anchors: Anchors<D>,
    pub axis: Orientation<D>,
    /// Where the frames' y is to point in the world. Joining uses it up.
    pub up: Option<D::Vector>,
    /// Joining fills it in.
    pub rest: Option<f32>,
    pub limits: Option<[f32; 2]>,
    /// About y and about z.
    pub swing_limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    pub spring: Option<Spring>,
    pub drive: Option<Drive>,
    /// The axes that have a mode of their own, in order.
    pub axes: Vec<(JointAxis, AxisMode)>,
    pub break_force: f32,
    pub break_torque: f32,
    pub collide: bool,
    pub enabled: bool,
}

impl<D: Dim> JointDef<D> {
    pub fn new(kind: JointKind, ends: [Entity; 2]) -> Self {
        Self {
            kind,
            ends,
            anchors: Anchors::Default,
            axis: Orientation::Default,
            up: None,
            rest: None,
            limits: None,
            swing_limits: None,
            motor: None,
            spring: None,
            drive: None,
            axes: Vec::new(),
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            collide: false,
            enabled: true,
        }
    }

    /// Becomes the same as `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        let mut axes = std::mem::take(&mut self.axes);
        axes.clone_from(&other.axes);
        *self = Self { axes, ..*other };
    }

    pub fn is_breakable(&self) -> bool {
        self.break_force.is_finite() || self.break_torque.is_finite()
    }

    /// Whether anything acts on the joint's position.
    pub fn is_driven(&self) -> bool {
        self.limits.is_some()
            || self.motor.is_some()
            || self.spring.is_some()
            || self.drive.is_some()
    }

    /// The joint's frame in each body, once both are known.
    pub fn frames(&self) -> Option<[Pose<D>; 2]> {
        let (Anchors::Local(anchors), Orientation::Local(turns)) = (self.anchors, self.axis) else {
            return None;
        };
        Some([0, 1].map(|side| Pose { position: anchors[side], rotation: turns[side] }))
    }

    pub fn own_mode(&self, axis: JointAxis) -> Option<AxisMode> {
        self.axes.iter().find(|(it, _)| *it == axis).map(|&(_, mode)| mode)
    }

    pub fn set_own_mode(&mut self, axis: JointAxis, mode: Option<AxisMode>) {
        self.axes.retain(|(it, _)| *it != axis);
        let place = self.axes.partition_point(|&(it, _)| (it as u8) < axis as u8);
        self.axes.splice(place..place, mode.map(|mode| (axis, mode)));
    }

    /// What acts on each coordinate: the kind's locks, then the axes' own modes, and over those the
    /// joint's limits, motor, spring and drive.
    pub fn modes(&self) -> [AxisMode; COUNT] {
        let (kind, rest) = (self.kind.row(), self.rest.unwrap_or(0.0));
        let mut modes = std::array::from_fn(|coordinate| {
            let is_driven = kind.position == Some(coordinate) && self.is_driven();
            match kind.locked & bit(coordinate) != 0 && !is_driven {
                true => AxisMode::locked_at(if coordinate == DISTANCE { rest } else { 0.0 }),
                false => AxisMode::FREE,
            }
        });
        for &(axis, mode) in &self.axes {
            if let Some(coordinate) = axis.coordinate::<D>() {
                modes[coordinate] = mode;
            }
        }
        for (coordinate, mode) in modes.iter_mut().enumerate() {
            if kind.position == Some(coordinate) {
                mode.limits = self.limits.or(mode.limits);
                mode.drive = self.drive.or(mode.drive);
                if self.spring.is_some() {
                    (mode.spring, mode.rest) = (self.spring, rest);
                }
            }
            if kind.motor == Some(coordinate) {
                mode.motor = self.motor.or(mode.motor);
            }
            if kind.shared & bit(coordinate) != 0 {
                mode.spring = mode.spring.or(self.spring);
                mode.motor = mode.motor.or(self.motor.map(|it| Motor::friction(it.max_force)));
            }
        }
        modes
    }

    /// A digest of a joint that has joined. Entity ids are left out.
    pub fn digest(&self) -> u64 {
        let Self {
            kind,
            rest,
            limits,
            swing_limits,
            motor,
            spring,
            drive,
            ref axes,
            break_force,
            break_torque,
            collide,
            ends: _,
            anchors: _,
            axis: _,
            up: _,
            enabled: _,
        } = *self;
        let mut hash = mix(kind as u64, collide.into());
        for frame in self.frames().iter().flatten() {
            hash = fold(hash, Some(Quad::new(frame.position).0));
            hash = fold(hash, Some(D::rotation_numbers(frame.rotation)));
        }
        hash = fold(fold(hash, swing_limits), Some([break_force, break_torque]));
        hash =
            fold_mode(hash, &AxisMode { limits, motor, spring, drive, rest: rest.unwrap_or(0.0) });
        axes.iter().fold(hash, |hash, (axis, mode)| fold_mode(mix(hash, *axis as u64), mode))
    }
}

fn fold_mode(hash: u64, &AxisMode { limits, motor, spring, drive, rest }: &AxisMode) -> u64 {
    let hash = fold(fold(hash, limits), Some([rest]));
    let hash = fold(hash, motor.map(|motor| [motor.speed, motor.max_force]));
    let hash = fold(hash, drive.map(|drive| [drive.target, drive.max_force]));
    fold(hash, spring.map(|spring| Quad::of(spring.coefficients()).0))
}

fn fold<const N: usize>(hash: u64, numbers: Option<[f32; N]>) -> u64 {
    let hash = mix(hash, numbers.is_some().into());
    numbers.iter().flatten().fold(hash, |hash, number| mix(hash, number.to_bits().into()))
}

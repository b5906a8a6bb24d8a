//! A joint's numbers, laid out for eight to be gathered at once.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use super::axis::{AxisMode, Motor, Spring, SpringCoefficients};
use super::coordinate::{
    self, ANGULAR, CONE, COUNT, DISTANCE, LINEAR, SWING_Y, TWIST, bit, existing,
};
use super::def::JointDef;
use crate::math::{Coordinates, Pose, Quad, max, min, set_bits};
use crate::shapes::Dim;

/// Stands for a limit that is not set. No joint gets there, and no product with it is NaN.
pub const NO_LIMIT: f32 = 1e15;
/// Likewise for a force.
const ANY_FORCE: f32 = 1e18;
/// The share of its distance from the target that a servo sets out to cover in a second.
const SERVO_RATE: f32 = 30.0;
/// A narrower cone, in radians, is a lock.
const NARROWEST_CONE: f32 = 1e-4;

/// Which rows a joint has. Only joints with the same layout share a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub locked: u8,
    pub driven: u8,
    /// Whether the anchors coincide, so that the world's axes serve as rows.
    pub is_pinned: bool,
    /// Likewise the frames' rotations.
    pub is_aligned: bool,
    /// The coordinate that the component shows.
    pub position: Option<u8>,
}

impl Layout {
    /// A number that only this layout has, which is quicker to compare.
    #[inline(always)]
    pub fn order(self) -> u32 {
        let flags = u8::from(self.is_pinned) << 1 | u8::from(self.is_aligned);
        u32::from_be_bytes([self.locked, self.driven, flags, self.position.map_or(0, |it| it + 1)])
    }

    #[inline(always)]
    pub fn locks(self) -> usize {
        self.locked.count_ones() as usize
    }

    #[inline(always)]
    pub fn drives(self) -> usize {
        self.driven.count_ones() as usize
    }

    /// Whether it acts along the line between the anchors.
    #[inline(always)]
    pub fn is_distance(self) -> bool {
        (self.locked | self.driven) & bit(DISTANCE) != 0
    }

    /// Whether it does nothing but hold the anchors together.
    #[inline(always)]
    pub fn is_point(self) -> bool {
        self.is_pinned && self.locked & !LINEAR == 0 && self.driven == 0
    }

    /// Whether it does nothing but hold the frames together, and shows no position.
    #[inline(always)]
    pub fn is_weld(self) -> bool {
        let only_locks = self.locked & !(LINEAR | ANGULAR) == 0 && self.driven == 0;
        self.is_pinned && self.is_aligned && only_locks && self.position.is_none()
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Goal {
    pub low: f32,
    pub high: f32,
    /// Where the spring or servo is to have it at the end of the tick.
    pub target: f32,
    /// How fast the target moves there.
    pub target_speed: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Actuator {
    pub speed: f32,
    pub max_force: f32,
    /// Zero for a plain motor.
    pub servo_rate: f32,
    pub max_spring_force: f32,
}

/// One coordinate that is neither free nor locked.
#[derive(Clone, Copy, Debug)]
pub struct DriveData {
    pub goal: Goal,
    pub actuator: Actuator,
    pub spring: SpringCoefficients,
    /// Whether it has a `Drive`.
    pub has_target: bool,
}

#[derive(Clone, Debug)]
pub struct SolverData {
    pub anchors: [Quad; 2],
    pub frames: [Quad; 2],
    /// Where each locked coordinate is held.
    pub lock_positions: [f32; COUNT],
    /// One for each driven coordinate, in order.
    pub drives: Vec<DriveData>,
    /// The half-axes of the swing limit.
    pub cone: [f32; 2],
    pub layout: Layout,
    /// How much of the tick the targets have yet to move for.
    pub seconds_to_targets: f32,
}

impl SolverData {
    /// Of a joint that has been placed. `drives` is only memory to use.
    pub fn new<D: Dim>(def: &JointDef<D>, mut drives: Vec<DriveData>) -> Self {
        drives.clear();
        let (mut modes, mut frames) = (def.modes(), def.frames().unwrap_or([Pose::IDENTITY; 2]));
        let mut position = def.kind.row().position;
        if let Some(half_axes) = def.swing_limits {
            limit_swing(&mut modes, half_axes);
        } else if let Some(shift) = lone_swing(&modes).filter(|_| D::AXES == 3) {
            // A swing has no direction at half a turn, and a twist no such bound. So the axes are
            // renamed until the one that turns is x.
            modes[..TWIST].rotate_left(shift);
            modes[TWIST..DISTANCE].rotate_left(shift);
            position = position.map(|it| if it < TWIST { (it + 3 - shift) % 3 } else { it });
            let turn = D::Angular::splat(shift as f32 * TAU / (3.0 * 3_f32.sqrt()));
            for frame in &mut frames {
                frame.rotation = D::compose(frame.rotation, D::rotation_from_turn(turn));
            }
        }
        // A slack rope lets its ends pass through each other.
        if let Some([low, _]) = modes[DISTANCE].limits.as_mut().filter(|[low, _]| *low <= 0.0) {
            *low = -NO_LIMIT;
        }

        let mut layout = Layout { position: position.map(|it| it as u8), ..Layout::default() };
        let (mut lock_positions, mut zeroed) = ([0.0; COUNT], !existing::<D>());
        for coordinate in set_bits(existing::<D>()).filter(|&it| !modes[it].is_free()) {
            if let Some(position) = modes[coordinate].lock() {
                layout.locked |= bit(coordinate);
                zeroed |= u8::from(position == 0.0) << coordinate;
                lock_positions[coordinate] = position;
            } else {
                layout.driven |= bit(coordinate);
                drives.push(DriveData::new(&modes[coordinate]));
            }
        }
        layout.is_pinned = zeroed & LINEAR == LINEAR;
        layout.is_aligned = zeroed & ANGULAR == ANGULAR;
        Self {
            anchors: frames.map(|frame| Quad::new(frame.position)),
            frames: frames.map(|frame| Quad(D::rotation_numbers(D::normalize(frame.rotation)))),
            lock_positions,
            drives,
            cone: def.swing_limits.unwrap_or_default(),
            layout,
            seconds_to_targets: 0.0,
        }
    }

    /// What drives one coordinate, if anything does.
    #[inline]
    pub fn drive(&self, coordinate: usize) -> Option<&DriveData> {
        let before = (self.layout.driven & (bit(coordinate) - 1)).count_ones() as usize;
        self.drives.get(before).filter(|_| self.layout.driven & bit(coordinate) != 0)
    }

    /// The target of each coordinate that has a `Drive`.
    pub fn targets(&self) -> [Option<f32>; COUNT] {
        std::array::from_fn(|at| self.drive(at).filter(|it| it.has_target).map(|it| it.goal.target))
    }

    /// Has each target move from its `old` place, in the course of `seconds`.
    pub fn move_targets_from(&mut self, old: &[Option<f32>; COUNT], seconds: f32) {
        self.seconds_to_targets = seconds;
        for (coordinate, drive) in set_bits(self.layout.driven).zip(&mut self.drives) {
            if let Some(old) = old[coordinate].filter(|_| drive.has_target) {
                drive.goal.target_speed = (drive.goal.target - old) / seconds;
            }
        }
    }
}

impl DriveData {
    fn new(mode: &AxisMode) -> Self {
        let [low, high] = mode.limits.unwrap_or([-NO_LIMIT, NO_LIMIT]);
        let Motor { speed, max_force } = mode.motor.unwrap_or(Motor::friction(0.0));
        let mut actuator = Actuator {
            speed,
            max_force: min(max_force, ANY_FORCE),
            servo_rate: 0.0,
            max_spring_force: f32::INFINITY,
        };
        match mode.drive {
            Some(drive) if mode.spring.is_some() => actuator.max_spring_force = drive.max_force,
            Some(drive) => {
                let max_force = min(drive.max_force, ANY_FORCE);
                actuator = Actuator { speed: 0.0, max_force, servo_rate: SERVO_RATE, ..actuator };
            }
            None => {}
        }
        let target = mode.drive.map_or(mode.rest, |drive| drive.target);
        Self {
            goal: Goal {
                low: max(low, -NO_LIMIT),
                high: min(high, NO_LIMIT),
                target,
                target_speed: 0.0,
            },
            actuator,
            spring: mode.spring.map(Spring::coefficients).unwrap_or_default(),
            has_target: mode.drive.is_some(),
        }
    }

    /// Whether it matters how many whole turns an angle has made.
    #[inline]
    pub fn counts_turns(&self) -> bool {
        let is_sprung = self.spring.stiffness + self.spring.stiffness_per_mass > 0.0;
        self.goal.low > -NO_LIMIT || self.goal.high < NO_LIMIT || is_sprung || self.has_target
    }
}

/// Frees both swings within an ellipse, or within the line or point that it has shrunk to.
fn limit_swing(modes: &mut [AxisMode; COUNT], half_axes: [f32; 2]) {
    let is_flat = half_axes.iter().any(|&half| half < NARROWEST_CONE);
    for (mode, half) in modes[SWING_Y..].iter_mut().zip(half_axes) {
        if is_flat {
            mode.limits = Some([-half, half]);
        } else if mode.lock().is_some() {
            mode.limits = None;
        }
    }
    if !is_flat {
        modes[CONE] = AxisMode::limited(-NO_LIMIT, 0.0);
    }
}

/// 1 if y is the only axis that turns, and 2 if z is.
fn lone_swing(modes: &[AxisMode; COUNT]) -> Option<usize> {
    match [TWIST, SWING_Y, coordinate::SWING_Z].map(|it| modes[it].lock()) {
        [Some(0.0), None, Some(0.0)] => Some(1),
        [Some(0.0), Some(0.0), None] => Some(2),
        _ => None,
    }
}

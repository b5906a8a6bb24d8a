//! A vehicle on cast wheels, which faces x with y up.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Vehicle {
    /// In the layout's order.
    pub body: usize,
    pub wheels: Vec<Wheel>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Wheel {
    /// Where its centre is when it hangs free.
    pub position: Vec3,
    pub radius: f32,
    pub travel: f32,
    /// Of its suspension, for each kilogram of the body.
    pub stiffness: f32,
    pub damping: f32,
    /// In radians, to the left.
    pub steering: f32,
    /// What its drive pushes with.
    pub force: f32,
}

//! Resources that hold nothing. To borrow one tells the schedule which copy of a component a
//! system uses, so that it can keep the two in step.

/// Stands for the bodies' copy of `Velocity`.
#[derive(Debug)]
pub struct BodyVelocities;

/// Stands for the bodies' copy of `Transform`.
#[derive(Debug)]
pub struct BodyPoses;

//! Vehicles on cast wheels.
//!
//! Before each pass every vehicle casts a ray for each wheel, and solves its suspension and tyres
//! against the velocity that its body will have at the end of the pass. What comes out is held as a
//! force through the pass, like gravity, so that a parked car neither creeps nor trembles. No
//! vehicle reads what another has decided, so they are solved eight at a time, on every thread.

mod batch;
mod check;
mod component;
mod fleet;
mod ground;
mod packing;
mod solve;
mod tyre;
mod waking;
mod wheel;

pub use self::component::{AntiRollBar, Vehicle};
pub use self::fleet::{Fleet, VehicleDigest};
pub use self::wheel::{Wheel, WheelContact, WheelState};

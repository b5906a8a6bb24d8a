//! What is kept of vehicles besides their components.

use super::encoding::{Encode, record};
use super::error::Corrupt;
use super::section::{Restoring, Saving, Section, Stored, ValidationContext};
use crate::vehicles::VehicleDigest;

impl Section for VehicleDigest {
    fn save(&mut self, from: &Saving) {
        *self = *from.get();
    }

    fn restore(&self, to: &mut Restoring) {
        *to.get() = *self;
    }
}

impl Stored for VehicleDigest {
    fn validate(&mut self, _: &mut ValidationContext) -> Result<(), Corrupt> {
        Ok(())
    }
}

record!(VehicleDigest { 0 });

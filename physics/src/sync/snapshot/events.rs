//! The pairs that have had an enter, and wait for their exit.

use super::{Damage, Outline, Restoring, Saving, Section, Stored, require};
use crate::gameplay::events::SavedEvents;
use crate::shapes::Dim;

impl<D: Dim> Section for SavedEvents<D> {
    fn save(&mut self, from: &Saving) {
        self.take_from(&from.get(), &from.get(), &from.get(), from.world);
    }

    fn restore(&self, to: &mut Restoring) {
        self.put_into(&mut to.get(), &mut to.get(), &mut to.get(), &to.get());
    }
}

impl<D: Dim> Stored for SavedEvents<D> {
    fn open(&mut self, outline: &mut Outline) -> Result<(), Damage> {
        self.mark_stored();
        for (body, serial) in self.bodies() {
            outline.check_settled(body)?;
            require(serial > 0, "a pair has a body that has been through no tick")?;
        }
        require(self.is_in_order(), "the pairs are out of order")
    }
}

//! How import tells an old component from an edited or a new one.

/// The mark that import leaves on a component.
///
/// hecs has no change detection, and repeats `Entity` values after `World::clear`. So import
/// writes a ticket into each component that it reads, and keeps a copy. Constructors and `Clone`
/// leave the stamp blank, and setters mark it edited.
#[derive(Debug, Default)]
pub(crate) struct Stamp(u32);

impl Stamp {
    const EDITED: u32 = 1;

    /// The ticket after `ticket`. Tickets are even and never zero.
    pub fn next_ticket(ticket: u32) -> u32 {
        (ticket & !Self::EDITED).checked_add(2).unwrap_or(2)
    }

    pub fn of(ticket: u32) -> Self {
        Self(ticket)
    }

    pub fn mark_edited(&mut self) {
        self.0 |= Self::EDITED;
    }

    /// Whether this is the component that got `ticket`, untouched since.
    #[inline(always)]
    pub fn is_current(&self, ticket: u32) -> bool {
        self.0 == ticket
    }

    /// Whether this is the component that got `ticket`, edited or not.
    #[inline(always)]
    pub fn descends_from(&self, ticket: u32) -> bool {
        self.0 & !Self::EDITED == ticket
    }
}

impl Clone for Stamp {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A stamp is no part of a component's value.
impl PartialEq for Stamp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

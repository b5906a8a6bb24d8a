//! Several systems in a row.

use std::panic::Location;

use super::definition::mention;
use super::{ScheduleBuilder, SystemBundle};
use crate::graph::{Declaration, Home, Mention};
use crate::{GroupTarget, Side};

/// Systems and groups that run one after another. [`chain`] makes one.
#[must_use = "a chain does nothing until it is added to a schedule"]
pub struct Chain<B> {
    links: B,
    group: Option<Mention>,
    at: &'static Location<'static>,
}

/// Orders each of a tuple, array or `Vec` of systems and groups after the one before.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// #[system] fn aim() {}
/// #[system] fn fire() {}
/// #[system] fn count_hits() {}
///
/// let weapons = chain((aim, fire, count_hits)).group(FixedStep);
/// let schedule = Schedule::builder().add(weapons).build().unwrap();
/// assert_eq!(schedule.graph().why(aim, count_hits).chain().len(), 2);
/// ```
#[track_caller]
pub fn chain<B: SystemBundle>(links: B) -> Chain<B> {
    Chain { links, group: None, at: Location::caller() }
}

impl<B> Chain<B> {
    /// The group of those that name none.
    #[track_caller]
    pub fn group(self, group: impl GroupTarget) -> Self {
        Self { group: Some(mention(group)), ..self }
    }
}

impl<B: SystemBundle> SystemBundle for Chain<B> {
    const TRANSPARENT: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        let start = builder.declarations.len();
        let mut builder = builder.add(self.links);
        let added = &mut builder.declarations[start..];
        // What is inside one of the links, or glued to one, goes where that goes.
        let follows_a_link = |declared: &Declaration| match &declared.home {
            Home::Group(host) | Home::Beside(_, host) => added.iter().any(|it| it.is(&host.label)),
            _ => false,
        };
        let links: Vec<_> = (0..added.len()).filter(|&at| !follows_a_link(&added[at])).collect();
        for pair in links.windows(2) {
            let label = added[pair[0]].label.clone();
            let previous = Mention { label, at: self.at, optional: false, chained: true };
            added[pair[1]].orders.push((Side::After, previous));
        }
        for at in links {
            if let (Home::Default, Some(group)) = (&added[at].home, &self.group) {
                added[at].home = Home::Group(group.clone());
            }
        }
        builder
    }
}

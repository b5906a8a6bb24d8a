//! Components of which a library keeps a copy, and what a system's access means for the two.

use bitflags::bitflags;

use crate::graph::{Access, Data, Declaration, Filter, TypeKey};
use crate::system::{Runnable, boxed};
use crate::{Label, ParamFn, SystemOutput, SystemParam, Target};

/// Components of which a library keeps a copy, such as the velocities of its bodies.
///
/// The schedule makes the two act as one value. It calls `pull` between a system that may write a
/// component and the next that uses the copy, and `push` the other way round and at the end of a
/// frame. To write both in no declared order is an ambiguity.
///
/// ```
/// use scree_scheduler::{Mirror, prelude::*};
///
/// struct Score(u32);
/// struct Copied(u32);
///
/// let pull = |scores: Query<&Score>, mut copy: ResMut<Copied>| {
///     scores.iter().for_each(|score| copy.0 = score.0);
/// };
/// let push = |mut scores: Query<&mut Score>, copy: Res<Copied>| {
///     scores.iter_mut().for_each(|score| score.0 = copy.0);
/// };
/// let mut schedule = Schedule::builder()
///     .insert_resource(Copied(0))
///     .mirror(Mirror::new(pull, push).of::<Score, Copied>())
///     .add(SystemDef::new("double", |mut copy: ResMut<Copied>| copy.0 *= 2))
///     .build()?;
///
/// let mut world = World::new();
/// let player = world.spawn((Score(21),));
/// schedule.update(&mut world, 0.0)?;
/// assert_eq!(world.get::<&Score>(player)?.0, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a mirror does nothing until it is added to a schedule"]
pub struct Mirror {
    pub(super) pull: Box<dyn Runnable<()>>,
    pub(super) push: Box<dyn Runnable<()>>,
    /// Each component, with the resource that stands for its copy.
    pairs: Vec<[TypeKey; 2]>,
    syncing_systems: Vec<(Label, Syncs)>,
}

bitflags! {
    /// Which of a mirror's two functions are meant.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Syncs: u8 {
        const PULL = 1;
        const PUSH = 2;
    }
}

/// What one system or group has to do with a mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Part {
    /// Those that must not be due when it starts.
    pub awaits: Syncs,
    /// Those that it does itself.
    pub performs: Syncs,
    /// Those that are due after it.
    pub causes: Syncs,
}

impl Mirror {
    /// `pull` brings the copy up to date, and `push` the components. Both take system parameters.
    pub fn new<Pull: SystemParam + 'static, Push: SystemParam + 'static>(
        pull: impl ParamFn<Pull, ()> + Send + 'static,
        push: impl ParamFn<Push, ()> + Send + 'static,
    ) -> Self {
        Self {
            pull: boxed(pull, SystemOutput::into_result),
            push: boxed(push, SystemOutput::into_result),
            pairs: Vec::new(),
            syncing_systems: Vec::new(),
        }
    }

    /// Covers the component `C`. Whoever borrows the resource `R` uses its copy.
    pub fn of<C: 'static, R: 'static>(mut self) -> Self {
        self.pairs.push([TypeKey::of::<C>(), TypeKey::of::<R>()]);
        self
    }

    /// Names a system that does the work of `pull`, which spares a call. It may be absent.
    pub fn pulled_by(mut self, system: impl Target) -> Self {
        self.syncing_systems.push((system.label(), Syncs::PULL));
        self
    }

    /// The same for `push`.
    pub fn pushed_by(mut self, system: impl Target) -> Self {
        self.syncing_systems.push((system.label(), Syncs::PUSH));
        self
    }

    pub(super) fn writes_copy(&self, access: &Access) -> bool {
        self.pairs.iter().any(|&[_, copy]| access.writes(Data::Resource(copy)))
    }

    /// A library's own systems know when its components are current, so their use is left out.
    pub(super) fn part_of(&self, declared: &Declaration) -> Part {
        let mut part = Part::default();
        let mut note = |access: &Access, data, awaited, caused| {
            if access.uses(data) {
                part.awaits |= awaited;
            }
            if access.writes(data) {
                part.causes |= caused;
            }
        };
        for access in declared.accesses() {
            for &[component, copy] in &self.pairs {
                note(access, Data::Resource(copy), Syncs::PULL, Syncs::PUSH);
                if !declared.internal {
                    note(access, Data::Component(component), Syncs::PUSH, Syncs::PULL);
                }
            }
            if !declared.internal && access.writes(Data::AllComponents) {
                note(access, Data::AllComponents, Syncs::PUSH, Syncs::PULL);
            }
        }
        let own = self.syncing_systems.iter().filter(|(label, _)| declared.is(label));
        part.performs = own.map(|&(_, syncs)| syncs).collect();
        part
    }

    /// Gives a write to a component and one to its copy something to conflict over.
    pub(super) fn declare(&self, declared: &mut Declaration) {
        declared.uses_mirror |= !self.part_of(declared).awaits.is_empty();
        let Declaration { access, mirrored, internal: false, .. } = declared else { return };
        for used in access.uses.iter().filter(|used| used.claim.writes) {
            for &[component, copy] in &self.pairs {
                if used.claim.data == Data::Component(component) {
                    mirrored.claim(Data::Mirrored(component), true, &used.filter);
                } else if used.claim.data == Data::Resource(copy) {
                    mirrored.claim(Data::Mirrored(component), true, Filter::ANY);
                }
            }
        }
    }
}

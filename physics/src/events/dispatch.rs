//! Calling the handlers.

use std::collections::HashSet;

use hecs::{Entity, World};
use scree_scheduler::{Deferred, Lender, Query, Res, ResMut};

use super::active_pairs::{Notice, Subject};
use super::handler::{Failure, Method};
use super::pair_set::Change;
use super::pairs::BodyRef;
use super::sides::Viewpoint;
use super::{ActivePairs, Collision, ContactHandler, Trigger};
use crate::bodies::Geometry;
use crate::shapes::Dim;

/// A handler's function, and what it is to be given.
enum Call<D: Dim> {
    Collision(Method<Collision<D>>, Collision<D>),
    Trigger(Method<Trigger>, Trigger),
}

impl<D: Dim> Call<D> {
    /// The call that `handler` wants for one side of a notice.
    fn new(handler: &ContactHandler<D>, notice: &Notice<D>, from: Viewpoint) -> Option<Self> {
        if !handler.follows(notice.parties()[from.side].serial) {
            return None;
        }
        let slot = usize::from(notice.change == Change::Exit);
        Some(match notice.subject {
            Subject::Contact(pair) => {
                Self::Collision(handler.collisions[slot].clone()?, Collision { pair, from })
            }
            Subject::Overlap(pair) => {
                Self::Trigger(handler.triggers[slot].clone()?, Trigger { pair, from })
            }
        })
    }

    fn make(self, lender: &mut Lender, change: Change) -> Result<(), Failure> {
        let (kind, entity, outcome) = match self {
            Self::Collision(method, it) => ("collision", it.entity(), method(lender, it)),
            Self::Trigger(method, it) => ("trigger", it.entity(), method(lender, it)),
        };
        let change = if change == Change::Enter { "enter" } else { "exit" };
        outcome.map_err(|error| format!("on_{kind}_{change} of {entity:?}: {error}").into())
    }
}

/// Whether some handler has a function for something that happened in this tick.
pub fn has_calls<D: Dim>(
    active_pairs: Res<ActivePairs<D>>,
    handlers: Query<&ContactHandler<D>>,
) -> bool {
    active_pairs.notices.iter().any(|notice| {
        notice.sides().any(|side| {
            let handler = handlers.get(notice.parties()[side].entity);
            handler.and_then(|handler| Call::new(handler, notice, Viewpoint::of(side))).is_some()
        })
    })
}

/// Room to work in, kept from tick to tick.
#[derive(Default)]
pub struct Dispatcher<D: Dim> {
    notices: Vec<Notice<D>>,
    /// The entities that the waiting commands will despawn, and how many of those were read.
    doomed: HashSet<Entity>,
    despawns_read: usize,
}

impl<D: Dim> Dispatcher<D> {
    /// Makes every call of this tick, and gives the first failure.
    pub fn dispatch(&mut self, lender: &mut Lender) -> Result<(), Failure> {
        self.notices.clear();
        self.notices.append(&mut lender.lend::<ResMut<ActivePairs<D>>>()?.notices);
        self.doomed.clear();
        self.despawns_read = 0;

        let mut outcome = Ok(());
        for at in 0..self.notices.len() {
            let notice = self.notices[at];
            for call in self.calls(lender, &notice)?.into_iter().flatten() {
                outcome = outcome.and(call.make(lender, notice.change));
            }
        }
        outcome
    }

    /// The calls for both sides of a notice. Neither depends on what the other will do.
    fn calls(
        &mut self,
        lender: &mut Lender,
        notice: &Notice<D>,
    ) -> Result<[Option<Call<D>>; 2], Failure> {
        let (world, commands, geometry) = lender.lend::<(&World, Deferred, Res<Geometry<D>>)>()?;
        self.doomed.extend(commands.despawns().iter().skip(self.despawns_read));
        self.despawns_read = commands.despawns().len();

        let (parties, mut calls) = (notice.parties(), [None, None]);
        for side in notice.sides() {
            let (own, other) = (parties[side], parties[1 - side]);
            let Ok(handler) = world.get::<&ContactHandler<D>>(own.entity) else { continue };
            let from = Viewpoint {
                side,
                despawning: self.doomed.contains(&own.entity),
                other_gone: self.doomed.contains(&other.entity) || !exists(world, &geometry, other),
            };
            calls[side] = Call::new(&handler, notice, from);
        }
        Ok(calls)
    }
}

/// Whether a party's entity is still in the world, and not another under the same id.
fn exists<D: Dim>(world: &World, geometry: &Geometry<D>, party: BodyRef) -> bool {
    let followed = || {
        let handler = world.get::<&ContactHandler<D>>(party.entity);
        handler.is_ok_and(|handler| handler.follows(party.serial))
    };
    let body = geometry.index_of(party.entity);
    world.contains(party.entity)
        && (body.is_none_or(|body| geometry.serials[body] == party.serial) || followed())
}

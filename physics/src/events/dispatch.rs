//! Calling the handlers.

use std::collections::HashSet;

use hecs::{Entity, World};
use scree_scheduler::{Deferred, Lender, Query, Res, ResMut};

use super::active_pairs::{AnyPair, PairEvent};
use super::handler::{Failure, Method};
use super::pair_set::Transition;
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
    /// The call that `handler` wants for one side of an event.
    fn new(handler: &ContactHandler<D>, event: &PairEvent<D>, from: Viewpoint) -> Option<Self> {
        if !handler.follows(event.bodies()[from.side].serial) {
            return None;
        }
        let slot = usize::from(event.transition == Transition::Exit);
        Some(match event.pair {
            AnyPair::Contact(pair) => {
                Self::Collision(handler.collisions[slot].clone()?, Collision { pair, from })
            }
            AnyPair::Overlap(pair) => {
                Self::Trigger(handler.triggers[slot].clone()?, Trigger { pair, from })
            }
        })
    }

    fn make(self, lender: &mut Lender, transition: Transition) -> Result<(), Failure> {
        let (kind, entity, outcome) = match self {
            Self::Collision(method, it) => ("collision", it.entity(), method(lender, it)),
            Self::Trigger(method, it) => ("trigger", it.entity(), method(lender, it)),
        };
        let transition = if transition == Transition::Enter { "enter" } else { "exit" };
        outcome.map_err(|error| format!("on_{kind}_{transition} of {entity:?}: {error}").into())
    }
}

/// Whether some handler has a function for something that happened in this tick.
pub fn has_calls<D: Dim>(
    active_pairs: Res<ActivePairs<D>>,
    handlers: Query<&ContactHandler<D>>,
) -> bool {
    active_pairs.handler_events.iter().any(|event| {
        event.sides().any(|side| {
            let handler = handlers.get(event.bodies()[side].entity);
            handler.and_then(|handler| Call::new(handler, event, Viewpoint::of(side))).is_some()
        })
    })
}

/// Scratch buffers, kept from tick to tick.
#[derive(Default)]
pub struct Dispatcher<D: Dim> {
    handler_events: Vec<PairEvent<D>>,
    /// The entities that the waiting commands will despawn, and how many of those were read.
    despawning: HashSet<Entity>,
    despawns_read: usize,
}

impl<D: Dim> Dispatcher<D> {
    /// Makes every call of this tick, and gives the first failure.
    pub fn dispatch(&mut self, lender: &mut Lender) -> Result<(), Failure> {
        self.handler_events.clear();
        self.handler_events.append(&mut lender.lend::<ResMut<ActivePairs<D>>>()?.handler_events);
        self.despawning.clear();
        self.despawns_read = 0;

        let mut outcome = Ok(());
        for at in 0..self.handler_events.len() {
            let event = self.handler_events[at];
            for call in self.calls(lender, &event)?.into_iter().flatten() {
                outcome = outcome.and(call.make(lender, event.transition));
            }
        }
        outcome
    }

    /// The calls for both sides of an event. Neither depends on what the other will do.
    fn calls(
        &mut self,
        lender: &mut Lender,
        event: &PairEvent<D>,
    ) -> Result<[Option<Call<D>>; 2], Failure> {
        let (world, commands, geometry) = lender.lend::<(&World, Deferred, Res<Geometry<D>>)>()?;
        self.despawning.extend(commands.despawns().iter().skip(self.despawns_read));
        self.despawns_read = commands.despawns().len();

        let (bodies, mut calls) = (event.bodies(), [None, None]);
        for side in event.sides() {
            let (own, other) = (bodies[side], bodies[1 - side]);
            let Ok(handler) = world.get::<&ContactHandler<D>>(own.entity) else { continue };
            let from = Viewpoint {
                side,
                despawning: self.despawning.contains(&own.entity),
                other_gone: self.despawning.contains(&other.entity)
                    || !exists(world, &geometry, other),
            };
            calls[side] = Call::new(&handler, event, from);
        }
        Ok(calls)
    }
}

/// Whether a body's entity is still in the world, and not another under the same id.
fn exists<D: Dim>(world: &World, geometry: &Geometry<D>, body_ref: BodyRef) -> bool {
    let followed = || {
        let handler = world.get::<&ContactHandler<D>>(body_ref.entity);
        handler.is_ok_and(|handler| handler.follows(body_ref.serial))
    };
    let body = geometry.index_of(body_ref.entity);
    world.contains(body_ref.entity)
        && (body.is_none_or(|body| geometry.serials[body] == body_ref.serial) || followed())
}

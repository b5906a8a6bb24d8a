//! The end of a tick in which handlers have something to hear.

use std::error::Error;

use scree_scheduler::{Group, Lender, Local, Res, SystemBundle, system};

use super::export_bodies::export_before_handlers;
use super::groups::{ContactHandlerGroup, HandlerImportGroup};
use super::import_bodies::import_after_handlers;
use crate::events::{ActivePairs, Dispatcher, has_calls};
use crate::shapes::Dim;

pub fn bundle<D: Dim>() -> impl SystemBundle {
    let has_handler_events = |active_pairs: Res<ActivePairs<D>>| active_pairs.has_handler_events();
    let group = ContactHandlerGroup::definition().run_if(has_handler_events).run_if(has_calls::<D>);
    let systems = (export_before_handlers::<D>, call_handlers::<D>, import_after_handlers::<D>);
    (group, HandlerImportGroup, systems)
}

/// Calls each entity's `ContactHandler` with its side of this tick's events.
#[system(name = "ContactHandlers", group = ContactHandlerGroup)]
fn call_handlers<D: Dim>(
    mut lender: Lender,
    mut dispatcher: Local<Dispatcher<D>>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    dispatcher.dispatch(&mut lender)
}

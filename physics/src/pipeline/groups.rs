//! The groups of the pipeline.

use scree_scheduler::{FixedStep, LateSimulation, Resources, Simulation, group};

use crate::gameplay::PhysicsTime;

/// Exists once physics has its settings. Every physics system waits for it. A resource.
#[derive(Debug)]
#[non_exhaustive]
pub struct PhysicsReady;

/// Brings the world's changes in, once a frame, before any tick.
///
/// A member runs before the import, and works on components, unless it is
/// `after = InternalImportGroup`; then it works on bodies.
#[group(group = LateSimulation, anchor = InternalImportGroup, side = before, in_run_ticks)]
pub struct PhysicsImportGroup;

/// The import itself. Sealed: a target for `before` and `after` only.
#[group(group = PhysicsImportGroup, sealed, apply_commands)]
pub struct InternalImportGroup;

/// The passes of one tick: time scale × substeps of them.
///
/// Sealed. A tick system runs before it, unless it is `after = PhysicsStepGroup`.
#[group(group = FixedStep, sealed, repeat = next_pass)]
pub struct PhysicsStepGroup;

/// Gravity, collisions and the solver. Sealed: a target for `before` and `after` only.
#[group(group = PhysicsStepGroup, sealed)]
pub struct InternalStepGroup;

/// The middle of every pass: velocities are solved, and positions have yet to move.
///
/// Its members work on bodies and contacts; one that asks for a physics component is refused.
#[group(group = PhysicsStepGroup, after = InternalStepGroup, before = LateStepGroup)]
pub struct PhysicsUserGroup;

/// Moves the bodies. Sealed: a target for `before` and `after` only.
#[group(group = PhysicsStepGroup, sealed)]
pub struct LateStepGroup;

/// The last part of a tick: an export, the contact handlers, the tick's commands and an import.
///
/// It is skipped in a tick with no handler to call. Sealed: a target for `before` and `after` only.
#[group(group = FixedStep, last, after = PhysicsStepGroup, ambiguous_with = FixedStep, sealed, requires = PhysicsReady)]
pub struct ContactHandlerGroup;

/// Brings in what the handlers wrote, so that the next tick has it however ticks fall into frames.
#[group(group = ContactHandlerGroup, last, sealed, apply_commands)]
pub struct HandlerImportGroup;

/// Writes the bodies back to the world, once a frame, before the rest of `Simulation`.
///
/// A member runs after the export, and works on components, unless it is
/// `before = InternalExportGroup`; then it works on bodies.
#[group(group = Simulation, first, anchor = InternalExportGroup, side = after, in_run_ticks)]
pub struct PhysicsExportGroup;

/// The export itself. Sealed: a target for `before` and `after` only.
#[group(group = PhysicsExportGroup, sealed)]
pub struct InternalExportGroup;

fn next_pass(resources: &mut Resources, done: u32) -> bool {
    resources.get_mut::<PhysicsTime>().is_some_and(|mut time| time.next_pass(done))
}

//! Freezing: sleep for one body at a time, where level of detail allows it.
//!
//! A frozen body is a sleeper whose island is itself alone. It keeps its contacts and their impulses
//! as any sleeper does. Unlike another, it bears the awake bodies that lean on it, and only thaws
//! when one of them moves.

use super::timers::{SLEEP_SECONDS, slow_speed};
use crate::bodies::{BitSet, Geometry, Motion, StepParams};
use crate::contacts::Contacts;
use crate::map::Lod;
use crate::math::{Coordinates, max, min};
use crate::shapes::Dim;
use crate::solver::Joints;

/// A slow body thaws what it touches about each time that it has crept this share of its radius.
const CREEP: f32 = 0.02;

/// Picks the bodies that freeze in one pass.
#[derive(Clone, Debug, Default)]
pub(super) struct Freezer {
    /// The bodies that touch one which is not slow, and would be thawed again at once.
    jostled: BitSet,
    taken: Vec<u32>,
}

impl Freezer {
    pub fn prepare<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        contacts: &Contacts<D>,
        lod: &Lod<D>,
    ) {
        self.jostled.clear();
        if !lod.freezes() {
            return;
        }
        contacts.pairs().for_each(|[a, b]| {
            for (body, other) in [(a, b), (b, a)] {
                if motion.sleep_time[other as usize] == 0.0 && geometry.is_awake_dynamic(other) {
                    self.jostled.set(body as usize, true);
                }
            }
        });
    }

    /// Tells whether an awake body is to freeze.
    pub fn takes<D: Dim>(
        &mut self,
        body: usize,
        island_rests: bool,
        motion: &Motion<D>,
        joints: &Joints<D>,
        lod: &Lod<D>,
    ) -> bool {
        // An island that needs finer steps would lose them if a part of it froze.
        let freezes = lod.may_freeze(body)
            && motion.sleep_time[body] >= SLEEP_SECONDS
            && !self.jostled.contains(body)
            && !joints.is_jointed(body)
            && (island_rests || !motion.refinement(body).is_refined());
        self.taken.extend(freezes.then_some(body as u32));
        freezes
    }

    /// Freezes the bodies that were taken, once they are asleep.
    pub fn finish<D: Dim>(&mut self, geometry: &mut Geometry<D>, motion: &mut Motion<D>) {
        for body in self.taken.drain(..) {
            geometry.frozen.set(body as usize, true);
            motion.clear_accelerations(body as usize);
        }
    }
}

/// Has the next pass thaw each frozen body whose tier no longer freezes it.
pub fn thaw_near_cameras<D: Dim>(geometry: &Geometry<D>, motion: &mut Motion<D>, lod: &Lod<D>) {
    let allowed = lod.allowances().iter().map(|it| it.freezing).chain(std::iter::repeat(0));
    let words = motion.written.as_mut().iter_mut().zip(geometry.frozen.words()).zip(allowed);
    words.for_each(|((written, frozen), allowed)| *written |= frozen & !allowed);
}

/// Has the next pass thaw each frozen body that touches one which has moved in this `pass`.
///
/// Creeping is told without a memory: in a pass whose number is a multiple of 2ⁿ, a move counts 2ⁿ
/// times.
pub fn thaw_stirred<D: Dim>(
    geometry: &Geometry<D>,
    motion: &mut Motion<D>,
    contacts: &Contacts<D>,
    params: &StepParams,
    pass: u64,
) {
    let weight = (pass & pass.wrapping_neg()) as f32;
    for &pair @ [body, frozen] in contacts.blocks().iter().flat_map(|block| &block.pairs.frozen) {
        let (body, radius) = (body as usize, geometry.radius(body as usize));
        let moved = max(
            motion.delta_position[body].get::<D::Vector>().length(),
            motion.delta_rotation[body].get::<D::Angular>().length() * radius,
        );
        let smaller = min(radius, geometry.radius(frozen as usize));
        let stirs = moved > slow_speed(radius, params.metre) * params.seconds
            || moved * weight > CREEP * smaller;
        if stirs && contacts.has_pair(pair) {
            motion.written.set(frozen as usize, true);
        }
    }
}

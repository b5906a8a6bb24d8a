//! Sleeping islands, and what is about to wake them.

use super::encoding::{Encode, record};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{BodyKind, BodySet, NO_BODY};
use crate::math::{Aabb, Coordinates};
use crate::shapes::Dim;
use crate::sleep::Islands;

#[derive(Clone, Debug, Default)]
pub struct Sleep<D: Dim> {
    /// Each sleeper, and the next in the ring of its island. One that has left since the last
    /// tick is still in its ring.
    pub rings: Vec<[u32; 2]>,
    /// The sleepers that have left, whose islands must wake.
    pub departed: Vec<u32>,
    /// The bodies that have woken and have yet to finish a pass.
    pub woken: Vec<u32>,
    /// The places where something solid came, changed or went.
    pub disturbed: Vec<Aabb<D>>,
}

impl<D: Dim> Section for Sleep<D> {
    fn save(&mut self, from: &Saving) {
        let (islands, body_set) = (from.get::<Islands>(), from.get::<BodySet<D>>());
        let links = (0..).zip(&islands.next).filter(|(_, next)| **next != NO_BODY);
        self.rings.clear();
        self.rings.extend(links.map(|(body, &next)| [body, next]));
        self.departed.clone_from(&body_set.changes.removed_sleepers);
        self.woken.clone_from(&islands.woken);
        self.disturbed.clone_from(&body_set.changes.wake_regions);
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut islands, mut body_set) = (to.get::<Islands>(), to.get::<BodySet<D>>());
        islands.next.clear();
        if !self.rings.is_empty() {
            islands.next.resize(body_set.committed, NO_BODY);
        }
        self.rings.iter().for_each(|&[body, next]| islands.next[body as usize] = next);
        body_set.changes.removed_sleepers.clone_from(&self.departed);
        islands.woken.clone_from(&self.woken);
        body_set.changes.wake_regions.clone_from(&self.disturbed);
    }
}

impl<D: Dim> Stored for Sleep<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        let mut listed = self.rings.iter().flatten().chain(&self.departed).chain(&self.woken);
        listed.try_for_each(|&body| context.check_settled(body))?;

        // How often each body is at the start of a link, and at the end.
        let mut ends = vec![[0_u32; 2]; context.bodies.len()];
        for &[body, next] in &self.rings {
            ends[body as usize][0] += 1;
            ends[next as usize][1] += 1;
        }
        let mut departed = vec![false; context.bodies.len()];
        self.departed.iter().for_each(|&body| departed[body as usize] = true);
        for (body, ends, departed) in itertools::izip!(&context.bodies, ends, departed) {
            let asleep = body.is_some_and(|body| body.kind == BodyKind::Dynamic && !body.awake);
            let linked = [u32::from(asleep); 2] == ends || departed && ends == [1; 2];
            require(linked, "the sleepers do not form islands")?;
        }
        let numbers =
            self.disturbed.iter().flat_map(|at| at.low.numbers().chain(at.high.numbers()));
        require(!numbers.into_iter().any(f32::is_nan), "a disturbed place is not a number")
    }
}

record!(Sleep<D: Dim> { rings, departed, woken, disturbed });

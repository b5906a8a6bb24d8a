//! Keeping joints shut when the guard stops one of their bodies.
//!
//! A limb that is stopped alone would come off its ragdoll. So the rest is moved along with it, unless
//! the mechanism is fixed to something; and bodies of one mechanism do not stop each other.

use crate::bodies::{BitSet, Geometry, Motion};
use crate::math::{Coordinates, Quad, UnionFind};
use crate::shapes::Dim;
use crate::solver::{JointSim, Joints};

/// The move that the solver gave a body, before the guard changed it.
#[derive(Clone, Copy, Debug)]
pub struct SolvedMove<D: Dim> {
    pub body: u32,
    pub shift: D::Vector,
    pub turn: D::Angular,
}

/// Awake dynamic bodies that joints hold together at their anchors. Ropes and springs do not count.
#[derive(Debug, Default)]
pub struct Assemblies {
    sets: UnionFind,
    /// Each such body with each of its joints.
    ends: Vec<(u32, u32)>,
    /// By body in `ends`: the lowest body of its assembly.
    roots: Vec<u32>,
    members: BitSet,
    /// The roots of those that are fixed to something.
    fixed: BitSet,
    /// The square of the change in a body's shift, and its place among the changed moves.
    order: Vec<(f32, usize)>,
    reached: BitSet,
    /// Reached bodies whose neighbours are still to come, with what was added to their shifts.
    stack: Vec<(u32, Quad)>,
}

impl Assemblies {
    pub fn clear(&mut self) {
        self.ends.clear();
        for bits in [&mut self.members, &mut self.fixed, &mut self.reached] {
            bits.clear();
        }
    }

    /// Does nothing if they have been found since [`Self::clear`].
    pub fn find<D: Dim>(&mut self, joints: &Joints<D>, geometry: &Geometry<D>) {
        if !self.ends.is_empty() {
            return;
        }
        let links = (0..).zip(&joints.sims).filter(|(_, sim)| sim.holds_anchors());
        let links = links.filter_map(|(joint, sim)| {
            Some((joint, sim.moved(|it| geometry.is_awake_dynamic(it))?))
        });
        self.sets.resize(geometry.len());
        self.roots.resize(geometry.len(), 0);
        self.ends
            .extend(links.clone().flat_map(|(joint, bodies)| bodies.map(|body| (body, joint))));
        self.ends.iter().for_each(|&(body, _)| self.sets.separate(body));
        links.clone().for_each(|(_, [a, b])| self.sets.join(a, b));
        for &(body, _) in &self.ends {
            self.roots[body as usize] = self.sets.root(body);
            self.members.set(body as usize, true);
        }
        for (_, [body, _]) in links.filter(|(_, [a, b])| a == b) {
            self.fixed.set(self.roots[body as usize] as usize, true);
        }
    }

    #[inline]
    pub fn are_together(&self, pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|body| self.root(body));
        a.is_some() && a == b
    }

    #[inline]
    fn root(&self, body: u32) -> Option<u32> {
        self.members.contains(body as usize).then(|| self.roots[body as usize])
    }

    /// Shifts each free assembly along with its body whose move was changed most, so that its joints
    /// stand as the solver left them. `changed` is sorted by body. Each that is shifted becomes `far`.
    pub fn carry_along<D: Dim>(
        &mut self,
        changed: &[SolvedMove<D>],
        joints: &Joints<D>,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        far: &mut BitSet,
    ) {
        self.order.clear();
        for (nth, solved) in changed.iter().enumerate() {
            if self.root(solved.body).is_some_and(|root| !self.fixed.contains(root as usize)) {
                let shift = motion.delta_position[solved.body as usize].get::<D::Vector>();
                self.order.push(((shift - solved.shift).length_squared(), nth));
            }
        }
        if self.order.is_empty() {
            return;
        }
        self.order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.ends.sort_unstable();

        for first in self.order.iter().map(|&(_, nth)| changed[nth]) {
            if self.reached.contains(first.body as usize) {
                continue;
            }
            self.reached.set(first.body as usize, true);
            let shift = motion.delta_position[first.body as usize].get::<D::Vector>();
            self.stack.push((first.body, Quad::new(shift - first.shift)));
            while let Some((body, extra)) = self.stack.pop() {
                let own = &self.ends[self.ends.partition_point(|end| end.0 < body)..];
                for &(_, joint) in own.iter().take_while(|end| end.0 == body) {
                    let sim = &joints.sims[joint as usize];
                    let side = usize::from(sim.bodies[0] != body);
                    let next = sim.bodies[1 - side] as usize;
                    if self.reached.contains(next) {
                        continue;
                    }
                    let [ours, theirs] =
                        [side, 1 - side].map(|side| swing(sim, side, changed, geometry, motion));
                    let extra = extra.get::<D::Vector>() + ours - theirs;
                    let solved = solved_move(changed, next as u32)
                        .map_or(motion.delta_position[next].get(), |it| it.shift);
                    let (shift, _) =
                        geometry.properties[next].allowed(solved + extra, D::Angular::ZERO);
                    motion.delta_position[next] = Quad::new(shift);
                    far.set(next, true);
                    self.reached.set(next, true);
                    self.stack.push((next as u32, Quad::new(extra)));
                }
            }
        }
    }
}

fn solved_move<D: Dim>(changed: &[SolvedMove<D>], body: u32) -> Option<&SolvedMove<D>> {
    changed.binary_search_by_key(&body, |it| it.body).ok().map(|at| &changed[at])
}

/// How far the change in one body's turn takes a joint's anchor.
fn swing<D: Dim>(
    sim: &JointSim<D>,
    side: usize,
    changed: &[SolvedMove<D>],
    geometry: &Geometry<D>,
    motion: &Motion<D>,
) -> D::Vector {
    let Some(solved) = solved_move(changed, sim.bodies[side]) else { return D::Vector::ZERO };
    let body = solved.body as usize;
    let arm =
        |turn| D::rotate(D::turned(geometry.rotations[body], turn), sim.arm(side, geometry).get());
    arm(motion.delta_rotation[body].get()) - arm(solved.turn)
}

//! The bodies of eight joints.

use bytemuck::must_cast_slice;

use super::sim::JointSim;
use crate::bodies::Flags;
use crate::math::{Coordinates, F32x8, LANES, Lanes, Quad, Space, Turns, Wide, WideCoordinates};
use crate::shapes::Dim;
use crate::solver::colour::EMPTY;
use crate::solver::context::PrepareContext;
use crate::solver::phases::{BodyAccess, Footprint, SolverIndices};
use crate::solver::twists::{InverseMasses, Twists};

/// The two bodies of each lane. One that the solver does not move is the block's dummy.
pub type BodyPair<D, L> = Twists<D, L, false>;

/// A linear and an angular value.
pub type Spatial<D, L> = (<D as Space>::WideVector<L>, <D as Space>::WideAngular<L>);

/// Eight joints as they stand at one moment, in the world's axes.
pub struct WorldFrames<D: Dim, L: Lanes> {
    /// From each body's centre of mass to its anchor.
    pub arms: [D::WideVector<L>; 2],
    /// From the first anchor to the second.
    pub gap: D::WideVector<L>,
    pub rotations: [Turns<L>; 2],
}

/// Both ends of eight joints, as they start the pass.
pub struct Ends<D: Dim> {
    /// The joints' places among all.
    pub joints: [u32; LANES],
    pub indices: [SolverIndices; 2],
    pub inverse_masses: [InverseMasses<D, F32x8>; 2],
    /// The two inverse masses together, whatever is locked.
    pub unlocked_inv_mass: F32x8,
    /// The trace of each inverse inertia.
    pub inertia_traces: [F32x8; 2],
    /// Whether any body is locked along an axis.
    pub has_locks: bool,
    pub has_kinematic: bool,
    arms: [D::WideVector<F32x8>; 2],
    /// From the first centre of mass to the second.
    apart: D::WideVector<F32x8>,
    rotations: [Turns<F32x8>; 2],
    /// The velocity of each end that is kinematic; otherwise zero.
    kinematic: [Spatial<D, F32x8>; 2],
}

impl<D: Dim> Ends<D> {
    #[inline(always)]
    pub fn gather<L: Lanes>(
        joints: [u32; LANES],
        sims: &[&JointSim<D>; LANES],
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) -> Self {
        let PrepareContext { solver_bodies, geometry, motion, .. } = *context;
        let (mut bodies, mut indices) = ([[0; LANES]; 2], [[dummy_index; LANES]; 2]);
        for lane in 0..LANES {
            for (side, body) in sims[lane].bodies.into_iter().enumerate() {
                bodies[side][lane] = body;
                if joints[lane] != EMPTY && geometry.is_awake_dynamic(body) {
                    indices[side][lane] = solver_bodies.index_of(body);
                }
            }
        }
        let indices = [footprint.claim(indices[0]), footprint.claim(indices[1])];
        let mut ends = Self {
            joints,
            indices,
            inverse_masses: [InverseMasses::immovable(), InverseMasses::immovable()],
            unlocked_inv_mass: F32x8::ZERO,
            inertia_traces: [F32x8::ZERO; 2],
            has_locks: false,
            has_kinematic: false,
            arms: [WideCoordinates::zero(); 2],
            apart: WideCoordinates::zero(),
            rotations: [Wide([F32x8::ZERO; 4]); 2],
            kinematic: [(WideCoordinates::zero(), WideCoordinates::zero()); 2],
        };
        let in_use = L::splat(0.0).lt(L::load(F32x8(joints.map(|it| f32::from(it != EMPTY)))));
        let mut centres = [D::WideVector::<L>::zero(); 2];
        for (side, bodies) in bodies.iter().enumerate() {
            let rotation = Wide(L::gather(|lane| {
                Quad(D::rotation_numbers(geometry.rotations[bodies[lane] as usize]))
            }));
            let arm = WideCoordinates::from_axes(&L::gather(|lane| sims[lane].arm(side, geometry)));
            let frame = Wide(L::gather(|lane| sims[lane].data.frames[side]));
            ends.arms[side] = D::wide_rotate::<L>(rotation, arm).store();
            ends.rotations[side] = cast(D::wide_compose(rotation, frame));
            centres[side] = D::WideVector::<L>::fetch(&geometry.bounding_spheres, bodies).0;

            let masses = InverseMasses::<D, L>::of(solver_bodies, &indices[side].indices());
            let unlocked = L::select(
                in_use,
                D::WideVector::<L>::fetch(&motion.linear, bodies).1,
                L::splat(0.0),
            );
            let mut trace = L::splat(0.0);
            for axis in 0..D::Angular::LEN {
                trace = trace + masses.inverse_inertia[axis].axis(axis);
            }
            for axis in 0..D::AXES {
                ends.has_locks |= L::bits(masses.inverse_mass.axis(axis).lt(unlocked)) != 0;
            }
            ends.unlocked_inv_mass = (L::load(ends.unlocked_inv_mass) + unlocked).store();
            (ends.inverse_masses[side], ends.inertia_traces[side]) = (masses.cast(), trace.store());

            let is_kinematic =
                bodies.map(|body| geometry.flags[body as usize].has(Flags::KINEMATIC));
            if is_kinematic.contains(&true) {
                let of = |column: &[Quad], lane: usize| {
                    if is_kinematic[lane] { column[bodies[lane] as usize] } else { Quad::ZERO }
                };
                let linear = L::gather(|lane| of(must_cast_slice(&motion.linear), lane));
                let angular = L::gather(|lane| of(must_cast_slice(&motion.angular), lane));
                ends.has_kinematic = true;
                ends.kinematic[side] = (
                    D::WideVector::<L>::from_axes(&linear).store(),
                    D::WideAngular::<L>::from_axes(&angular).store(),
                );
            }
        }
        ends.apart = (centres[1] - centres[0]).store();
        ends
    }

    /// Leaves a part of the gap between the anchors out of account.
    #[inline(always)]
    pub fn ignore<L: Lanes>(&mut self, slack: D::WideVector<L>) {
        self.apart = (D::WideVector::<L>::load(&self.apart) - slack).store();
    }

    /// The joints at the start of the pass.
    #[inline(always)]
    pub fn start<L: Lanes>(&self) -> WorldFrames<D, L> {
        let arms =
            [D::WideVector::<L>::load(&self.arms[0]), D::WideVector::<L>::load(&self.arms[1])];
        let gap = D::WideVector::<L>::load(&self.apart) + (arms[1] - arms[0]);
        WorldFrames { arms, gap, rotations: [cast(self.rotations[0]), cast(self.rotations[1])] }
    }

    /// The joints after `elapsed` seconds of it.
    #[inline(always)]
    pub fn after<L: Lanes>(&self, states: &BodyAccess, elapsed: f32) -> WorldFrames<D, L> {
        let (mut moves, mut now) =
            (BodyPair::<D, L>::moves(states, &self.indices), self.start::<L>());
        for side in 0..2 {
            if self.has_kinematic {
                let (linear, angular) = load::<D, L>(&self.kinematic[side]);
                moves.linear[side] = moves.linear[side] + linear * L::splat(elapsed);
                moves.angular[side] = moves.angular[side] + angular * L::splat(elapsed);
            }
            let turn = D::wide_rotation::<L>(moves.angular[side]);
            now.arms[side] = D::wide_rotate(turn, now.arms[side]);
            now.rotations[side] = D::wide_compose(turn, now.rotations[side]);
        }
        now.gap = (D::WideVector::<L>::load(&self.apart) + (now.arms[1] - now.arms[0]))
            + moves.relative();
        now
    }

    /// The velocities that the solver does not change.
    #[inline(always)]
    pub fn kinematic<L: Lanes>(&self) -> BodyPair<D, L> {
        let mut bodies = BodyPair::<D, L>::still();
        for side in 0..2 {
            (bodies.linear[side], bodies.angular[side]) = load::<D, L>(&self.kinematic[side]);
        }
        bodies
    }
}

#[inline(always)]
pub fn load<D: Dim, L: Lanes>((linear, angular): &Spatial<D, F32x8>) -> Spatial<D, L> {
    (WideCoordinates::load(linear), WideCoordinates::load(angular))
}

/// The same rotations in other lanes.
#[inline(always)]
fn cast<A: Lanes, B: Lanes>(Wide([x, y, z, w]): Turns<A>) -> Turns<B> {
    Wide([B::load(x.store()), B::load(y.store()), B::load(z.store()), B::load(w.store())])
}

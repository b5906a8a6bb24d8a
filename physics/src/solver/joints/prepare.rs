//! From eight joints to a batch.

use bytemuck::must_cast_slice;

use super::batch::{Batch, cast};
use super::constraint_row::{ConstraintRow, MassTerms};
use super::drive::AxisDrive;
use super::frames::WorldFrames;
use super::set::Range;
use super::{JointKind, JointRows, JointSim};
use crate::bodies::{Flags, Geometry};
use crate::math::{F32x8, LANES, Lanes, Quad, Wide, WideCoordinates, clamp, outlined};
use crate::shapes::Dim;
use crate::solver::colour::{Colouring, EMPTY};
use crate::solver::context::PrepareContext;
use crate::solver::jacobian::InverseMasses;
use crate::solver::phases::{Footprint, SolverIndices};
use crate::solver::stage::SubStep;

/// One end of eight joints, at the start of the pass.
struct End<D: Dim, L: Lanes> {
    indices: SolverIndices,
    inverse_masses: InverseMasses<D, L>,
    inverse_mass: L,
    centre: D::WideVector<L>,
    arm: D::WideVector<L>,
    frame: Wide<L, 4>,
    /// Whether any lane's body is kinematic.
    has_kinematic: bool,
    kinematic: (D::WideVector<F32x8>, D::WideAngular<F32x8>),
}

impl<D: Dim> JointRows<D> {
    /// Makes the rows for the joints of the `nth` block.
    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        nth: usize,
        colouring: &mut Colouring,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        for (kind, due) in context.active.of_block(nth) {
            colouring.arrange(due.iter().copied(), &mut self.arranged);
            for batch in 0..self.arranged.len() {
                let lanes = self.arranged[batch];
                let dummy_index = context.solver_bodies.dummy_index(nth);
                outlined!(L, self.prepare_row::<L>(kind, lanes, dummy_index, footprint, context));
            }
        }
    }

    #[inline(always)]
    fn prepare_row<L: Lanes>(
        &mut self,
        kind: JointKind,
        lanes: [u32; LANES],
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let PrepareContext { geometry, joints, step, .. } = *context;
        // A lane that is not in use copies the first joint, with nothing to move.
        let sims = lanes.map(|at| &joints.sims[if at == EMPTY { lanes[0] } else { at } as usize]);
        let mut end = |side| {
            outlined!(L, End::<D, L>::of(side, &lanes, &sims, dummy_index, footprint, context))
        };
        let first = end(0);
        let second = end(1);
        let (apart, arms) = (second.centre - first.centre, [first.arm, second.arm]);
        let frames = WorldFrames::<D, L> {
            arms,
            gap: apart + (arms[1] - arms[0]),
            frames: [first.frame, second.frame],
        };

        // The loads that a joint had before an end was teleported are of no use.
        let fresh = sims.map(|sim| {
            sim.bodies.iter().any(|&body| geometry.flags[body as usize].has(Flags::FRESH))
        });
        let mut loads = [[L::splat(0.0); 4]; 3];
        for (nth, loads) in loads.iter_mut().enumerate() {
            *loads = L::gather(|lane| {
                if fresh[lane] { Quad::ZERO } else { sims[lane].warm_start.quads()[nth] }
            });
        }
        let seconds = L::splat(step.seconds);
        let nothing = (D::WideVector::<F32x8>::zero(), D::WideAngular::<F32x8>::zero());
        self.lanes.push(lanes);
        self.batches.push(Batch {
            kind,
            indices: [first.indices, second.indices],
            first_row: self.rows.len(),
            first_drive: self.drives.len(),
            drives: sims.iter().map(|sim| sim.data.drives).max().unwrap_or(0),
            has_kinematic: first.has_kinematic || second.has_kinematic,
            masses: MassTerms::new(
                &[first.inverse_masses, second.inverse_masses],
                first.inverse_mass + second.inverse_mass,
            ),
            applied: [nothing; 2],
            impulse: (
                (D::WideVector::<L>::from_axes(&loads[0]) * seconds).store(),
                (D::WideAngular::<L>::from_axes(&loads[1]) * seconds).store(),
            ),
            total: nothing,
            start: WorldFrames::<D, F32x8> {
                arms: [arms[0].store(), arms[1].store()],
                gap: frames.gap.store(),
                frames: [cast(first.frame), cast(second.frame)],
            },
            apart: apart.store(),
            position: F32x8(std::array::from_fn(|lane| sims[lane].lap(fresh[lane]))),
            kinematic: [first.kinematic, second.kinematic],
        });

        let Some(batch) = self.batches.last_mut() else { return };
        let locks = kind.locks::<D>();
        self.rows.resize(batch.first_row + locks + batch.drives, ConstraintRow::blank());
        let rows = &mut self.rows[batch.first_row..];
        for (row, force) in rows[locks..].iter_mut().zip(loads[2]) {
            row.impulse = (force * seconds).store();
        }
        if batch.drives > 0 {
            self.drives.extend_from_slice(&drives::<D, L>(&sims, step)[..batch.drives]);
        }
        batch.linearize(&frames, rows, step);
    }
}

impl<D: Dim, L: Lanes> End<D, L> {
    #[inline(always)]
    fn of(
        side: usize,
        lanes: &[u32; LANES],
        sims: &[&JointSim<D>; LANES],
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) -> Self {
        let PrepareContext { solver_bodies, geometry, motion, .. } = *context;
        let bodies = sims.map(|sim| sim.bodies[side]);
        let indices = footprint.claim(std::array::from_fn(|lane| {
            let moves = lanes[lane] != EMPTY && geometry.is_awake_dynamic(bodies[lane]);
            if moves { solver_bodies.index_of(bodies[lane]) } else { dummy_index }
        }));
        let rotation = Wide(L::gather(|lane| {
            Quad(D::rotation_numbers(geometry.rotations[bodies[lane] as usize]))
        }));
        let anchor = L::gather(|lane| sims[lane].arm(side, geometry));

        let is_kinematic = bodies.map(|body| geometry.flags[body as usize].has(Flags::KINEMATIC));
        let has_kinematic = is_kinematic.contains(&true);
        let mut kinematic = [[L::splat(0.0); 4]; 2];
        if has_kinematic {
            let velocities: [&[Quad]; 2] =
                [must_cast_slice(&motion.linear), must_cast_slice(&motion.angular)];
            for (kinematic, column) in kinematic.iter_mut().zip(velocities) {
                *kinematic = L::gather(|lane| {
                    if is_kinematic[lane] { column[bodies[lane] as usize] } else { Quad::ZERO }
                });
            }
        }
        Self {
            indices,
            inverse_masses: InverseMasses::of(solver_bodies, indices.indices()),
            inverse_mass: D::WideVector::<L>::fetch(&motion.linear, &bodies).1,
            centre: D::WideVector::<L>::fetch(&geometry.bounding_spheres, &bodies).0,
            arm: D::wide_rotate(rotation, WideCoordinates::from_axes(&anchor)),
            frame: D::wide_compose(rotation, Wide(L::gather(|lane| sims[lane].data.frames[side]))),
            has_kinematic,
            kinematic: (
                D::WideVector::<L>::from_axes(&kinematic[0]).store(),
                D::WideAngular::<L>::from_axes(&kinematic[1]).store(),
            ),
        }
    }
}

impl<D: Dim> JointSim<D> {
    /// From one body's centre of mass to its anchor, in its own frame.
    #[inline(always)]
    fn arm(&self, side: usize, geometry: &Geometry<D>) -> Quad {
        let (anchor, body) = (self.data.anchors[side], self.bodies[side] as usize);
        if !geometry.flags[body].has(Flags::OFF_CENTRE) {
            return anchor;
        }
        Quad::new(anchor.get::<D::Vector>() - geometry.properties[body].centre)
    }

    /// The angle from which the joint's own is counted on. Only limits and springs make whole
    /// turns matter; a wheel that counted them would lose its precision.
    #[inline(always)]
    fn lap(&self, fresh: bool) -> f32 {
        let Range { low, high, .. } = self.data.range;
        let counts = self.def.limits.is_some() || self.def.spring.is_some();
        clamp(if counts && !fresh { self.reaction.position } else { 0.0 }, low, high)
    }
}

/// The drives of a joint's travel and then, for a ball, of its swing and its two tilts.
#[inline(always)]
fn drives<D: Dim, L: Lanes>(sims: &[&JointSim<D>; LANES], step: &SubStep) -> [AxisDrive; 4] {
    let [low, high, swing, rest] = L::gather(|lane| sims[lane].data.range);
    let [speed, force, ..] = L::gather(|lane| sims[lane].data.motor);
    let tilt = AxisDrive {
        strength: (force * L::splat(step.seconds)).store(),
        spring: cast::<L, F32x8>(Wide(L::gather(|lane| sims[lane].data.spring))).0,
        ..AxisDrive::IDLE
    };
    let travel = AxisDrive {
        low: low.store(),
        high: high.store(),
        rest: rest.store(),
        speed: speed.store(),
        ..tilt
    };
    [travel, AxisDrive { high: swing.store(), ..AxisDrive::IDLE }, tilt, tilt]
}

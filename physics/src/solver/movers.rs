//! The bodies that the solver works on, seated in the order of the grid.
//!
//! Only bodies with a contact or a joint get a seat, so neighbours in space are neighbours in memory however
//! the game spawned them. The others fly free.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::phases::{Field, GRANULE, State};
use crate::bodies::{CHUNK, Flags, Geometry, Motion, Tuning, ones};
use crate::contacts::Contacts;
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

const UNSEATED: u32 = u32::MAX;
const WANTS_SEAT: u32 = u32::MAX - 1;

/// A velocity and a spin with their tags, as one run of numbers.
type Twist = [f32; 8];

#[inline(always)]
fn twist([linear, angular]: [Quad; 2]) -> Twist {
    from_fn(|at| if at < 4 { linear.0[at] } else { angular.0[at - 4] })
}

#[inline(always)]
fn quads(twist: Twist) -> [Quad; 2] {
    [0, 4].map(|first| Quad(from_fn(|at| twist[first + at])))
}

/// What gravity, forces and the air do to a body in each sub-step. Tags are left alone.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct Drive {
    gain: Twist,
    kept: Twist,
}

impl Drive {
    #[inline(always)]
    fn new(drives: [Quad; 2], seconds: f32) -> Self {
        let (rates, is_tag) = (twist(drives), |at: usize| at % 4 == 3);
        Self {
            gain: from_fn(|at| if is_tag(at) { 0.0 } else { rates[at] * seconds }),
            kept: from_fn(|at| if is_tag(at) { 1.0 } else { rates[at | 3] }),
        }
    }

    #[inline(always)]
    fn apply(&self, velocity: Twist) -> Twist {
        from_fn(|at| (velocity[at] + self.gain[at]) * self.kept[at])
    }
}

/// What a general row needs to know about a body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heft {
    /// Along each of the world's axes.
    pub inverse_mass: Quad,
    /// The columns of the matrix, in the world's frame.
    pub inverse_inertia: [Quad; 3],
}

#[derive(Debug, Default)]
pub struct Movers {
    /// By seat.
    pub states: Vec<State>,
    /// By seat; empty while all contacts are round and no joint is awake.
    pub hefts: Vec<Heft>,
    /// By seat: the drive, and the velocity before the constraints acted in this sub-step.
    drives: Vec<(Drive, Twist)>,
    /// By body. Tasks mark bodies of other blocks, and otherwise write only their own.
    seats: Vec<AtomicU32>,
    /// By block: its first seat, which stays empty, and the bodies in the seats after that.
    blocks: Vec<(u32, Vec<u32>)>,
}

impl Movers {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    pub fn seat_of(&self, body: u32) -> u32 {
        self.seats[body as usize].load(Relaxed)
    }

    /// A seat that holds nothing and belongs to this block alone, for lanes that are not in use.
    pub fn empty_seat(&self, block: usize) -> u32 {
        self.blocks[block].0
    }

    /// Which of the first `blocks` blocks a seat is in.
    #[inline]
    pub fn block_of(&self, seat: u32, blocks: usize) -> usize {
        self.blocks[..blocks].partition_point(|&(first, _)| first <= seat) - 1
    }

    /// Seats each dynamic body that has a contact, and those that are `jointed`.
    pub fn seat<D: Dim>(
        &mut self,
        (contacts, jointed): (&Contacts<D>, &[u32]),
        grid_order: &[u32],
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        tuning: &Tuning,
        pool: Pool,
    ) {
        self.seats.resize_with(geometry.len(), || AtomicU32::new(UNSEATED));
        jointed.iter().for_each(|&body| *self.seats[body as usize].get_mut() = WANTS_SEAT);
        let count = contacts.blocks().len();
        pool.for_each_index(count, |block| self.mark(contacts, block, geometry));

        self.blocks.resize_with(count.max(self.blocks.len()), Default::default);
        let ranks = contacts.blocks().iter().map(|block| block.ranks.clone());
        pool.for_each(
            self.blocks.iter_mut().zip(ranks),
            |((_, bodies), ranks): (_, Range<usize>)| {
                let candidates = &grid_order[ranks];
                bodies.resize(candidates.len(), 0);
                let mut len = 0;
                for &body in candidates {
                    bodies[len] = body;
                    len += usize::from(self.seats[body as usize].load(Relaxed) == WANTS_SEAT);
                }
                bodies.truncate(len);
            },
        );

        let room = |bodies: &[u32]| (bodies.len() + 1).next_multiple_of(GRANULE);
        let mut len = 0;
        for (first, bodies) in &mut self.blocks[..count] {
            *first = len as u32;
            len += room(bodies);
        }
        self.states.resize(len, State::default());
        self.drives.resize(len, Default::default());
        let weighed = contacts.general.count() > 0 || !jointed.is_empty();
        self.hefts.resize(if weighed { len } else { 0 }, Heft::default());

        let (mut states, mut drives, mut hefts) =
            (&mut self.states[..], &mut self.drives[..], &mut self.hefts[..]);
        let tasks = self.blocks[..count].iter().map(move |(first, bodies)| {
            let room = ..room(bodies);
            let states = states.split_off_mut(room).unwrap_or_default();
            let drives = drives.split_off_mut(room).unwrap_or_default();
            (*first, bodies, states, drives, hefts.split_off_mut(room).unwrap_or_default())
        });
        let seconds = tuning.sub_step();
        pool.for_each(tasks, |(first, bodies, states, drives, hefts)| {
            for empty in [0].into_iter().chain(bodies.len() + 1..states.len()) {
                (states[empty], drives[empty]) = Default::default();
            }
            for (seat, &body) in (1..).zip(bodies) {
                let body = body as usize;
                self.seats[body].store(first + seat as u32, Relaxed);
                let velocity = [motion.linear[body], motion.angular[body]];
                states[seat] = State([velocity[0], velocity[1], Quad::ZERO, Quad::ZERO]);
                let drive =
                    Drive::new([motion.linear_drive[body], motion.angular_drive[body]], seconds);
                drives[seat] = (drive, twist(velocity));
            }
            if let Some((empty, hefts)) = hefts.split_first_mut() {
                *empty = Heft::default();
                hefts
                    .iter_mut()
                    .zip(bodies)
                    .for_each(|(heft, &body)| *heft = Heft::of(geometry, body as usize));
            }
        });
    }

    fn mark<D: Dim>(&self, contacts: &Contacts<D>, block: usize, geometry: &Geometry<D>) {
        let mark = |&body: &u32| self.seats[body as usize].store(WANTS_SEAT, Relaxed);
        let (round, grounded) = (&contacts.round.lists()[block], &contacts.grounded.lists()[block]);
        round.owners[..round.len()].iter().for_each(mark);
        round.others[..round.len()].iter().for_each(mark);
        grounded.owners[..grounded.len()].iter().for_each(mark);
        let patches = contacts.general.lists()[block].data.iter().filter(|patch| patch.is_solid());
        let bodies = patches.flat_map(|patch| &patch.bodies);
        bodies.filter(|&&body| geometry.flags[body as usize].has(Flags::DYNAMIC)).for_each(mark);
    }

    /// Starts a sub-step: applies gravity, forces and damping, and warm starts.
    ///
    /// Warm starting applies again the impulses of the sub-step before. Their sum on a body is
    /// just what its velocity gained in that sub-step, so after the first it needs no sweep.
    pub fn accelerate(&mut self, pool: Pool) {
        let size = self.chunk_len();
        pool.for_each(
            self.states.chunks_mut(size).zip(self.drives.chunks_mut(size)),
            |(states, drives)| {
                for (State([linear, angular, ..]), (drive, before)) in states.iter_mut().zip(drives)
                {
                    let velocity = twist([*linear, *angular]);
                    let gained: Twist = from_fn(|at| velocity[at] - before[at]);
                    *before = drive.apply(velocity);
                    [*linear, *angular] = quads(from_fn(|at| before[at] + gained[at]));
                }
            },
        );
    }

    /// Moves each body at its velocity for `seconds`.
    pub fn advance(&mut self, seconds: f32, pool: Pool) {
        let size = self.chunk_len();
        pool.for_each(self.states.chunks_mut(size), |states| {
            for State([linear, angular, shift, turn]) in states {
                let (velocity, moved) = (twist([*linear, *angular]), twist([*shift, *turn]));
                [*shift, *turn] = quads(from_fn(|at| moved[at] + velocity[at] * seconds));
            }
        });
    }

    fn chunk_len(&self) -> usize {
        self.len().div_ceil(16).clamp(128, 4 * CHUNK)
    }

    /// Hands each seated body's result back, and flies each other awake body through the pass.
    pub fn unseat<D: Dim>(
        &mut self,
        motion: &mut Motion<D>,
        geometry: &Geometry<D>,
        tuning: &Tuning,
        pool: Pool,
    ) {
        self.seats.resize_with(geometry.len(), || AtomicU32::new(UNSEATED));
        let seconds = tuning.sub_step();
        let chunks =
            izip!(motion.chunks_mut(), geometry.awake.chunks(), self.seats.chunks_mut(CHUNK));
        pool.for_each(chunks, |(chunk, awake, seats)| {
            for at in ones(awake) {
                let seat = std::mem::replace(seats[at].get_mut(), UNSEATED);
                let State(state) = self.states.get(seat as usize).copied().unwrap_or_else(|| {
                    let drive =
                        Drive::new([chunk.linear_drive[at], chunk.angular_drive[at]], seconds);
                    let (mut velocity, mut moved) =
                        (twist([chunk.linear[at], chunk.angular[at]]), [0.0; 8]);
                    for _ in 0..tuning.sub_steps {
                        velocity = drive.apply(velocity);
                        moved = from_fn(|at| moved[at] + velocity[at] * seconds);
                    }
                    let ([linear, angular], [shift, turn]) = (quads(velocity), quads(moved));
                    State([linear, angular, shift, turn])
                });
                chunk.linear[at] = state[Field::Linear as usize];
                chunk.angular[at] = state[Field::Angular as usize];
                chunk.shift[at] = Quad::new(state[Field::Shift as usize].get::<D::Vector>(), 0.0);
                chunk.turn[at] = state[Field::Turn as usize];
            }
        });
    }
}

impl Heft {
    #[inline]
    fn of<D: Dim>(geometry: &Geometry<D>, body: usize) -> Self {
        let profile = &geometry.profiles[body];
        let inverse = profile.inverse_inertia(geometry.rotations[body]);
        let column = |axis| Quad::new(D::inertia_column(inverse, axis), 0.0);
        Self {
            inverse_mass: Quad::new(profile.inverse_masses(), 0.0),
            inverse_inertia: from_fn(|axis| {
                if axis < D::Angular::LEN { column(axis) } else { Quad::ZERO }
            }),
        }
    }
}

//! The bodies that the solver works on, seated in the order of the grid.
//!
//! Only bodies with a contact or a joint get a seat, so neighbours in space are neighbours in memory however
//! the game spawned them. The others fly free.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::phases::{GRANULE, State};
use crate::bodies::{CHUNK, Flags, Geometry, Motion, MotionChunk, Tuning, ones};
use crate::contacts::Contacts;
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

const UNSEATED: u32 = u32::MAX;
const WANTS_SEAT: u32 = u32::MAX - 1;

/// What gravity, forces and the air do to a velocity or a spin in each sub-step. Its tag is left
/// alone.
#[derive(Clone, Copy, Debug, Default)]
struct Drive {
    gain: Quad,
    kept: Quad,
}

impl Drive {
    #[inline(always)]
    fn new(drive: Quad, seconds: f32) -> Self {
        let kept = drive.tag();
        Self {
            gain: drive * Quad([seconds, seconds, seconds, 0.0]),
            kept: Quad([kept, kept, kept, 1.0]),
        }
    }

    #[inline(always)]
    fn apply(&self, velocity: Quad) -> Quad {
        (velocity + self.gain) * self.kept
    }

    /// Takes a velocity through `count` sub-steps, and gives how far it has moved.
    #[inline(always)]
    fn fly(&self, velocity: &mut Quad, count: u32, seconds: f32) -> Quad {
        let mut sum = Quad::ZERO;
        for _ in 0..count {
            *velocity = self.apply(*velocity);
            sum = sum + *velocity;
        }
        sum * Quad([seconds, seconds, seconds, 0.0])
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
    /// By seat, for the velocity and the spin: the drive, and the value before the constraints
    /// acted in this sub-step.
    drives: Vec<[(Drive, Quad); 2]>,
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
                drives[seat] = [
                    (Drive::new(motion.linear_drive[body], seconds), velocity[0]),
                    (Drive::new(motion.angular_drive[body], seconds), velocity[1]),
                ];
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
                for (State(state), drives) in states.iter_mut().zip(drives) {
                    for (velocity, (drive, before)) in state.iter_mut().zip(drives) {
                        let gained = *velocity - *before;
                        *before = drive.apply(*velocity);
                        *velocity = *before + gained;
                    }
                }
            },
        );
    }

    /// Moves each body at its velocity for `seconds`.
    pub fn advance(&mut self, seconds: f32, pool: Pool) {
        let (size, step) = (self.chunk_len(), Quad([seconds, seconds, seconds, 0.0]));
        pool.for_each(self.states.chunks_mut(size), |states| {
            for State([linear, angular, shift, turn]) in states {
                (*shift, *turn) = (*shift + *linear * step, *turn + *angular * step);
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
        let (count, seconds) = (tuning.sub_steps, tuning.sub_step());
        let chunks =
            izip!(motion.chunks_mut(), geometry.awake.chunks(), self.seats.chunks_mut(CHUNK));
        pool.for_each(chunks, |(chunk, awake, seats)| {
            let MotionChunk { linear, angular, linear_drive, angular_drive, shift, turn, .. } =
                chunk;
            for at in ones(awake) {
                let (linear, angular) = (&mut linear[at], &mut angular[at]);
                if let Some(state) = self.states.get(*seats[at].get_mut() as usize) {
                    [*linear, *angular, shift[at], turn[at]] = state.0;
                    *seats[at].get_mut() = UNSEATED;
                } else {
                    shift[at] = Drive::new(linear_drive[at], seconds).fly(linear, count, seconds);
                    turn[at] = Drive::new(angular_drive[at], seconds).fly(angular, count, seconds);
                }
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

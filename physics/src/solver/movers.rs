//! The bodies that the solver works on, seated in the order of the grid.
//!
//! Only bodies with a contact or a joint get a seat, so neighbours in space are neighbours in memory however
//! the game spawned them. The others fly free.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::phases::{GRANULE, State};
use crate::bodies::{CHUNK, Flags, Geometry, Motion, MotionChunk, Tuning, ones};
use crate::contacts::Contacts;
use crate::math::{Coordinates, Eight, Lanes, Quad, prefetch, with_lanes};
use crate::shapes::Dim;

/// How many bodies ahead their columns are asked for, where they are read out of order.
const AHEAD: usize = 8;

/// What gravity, forces and the air do to a velocity and a spin, side by side, in each sub-step.
#[derive(Clone, Copy)]
struct Drive<L> {
    gain: L,
    kept: L,
    /// The length of a sub-step, and zero for the tags.
    seconds: L,
}

impl<L: Lanes> Drive<L> {
    /// `drives` are those of [`Motion`], joined.
    #[inline(always)]
    fn new(drives: L, seconds: f32) -> Self {
        let seconds = untagged::<L>(seconds);
        let kept = L::select(L::splat(0.0).lt(untagged(1.0)), drives.tags(), L::splat(1.0));
        Self { gain: drives * seconds, kept, seconds }
    }

    /// Leaves the tags alone.
    #[inline(always)]
    fn apply(&self, velocities: L) -> L {
        (velocities + self.gain) * self.kept
    }

    /// The velocities after `count` sub-steps, and how far they have moved and turned the body.
    #[inline(always)]
    fn fly(&self, mut velocities: L, count: u32) -> (L, L) {
        let mut sum = L::splat(0.0);
        for _ in 0..count {
            velocities = self.apply(velocities);
            sum = sum + velocities;
        }
        (velocities, sum * self.seconds)
    }
}

/// Two joined records with `value` for each coordinate, and no tags.
#[inline(always)]
fn untagged<L: Lanes>(value: f32) -> L {
    let record = Quad([value, value, value, 0.0]);
    L::join(record, record)
}

/// What a seated body needs at the start of each sub-step.
#[derive(Clone, Copy, Debug, Default)]
struct Driven {
    drives: Eight,
    /// The velocities before the constraints acted in the last sub-step.
    before: Eight,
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
    /// By seat.
    driven: Vec<Driven>,
    /// By body: whether it has a seat. Tasks mark bodies of other blocks too.
    seated: Vec<AtomicBool>,
    /// By seated body. Each task writes only those of its own block.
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

    /// Seats each dynamic body that has a contact, and those that are `jointed`, and starts their
    /// first sub-step.
    pub fn seat<D: Dim>(
        &mut self,
        (contacts, jointed): (&Contacts<D>, &[u32]),
        grid_order: &[u32],
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        tuning: &Tuning,
        pool: Pool,
    ) {
        self.seated.resize_with(geometry.len(), AtomicBool::default);
        self.seats.resize_with(geometry.len(), AtomicU32::default);
        jointed.iter().for_each(|&body| *self.seated[body as usize].get_mut() = true);
        let count = contacts.blocks().len();
        pool.for_each_index(count, |block| self.mark(contacts, block, geometry));

        self.blocks.resize_with(count.max(self.blocks.len()), Default::default);
        let ranks = contacts.blocks().iter().map(|block| block.ranks.clone());
        pool.for_each(
            self.blocks.iter_mut().zip(ranks),
            |((_, bodies), ranks): (_, Range<usize>)| {
                bodies.clear();
                let seated = &self.seated[..];
                bodies.extend(
                    grid_order[ranks].iter().filter(|&&it| seated[it as usize].load(Relaxed)),
                );
            },
        );

        let room = |bodies: &[u32]| (bodies.len() + 1).next_multiple_of(GRANULE);
        let mut len = 0;
        for (first, bodies) in &mut self.blocks[..count] {
            *first = len as u32;
            len += room(bodies);
        }
        self.states.resize(len, State::default());
        self.driven.resize(len, Driven::default());
        let weighed = contacts.general.count() > 0 || !jointed.is_empty();
        self.hefts.resize(if weighed { len } else { 0 }, Heft::default());

        let (mut states, mut driven, mut hefts) =
            (&mut self.states[..], &mut self.driven[..], &mut self.hefts[..]);
        let tasks = self.blocks[..count].iter().map(move |(first, bodies)| {
            let room = ..room(bodies);
            let states = states.split_off_mut(room).unwrap_or_default();
            let driven = driven.split_off_mut(room).unwrap_or_default();
            (*first, bodies, states, driven, hefts.split_off_mut(room).unwrap_or_default())
        });
        pool.for_each(tasks, |(first, bodies, states, driven, hefts)| {
            for empty in [0].into_iter().chain(bodies.len() + 1..states.len()) {
                (states[empty], driven[empty]) = Default::default();
            }
            for (seat, &body) in (first + 1..).zip(bodies) {
                self.seats[body as usize].store(seat, Relaxed);
            }
            let seats = (&mut states[1..], &mut driven[1..]);
            with_lanes!(tuning.isa, |lanes| fill(lanes, seats, bodies, geometry, motion, tuning));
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
        let mark = |&body: &u32| self.seated[body as usize].store(true, Relaxed);
        let (round, grounded) = (&contacts.round.lists()[block], &contacts.grounded.lists()[block]);
        round.owners[..round.len()].iter().for_each(mark);
        round.others[..round.len()].iter().for_each(mark);
        grounded.owners[..grounded.len()].iter().for_each(mark);
        let patches = contacts.general.lists()[block].data.iter().filter(|patch| patch.is_solid());
        let bodies = patches.flat_map(|patch| &patch.bodies);
        bodies.filter(|&&body| geometry.flags[body as usize].has(Flags::DYNAMIC)).for_each(mark);
    }

    /// Starts a sub-step after the first: applies gravity, forces and damping, and warm starts.
    ///
    /// Warm starting applies again the impulses of the sub-step before. Their sum on a body is
    /// just what its velocity gained in that sub-step, so it needs no sweep.
    pub fn accelerate(&mut self, tuning: &Tuning, pool: Pool) {
        #[inline(always)]
        fn kernel<L: Lanes>(_: L, states: &mut [State], driven: &mut [Driven], seconds: f32) {
            for (State([linear, angular, ..]), driven) in states.iter_mut().zip(driven) {
                let velocities = L::join(*linear, *angular);
                let gained = velocities - L::load(driven.before);
                let before = Drive::new(L::load(driven.drives), seconds).apply(velocities);
                driven.before = before.store();
                [*linear, *angular] = (before + gained).split();
            }
        }
        let (size, seconds) = (self.chunk_len(), tuning.sub_step());
        let chunks = self.states.chunks_mut(size).zip(self.driven.chunks_mut(size));
        pool.for_each(chunks, |(states, driven)| {
            with_lanes!(tuning.isa, |lanes| kernel(lanes, states, driven, seconds));
        });
    }

    /// Moves each body at its velocity for a sub-step.
    pub fn advance(&mut self, tuning: &Tuning, pool: Pool) {
        #[inline(always)]
        fn kernel<L: Lanes>(_: L, states: &mut [State], seconds: f32) {
            for State([linear, angular, shift, turn]) in states {
                let step = L::join(*linear, *angular) * untagged(seconds);
                [*shift, *turn] = (L::join(*shift, *turn) + step).split();
            }
        }
        let (size, seconds) = (self.chunk_len(), tuning.sub_step());
        pool.for_each(self.states.chunks_mut(size), |states| {
            with_lanes!(tuning.isa, |lanes| kernel(lanes, states, seconds));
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
        self.seated.resize_with(geometry.len(), AtomicBool::default);
        let (states, seats) = (&self.states[..], &self.seats[..]);
        let chunks =
            izip!(motion.chunks_mut(), geometry.awake.chunks(), self.seated.chunks_mut(CHUNK));
        pool.for_each(chunks, |(chunk, awake, seated)| {
            with_lanes!(tuning.isa, |lanes| {
                empty(lanes, (states, seats), chunk, awake, seated, tuning);
            });
        });
    }
}

/// Copies `bodies` into their seats.
#[inline(always)]
fn fill<D: Dim, L: Lanes>(
    _: L,
    (states, driven): (&mut [State], &mut [Driven]),
    bodies: &[u32],
    geometry: &Geometry<D>,
    motion: &Motion<D>,
    tuning: &Tuning,
) {
    let Motion { linear, angular, linear_drive, angular_drive, .. } = motion;
    let seconds = tuning.sub_step();
    for (nth, (state, driven, &body)) in izip!(states, driven, bodies).enumerate() {
        if let Some(&soon) = bodies.get(nth + AHEAD) {
            for column in [linear, angular, linear_drive, angular_drive, &geometry.balls] {
                prefetch(column.get(soon as usize));
            }
        }
        let body = body as usize;
        let (drives, radius) =
            (L::join(linear_drive[body], angular_drive[body]), geometry.radius(body));
        let spin = angular[body] * Quad([1.0, 1.0, 1.0, radius]);
        let before = Drive::new(drives, seconds).apply(L::join(linear[body], spin));
        let [linear, angular] = before.split();
        *state = State([linear, angular, Quad([0.0, 0.0, 0.0, radius]), Quad::ZERO]);
        *driven = Driven { drives: drives.store(), before: before.store() };
    }
}

/// Gives the awake bodies of one chunk their velocities and moves, and empties their seats.
#[inline(always)]
fn empty<L: Lanes>(
    _: L,
    (states, seats): (&[State], &[AtomicU32]),
    chunk: MotionChunk,
    awake: &[u64],
    seated: &mut [AtomicBool],
    tuning: &Tuning,
) {
    let (len, count, seconds) = (seated.len(), tuning.sub_steps, tuning.sub_step());
    // With one length for all, one check of an index serves.
    let (linear, angular) = (&mut chunk.linear[..len], &mut chunk.angular[..len]);
    let (shift, turn) = (&mut chunk.shift[..len], &mut chunk.turn[..len]);
    let drives = [&chunk.linear_drive[..len], &chunk.angular_drive[..len]];
    let state = |body: usize| states.get(seats.get(body)?.load(Relaxed) as usize);
    let coordinates = L::splat(0.0).lt(untagged(1.0));
    for at in ones(awake) {
        let old = L::join(linear[at], angular[at]);
        let (velocities, moves) = if *seated[at].get_mut()
            && let Some(&State([linear, angular, shift, turn])) = state(chunk.first + at)
        {
            *seated[at].get_mut() = false;
            prefetch(state(chunk.first + at + AHEAD));
            let moves = L::join(shift, turn) * untagged(1.0);
            (L::select(coordinates, L::join(linear, angular), old), moves)
        } else {
            Drive::new(L::join(drives[0][at], drives[1][at]), seconds).fly(old, count)
        };
        [linear[at], angular[at]] = velocities.split();
        [shift[at], turn[at]] = moves.split();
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

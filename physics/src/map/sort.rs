//! A parallel counting sort of bodies by cell.
//!
//! Each group of bodies first sorts its own by bucket, a range of cells; then each bucket collects
//! its share of every group, and sorts that by cell. Both steps work within the cache, each task
//! writes only its own slices, and bodies of one cell stay in the order of their indices.

use std::ops::{Range, RangeInclusive};

use itertools::izip;
use scree_scheduler::Pool;
use smallvec::SmallVec;

use super::cell_keys::CellKeys;
use super::entries::{Entries, FAST};
use super::groups::{LARGEST_GROUP, TASKS, group_len};
use crate::bodies::Geometry;
use crate::math::{Isa, LANES, Lanes, for_lanes, prefetch, with_lanes};
use crate::shapes::Dim;

/// The cells of a bucket: at least enough to be worth a task, at most what stays in the cache.
const BUCKET_CELLS: RangeInclusive<u32> = 1 << 9..=1 << 14;

/// The logarithm of the cells in a bucket.
fn bucket_shift(cells: u32) -> u32 {
    (cells / TASKS as u32).clamp(*BUCKET_CELLS.start(), *BUCKET_CELLS.end()).ilog2()
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    /// The centre and the search radius.
    ball: [f32; 4],
    key: u32,
    body: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Sorter {
    /// As long as a column. Each group's records start where its bodies do.
    records: Vec<Record>,
    /// For each group: where the records of each bucket start, and where the last end.
    bounds: Vec<u32>,
    /// How many bodies each bucket holds.
    sizes: Vec<u32>,
}

/// One bucket's part of each of the [`Entries`].
struct Share<'a> {
    first_rank: u32,
    starts: &'a mut [u32],
    /// The centres along each axis, then the search radii.
    bounding_spheres: [&'a mut [f32]; 4],
    bodies: &'a mut [u32],
    keys: &'a mut [u32],
}

impl Sorter {
    /// Sorts each group of awake bodies by bucket. Every key is below `cells`.
    pub fn group<D: Dim>(
        &mut self,
        cells: u32,
        geometry: &Geometry<D>,
        cell_keys: &CellKeys,
        isa: Isa,
        pool: Pool,
    ) {
        let (shift, len) = (bucket_shift(cells), group_len(geometry.len()));
        let buckets = cells.div_ceil(1 << shift) as usize;
        self.records.resize(geometry.len(), Record::default());
        self.bounds.clear();
        self.bounds.resize(geometry.len().div_ceil(len) * (buckets + 1), 0);
        let groups = self.records.chunks_mut(len).zip(self.bounds.chunks_mut(buckets + 1));
        pool.for_each(groups.enumerate(), |(nth, (records, bounds))| {
            with_lanes!(isa, |lanes| {
                sort_group(lanes, (nth * len, records, bounds), shift, geometry, cell_keys);
            });
        });

        self.sizes.clear();
        self.sizes.resize(buckets, 0);
        for bounds in self.bounds.chunks(buckets + 1) {
            for (size, start, end) in izip!(&mut self.sizes, bounds, &bounds[1..]) {
                *size += end - start;
            }
        }
    }

    /// Fills `entries` with the `len` bodies that were grouped.
    pub fn merge<D: Dim>(&self, entries: &mut Entries, cells: u32, len: usize, pool: Pool) {
        let shift = bucket_shift(cells);
        let Entries { centres, search_radii, bodies, keys, starts } = entries;
        for column in centres[..D::AXES].iter_mut().chain([&mut *search_radii]) {
            column.resize(len + LANES, 0.0);
        }
        bodies.resize(len, 0);
        keys.resize(len, 0);
        starts.resize(cells as usize + 1, 0);
        starts[cells as usize] = len as u32;

        let [x, y, z] = centres;
        let mut bounding_spheres = [x, y, z, search_radii].map(Vec::as_mut_slice);
        let (mut bodies, mut keys, mut taken) = (&mut bodies[..], &mut keys[..], 0);
        let buckets = starts[..cells as usize].chunks_mut(1 << shift).zip(&self.sizes);
        let shares = buckets.map(move |(starts, &size)| {
            taken += size;
            Share {
                first_rank: taken - size,
                starts,
                bounding_spheres: bounding_spheres.each_mut().map(|column| take(column, size)),
                bodies: take(&mut bodies, size),
                keys: take(&mut keys, size),
            }
        });
        pool.for_each(shares.enumerate(), |(bucket, share)| {
            self.collect::<D>(bucket, shift, share)
        });
    }

    /// Each group's records of one bucket.
    fn runs(&self, bucket: usize) -> impl DoubleEndedIterator<Item = Range<usize>> + Clone {
        let groups = self.bounds.chunks(self.sizes.len() + 1);
        groups.map(move |bounds| bounds[bucket] as usize..bounds[bucket + 1] as usize)
    }

    fn collect<D: Dim>(&self, bucket: usize, shift: u32, share: Share) {
        let Share { first_rank, starts, bounding_spheres: [x, y, z, search_radii], bodies, keys } =
            share;
        let (records, runs) = (&self.records[..], self.runs(bucket));
        let cell = |record: &Record| (record.key & ((1 << shift) - 1)) as usize;
        runs.clone().for_each(|run| prefetch(records[run].first()));
        starts.fill(0);
        for run in runs.clone() {
            records[run].iter().for_each(|record| starts[cell(record)] += 1);
        }
        // Filling each cell from its end, last body first, leaves its start behind. Only the
        // records' positions are scattered, so that the columns can then be written in order.
        accumulate(starts, first_rank);
        for run in runs.rev() {
            for (record, at) in records[run.clone()].iter().zip(run).rev() {
                let start = &mut starts[cell(record)];
                *start -= 1;
                bodies[(*start - first_rank) as usize] = at as u32;
            }
        }
        for (rank, (x, y, search_radius, body, key)) in
            izip!(x, y, search_radii, bodies, keys).enumerate()
        {
            let record = &records[*body as usize];
            (*x, *y, *search_radius) = (record.ball[0], record.ball[1], record.ball[3]);
            (*body, *key) = (record.body, record.key);
            if D::AXES == 3 {
                z[rank] = record.ball[2];
            }
        }
    }
}

/// Fills `records` with the awake bodies from `start` on, bucket by bucket.
#[inline(always)]
fn sort_group<D: Dim, L: Lanes>(
    _: L,
    (start, records, bounds): (usize, &mut [Record], &mut [u32]),
    shift: u32,
    geometry: &Geometry<D>,
    cell_keys: &CellKeys,
) {
    let bucket = |key: u32| ((key & !FAST) >> shift) as usize;
    let bodies = start..start + records.len();
    // Each body's key, and how many came before it in its bucket. With those noted, no write of a
    // record waits for the one before.
    let mut noted = SmallVec::<[_; LARGEST_GROUP / LANES]>::new();
    noted.resize(records.len().div_ceil(LANES), ([0; LANES], [0_u16; LANES]));
    for ((first, awake), (keys, places)) in geometry.awake.eights(bodies.clone()).zip(&mut noted) {
        *keys = cell_keys.keys::<D, L>(geometry, first, awake);
        for_lanes(
            awake,
            #[inline(always)]
            |lane| {
                let count = &mut bounds[bucket(keys[lane]) + 1];
                places[lane] = *count as u16;
                *count += 1;
            },
        );
    }
    accumulate(bounds, start as u32);
    for ((first, awake), (keys, places)) in geometry.awake.eights(bodies).zip(&noted) {
        let [x, y, z, _] = L::read_records(&geometry.bounding_spheres, first);
        let search_radii = L::read(cell_keys.search_radii.eight(first));
        let balls = L::to_quads([x, y, z, search_radii.magnitude()]);
        for_lanes(
            awake,
            #[inline(always)]
            |lane| {
                let key = keys[lane];
                records[bounds[bucket(key)] as usize + usize::from(places[lane]) - start] =
                    Record { ball: balls[lane].0, key, body: (first + lane) as u32 };
            },
        );
    }
}

/// Replaces each count with `sum` plus all the counts up to and including it.
fn accumulate(counts: &mut [u32], mut sum: u32) {
    for count in counts {
        sum += *count;
        *count = sum;
    }
}

/// Splits `len` values off the front of a column, or none if the column is not in use.
fn take<'a, T>(column: &mut &'a mut [T], len: u32) -> &'a mut [T] {
    column.split_off_mut(..len as usize).unwrap_or_default()
}

//! A parallel counting sort of bodies by cell.
//!
//! Each chunk of bodies first groups its own by bucket, a range of cells; then each bucket gathers
//! its groups and sorts them by cell. Both steps work within the cache, each task writes only its
//! own slices, and bodies of one cell stay in the order of their indices.

use itertools::izip;
use scree_scheduler::Pool;

use super::grid::{Entries, FAST};
use crate::bodies::{CHUNK, Geometry, ones};
use crate::math::LANES;
use crate::shapes::Dim;

/// Enough buckets to share out among threads.
const BUCKETS: u32 = 32;
/// The cells of a bucket: at least enough to be worth a task, at most what stays in the cache.
const BUCKET_CELLS: std::ops::RangeInclusive<u32> = 1 << 9..=1 << 15;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Record {
    centre: [f32; 3],
    reach: f32,
    key: u32,
    body: u32,
}

/// One chunk's bodies, grouped by bucket.
#[derive(Clone, Debug, Default)]
struct Group {
    records: Vec<Record>,
    /// Where each bucket's records start, and where the last ends.
    starts: Vec<u32>,
}

impl Group {
    fn bucket(&self, bucket: usize) -> &[Record] {
        &self.records[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sorter {
    groups: Vec<Group>,
    /// How many bodies each bucket holds.
    sizes: Vec<u32>,
}

/// The logarithm of the cells in a bucket.
fn bucket_shift(cells: u32) -> u32 {
    (cells / BUCKETS).clamp(*BUCKET_CELLS.start(), *BUCKET_CELLS.end()).ilog2()
}

impl Sorter {
    /// Groups the awake bodies. `place` gives a body's key, which is below `cells`, and its reach.
    pub fn group<D: Dim>(
        &mut self,
        cells: u32,
        geometry: &Geometry<D>,
        pool: Pool,
        place: impl Fn(usize) -> (u32, f32) + Sync,
    ) {
        let shift = bucket_shift(cells);
        let buckets = cells.div_ceil(1 << shift) as usize;
        let bucket = |record: &Record| ((record.key & !FAST) >> shift) as usize;

        self.groups.resize_with(geometry.len().div_ceil(CHUNK), Group::default);
        let chunks = self.groups.iter_mut().zip(geometry.awake.chunks()).enumerate();
        pool.for_each(chunks, |(chunk, (Group { records, starts }, awake))| {
            let record = |at: usize| {
                let body = chunk * CHUNK + at;
                let ([x, y, z, _], (key, reach)) = (geometry.balls[body].0, place(body));
                Record { centre: [x, y, z], reach, key, body: body as u32 }
            };
            starts.clear();
            starts.resize(buckets + 2, 0);
            if buckets == 1 {
                records.clear();
                records.extend(ones(awake).map(record));
                starts[1] = records.len() as u32;
                return;
            }
            let mut unsorted = [Record::default(); CHUNK];
            let mut len = 0;
            for (at, slot) in ones(awake).zip(&mut unsorted) {
                *slot = record(at);
                starts[bucket(slot) + 2] += 1;
                len += 1;
            }
            accumulate(starts, 0);
            records.resize(len, Record::default());
            for record in &unsorted[..len] {
                let next = &mut starts[bucket(record) + 1];
                records[*next as usize] = *record;
                *next += 1;
            }
        });

        self.sizes.clear();
        self.sizes.resize(buckets, 0);
        for Group { starts, .. } in &self.groups {
            for (size, start, end) in izip!(&mut self.sizes, starts, &starts[1..]) {
                *size += end - start;
            }
        }
    }

    /// Fills `entries` with the `len` bodies that were grouped.
    pub fn merge<D: Dim>(&self, entries: &mut Entries, cells: u32, len: usize, pool: Pool) {
        let shift = bucket_shift(cells);
        let Entries { centres, reaches, bodies, keys, starts } = entries;
        for column in centres[..D::AXES].iter_mut().chain([&mut *reaches]) {
            column.resize(len + LANES, 0.0);
        }
        bodies.resize(len, 0);
        keys.resize(len, 0);
        starts.resize(cells as usize + 1, 0);
        starts[cells as usize] = len as u32;

        let mut centres = centres.each_mut().map(Vec::as_mut_slice);
        let (mut reaches, mut bodies, mut keys) =
            (&mut reaches[..], &mut bodies[..], &mut keys[..]);
        let mut taken = 0;
        let tasks = starts[..cells as usize].chunks_mut(1 << shift).zip(&self.sizes);
        let tasks = tasks.enumerate().map(move |(bucket, (starts, &size))| {
            let first = taken;
            taken += size;
            let centres = centres.each_mut().map(|column| take(column, size));
            let columns =
                (take(&mut reaches, size), take(&mut bodies, size), take(&mut keys, size));
            (bucket, first, starts, centres, columns)
        });
        pool.for_each(
            tasks,
            |(bucket, first, starts, mut centres, (mut reaches, mut bodies, mut keys))| {
                let cell = |record: &Record| (record.key & ((1 << shift) - 1)) as usize;
                // Writing each column in order first fetches it far quicker than scattered writes do.
                centres.iter_mut().chain([&mut reaches]).for_each(|column| column.fill(0.0));
                [&mut bodies, &mut keys].into_iter().for_each(|column| column.fill(0));
                starts.fill(0);
                for group in &self.groups {
                    group.bucket(bucket).iter().for_each(|record| starts[cell(record)] += 1);
                }
                // Filling each cell from its end, last body first, leaves its start behind.
                accumulate(starts, first);
                for group in self.groups.iter().rev() {
                    for record in group.bucket(bucket).iter().rev() {
                        let start = &mut starts[cell(record)];
                        *start -= 1;
                        let at = (*start - first) as usize;
                        for axis in 0..D::AXES {
                            centres[axis][at] = record.centre[axis];
                        }
                        (reaches[at], bodies[at], keys[at]) =
                            (record.reach, record.body, record.key);
                    }
                }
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

//! A parallel counting sort of bodies by cell.
//!
//! Each chunk of bodies first groups its own by bucket, a range of cells; then each bucket gathers
//! its groups and sorts them by cell. Both steps work within the cache, each task writes only its
//! own slices, and bodies of one cell stay in the order of their indices.

use itertools::izip;
use scree_scheduler::Pool;

use super::grid::Entries;
use crate::bodies::{CHUNK, Geometry, ones};
use crate::math::LANES;
use crate::shapes::Dim;

/// Enough buckets to share out among threads.
const BUCKETS: u32 = 32;
/// The cells of a bucket: at least enough to be worth a task, at most what stays in the cache.
const BUCKET_CELLS: std::ops::RangeInclusive<u32> = 1 << 9..=1 << 15;

#[derive(Clone, Copy, Debug, Default)]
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
    /// The key and reach of each body, in order.
    placed: Vec<(u32, f32)>,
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

impl Sorter {
    /// Fills `entries` with the awake bodies. `place` gives a body's key, below `cells`, and reach.
    pub fn sort<D: Dim>(
        &mut self,
        entries: &mut Entries,
        cells: u32,
        geometry: &Geometry<D>,
        pool: Pool,
        place: impl Fn(usize) -> (u32, f32) + Sync,
    ) {
        let bucket_cells = (cells / BUCKETS).clamp(*BUCKET_CELLS.start(), *BUCKET_CELLS.end());
        let shift = bucket_cells.ilog2();
        let buckets = cells.div_ceil(1 << shift) as usize;

        self.groups.resize_with(geometry.len().div_ceil(CHUNK), Group::default);
        let chunks = self.groups.iter_mut().zip(geometry.awake.chunks()).enumerate();
        pool.for_each(chunks, |(chunk, (Group { records, starts, placed }, awake))| {
            let bodies = || ones(awake).map(|at| chunk * CHUNK + at);
            placed.clear();
            placed.extend(bodies().map(&place));
            starts.clear();
            starts.resize(buckets + 2, 0);
            for &(key, _) in placed.iter() {
                starts[(key >> shift) as usize + 2] += 1;
            }
            accumulate(starts, 0);
            records.resize(placed.len(), Record::default());
            for (body, &(key, reach)) in bodies().zip(placed.iter()) {
                let next = &mut starts[(key >> shift) as usize + 1];
                let [x, y, z, _] = geometry.balls[body].0;
                records[*next as usize] =
                    Record { centre: [x, y, z], reach, key, body: body as u32 };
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
        self.merge::<D>(entries, cells, shift, geometry.awake_count, pool);
    }

    fn merge<D: Dim>(&self, entries: &mut Entries, cells: u32, shift: u32, len: usize, pool: Pool) {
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
        pool.for_each(tasks, |(bucket, first, starts, centres, (reaches, bodies, keys))| {
            let cell = |record: &Record| (record.key & ((1 << shift) - 1)) as usize;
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
                    (reaches[at], bodies[at], keys[at]) = (record.reach, record.body, record.key);
                }
            }
        });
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

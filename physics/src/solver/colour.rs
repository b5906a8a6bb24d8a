//! Grouping constraints into rows of eight that share no body.

use smallvec::SmallVec;

use crate::math::{F32x8, LANES, Lanes};

/// A lane that holds no constraint.
pub const EMPTY: u32 = u32::MAX;

const COLOURS: usize = u32::BITS as usize;
/// Solver indices this far apart share their colours, which can only keep apart constraints that could
/// have gone together. It lets one small table serve a crowd of any size.
const TABLE: usize = 4096;

/// A colour gets its rows this many at a time. Rows then follow the crowd through the cache, and
/// most share no body with the row before, so that the processor can overlap them.
const RUN: usize = 4;

/// How often the constraints that found no colour are all tried again.
const MOST_ROUNDS: usize = 16;

/// Greedy graph colouring.
///
/// Each colour ends in a row that is not full, and a block has so few rows that those would be a
/// third of its cost. So their constraints are taken out again, and packed together.
#[derive(Debug, Default)]
pub struct Colouring {
    /// By constraint, its two solver indices. One that moves only one body has that index twice.
    pub indices: Vec<[u32; 2]>,
    /// The constraints for which no colour was left, in this round and in the last.
    spilt: [Vec<u32>; 2],
    /// Those that are to be packed.
    loose: Vec<u32>,
}

impl Colouring {
    /// Fills `rows` with the constraints of some `classes`, dearest first. A row costs what its
    /// dearest constraint does, so most rows hold one class.
    #[inline(always)]
    pub fn arrange<C: ExactSizeIterator<Item = u32>>(
        &mut self,
        classes: impl IntoIterator<Item = C>,
        rows: &mut Vec<[u32; LANES]>,
    ) {
        rows.clear();
        for class in classes {
            match class.len() {
                ..=COLOURS => self.loose.extend(class),
                _ => self.colour(class, rows),
            }
        }
        if !self.loose.is_empty() {
            self.pack(rows);
        }
    }

    #[inline(always)]
    fn colour(&mut self, constraints: impl Iterator<Item = u32>, rows: &mut Vec<[u32; LANES]>) {
        let (Self { indices, loose, spilt: [spilt, spare] }, first) = (self, rows.len());
        place(constraints, indices, rows, [spilt, loose]);
        // A body with more constraints than there are colours takes more rounds. Too many would cost
        // the square of its constraints.
        for _ in 0..MOST_ROUNDS {
            if !spilt.is_empty() {
                std::mem::swap(spilt, spare);
                place(spare.drain(..), indices, rows, [spilt, loose]);
            }
        }
        loose.append(spilt);
        rows.extract_if(first.., |row| row[0] == EMPTY).for_each(drop);
    }

    /// Gives each loose constraint the first row with room that has neither of its bodies.
    #[inline(never)]
    fn pack(&mut self, rows: &mut Vec<[u32; LANES]>) {
        let mut open = SmallVec::<[OpenRow; COLOURS]>::new();
        for constraint in self.loose.drain(..) {
            let [a, b] = self.indices[constraint as usize];
            let fits = |row: &OpenRow| {
                row.indices
                    .iter()
                    .fold(0, |any, side| any | F32x8::find(side, a) | F32x8::find(side, b))
                    == 0
            };
            let at = open.iter().position(fits).unwrap_or_else(|| {
                if open.len() == COLOURS {
                    open.clear();
                }
                open.push(OpenRow { indices: [[EMPTY; LANES]; 2], row: rows.len(), len: 0 });
                rows.push([EMPTY; LANES]);
                open.len() - 1
            });
            let OpenRow { indices, row, len } = &mut open[at];
            (indices[0][*len], indices[1][*len], rows[*row][*len]) = (a, b, constraint);
            *len += 1;
            if *len == LANES {
                open.remove(at);
            }
        }
    }
}

/// A row that is being packed.
struct OpenRow {
    indices: [[u32; LANES]; 2],
    row: usize,
    len: usize,
}

/// Gives each constraint the first colour that neither of its solver indices has, and a lane of that
/// colour. Rows that are not full are left empty.
#[inline(never)]
fn place(
    constraints: impl Iterator<Item = u32>,
    indices: &[[u32; 2]],
    rows: &mut Vec<[u32; LANES]>,
    [spilt, loose]: [&mut Vec<u32>; 2],
) {
    let (mut taken, mut next_lanes) = ([0_u32; TABLE], [0; COLOURS]);
    for constraint in constraints {
        let [a, b] = indices[constraint as usize].map(|index| index as usize % TABLE);
        let used = taken[a] | taken[b];
        let Some(lane) = next_lanes.get_mut(used.trailing_ones() as usize) else {
            spilt.push(constraint);
            continue;
        };
        let colour = !used & (used + 1);
        taken[a] |= colour;
        taken[b] |= colour;
        if *lane % (RUN * LANES) == 0 {
            *lane = rows.len() * LANES;
            rows.extend([[EMPTY; LANES]; RUN]);
        }
        rows.as_flattened_mut()[*lane] = constraint;
        *lane += 1;
    }
    for lane in next_lanes.into_iter().filter(|lane| lane % LANES != 0) {
        loose.extend(&std::mem::replace(&mut rows[lane / LANES], [EMPTY; LANES])[..lane % LANES]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn each_constraint_gets_one_lane_and_no_row_repeats_a_body() {
        let mut random = Random::new(7);
        let mut colouring = Colouring::default();
        for bodies in [2, 10, 300, 20_000] {
            let mut index = || (random.next_u64() % bodies) as u32;
            let indices: Vec<[u32; 2]> = (0..1000).map(|_| [index(), index()]).collect();
            let mut rows = Vec::new();
            colouring.indices.clone_from(&indices);
            colouring.arrange([0..20, 20..700, 700..1000], &mut rows);
            assert!(bodies < 300 || rows.len() <= 1000 / LANES + 2, "{} rows", rows.len());

            let mut placed: Vec<u32> =
                rows.concat().into_iter().filter(|&at| at != EMPTY).collect();
            placed.sort_unstable();
            assert_eq!(placed, (0..1000).collect::<Vec<_>>());
            for row in &rows {
                let row: Vec<_> = row.iter().filter_map(|&at| indices.get(at as usize)).collect();
                for (at, a) in row.iter().enumerate() {
                    assert!(row[..at].iter().all(|b| !b.contains(&a[0]) && !b.contains(&a[1])));
                }
            }
        }
    }
}

//! Grouping constraints into rows of eight that share no body.

use crate::math::LANES;

/// A lane that holds no constraint.
pub const EMPTY: u32 = u32::MAX;

const COLOURS: usize = u32::BITS as usize;
/// Solver indices this far apart share their colours, which can only keep apart constraints that could
/// have gone together. It lets one small table serve a crowd of any size.
const TABLE: usize = 4096;

/// A colour gets its rows this many at a time. Rows then follow the crowd through the cache, and
/// most share no body with the row before, so that the processor can overlap them.
const RUN: usize = 4;

/// How many classes of constraint can be kept in rows of their own.
const CLASSES: usize = 3;
/// Fewer constraints than this would leave such rows half empty.
const CLASSED_FROM: usize = 192;
/// How often the constraints that found no colour are all tried again.
const MOST_ROUNDS: usize = 16;

/// A constraint and its two solver indices.
type Constraint = (u32, [u32; 2]);

/// Greedy graph colouring.
#[derive(Debug, Default)]
pub struct Colouring {
    /// The constraints for which no colour was left, in this round and in the last.
    spilt: [Vec<Constraint>; 2],
    /// Those that wait for [`Self::arrange_group`].
    groups: [[Vec<Constraint>; CLASSES]; 2],
}

impl Colouring {
    /// Fills `rows` with `constraints`, each given with its two solver indices. One that moves only one
    /// body gives that index twice.
    #[inline(always)]
    pub fn arrange(
        &mut self,
        constraints: impl Iterator<Item = Constraint>,
        rows: &mut Vec<[u32; LANES]>,
    ) {
        rows.clear();
        self.append(constraints, rows);
    }

    /// Puts a constraint in one of two groups.
    #[inline(always)]
    pub fn add(&mut self, group: usize, class: usize, constraint: Constraint) {
        self.groups[group][class].push(constraint);
    }

    /// [`Self::arrange`] for a group, which it empties. A row holds one class, if there are enough of
    /// them: it costs what its largest constraint does.
    #[inline(always)]
    pub fn arrange_group(&mut self, group: usize, rows: &mut Vec<[u32; LANES]>) {
        let mut classes = std::mem::take(&mut self.groups[group]);
        rows.clear();
        if classes.iter().map(Vec::len).sum::<usize>() < CLASSED_FROM {
            self.append(classes.iter().flatten().copied(), rows);
        } else {
            classes.iter().for_each(|class| self.append(class.iter().copied(), rows));
        }
        classes.iter_mut().for_each(Vec::clear);
        self.groups[group] = classes;
    }

    #[inline(always)]
    fn append(
        &mut self,
        constraints: impl Iterator<Item = Constraint>,
        rows: &mut Vec<[u32; LANES]>,
    ) {
        let [mut spilt, mut spare] = self.spilt.each_mut();
        place(constraints, rows, spilt);
        // A body with more constraints than there are colours takes more rounds.
        for _ in 0..MOST_ROUNDS {
            (spilt, spare) = (spare, spilt);
            place(spare.drain(..), rows, spilt);
        }
        // More rounds would cost the square of its constraints. So few at a time always fit.
        for few in spilt.chunks(COLOURS) {
            place(few.iter().copied(), rows, spare);
        }
        spilt.clear();
        rows.retain(|row| row[0] != EMPTY);
    }
}

/// Gives each constraint the first colour that neither of its solver indices has, and a lane of that colour.
#[inline(never)]
fn place(
    constraints: impl Iterator<Item = Constraint>,
    rows: &mut Vec<[u32; LANES]>,
    spilt: &mut Vec<Constraint>,
) {
    let mut constraints = constraints.peekable();
    if constraints.peek().is_none() {
        return;
    }
    let (mut taken, mut next_lanes) = ([0_u32; TABLE], [0; COLOURS]);
    constraints.for_each(|(constraint, indices)| {
        let [a, b] = indices.map(|index| index as usize % TABLE);
        let used = taken[a] | taken[b];
        let Some(lane) = next_lanes.get_mut(used.trailing_ones() as usize) else {
            return spilt.push((constraint, indices));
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
    });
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
            colouring.arrange((0..).zip(indices.iter().copied()), &mut rows);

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

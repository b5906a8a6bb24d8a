//! Grouping constraints into rows of eight that share no body.

use crate::math::LANES;

/// A lane that holds no constraint.
pub const EMPTY: u32 = u32::MAX;

const COLOURS: usize = u32::BITS as usize;
/// Seats this far apart share their colours, which can only keep apart constraints that could
/// have gone together. It lets one small table serve a crowd of any size.
const TABLE: usize = 4096;

/// Greedy graph colouring.
#[derive(Debug, Default)]
pub struct Colouring {
    /// For each seat, a bit for each colour that it has.
    taken: Vec<u32>,
    /// Each constraint that has yet to be placed, its seats, and its colour.
    waiting: Vec<(u32, [u32; 2], u32)>,
}

impl Colouring {
    /// Fills `rows` with `constraints`, each given with its two seats. One that moves only one
    /// body gives that seat twice.
    #[inline]
    pub fn arrange(
        &mut self,
        constraints: impl Iterator<Item = (u32, [u32; 2])>,
        rows: &mut Vec<[u32; LANES]>,
    ) {
        rows.clear();
        self.waiting.clear();
        self.waiting.extend(constraints.map(|(constraint, seats)| (constraint, seats, 0)));
        if self.waiting.is_empty() {
            return;
        }
        self.taken.resize(TABLE, 0);
        let taken: &mut [u32; TABLE] = self.taken.first_chunk_mut().expect("it was just resized");
        // A body with more constraints than there are colours takes more rounds.
        while !self.waiting.is_empty() {
            let mut counts = [0; COLOURS + 1];
            for (_, seats, colour) in &mut self.waiting {
                let [a, b] = seats.map(|seat| seat as usize % TABLE);
                let used = taken[a] | taken[b];
                let free = !used & used.wrapping_add(1);
                taken[a] |= free;
                taken[b] |= free;
                *colour = used.trailing_ones();
                counts[*colour as usize] += 1;
            }
            let mut lanes = rows.len() * LANES;
            for count in &mut counts[..COLOURS] {
                let len = usize::next_multiple_of(*count, LANES);
                (*count, lanes) = (lanes, lanes + len);
            }
            rows.resize(lanes / LANES, [EMPTY; LANES]);
            let lanes = rows.as_flattened_mut();
            self.waiting.retain(|&(constraint, seats, colour)| {
                seats.into_iter().for_each(|seat| taken[seat as usize % TABLE] = 0);
                let placed = (colour as usize) < COLOURS;
                if placed {
                    lanes[counts[colour as usize]] = constraint;
                    counts[colour as usize] += 1;
                }
                !placed
            });
        }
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
            let mut seat = || (random.next_u64() % bodies) as u32;
            let seats: Vec<[u32; 2]> = (0..1000).map(|_| [seat(), seat()]).collect();
            let mut rows = Vec::new();
            colouring.arrange((0..).zip(seats.iter().copied()), &mut rows);

            let mut placed: Vec<u32> =
                rows.concat().into_iter().filter(|&at| at != EMPTY).collect();
            placed.sort_unstable();
            assert_eq!(placed, (0..1000).collect::<Vec<_>>());
            for row in &rows {
                let row: Vec<_> = row.iter().filter_map(|&at| seats.get(at as usize)).collect();
                for (at, a) in row.iter().enumerate() {
                    assert!(row[..at].iter().all(|b| !b.contains(&a[0]) && !b.contains(&a[1])));
                }
            }
        }
    }
}

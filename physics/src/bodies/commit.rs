//! Giving new bodies their lasting indices, in an order that depends on their state alone.

use std::ops::Range;

use super::{BULK_INSERTION, BodySet, BodyViewMut, Flags};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// How many vacancies ahead their columns are asked for.
const AHEAD: usize = 4;
/// The columns of fewer new bodies stay in the cache, in whatever order.
const TILED_FROM: usize = 32_768;

impl<D: Dim> BodySet<D> {
    /// Gives each new body its serial and its lasting index.
    pub fn commit_new(&mut self, bodies: &mut BodyViewMut<D>) {
        let new = self.committed..bodies.geometry.len();
        if new.is_empty() {
            return;
        }
        let count = new.len() - self.new_vacancies.len();
        self.new_vacancies.clear();
        self.sort(bodies, new.clone(), count);
        self.order.clear();
        self.order.shrink_to(BULK_INSERTION);

        // The last few fill the lowest vacancies, and the rest stay where they are.
        self.vacancies.sort_unstable_by(|a, b| b.cmp(a));
        let staying = count - count.min(self.vacancies.len());
        for (nth, from) in new.clone().take(count).enumerate() {
            let mut body = from;
            if nth >= staying
                && let Some(vacancy) = self.vacancies.pop()
            {
                if let Some(&soon) = self.vacancies.iter().nth_back(AHEAD) {
                    bodies.prefetch(soon as usize);
                }
                body = vacancy as usize;
                bodies.swap(from, body);
                self.changes.moved.push(vacancy);
            }
            let BodyViewMut { geometry, motion } = bodies;
            self.last_serial += 1;
            geometry.serials[body] = self.last_serial;
            geometry.link(geometry.entities[body], body as u32);
            geometry.flags[body].set(Flags::FRESH, true);
            self.changes.flagged.push(body as u32);
            motion.stale_accelerations.set(body, true);
            self.wake_around(geometry, body);
        }
        self.changes.moved.extend(new.map(|body| body as u32));
        self.committed += staying;
        bodies.truncate(self.committed);
    }

    /// Orders the `new` bodies, of which `count` are not vacant, by position and then by the rest of
    /// their state.
    fn sort(&mut self, bodies: &mut BodyViewMut<D>, new: Range<usize>, count: usize) {
        let (first, view) = (new.start, bodies.read());
        let geometry = view.geometry;
        let along = |axis: usize, &a: &u32, &b: &u32| {
            let [a, b] = [a, b].map(|nth| geometry.centre(first + nth as usize).axis(axis));
            a.total_cmp(&b)
        };
        let by_state = |a: &u32, b: &u32| {
            let [of_a, of_b] = [a, b].map(|&nth| first + nth as usize);
            let vacant = geometry.flags[of_a].is_vacant().cmp(&geometry.flags[of_b].is_vacant());
            (0..D::AXES)
                .rfold(vacant, |order, axis| order.then_with(|| along(axis, a, b)))
                .then_with(|| view.hash_body(of_a).cmp(&view.hash_body(of_b)))
                .then_with(|| geometry.entities[of_a].cmp(&geometry.entities[of_b]))
        };
        self.order.clear();
        self.order.extend(0..new.len() as u32);
        if count < TILED_FROM {
            self.order.sort_unstable_by(by_state);
        } else {
            self.order
                .sort_unstable_by_key(|&nth| geometry.flags[first + nth as usize].is_vacant());
            // Sort-tile-recursive (Leutenegger and others, 1997), so that neighbours share cache lines.
            // It ends in upright strips, which stay together as a crowd falls.
            let side = (1_usize..).find(|side| side.pow(D::AXES as u32) >= count).unwrap_or(count);
            let tiles: &[_] = if D::AXES == 2 {
                &[(0, count), (1, side)]
            } else {
                &[(2, count), (0, side * side), (1, side)]
            };
            for &(axis, len) in tiles {
                for tile in self.order[..count].chunks_mut(len) {
                    tile.sort_unstable_by(|a, b| along(axis, a, b).then_with(|| by_state(a, b)));
                }
            }
        }
        // Walks each cycle of the permutation, so that no column is copied.
        for start in 0..self.order.len() {
            let mut to = start;
            loop {
                let from = std::mem::replace(&mut self.order[to], to as u32) as usize;
                if from == start || from == to {
                    break;
                }
                bodies.swap(first + to, first + from);
                to = from;
            }
        }
    }
}

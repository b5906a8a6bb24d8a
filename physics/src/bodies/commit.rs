//! Giving new bodies their lasting indices, in an order that depends on their state alone.

use std::ops::Range;

use super::{BULK_INSERTION, BodySet, BodyViewMut, Flags};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// How many vacancies ahead their columns are asked for.
const AHEAD: usize = 4;

impl<D: Dim> BodySet<D> {
    /// Gives each new body its serial and its lasting index.
    pub fn commit_new(&mut self, bodies: &mut BodyViewMut<D>) {
        let new = self.committed..bodies.geometry.len();
        if new.is_empty() {
            return;
        }
        let count = new.len() - self.new_vacancies.len();
        self.new_vacancies.clear();
        self.sort(bodies, new.clone());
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

    /// Orders the `new` bodies by position, last axis first, and then by the rest of their state.
    fn sort(&mut self, bodies: &mut BodyViewMut<D>, new: Range<usize>) {
        let (first, view) = (new.start, bodies.read());
        let geometry = view.geometry;
        self.order.clear();
        self.order.extend(0..new.len() as u32);
        self.order.sort_unstable_by(|&a, &b| {
            let (a, b) = (first + a as usize, first + b as usize);
            let along =
                |axis| geometry.centre(a).axis(axis).total_cmp(&geometry.centre(b).axis(axis));
            let vacant = geometry.flags[a].is_vacant().cmp(&geometry.flags[b].is_vacant());
            (0..D::AXES)
                .rfold(vacant, |order, axis| order.then_with(|| along(axis)))
                .then_with(|| view.hash_body(a).cmp(&view.hash_body(b)))
                .then_with(|| geometry.entities[a].cmp(&geometry.entities[b]))
        });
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

//! The pairs of one kind that have entered and not yet left.

use itertools::{EitherOrBoth, Itertools};

use super::pairs::{Detection, Pair};
use crate::bodies::Geometry;
use crate::shapes::Dim;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Enter,
    Exit,
}

/// A pair joins only with an enter and leaves only with an exit, so the two always match.
#[derive(Clone, Debug)]
pub struct PairSet<P> {
    /// In the order of their keys.
    pairs: Vec<P>,
    /// The serial of each pair's second body, and the pair's position, in order.
    by_second: Vec<(u64, u32)>,
    previous: Vec<P>,
    entering: Vec<Detection<P>>,
}

impl<P> Default for PairSet<P> {
    fn default() -> Self {
        Self {
            pairs: Vec::new(),
            by_second: Vec::new(),
            previous: Vec::new(),
            entering: Vec::new(),
        }
    }
}

impl<P: Pair> PairSet<P> {
    pub fn pairs(&self) -> &[P] {
        &self.pairs
    }

    /// To change anything but their keys.
    pub fn pairs_mut(&mut self) -> impl Iterator<Item = &mut P> {
        self.pairs.iter_mut()
    }

    /// The pairs of the body with this serial, each with the side that the body is on.
    pub fn of(&self, serial: u64) -> impl Iterator<Item = (&P, usize)> {
        let firsts = self.with_first(serial).iter().map(|pair| (pair, 0));
        firsts.chain(self.with_second(serial).map(|pair| (pair, 1)))
    }

    pub fn with_first(&self, serial: u64) -> &[P] {
        let first_serial = |pair: &P| pair.bodies()[0].serial;
        let firsts = &self.pairs[self.pairs.partition_point(|pair| first_serial(pair) < serial)..];
        &firsts[..firsts.partition_point(|pair| first_serial(pair) == serial)]
    }

    pub fn with_second(&self, serial: u64) -> impl Iterator<Item = &P> {
        let seconds = &self.by_second[self.by_second.partition_point(|entry| entry.0 < serial)..];
        let seconds = seconds.iter().take_while(move |entry| entry.0 == serial);
        seconds.filter_map(|entry| self.pairs.get(entry.1 as usize))
    }

    pub fn contains(&self, pair: &P) -> bool {
        self.pairs.binary_search_by_key(&pair.key(), P::key).is_ok()
    }

    /// Restores pairs without raising events.
    pub fn restore(&mut self, pairs: &[P]) {
        pairs.clone_into(&mut self.pairs);
        self.index();
    }

    /// Ends the pairs that have lost a body, or the part by which it met the other.
    pub fn prune<D: Dim>(&mut self, geometry: &Geometry<D>, mut send: impl FnMut(Transition, &P)) {
        let before = self.pairs.len();
        self.pairs.retain(|pair| {
            let remains = pair.remains(geometry);
            if !remains {
                send(Transition::Exit, pair);
            }
            remains
        });
        if self.pairs.len() != before {
            self.index();
        }
    }

    /// Updates the set from what a pass has found, given once each in the order of the keys. A pair that
    /// was not found ends, unless it is one that the pass left `untested`.
    ///
    /// The exits of active pairs are sent first, and then the enters.
    pub fn update(
        &mut self,
        found: impl Iterator<Item = Detection<P>>,
        untested: impl Fn(&P) -> bool,
        mut send: impl FnMut(Transition, &P),
    ) {
        std::mem::swap(&mut self.pairs, &mut self.previous);
        let before = self.previous.len();
        for entry in self.previous.drain(..).merge_join_by(found, |a, b| a.key().cmp(&b.pair.key()))
        {
            match entry {
                EitherOrBoth::Both(_, new) if new.lasts => self.pairs.push(new.pair),
                EitherOrBoth::Left(old) if untested(&old) => self.pairs.push(old),
                EitherOrBoth::Both(old, _) | EitherOrBoth::Left(old) => {
                    send(Transition::Exit, &old)
                }
                EitherOrBoth::Right(new) if new.begins => {
                    self.pairs.extend(new.lasts.then_some(new.pair));
                    self.entering.push(new);
                }
                EitherOrBoth::Right(_) => {}
            }
        }
        if self.pairs.len() != before || !self.entering.is_empty() {
            self.index();
        }
        for new in self.entering.drain(..) {
            send(Transition::Enter, &new.pair);
            if !new.lasts {
                send(Transition::Exit, &new.pair);
            }
        }
    }

    fn index(&mut self) {
        self.by_second.clear();
        self.by_second.extend(self.pairs.iter().map(|pair| pair.bodies()[1].serial).zip(0..));
        self.by_second.sort_unstable();
    }
}

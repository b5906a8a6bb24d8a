//! Seeded random nested graphs, checked against a brute-force model.

use fastrand::Rng;
use scree_scheduler::prelude::*;
use scree_scheduler::{BuildError, ProblemKind};

use crate::support::{Log, logger, next_frame};

const SEEDS: u64 = 300;

/// Members of `Simulation`. The first `groups` of them are groups, each in an earlier one or none.
struct Model {
    groups: usize,
    parents: Vec<Option<usize>>,
    pins: Vec<Option<Side>>,
    /// (earlier, later), never one inside the other.
    constraints: Vec<(usize, usize)>,
}

fn name(node: usize) -> String {
    format!("n{node}")
}

impl Model {
    fn random(rng: &mut Rng) -> Self {
        let groups = rng.usize(0..6);
        let count = groups + rng.usize(2..14);
        let parents =
            (0..count).map(|node| rng.usize(0..=node.min(groups)).checked_sub(1)).collect();
        let pins = (0..count).map(|_| [Side::Before, Side::After].get(rng.usize(0..24)).copied());
        let mut model = Self { groups, parents, pins: pins.collect(), constraints: Vec::new() };
        for _ in 0..rng.usize(0..count + 4) {
            let (a, b) = (rng.usize(0..count), rng.usize(0..count));
            if !model.holds(a, b) && !model.holds(b, a) {
                model.constraints.push((a, b));
            }
        }
        model
    }

    fn nodes(&self) -> std::ops::Range<usize> {
        0..self.parents.len()
    }

    fn holds(&self, group: usize, node: usize) -> bool {
        group == node || self.parents[node].is_some_and(|parent| self.holds(group, parent))
    }

    /// Whether a declaration puts `a` before its sibling `b`.
    fn edge(&self, a: usize, b: usize) -> bool {
        let rank =
            |node: usize| self.pins[node].map_or(1, |side| 2 * u8::from(side == Side::After));
        let declared = self.constraints.iter().any(|&(x, y)| self.holds(a, x) && self.holds(b, y));
        a != b && self.parents[a] == self.parents[b] && (declared || rank(a) < rank(b))
    }

    /// The fewest edges from each node to each, by Floyd and Warshall.
    fn distances(&self) -> Vec<Vec<Option<usize>>> {
        let row = |a| self.nodes().map(|b| self.edge(a, b).then_some(1)).collect::<Vec<_>>();
        let mut distance: Vec<_> = self.nodes().map(row).collect();
        for via in self.nodes() {
            for (a, b) in self.nodes().flat_map(|a| self.nodes().map(move |b| (a, b))) {
                let through = distance[a][via].zip(distance[via][b]).map(|(x, y)| x + y);
                distance[a][b] = distance[a][b].into_iter().chain(through).min();
            }
        }
        distance
    }

    /// Builds it, registered in an order drawn from `rng`.
    fn build(&self, rng: &mut Rng, shuffle: Option<u64>) -> Result<Schedule, BuildError> {
        macro_rules! declare {
            ($definition:expr, $node:expr) => {{
                let mut it = $definition;
                it = self.parents[$node].into_iter().fold(it, |it, group| it.group(name(group)));
                for &(early, late) in &self.constraints {
                    it = match (early + late) % 2 {
                        0 if early == $node => it.before(name(late)),
                        1 if late == $node => it.after(name(early)),
                        _ => it,
                    };
                }
                match self.pins[$node] {
                    Some(Side::Before) => it.first(),
                    Some(Side::After) => it.last(),
                    None => it,
                }
            }};
        }
        let mut nodes = Vec::from_iter(self.nodes());
        rng.shuffle(&mut nodes);
        let mut builder = Schedule::builder().threads(1).insert_resource(Log::default());
        for node in nodes {
            builder = match node < self.groups {
                true => builder.add(declare!(GroupDef::new(name(node)), node)),
                false => builder.add(declare!(logger(&name(node)), node)),
            };
        }
        shuffle.into_iter().fold(builder, ScheduleBuilder::shuffle).build()
    }

    /// Whether declarations put system `a` before system `b`.
    fn orders(&self, distances: &[Vec<Option<usize>>], a: usize, b: usize) -> bool {
        let holders = |node| self.nodes().filter(move |&group| self.holds(group, node));
        holders(a).any(|x| holders(b).any(|y| distances[x][y].is_some()))
    }
}

/// Calls `check` on those random models that have a cycle, or on those that have none.
fn for_models(cyclic: bool, check: impl Fn(&Model, &[Vec<Option<usize>>], &mut Rng)) {
    let mut checked = 0;
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let model = Model::random(&mut rng);
        let distances = model.distances();
        if model.nodes().any(|node| distances[node][node].is_some()) == cyclic {
            println!("seed {seed}");
            check(&model, &distances, &mut rng);
            checked += 1;
        }
    }
    assert!(checked > SEEDS / 5, "only {checked} models were of this kind");
}

#[test]
fn every_constraint_holds_with_and_without_the_shuffle() {
    for_models(false, |model, distances, rng| {
        for shuffle in [None, Some(rng.u64(..))] {
            let log = next_frame(&mut model.build(rng, shuffle).unwrap());
            let mut ran: Vec<usize> =
                log.split(' ').map(|name| name[1..].parse().unwrap()).collect();
            for (index, &early) in ran.iter().enumerate() {
                assert!(!ran[index..].iter().any(|&late| model.orders(distances, late, early)));
            }
            ran.sort();
            assert_eq!(ran, Vec::from_iter(model.groups..model.parents.len()));
        }
    });
}

#[test]
fn registration_order_changes_neither_the_graph_nor_the_error() {
    for cyclic in [false, true] {
        for_models(cyclic, |model, _, rng| {
            let mut outcome = || model.build(rng, None).map(|schedule| schedule.graph().to_text());
            assert_eq!(outcome(), outcome());
        });
    }
}

#[test]
fn exactly_the_unordered_pairs_are_ambiguous_and_the_others_are_explained() {
    for_models(false, |model, distances, rng| {
        let schedule = model.build(rng, None).unwrap();
        let reported = schedule.graph().report().ambiguities;
        // Every system writes the log, so every two are in conflict.
        for (a, b) in
            (model.groups..model.parents.len()).flat_map(|a| (model.groups..a).map(move |b| (a, b)))
        {
            let ordered = model.orders(distances, a, b) || model.orders(distances, b, a);
            let pair = [name(a), name(b)];
            let reports =
                reported.iter().filter(|it| pair.contains(&it.first) && pair.contains(&it.second));
            assert_eq!(reports.count(), usize::from(!ordered));
            assert_eq!(schedule.graph().why(name(a), name(b)).chain().is_empty(), !ordered);
        }
    });
}

#[test]
fn each_reported_cycle_is_real_and_the_shortest_of_its_tangle() {
    for_models(true, |model, distances, rng| {
        let tangle = |a: usize| {
            model.nodes().filter(move |&b| distances[a][b].is_some() && distances[b][a].is_some())
        };
        let mut tangles: Vec<_> = model.nodes().filter(|&a| tangle(a).next() == Some(a)).collect();
        for problem in model.build(rng, None).unwrap_err().problems() {
            assert_eq!(problem.kind(), ProblemKind::Cycle);
            // Each end reads `n3` or `n3 (in n1)`; the last number is the sibling on the loop.
            let sibling = |end: &str| -> usize {
                end.rsplit('n').next().unwrap().trim_end_matches([' ', ')']).parse().unwrap()
            };
            let step = |line: &str| {
                let (early, rest) = line.split_once("runs before").unwrap();
                (sibling(early), sibling(rest.rsplit_once("   (").unwrap().0))
            };
            let steps: Vec<_> = problem.to_string().lines().skip(1).map(step).collect();
            for (index, &(from, to)) in steps.iter().enumerate() {
                assert!(
                    model.edge(from, to) && to == steps[(index + 1) % steps.len()].0,
                    "{problem}"
                );
            }
            let shortest = tangle(steps[0].0).filter_map(|node| distances[node][node]).min();
            assert_eq!(Some(steps.len()), shortest, "{problem}");
            let reported =
                tangles.iter().position(|&first| tangle(steps[0].0).next() == Some(first));
            tangles.remove(reported.expect("a tangle was reported twice"));
        }
        assert!(tangles.is_empty(), "the tangles of {tangles:?} were not reported");
    });
}

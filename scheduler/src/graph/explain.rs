//! Answers "why does A run before B?".

use std::fmt;

use super::link::{Table, end, link};
use super::{Graph, Link, Target};

/// The answer of [`Graph::why`]. Print it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    summary: String,
    chain: Vec<Link>,
}

impl Explanation {
    /// The shortest chain of declarations from the earlier to the later. Empty if there is none.
    pub fn chain(&self) -> &[Link] {
        &self.chain
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.summary, Table(&self.chain))
    }
}

impl Graph {
    /// Says which of the two runs first, and through which declarations.
    pub fn why(&self, a: impl Target, b: impl Target) -> Explanation {
        let unchained = |summary| Explanation { summary, chain: Vec::new() };
        let tree = &self.tree;
        let find = |label| tree.find(&label).ok_or(label);
        let (a, b) = match (find(a.label()), find(b.label())) {
            (Ok(a), Ok(b)) => (a, b),
            (Err(label), _) | (_, Err(label)) => {
                return unchained(format!("{label} was not added to the schedule"));
            }
        };
        let (early, late) = if self.position(a) <= self.position(b) { (a, b) } else { (b, a) };
        let Some((from, to)) = tree.lift(early, late).filter(|(from, to)| from != to) else {
            return unchained(format!("{} runs as part of {}", tree.name(late), tree.name(early)));
        };
        if tree.declarations[tree.core(to)].is_transition() {
            let (late, to) = (tree.name(late), tree.name(to));
            return unchained(format!("{late} runs as part of {to}, whenever the state changes"));
        }
        let (early, late) = (end(tree, early, from), end(tree, late, to));
        match self.edges.shortest_path(from, to, |_| true) {
            Some(path) => Explanation {
                summary: format!("{early} runs before {late}:"),
                chain: path.iter().map(|&edge| link(tree, &self.edges.all[edge])).collect(),
            },
            None => unchained(format!(
                "nothing orders {early} and {late}; the first is sorted first by {}",
                if self.shuffled { "the shuffle" } else { "module path and name" }
            )),
        }
    }
}

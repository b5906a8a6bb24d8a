//! Which entities a query can match, as far as its type tells.
//!
//! `hecs` does not give the types in `With` and `Without`, so they are read from the query's name.
//! Safety does not rest on that: `hecs` checks each borrow of an archetype's column at run time.

use std::sync::Arc;

use super::type_names::{referent, split_type};

/// A query with more alternatives than this is taken to match anything.
const MAX_CLAUSES: usize = 64;

/// Components by name, each with whether an entity must have it or lack it.
type Clause = Vec<(&'static str, bool)>;

/// A formula in disjunctive normal form. The default matches every entity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Filter(Option<Arc<[Clause]>>);

impl Filter {
    pub const ANY: &Self = &Self(None);

    pub fn of_query(type_name: &'static str) -> Self {
        Self(Some(clauses(type_name, true).into()))
    }

    /// Whether some entity could match both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.0, &other.0) else { return true };
        ours.iter().any(|a| theirs.iter().any(|b| agree(a, b)))
    }

    /// Whether it matches an entity with just these components.
    pub fn matches(&self, components: &[&str]) -> bool {
        let holds = |clause: &Clause| clause.iter().all(|it| components.contains(&it.0) == it.1);
        self.0.as_ref().is_none_or(|clauses| clauses.iter().any(holds))
    }

    pub fn mentions(&self, component: &str) -> bool {
        self.0.iter().flat_map(|clauses| clauses.iter().flatten()).any(|it| it.0 == component)
    }
}

fn agree(a: &Clause, b: &Clause) -> bool {
    !a.iter().any(|&(name, has)| b.contains(&(name, !has)))
}

/// The entities that match `query`, or with `matching` false, those that do not.
fn clauses(query: &'static str, matching: bool) -> Vec<Clause> {
    if let Some(component) = referent(query) {
        return vec![vec![(component, matching)]];
    }
    let (path, arguments) = split_type(query);
    let of_hecs = path.strip_prefix("hecs::").and_then(|path| path.rsplit("::").next());
    let all = || arguments.iter().map(|argument| clauses(argument, matching)).collect();
    let (parts, needs_all): (Vec<_>, _) = match (path, of_hecs, &arguments[..]) {
        ("", ..) | (_, Some("With"), _) => (all(), true),
        (_, Some("Or"), _) => (all(), false),
        (_, Some("Without"), &[query, absent]) => {
            (vec![clauses(query, matching), clauses(absent, !matching)], true)
        }
        ("core::option::Option", ..) | (_, Some("Entity" | "Satisfies"), _) => (Vec::new(), true),
        // A derived query hides its fields. It still matches the same entities wherever it stands.
        _ => return vec![vec![(query, matching)]],
    };
    // De Morgan's laws swap the two for what must not match.
    if needs_all == matching { parts.iter().fold(vec![Vec::new()], both) } else { parts.concat() }
}

fn both(left: Vec<Clause>, right: &Vec<Clause>) -> Vec<Clause> {
    if left.len() * right.len() > MAX_CLAUSES {
        return left;
    }
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| agree(a, b)).map(|(a, b)| [&a[..], b].concat()).collect()
}

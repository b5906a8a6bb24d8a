//! The components of a query, with names for reports.
//!
//! `hecs` gives their ids but not their names, so those are read from the name of the query's type.
//! Only the wording of a report depends on that.

use std::any::type_name;

use hecs::Fetch;

use crate::graph::{TypeKey, referent, split_type};

/// Each component that `Q` borrows, and whether it writes it.
pub(super) fn components<Q: hecs::Query>() -> Vec<(TypeKey, bool)> {
    let mut borrows = Vec::new();
    Q::Fetch::for_each_borrow(|id, writes| borrows.push((id, writes)));
    let mut names = Vec::new();
    collect_names(type_name::<Q>(), &mut names);
    if names.len() != borrows.len() {
        // A derived query hides its fields, so its own name stands for each.
        names = vec![type_name::<Q>(); borrows.len()];
    }
    borrows
        .into_iter()
        .zip(names)
        .map(|((id, writes), name)| (TypeKey { id, name }, writes))
        .collect()
}

fn collect_names(query: &'static str, names: &mut Vec<&'static str>) {
    if let Some(component) = referent(query) {
        return names.push(component);
    }
    let (path, arguments) = split_type(query);
    let borrowing_arguments = match path.rsplit("::").next() {
        Some("With" | "Without") => 1,
        Some("Satisfies") => 0,
        _ => usize::MAX,
    };
    arguments.into_iter().take(borrowing_arguments).for_each(|it| collect_names(it, names));
}

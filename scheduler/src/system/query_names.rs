//! The components of a query, with names for reports.
//!
//! `hecs` gives their ids but not their names, so those are read from the name of the query's type.
//! Only the wording of a report depends on that.

use std::any::type_name;

use hecs::Fetch;

use crate::graph::TypeKey;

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
    if let Some(reference) = query.strip_prefix('&') {
        let reference = reference.strip_prefix("'_ ").unwrap_or(reference);
        return names.push(reference.strip_prefix("mut ").unwrap_or(reference));
    }
    let Some(open) = query.find(['<', '(']) else { return };
    let borrowing_arguments = match query[..open].rsplit("::").next() {
        Some("With" | "Without") => 1,
        Some("Satisfies") => 0,
        _ => usize::MAX,
    };
    let mut depth = 0;
    let at_top_level_comma = |c: char| {
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
        c == ',' && depth == 0
    };
    for argument in
        query[open + 1..query.len() - 1].split(at_top_level_comma).take(borrowing_arguments)
    {
        collect_names(argument.trim(), names);
    }
}

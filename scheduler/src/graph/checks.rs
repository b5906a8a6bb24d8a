//! The faults that have nothing to do with order.

use std::any::TypeId;

use super::{At, Home, NodeId, ProblemKind, Problems, Tree};

pub(super) fn check(tree: &Tree, has_resource: &dyn Fn(TypeId) -> bool, problems: &mut Problems) {
    for (node, declared) in tree.declarations.iter().enumerate() {
        check_home(tree, node, problems);
        for mention in &declared.ambiguous_with {
            tree.resolve_optional(node, &"ambiguous_with", mention, problems);
        }
        for mention in &declared.accepts_lag {
            tree.resolve_optional(node, &"accepts_lag", mention, problems);
        }
        let may_wait =
            || !declared.requires.is_empty() || tree.groups(node).any(|it| !it.requires.is_empty());
        for access in declared.accesses() {
            if let Some(clash) = access.describe_clash() {
                let message = format!("the parameters of {declared} conflict: {clash}");
                problems.add(ProblemKind::ConflictingParameters, message);
            }
            for resource in access.needs.iter().filter(|it| !has_resource(it.id) && !may_wait()) {
                let message = format!(
                    "{declared} takes the resource {resource}, which was not inserted; \
                     insert it, take it as an `Option`, or wait with `requires = {resource}`"
                );
                problems.add(ProblemKind::MissingResource, message);
            }
        }
    }
}

fn check_home(tree: &Tree, node: NodeId, problems: &mut Problems) {
    let declared = &tree.declarations[node];
    let (Home::Group(mention) | Home::Beside(_, mention)) = &declared.home else { return };
    let (name, at) = (&declared.name, At(mention.at));
    match tree.groups(node).next() {
        None if tree.is_within(node, tree.root) => {
            let phase = &mention.label;
            let message = format!(
                "{name} ({at}) cannot be glued to {phase}, a phase; \
                 make it `first` or `last` in a phase"
            );
            problems.add(ProblemKind::Misplaced, message);
        }
        Some(group)
            if group.sealed
                && !group.bundles.last().is_some_and(|it| declared.bundles.contains(it)) =>
        {
            let message = format!(
                "{name} ({at}) cannot join {group}, which is sealed; \
                 put it in an open group, and order it with `before` or `after`"
            );
            problems.add(ProblemKind::Sealed, message);
        }
        _ => {}
    }
}

//! The graph as DOT and Mermaid.

use super::view::members;
use super::{Edge, Graph, NodeId, Rendering, Side, SystemInfo, Use};

impl Graph {
    /// A Graphviz drawing. Edges that others imply are left out; see [`render`](Self::render).
    pub fn to_dot(&self) -> String {
        self.render().to_dot()
    }

    /// A Mermaid flowchart. Edges that others imply are left out; see [`render`](Self::render).
    pub fn to_mermaid(&self) -> String {
        self.render().to_mermaid()
    }
}

/// An edge as it is drawn.
struct Arrow {
    from: NodeId,
    to: NodeId,
    /// A member declared it by name.
    is_declared: bool,
    data: Vec<String>,
}

impl Rendering<'_> {
    /// See [`Graph::to_dot`].
    pub fn to_dot(self) -> String {
        let tree = &self.graph.tree;
        let mut out = String::from(
            "digraph frame {\n  compound=true;\n  ranksep=0.15;\n  node [shape=box];\n",
        );
        for phase in members(tree, tree.root) {
            outline(phase, &mut out, &|node, name| {
                let name = dot_escaped(name);
                // Graphviz joins nodes only, so a group has unseen ones at its top and bottom.
                let handles = format!("top{node}, n{node} [shape=point, style=invis];");
                Shapes {
                    system: format!("n{node} [label=\"{name}\"];"),
                    open: format!("subgraph cluster_{node} {{ label=\"{name}\"; {handles}"),
                    close: "}",
                }
            });
        }
        let top = |node: NodeId| match tree.declarations[node].is_group {
            true => format!("top{node}"),
            false => format!("n{node}"),
        };
        for group in self.graph.iter().filter(SystemInfo::is_group) {
            // Holds the members between those two, so that what runs later is drawn lower.
            let node = group.node;
            out += &format!("  top{node} -> n{node} [style=invis];\n");
            for inner in group.members().iter().map(|member| member.node) {
                out += &format!("  top{node} -> {} [style=invis];\n", top(inner));
                out += &format!("  n{inner} -> n{node} [style=invis];\n");
            }
        }
        for Arrow { from, to, is_declared, data } in self.arrows() {
            let mut attributes =
                vec![format!("style={}", if is_declared { "solid" } else { "dashed" })];
            if !data.is_empty() {
                let lines: Vec<_> = data.iter().map(|name| dot_escaped(name)).collect();
                attributes.push(format!("label=\"{}\"", lines.join("\\n")));
            }
            for (key, node) in [("ltail", from), ("lhead", to)] {
                if tree.declarations[node].is_group {
                    attributes.push(format!("{key}=cluster_{node}"));
                }
            }
            out += &format!("  n{from} -> {} [{}, minlen=3];\n", top(to), attributes.join(", "));
        }
        out + "}\n"
    }

    /// See [`Graph::to_mermaid`].
    pub fn to_mermaid(self) -> String {
        let tree = &self.graph.tree;
        let mut out = String::from("flowchart TD\n");
        for phase in members(tree, tree.root) {
            outline(phase, &mut out, &|node, name| {
                let system = format!("n{node}[\"{}\"]", mermaid_escaped(name));
                Shapes { open: format!("subgraph {system}"), system, close: "end" }
            });
        }
        for Arrow { from, to, is_declared, data } in self.arrows() {
            let lines: Vec<_> = data.iter().map(|name| mermaid_escaped(name)).collect();
            let label = if data.is_empty() {
                String::new()
            } else {
                format!("|\"{}\"|", lines.join("<br>"))
            };
            let arrow = if is_declared { "-->" } else { "-.->" };
            out += &format!("  n{from} {arrow}{label} n{to}\n");
        }
        out
    }

    /// Each edge that no other implies.
    fn arrows(self) -> Vec<Arrow> {
        let (graph, tree) = (self.graph, &self.graph.tree);
        // An edge to a cluster is drawn to the member that it meets first.
        let outermost = |mut node: NodeId, side: Side| {
            while tree.declaration(node).is_none() {
                let members = &tree.nodes[node].members;
                node = members[if side == Side::Before { 0 } else { members.len() - 1 }];
            }
            node
        };
        let arrow = |&Edge { from, to, cause, .. }: &Edge| Arrow {
            from: outermost(from, Side::After),
            to: outermost(to, Side::Before),
            is_declared: cause.is_declared(),
            data: if self.edge_data { self.shared_data(from, to) } else { Vec::new() },
        };
        let needed = graph.edges.all.iter().enumerate().filter(|&(id, edge)| {
            graph.path_without(id).is_none()
                && !tree.declarations[tree.core(edge.to)].is_transition()
        });
        needed.map(|(_, edge)| arrow(edge)).collect()
    }

    /// What one of two siblings writes and the other uses, at any depth.
    fn shared_data(self, a: NodeId, b: NodeId) -> Vec<String> {
        let tree = &self.graph.tree;
        // Each with whether it is the game's, or shown as if it were.
        let uses = |node: NodeId| -> Vec<(&Use, bool)> {
            let inside = self.graph.subtree(node).iter().filter_map(|&it| tree.declaration(it));
            let uses = inside.flat_map(|declared| {
                let accesses = declared.accesses().chain(declared.acts_on.as_deref());
                let is_shown = self.internals || !declared.internal;
                accesses.flat_map(|access| &access.uses).map(move |used| (used, is_shown))
            });
            uses.collect()
        };
        let (a, b, mut names) = (uses(a), uses(b), Vec::new());
        for (ours, theirs) in [(&a, &b), (&b, &a)] {
            let shown = ours.iter().filter(|it| it.1).map(|it| it.0);
            let shared = shown.filter(|used| theirs.iter().any(|it| it.0.conflicts_with(used)));
            names.extend(shared.map(|used| self.data_name(used)));
        }
        names.sort();
        names.dedup();
        names
    }
}

fn dot_escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn mermaid_escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '#' | '&' | '<' | '>' | '`' | '|' | '\n' => format!("#{};", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// How one format writes a member.
struct Shapes {
    system: String,
    open: String,
    close: &'static str,
}

fn outline(member: SystemInfo<'_>, out: &mut String, shapes: &dyn Fn(NodeId, &str) -> Shapes) {
    let Shapes { system, open, close } = shapes(member.node, member.name());
    let indent = "  ".repeat(member.depth() + 1);
    if member.is_group() {
        *out += &format!("{indent}{open}\n");
        member.members().into_iter().for_each(|inner| outline(inner, out, shapes));
        *out += &format!("{indent}{close}\n");
    } else {
        *out += &format!("{indent}{system}\n");
    }
}

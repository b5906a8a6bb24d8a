//! The graph as text, DOT and Mermaid.

use std::fmt::{self, Write};

use super::{Cause, Declaration, Edge, Graph, Home, NodeId, Side, SystemInfo};

impl Graph {
    /// An indented tree in running order, with each member's options, edges and access.
    pub fn to_text(&self) -> String {
        self.to_string()
    }

    /// A Graphviz drawing. Edges that others imply are left out.
    pub fn to_dot(&self) -> String {
        let mut out = String::from(
            "digraph frame {\n  compound=true;\n  ranksep=0.15;\n  node [shape=box];\n",
        );
        for phase in self.phases() {
            outline(phase, &mut out, &|node, name| {
                let name = name.replace('\\', "\\\\").replace('"', "\\\"");
                // Graphviz joins nodes only, so a group has unseen ones at its top and bottom.
                let handles = format!("top{node}, n{node} [shape=point, style=invis];");
                Shapes {
                    system: format!("n{node} [label=\"{name}\"];"),
                    open: format!("subgraph cluster_{node} {{ label=\"{name}\"; {handles}"),
                    close: "}",
                }
            });
        }
        let top = |node: NodeId| match self.tree.declarations[node].is_group {
            true => format!("top{node}"),
            false => format!("n{node}"),
        };
        for group in self.iter().filter(SystemInfo::is_group) {
            // Holds the members between those two, so that what runs later is drawn lower.
            let node = group.node;
            out += &format!("  top{node} -> n{node} [style=invis];\n");
            for inner in group.members().iter().map(|member| member.node) {
                out += &format!("  top{node} -> {} [style=invis];\n", top(inner));
                out += &format!("  n{inner} -> n{node} [style=invis];\n");
            }
        }
        for (from, to, declared) in self.drawn_edges() {
            let mut attributes =
                vec![format!("style={}", if declared { "solid" } else { "dashed" })];
            for (key, node) in [("ltail", from), ("lhead", to)] {
                if self.tree.declarations[node].is_group {
                    attributes.push(format!("{key}=cluster_{node}"));
                }
            }
            out += &format!("  n{from} -> {} [{}, minlen=3];\n", top(to), attributes.join(", "));
        }
        out + "}\n"
    }

    /// A Mermaid flowchart. Edges that others imply are left out.
    pub fn to_mermaid(&self) -> String {
        let mut out = String::from("flowchart TD\n");
        for phase in self.phases() {
            outline(phase, &mut out, &|node, name| {
                let escape = |c: char| match c {
                    '"' | '#' | '<' | '>' | '`' | '\n' => format!("#{};", c as u32),
                    _ => c.to_string(),
                };
                let system =
                    format!("n{node}[\"{}\"]", name.chars().map(escape).collect::<String>());
                Shapes { open: format!("subgraph {system}"), system, close: "end" }
            });
        }
        for (from, to, declared) in self.drawn_edges() {
            out += &format!("  n{from} {} n{to}\n", if declared { "-->" } else { "-.->" });
        }
        out
    }

    /// The ends of each edge that no other implies, and whether a member declared it by name.
    fn drawn_edges(&self) -> impl Iterator<Item = (NodeId, NodeId, bool)> {
        // An edge to a cluster is drawn to the member that it meets first.
        let outermost = |mut node: NodeId, side: Side| {
            while self.tree.declaration(node).is_none() {
                let members = &self.tree.nodes[node].members;
                node = members[if side == Side::Before { 0 } else { members.len() - 1 }];
            }
            node
        };
        let needed = (0..self.edges.all.len()).filter(|&edge| self.path_without(edge).is_none());
        needed.map(move |edge| {
            let Edge { from, to, cause, .. } = self.edges.all[edge];
            let declared = matches!(cause, Cause::Order(..) | Cause::Glue(..));
            (outermost(from, Side::After), outermost(to, Side::Before), declared)
        })
    }

    /// The options of one member, as they would be written.
    fn options(&self, node: NodeId) -> Vec<String> {
        let declared = &self.tree.declarations[node];
        let name = |label| self.tree.find(label).map_or("?", |node| self.tree.name(node));
        let flags = [
            (declared.sealed, "sealed"),
            (declared.repeats, "repeats"),
            (declared.applies_commands, "apply_commands"),
            (declared.once, "once"),
            (!declared.predicates.is_empty(), "run_if"),
            (declared.calling_thread == Some(true), "calling_thread"),
            (declared.calling_thread == Some(false), "any_thread"),
            (declared.pin.is_some_and(|(side, _)| side == Side::Before), "first"),
            (declared.pin.is_some_and(|(side, _)| side == Side::After), "last"),
        ];
        let mut options: Vec<_> =
            flags.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        if let Home::Beside(side, core) = &declared.home {
            options.push(format!("just_{side} = {}", name(&core.label)));
        }
        for (side, target) in &declared.orders {
            options.push(format!("{side} = {}", name(&target.label)));
        }
        for (side, anchor) in &declared.anchors {
            options.push(format!("anchor = {}, side = {side}", name(&anchor.label)));
        }
        options.extend(declared.requires.iter().map(|resource| format!("requires = {resource}")));
        options
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for member in self.iter() {
            write!(f, "{:indent$}{}", "", member.name(), indent = 2 * member.depth())?;
            let options = self.options(member.node);
            if !options.is_empty() {
                write!(f, "  [{}]", options.join(", "))?;
            }
            for (verb, writes) in [("reads", false), ("writes", true)] {
                let data = data(member.declared(), writes);
                if !data.is_empty() {
                    write!(f, "  {verb}: {}", data.join(", "))?;
                }
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn data(declared: &Declaration, writes: bool) -> Vec<String> {
    let claims = declared.access.visible().filter(|claim| claim.writes == writes);
    claims.map(|claim| claim.data.to_string()).collect()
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

//! The graph as an indented tree.

use std::fmt;

use super::{Declaration, Graph, Home, Mention, Rendering, Side, SystemInfo, Use};

const COLUMNS: usize = 100;
/// Groups nest to any depth, so indentation stops here.
const MAX_INDENT: usize = 60;
/// Deeper than a member of the same line would be.
const HANGING_INDENT: usize = 6;

impl Graph {
    /// An indented tree in running order, within 100 columns. The game's members have their
    /// options and access, and a library's their name alone; see [`render`](Self::render).
    pub fn to_text(&self) -> String {
        self.render().to_text()
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Rendering<'_> {
    /// See [`Graph::to_text`].
    pub fn to_text(self) -> String {
        let mut out = String::new();
        for member in self.graph.iter() {
            let (indent, parts) = ((2 * member.depth()).min(MAX_INDENT), self.parts(member));
            let line = parts.join("  ");
            if indent + line.chars().count() <= COLUMNS {
                wrap(&mut out, &line, indent, indent);
                continue;
            }
            wrap(&mut out, &parts[0], indent, indent + HANGING_INDENT);
            for part in &parts[1..] {
                wrap(&mut out, part, indent + HANGING_INDENT, indent + HANGING_INDENT + 2);
            }
        }
        out
    }

    /// The name with the options, then what it reads and what it writes.
    fn parts(self, member: SystemInfo<'_>) -> Vec<String> {
        let (declared, mut parts) = (member.declared(), vec![member.name().to_owned()]);
        if declared.internal && !self.internals {
            return parts;
        }
        let options = self.options(declared);
        if !options.is_empty() {
            parts[0] += &format!("  [{}]", options.join(", "));
        }
        let written = self.data(declared, true);
        let mut read = self.data(declared, false);
        read.retain(|name| !written.contains(name));
        for (verb, data) in [("reads", read), ("writes", written)] {
            if !data.is_empty() {
                parts.push(format!("{verb}: {}", data.join(", ")));
            }
        }
        parts
    }

    fn data(self, declared: &Declaration, writes: bool) -> Vec<String> {
        let mut names = Vec::new();
        for claim in declared.access.visible().filter(|claim| claim.writes == writes) {
            let used = declared.access.uses.iter().find(|it| it.claim == claim);
            let name = used.map_or_else(|| claim.data.to_string(), |used| self.data_name(used));
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub(super) fn data_name(self, used: &Use) -> String {
        if self.internals { used.claim.data.to_string() } else { self.graph.tree.data_name(used) }
    }

    /// The options of one member, as they would be written.
    fn options(self, declared: &Declaration) -> Vec<String> {
        let tree = &self.graph.tree;
        let found = |it: &Mention| tree.find(&it.label).map(|node| &tree.declarations[node]);
        let name = |it: &Mention| match found(it) {
            Some(target) => target.name.to_string(),
            None => format!("if_added({})", it.label),
        };
        let flags = [
            (declared.sealed, "sealed"),
            (declared.repeats, "repeats"),
            (declared.applies_commands, "apply_commands"),
            (declared.once, "once"),
            (declared.calling_thread == Some(true), "calling_thread"),
            (declared.calling_thread == Some(false), "any_thread"),
            (declared.pin.is_some_and(|(side, _)| side == Side::Before), "first"),
            (declared.is_last(), "last"),
        ];
        let mut options: Vec<_> =
            flags.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        if let Home::Beside(side, core) = &declared.home {
            options.push(format!("just_{side} = {}", name(core)));
        }
        for (side, target) in &declared.orders {
            options.push(format!("{side} = {}", name(target)));
        }
        for (side, anchor) in &declared.anchors {
            if self.internals || !found(anchor).is_some_and(|it| it.internal) {
                options.push(format!("anchor = {}, side = {side}", name(anchor)));
            }
        }
        options.extend(declared.requires.iter().map(|resource| format!("requires = {resource}")));
        options.extend(declared.conditions.iter().map(|name| format!("run_if = {name}")));
        options.extend(declared.accepts_lag.iter().map(|it| format!("accepts_lag = {}", name(it))));
        options
    }
}

/// Writes `text` in lines that fit. It breaks after a comma, else at a space, else anywhere.
fn wrap(out: &mut String, mut text: &str, mut indent: usize, hanging: usize) {
    while let Some((limit, _)) = text.char_indices().nth(COLUMNS - indent) {
        let (fitting, after_comma) = (&text[..limit], text[..limit].rfind(", ").map(|at| at + 1));
        let end = after_comma.or(fitting.rfind(' ')).filter(|&end| end > 0).unwrap_or(limit);
        *out += &format!("{:indent$}{}\n", "", text[..end].trim_end());
        (text, indent) = (text[end..].trim_start(), hanging);
    }
    *out += &format!("{:indent$}{text}\n", "");
}

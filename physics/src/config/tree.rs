//! The tables and keys of a text, at 12 bytes each. Names and values stay in the text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use super::budget::push_lean;
use super::text::MAX_BYTES;
use super::tokens::Tokens;

/// A table with more keys than this gets a hash index, so that parsing stays linear.
const MAX_SCANNED_KEYS: usize = 24;

const OFFSET_BITS: u32 = MAX_BYTES.ilog2();

/// The place of a node in its tree.
pub(super) type NodeId = u32;

/// The top table. It is no node's child, so as a link it means "none".
pub(super) const ROOT: NodeId = 0;

/// What a key holds. TOML has rules on which kinds of table may be added to, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// A scalar or a list, of which only the offset is kept.
    Leaf,
    /// A value with a syntax error.
    Broken,
    /// `a` in `[a]`, or one table of `[[a]]`.
    HeaderTable,
    /// `a` in `[a.b]`.
    ImplicitTable,
    /// `a` in `a.b = 1`.
    DottedTable,
    /// `a` in `a = {}`.
    InlineTable,
    /// `a` in `[[a]]`.
    TableList,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The kind, above the bits of the offset.
    packed: u32,
    /// The next sibling. The last leads back to the first.
    next: NodeId,
    /// The offset of a leaf's value, or any other node's last child.
    link: u32,
}

impl Node {
    pub fn new(kind: NodeKind, offset: usize) -> Self {
        Self { packed: (kind as u32) << OFFSET_BITS | offset as u32, next: ROOT, link: ROOT }
    }

    pub fn leaf(offset: usize, value_offset: usize) -> Self {
        Self { link: value_offset as u32, ..Self::new(NodeKind::Leaf, offset) }
    }

    pub fn kind(self) -> NodeKind {
        use NodeKind::*;
        let kinds = [Leaf, Broken, HeaderTable, ImplicitTable, DottedTable, InlineTable, TableList];
        kinds[(self.packed >> OFFSET_BITS) as usize]
    }

    /// Where its key starts, or an item of a list itself. No two nodes share one.
    pub fn offset(self) -> usize {
        (self.packed % (1 << OFFSET_BITS)) as usize
    }

    /// Where the value of a leaf starts.
    pub fn value_offset(self) -> Option<usize> {
        (self.kind() == NodeKind::Leaf).then_some(self.link as usize)
    }

    pub fn last_child(self) -> Option<NodeId> {
        Some(self.link).filter(|&last| last != ROOT && self.kind() != NodeKind::Leaf)
    }
}

pub(super) struct Tree<'t> {
    pub text: &'t str,
    nodes: Vec<Node>,
    /// The children of each large table, by key.
    indexes: BTreeMap<NodeId, (RandomState, HashTable<NodeId>)>,
}

impl<'t> Tree<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, nodes: Vec::new(), indexes: BTreeMap::new() }
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }

    pub fn key(&self, node: Node) -> Cow<'t, str> {
        // Nearly every key is bare, and needs no lexer.
        let rest = &self.text[node.offset()..];
        let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        match rest.bytes().take_while(is_bare).count() {
            0 => Tokens::at(self.text, node.offset()).key().unwrap_or_default(),
            length => Cow::Borrowed(&rest[..length]),
        }
    }

    /// In the order of the text.
    pub fn children(&self, parent: Node) -> impl Iterator<Item = NodeId> + use<'_, 't> {
        let last = parent.last_child();
        let next = move |&id: &NodeId| (Some(id) != last).then(|| self.node(id).next);
        std::iter::successors(last.map(|last| self.node(last).next), next)
    }

    pub fn find(&self, table: NodeId, key: &str) -> Option<NodeId> {
        let matches = |&id: &NodeId| self.key(self.node(id)) == key;
        match self.indexes.get(&table) {
            Some((hasher, index)) => index.find(hasher.hash_one(key), matches).copied(),
            None => self.children(self.node(table)).find(matches),
        }
    }

    /// Adds a node that is no other's child.
    pub fn add_detached(&mut self, node: Node) -> NodeId {
        let id = self.nodes.len() as NodeId;
        push_lean(&mut self.nodes, Node { next: id, ..node });
        id
    }

    /// Adds a table's last key, or a list's last table.
    pub fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = self.add_detached(node);
        if let Some(last) = self.node(parent).last_child() {
            self.nodes[id as usize].next = self.node(last).next;
            self.nodes[last as usize].next = id;
        }
        self.nodes[parent as usize].link = id;
        if self.node(parent).kind() != NodeKind::TableList {
            self.index(parent, id);
        }
        id
    }

    pub fn set_kind(&mut self, id: NodeId, kind: NodeKind) {
        let node = &mut self.nodes[id as usize];
        node.packed = Node::new(kind, node.offset()).packed;
        if kind == NodeKind::Broken {
            node.link = ROOT;
        }
    }

    /// Removes a detached node, and all that were added after it.
    pub fn truncate(&mut self, first: NodeId) {
        self.nodes.truncate(first as usize);
        while self.indexes.last_key_value().is_some_and(|(&table, _)| table >= first) {
            self.indexes.pop_last();
        }
    }

    /// Frees what only parsing needs.
    pub fn finish(mut self) -> Self {
        self.indexes.clear();
        self.nodes.shrink_to_fit();
        self
    }

    fn index(&mut self, table: NodeId, added: NodeId) {
        let mut unindexed = self.children(self.node(table));
        let is_indexed = self.indexes.contains_key(&table);
        if !is_indexed && unindexed.nth(MAX_SCANNED_KEYS).is_none() {
            return;
        }
        drop(unindexed);
        let (hasher, mut index) = self.indexes.remove(&table).unwrap_or_default();
        let hash = |&id: &NodeId| hasher.hash_one(&*self.key(self.node(id)));
        let mut insert = |id| _ = index.insert_unique(hash(&id), id, hash);
        if is_indexed {
            insert(added)
        } else {
            self.children(self.node(table)).for_each(insert)
        }
        self.indexes.insert(table, (hasher, index));
    }
}

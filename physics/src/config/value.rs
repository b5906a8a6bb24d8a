//! One value of a document, and the way to those within it.

use std::borrow::Cow;

use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::TokenKind;

use super::parser::parse_inline_table;
use super::state::ReadState;
use super::tokens::Tokens;
use super::tree::{Node, NodeKind, ROOT, Tree};

#[derive(Clone, Copy)]
pub(super) struct Value<'d> {
    pub tree: &'d Tree<'d>,
    pub node: Node,
    pub state: &'d ReadState,
}

/// One item of a list. A table within brackets is parsed only now, into a tree of its own.
pub(super) struct Item<'d> {
    /// Its place in the list, hidden items counted.
    pub index: usize,
    within: Value<'d>,
    own_tree: Option<Tree<'d>>,
}

impl Item<'_> {
    pub fn value(&self) -> Value<'_> {
        Value { tree: self.own_tree.as_ref().unwrap_or(self.within.tree), ..self.within }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.own_tree.as_ref().map_or(0, Tree::bytes)
    }
}

impl<'d> Value<'d> {
    pub fn is_table(self) -> bool {
        !matches!(self.node.kind(), NodeKind::Leaf | NodeKind::Broken | NodeKind::TableList)
    }

    pub fn is_list(self) -> bool {
        self.node.kind() == NodeKind::TableList || self.bracket().is_some()
    }

    /// Its kind and decoded text, unless it is a list or a table.
    pub fn scalar(self) -> Option<(ScalarKind, Cow<'d, str>)> {
        let offset = self.node.value_offset().filter(|_| !self.is_list())?;
        Tokens::at(self.tree.text, offset).scalar().ok()
    }

    /// The text of a scalar or of a list in brackets.
    pub fn written(self) -> Option<&'d str> {
        let text = self.tree.text;
        self.node.value_offset().map(|offset| &text[Tokens::at(text, offset).skip_value()])
    }

    /// The keys of a table and their values, in the order of the text.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'d, str>, Self)> {
        let nodes = self.tree.children(self.node).take_while(move |_| self.is_table());
        let values = nodes.map(move |id| Self { node: self.tree.node(id), ..self });
        values.filter(|value| !value.is_hidden()).map(|value| (value.tree.key(value.node), value))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    pub fn items(self) -> impl Iterator<Item = Item<'d>> {
        let text = self.tree.text;
        let is_headed = self.node.kind() == NodeKind::TableList;
        let mut headed = self.tree.children(self.node).take_while(move |_| is_headed);
        let mut bracketed = self.bracket().map(|offset| Tokens::at(text, offset));
        let nodes = std::iter::from_fn(move || match &mut bracketed {
            Some(tokens) => next_item(text, tokens),
            None => headed.next().map(|id| (self.tree.node(id), None)),
        });
        let items = nodes.enumerate().map(move |(index, (node, own_tree))| Item {
            index,
            within: Self { node, ..self },
            own_tree,
        });
        items.filter(|item| !item.within.is_hidden())
    }

    /// Where the value starts: after the `=`, or at its header, or else at its key.
    pub fn start(self) -> usize {
        let (text, key) = (self.tree.text, self.node.offset());
        match self.node.kind() {
            NodeKind::HeaderTable | NodeKind::TableList => {
                let line = text.as_bytes()[..key].rsplit(|&byte| byte == b'\n').next();
                let line = line.unwrap_or_default();
                let bracket = line.iter().position(|&byte| byte == b'[');
                bracket.map_or(key, |bracket| key - line.len() + bracket)
            }
            NodeKind::InlineTable => {
                let mut tokens = Tokens::at(text, key);
                while !matches!(tokens.kind(), TokenKind::LeftCurlyBracket | TokenKind::Eof) {
                    tokens.advance();
                }
                tokens.offset()
            }
            _ => self.node.value_offset().unwrap_or(key),
        }
    }

    pub fn to_table(self) -> toml::Table {
        self.entries().map(|(key, value)| (key.into_owned(), value.to_toml())).collect()
    }

    fn to_toml(self) -> toml::Value {
        let real = |text: &str| toml::Value::Float(text.parse().unwrap_or(f64::NAN));
        match self.scalar() {
            Some((ScalarKind::String | ScalarKind::DateTime, text)) => text.into_owned().into(),
            Some((ScalarKind::Boolean(value), _)) => value.into(),
            Some((ScalarKind::Float, text)) => real(&text),
            Some((ScalarKind::Integer(radix), text)) => {
                i64::from_str_radix(&text, radix.value()).map_or_else(|_| real(&text), Into::into)
            }
            None if self.is_table() => self.to_table().into(),
            None => toml::Value::Array(self.items().map(|item| item.value().to_toml()).collect()),
        }
    }

    fn is_hidden(self) -> bool {
        self.state.hidden.borrow().contains(&self.node.offset())
    }

    /// The offset of the `[` of a list in brackets.
    fn bracket(self) -> Option<usize> {
        self.node.value_offset().filter(|&offset| self.tree.text.as_bytes()[offset] == b'[')
    }
}

/// Moves from the `[`, or from the end of an item, past the next item.
fn next_item<'t>(text: &'t str, tokens: &mut Tokens<'t>) -> Option<(Node, Option<Tree<'t>>)> {
    tokens.skip_blanks().ok()?;
    if !tokens.eat(TokenKind::Comma) && !tokens.eat(TokenKind::LeftSquareBracket) {
        return None;
    }
    tokens.skip_blanks().ok()?;
    match tokens.kind() {
        TokenKind::RightSquareBracket => None,
        TokenKind::LeftCurlyBracket => {
            let tree = parse_inline_table(text, tokens);
            Some((tree.node(ROOT), Some(tree)))
        }
        _ => {
            let offset = tokens.skip_value().start;
            Some((Node::leaf(offset, offset), None))
        }
    }
}

//! The grammar of TOML 1.1, which checks a whole text and leaves its [`Tree`].

use std::borrow::Cow;

use smallvec::SmallVec;
use toml_parser::lexer::TokenKind;

use super::tokens::{SyntaxError, Tokens};
use super::tree::{Node, NodeId, NodeKind, ROOT, Tree};

/// The parts of a dotted key, each with its offset. Never empty.
type KeyPath<'t> = SmallVec<[(usize, Cow<'t, str>); 4]>;

pub(super) struct Parsed<'t> {
    pub tree: Tree<'t>,
    pub errors: Vec<SyntaxError>,
    /// False if a key or a header was lost to an error, so that tables may lack what was written.
    pub is_whole: bool,
}

struct Parser<'t> {
    tokens: Tokens<'t>,
    tree: Tree<'t>,
    /// How deep keys, tables and lists may nest in one entry. `None` for a text that has been
    /// checked, whose lists are then skipped.
    max_depth: Option<usize>,
    is_whole: bool,
}

/// Parses a text. After an error it goes on with the next entry, up to `max_errors`.
pub(super) fn parse(text: &str, max_depth: usize, max_errors: usize) -> Parsed<'_> {
    let mut parser = Parser::at(text, 0, Some(max_depth));
    // The root has no key; it takes an offset at which none can start.
    let root = Node::new(NodeKind::HeaderTable, text.len().saturating_sub(1));
    let (mut table, mut errors) = (parser.tree.add_detached(root), Vec::new());
    while parser.tokens.kind() != TokenKind::Eof && errors.len() < max_errors {
        let start = parser.tokens.offset();
        if let Err(error) = parser.line(&mut table) {
            parser.tokens = Tokens::at(text, next_entry(text, start, error.offset));
            errors.push(error);
        }
    }
    Parsed { tree: parser.tree.finish(), errors, is_whole: parser.is_whole }
}

/// The tree of the inline table that `tokens` is at, in a text that [`parse`] has accepted.
pub(super) fn parse_inline_table<'t>(text: &'t str, tokens: &mut Tokens<'t>) -> Tree<'t> {
    let mut parser = Parser::at(text, tokens.offset(), None);
    let table = parser.tree.add_detached(Node::new(NodeKind::InlineTable, tokens.offset()));
    // Cannot fail: it did not the first time.
    let _ = parser.inline_table(table, 0);
    *tokens = parser.tokens;
    parser.tree
}

/// The first line after `start`, and no earlier than the error's, that begins as a key or a header.
fn next_entry(text: &str, start: usize, error: usize) -> usize {
    let line_ends = text[start..].match_indices('\n').map(|(end, _)| start + end + 1);
    let error_line = text.as_bytes()[..error].iter().rposition(|&byte| byte == b'\n');
    let mut later = line_ends.skip_while(|&line| Some(line) <= error_line);
    let is_entry = |&line: &usize| {
        let name = text[line..].trim_start_matches([' ', '\t']).trim_start_matches('[');
        name.starts_with(|first: char| first.is_ascii_alphabetic())
    };
    later.find(is_entry).unwrap_or(text.len())
}

impl<'t> Parser<'t> {
    fn at(text: &'t str, offset: usize, max_depth: Option<usize>) -> Self {
        Self { tokens: Tokens::at(text, offset), tree: Tree::new(text), max_depth, is_whole: true }
    }

    /// Blank lines, or a header, or a key and its value.
    fn line(&mut self, table: &mut NodeId) -> Result<(), SyntaxError> {
        match self.tokens.kind() {
            TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline => {
                return self.skip_blanks();
            }
            TokenKind::LeftSquareBracket => match self.header() {
                Ok(opened) => *table = opened,
                Err(error) => {
                    *table = self.tree.add_detached(Node::new(NodeKind::HeaderTable, 0));
                    self.is_whole = false;
                    return Err(error);
                }
            },
            _ => self.entry(*table, 0)?,
        }
        self.tokens.skip_spaces();
        match self.tokens.kind() {
            TokenKind::Comment | TokenKind::Newline | TokenKind::Eof => Ok(()),
            _ => {
                self.is_whole = false;
                Err(self.tokens.unexpected("the end of the line, or `#`"))
            }
        }
    }

    fn skip_blanks(&mut self) -> Result<(), SyntaxError> {
        self.tokens.skip_blanks().inspect_err(|_| self.is_whole = false)
    }

    /// `[a.b]` or `[[a.b]]`. Returns the table that it opens.
    fn header(&mut self) -> Result<NodeId, SyntaxError> {
        let start = self.tokens.offset();
        self.tokens.advance();
        let is_list = self.tokens.eat(TokenKind::LeftSquareBracket);
        let mut path = self.key_path(0)?;
        for _ in 0..=usize::from(is_list) {
            self.tokens
                .expect(TokenKind::RightSquareBracket, if is_list { "`]]`" } else { "`]`" })?;
        }
        let (offset, last) = path.pop().unwrap_or_default();
        let mut table = ROOT;
        for (offset, key) in path {
            let id = self.find_or_add(table, &key, Node::new(NodeKind::ImplicitTable, offset));
            let node = self.tree.node(id);
            table = match node.kind() {
                NodeKind::HeaderTable | NodeKind::ImplicitTable | NodeKind::DottedTable => id,
                NodeKind::TableList => node.last_child().unwrap_or(id),
                NodeKind::Leaf | NodeKind::Broken | NodeKind::InlineTable => {
                    return Err(duplicate(offset));
                }
            };
        }
        let kind = if is_list { NodeKind::TableList } else { NodeKind::ImplicitTable };
        let id = self.find_or_add(table, &last, Node::new(kind, offset));
        if self.tree.node(id).kind() != kind {
            return Err(duplicate(offset));
        }
        if is_list {
            return Ok(self.tree.add(id, Node::new(NodeKind::HeaderTable, start)));
        }
        self.tree.set_kind(id, NodeKind::HeaderTable);
        Ok(id)
    }

    /// `a.b = value`, in a table that is `depth` deep within its entry.
    fn entry(&mut self, mut table: NodeId, depth: usize) -> Result<(), SyntaxError> {
        let is_inline = depth > 0;
        let mut path = self.assignment(depth).inspect_err(|_| self.is_whole &= is_inline)?;
        let (offset, last) = path.pop().unwrap_or_default();
        let depth = depth + path.len();
        for (offset, key) in path {
            table = self.find_or_add(table, &key, Node::new(NodeKind::DottedTable, offset));
            match self.tree.node(table).kind() {
                NodeKind::DottedTable => {}
                NodeKind::ImplicitTable => self.tree.set_kind(table, NodeKind::DottedTable),
                _ => return Err(duplicate(offset)),
            }
        }
        if self.tree.find(table, &last).is_some() {
            return Err(duplicate(offset));
        }
        let (id, parsed);
        if self.tokens.kind() == TokenKind::LeftCurlyBracket {
            id = self.tree.add(table, Node::new(NodeKind::InlineTable, offset));
            parsed = self.inline_table(id, depth);
        } else {
            id = self.tree.add(table, Node::leaf(offset, self.tokens.offset()));
            parsed = self.check_value(depth);
        }
        parsed.inspect_err(|_| self.tree.set_kind(id, NodeKind::Broken))
    }

    /// All of an entry before its value. Within braces, that may span lines.
    fn assignment(&mut self, depth: usize) -> Result<KeyPath<'t>, SyntaxError> {
        let path = self.key_path(depth)?;
        if depth > 0 {
            self.tokens.skip_blanks()?;
        }
        self.tokens.expect(TokenKind::Equals, "`=`")?;
        self.tokens.skip_spaces();
        if depth > 0 {
            self.tokens.skip_blanks()?;
        }
        Ok(path)
    }

    fn key_path(&mut self, depth: usize) -> Result<KeyPath<'t>, SyntaxError> {
        let mut path = KeyPath::new();
        loop {
            self.tokens.skip_spaces();
            self.check_depth(depth + path.len())?;
            path.push((self.tokens.offset(), self.tokens.key()?));
            self.tokens.skip_spaces();
            if !self.tokens.eat(TokenKind::Dot) {
                return Ok(path);
            }
        }
    }

    fn inline_table(&mut self, table: NodeId, depth: usize) -> Result<(), SyntaxError> {
        self.bracketed(TokenKind::RightCurlyBracket, depth, |parser| parser.entry(table, depth + 1))
    }

    /// Passes a value, and keeps nothing of it.
    fn check_value(&mut self, depth: usize) -> Result<(), SyntaxError> {
        match self.tokens.kind() {
            _ if self.max_depth.is_none() => {
                self.tokens.skip_value();
                Ok(())
            }
            TokenKind::LeftSquareBracket => {
                let item = |parser: &mut Self| parser.check_value(depth + 1);
                self.bracketed(TokenKind::RightSquareBracket, depth, item)
            }
            TokenKind::LeftCurlyBracket => {
                let table = self.tree.add_detached(Node::new(NodeKind::InlineTable, 0));
                let parsed = self.inline_table(table, depth);
                self.tree.truncate(table);
                parsed
            }
            _ => self.tokens.scalar().map(drop),
        }
    }

    /// From an opening bracket to `close`, with commas between the items.
    fn bracketed(
        &mut self,
        close: TokenKind,
        depth: usize,
        mut item: impl FnMut(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.check_depth(depth + 1)?;
        let open = self.tokens.offset();
        let unclosed = || SyntaxError {
            offset: open,
            cause: format!("this bracket is never closed with {}", close.description()),
        };
        self.tokens.advance();
        loop {
            self.tokens.skip_blanks()?;
            if self.tokens.eat(close) {
                return Ok(());
            }
            if self.tokens.kind() == TokenKind::Eof {
                return Err(unclosed());
            }
            item(self)?;
            let end = self.tokens.offset();
            self.tokens.skip_blanks()?;
            if !self.tokens.eat(TokenKind::Comma) && self.tokens.kind() != close {
                let cause = format!("expected `,` or {}", close.description());
                return Err(SyntaxError { offset: end, cause });
            }
        }
    }

    fn check_depth(&self, depth: usize) -> Result<(), SyntaxError> {
        match self.max_depth {
            Some(most) if depth > most => Err(SyntaxError {
                offset: self.tokens.offset(),
                cause: format!("keys, tables and lists nest more than {most} deep here"),
            }),
            _ => Ok(()),
        }
    }

    fn find_or_add(&mut self, table: NodeId, key: &str, node: Node) -> NodeId {
        self.tree.find(table, key).unwrap_or_else(|| self.tree.add(table, node))
    }
}

fn duplicate(offset: usize) -> SyntaxError {
    SyntaxError { offset, cause: "duplicate key".to_owned() }
}

//! A cursor over the tokens of a text.
//!
//! `toml_parser` finds and decodes them. Its own parser is not used, because it wants them all at
//! once, at 24 bytes each.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::{Lexer, TokenKind};
use toml_parser::{Expected, ParseError, Raw, Source, Span};

use super::mistake::listed;

/// Why a text is not TOML, and at which byte.
pub(super) struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

pub(super) struct Tokens<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    /// Where the lexer started.
    base: usize,
    kind: TokenKind,
    span: Range<usize>,
}

impl<'t> Tokens<'t> {
    /// Starts at the token at `offset`.
    pub fn at(text: &'t str, offset: usize) -> Self {
        let lexer = Source::new(&text[offset..]).lex();
        let mut tokens = Self { text, lexer, base: offset, kind: TokenKind::Eof, span: 0..0 };
        tokens.advance();
        tokens
    }

    pub fn kind(&self) -> TokenKind {
        self.kind
    }

    pub fn offset(&self) -> usize {
        self.span.start
    }

    pub fn advance(&mut self) {
        if let Some(token) = self.lexer.next() {
            self.kind = token.kind();
            self.span = self.base + token.span().start()..self.base + token.span().end();
        }
    }

    /// Passes the token if it is of this kind.
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let matches = self.kind == kind;
        if matches {
            self.advance();
        }
        matches
    }

    pub fn expect(&mut self, kind: TokenKind, expected: &str) -> Result<(), SyntaxError> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    pub fn unexpected(&self, expected: &str) -> SyntaxError {
        SyntaxError { offset: self.offset(), cause: format!("expected {expected}") }
    }

    pub fn skip_spaces(&mut self) {
        self.eat(TokenKind::Whitespace);
    }

    /// Passes spaces, comments and line ends.
    pub fn skip_blanks(&mut self) -> Result<(), SyntaxError> {
        loop {
            let mut error = None;
            match self.kind {
                TokenKind::Whitespace => {}
                TokenKind::Comment => self.raw(self.span.clone(), None).decode_comment(&mut error),
                TokenKind::Newline => self.raw(self.span.clone(), None).decode_newline(&mut error),
                _ => return Ok(()),
            }
            decoded((), error, self.offset())?;
            self.advance();
        }
    }

    /// Reads one part of a dotted key.
    pub fn key(&mut self) -> Result<Cow<'t, str>, SyntaxError> {
        if self.kind != TokenKind::Atom && self.kind.encoding().is_none() {
            return Err(self.unexpected("a key"));
        }
        let (mut key, mut error, start) = (Cow::Borrowed(""), None, self.offset());
        self.raw(self.span.clone(), self.kind.encoding()).decode_key(&mut key, &mut error);
        self.advance();
        decoded(key, error, start)
    }

    /// Reads a value that is neither a list nor a table.
    pub fn scalar(&mut self) -> Result<(ScalarKind, Cow<'t, str>), SyntaxError> {
        let encoding = self.kind.encoding();
        if encoding.is_none() && !matches!(self.kind, TokenKind::Atom | TokenKind::Dot) {
            return Err(self.unexpected("a value"));
        }
        let span = self.skip_value();
        let (mut value, mut error) = (Cow::Borrowed(""), None);
        let kind = self.raw(span.clone(), encoding).decode_scalar(&mut value, &mut error);
        // The decoder tells the kind from the first characters, and leaves the rest to us.
        let is_well_formed = match kind {
            ScalarKind::String | ScalarKind::Boolean(_) => true,
            ScalarKind::DateTime => value.parse::<toml::value::Datetime>().is_ok(),
            ScalarKind::Float => value.parse::<f64>().is_ok(),
            ScalarKind::Integer(radix) => {
                let digits = value.strip_prefix(['+', '-']).unwrap_or(&value);
                !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix.value()))
            }
        };
        if !is_well_formed {
            error.get_or_insert(ParseError::new(kind.invalid_description()));
        }
        decoded((kind, value), error, span.start)
    }

    /// Passes a value of any kind without checking it, and says where it stood.
    pub fn skip_value(&mut self) -> Range<usize> {
        let (mut span, mut depth) = (self.span.clone(), 0_usize);
        if matches!(self.kind, TokenKind::Atom | TokenKind::Dot) {
            // A real number has a dot in it, and a date may have a space.
            while matches!(self.kind, TokenKind::Atom | TokenKind::Dot) {
                span.end = self.span.end;
                self.advance();
                if self.eat(TokenKind::Whitespace) && self.kind != TokenKind::Atom {
                    break;
                }
            }
            return span;
        }
        loop {
            match self.kind {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                }
                TokenKind::Eof => depth = 0,
                _ => {}
            }
            span.end = self.span.end;
            self.advance();
            if depth == 0 {
                return span;
            }
        }
    }

    fn raw(&self, span: Range<usize>, encoding: Option<Encoding>) -> Raw<'t> {
        let place = Span::new_unchecked(span.start, span.end);
        Raw::new_unchecked(&self.text[span], encoding, place)
    }
}

/// `value`, unless decoding the token at `start` went wrong.
fn decoded<T>(value: T, error: Option<ParseError>, start: usize) -> Result<T, SyntaxError> {
    let Some(error) = error else { return Ok(value) };
    let mut cause = error.description().to_owned();
    if let Some(expected @ [_, ..]) = error.expected() {
        let names = expected.iter().filter_map(|expected| match expected {
            Expected::Literal(text) => Some(format!("`{}`", text.replace('\n', "\\n"))),
            Expected::Description(text) => Some((*text).to_owned()),
            _ => None,
        });
        cause = format!("{cause}, expected {}", listed(names));
    }
    Err(SyntaxError { offset: error.unexpected().map_or(start, |span| span.start()), cause })
}

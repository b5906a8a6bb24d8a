//! The options of `#[system]` and `#[group]`. Each becomes a method call on the definition.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, LitStr, Result, Token, Type, bracketed, token};

const SHARED: &[&str] = &[
    "group",
    "before",
    "after",
    "first",
    "last",
    "just_before",
    "just_after",
    "ambiguous_with",
    "accepts_lag",
    "requires",
    "run_if",
    "once",
    "apply_commands",
    "calling_thread",
    "any_thread",
    "in_run_ticks",
    "name",
];
const GROUP_ONLY: &[&str] = &["sealed", "repeat", "anchor", "side"];
const REPEATABLE: &[&str] =
    &["before", "after", "ambiguous_with", "accepts_lag", "requires", "run_if"];
/// At most one option of each row may be given.
const EXCLUSIVE: &[&[&str]] = &[
    &["first", "last", "just_before", "just_after"],
    &["group", "just_before", "just_after"],
    &["calling_thread", "any_thread"],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    System,
    Group,
}

#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    /// Each call carries the span of its option, which `#[track_caller]` turns into `file:line`.
    pub calls: TokenStream,
    seen: Vec<String>,
    anchor: Option<(Ident, Expr)>,
    side: Option<(Ident, TokenStream)>,
}

impl Options {
    pub fn parse(tokens: TokenStream, subject: Subject, root: &TokenStream) -> Result<Self> {
        let parser = |input: ParseStream| {
            let mut options = Self::default();
            while !input.is_empty() {
                let key: Ident = input.parse()?;
                options.check(&key, subject)?;
                options.parse_value(key, input)?;
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            options.pair_anchor_with_side(root)?;
            Ok(options)
        };
        parser.parse2(tokens)
    }

    fn check(&mut self, key: &Ident, subject: Subject) -> Result<()> {
        let word = key.to_string();
        let refuse = |message: String| Err(Error::new(key.span(), message));
        let own = if subject == Subject::Group { GROUP_ONLY } else { &[] };
        if subject == Subject::System && GROUP_ONLY.contains(&&*word) {
            return refuse(format!("`{word}` is an option of groups, not of systems"));
        }
        if !SHARED.contains(&&*word) && !own.contains(&&*word) {
            let known = [SHARED, own].concat().join(", ");
            return refuse(format!("unknown option `{word}`; the options are {known}"));
        }
        if self.seen.contains(&word) && !REPEATABLE.contains(&&*word) {
            return refuse(format!("`{word}` is given twice"));
        }
        for row in EXCLUSIVE.iter().filter(|row| row.contains(&&*word)) {
            if let Some(other) = self.seen.iter().find(|seen| row.contains(&seen.as_str())) {
                return refuse(format!("`{word}` cannot be combined with `{other}`"));
            }
        }
        self.seen.push(word);
        Ok(())
    }

    fn parse_value(&mut self, key: Ident, input: ParseStream) -> Result<()> {
        let span = key.span();
        match &*key.to_string() {
            "name" => self.name = Some(value(&key, input)?),
            "anchor" => self.anchor = Some((key.clone(), value(&key, input)?)),
            "side" => {
                let side: Ident = value(&key, input)?;
                let variant = match &*side.to_string() {
                    "before" => quote!(Before),
                    "after" => quote!(After),
                    _ => return Err(Error::new(side.span(), "the side is `before` or `after`")),
                };
                self.side = Some((key, variant));
            }
            "group" | "just_before" | "just_after" | "repeat" => {
                let target: Expr = value(&key, input)?;
                self.calls.extend(quote_spanned!(span=> .#key(#target)));
            }
            "before" | "after" | "ambiguous_with" | "accepts_lag" | "run_if" => {
                for target in values::<Expr>(&key, input)? {
                    self.calls.extend(quote_spanned!(span=> .#key(#target)));
                }
            }
            "requires" => {
                for resource in values::<Type>(&key, input)? {
                    self.calls.extend(quote_spanned!(span=> .#key::<#resource>()));
                }
            }
            _ if input.peek(Token![=]) => {
                return Err(Error::new(span, format!("`{key}` takes no value")));
            }
            _ => self.calls.extend(quote_spanned!(span=> .#key())),
        }
        Ok(())
    }

    fn pair_anchor_with_side(&mut self, root: &TokenStream) -> Result<()> {
        match (self.anchor.take(), self.side.take()) {
            (Some((key, anchor)), Some((_, side))) => {
                self.calls.extend(quote_spanned!(key.span()=> .#key(#anchor, #root::Side::#side)));
                Ok(())
            }
            (Some((key, _)), None) => {
                Err(Error::new(key.span(), "an anchor needs `side = before` or `side = after`"))
            }
            (None, Some((key, _))) => Err(Error::new(key.span(), "a side needs `anchor = Member`")),
            (None, None) => Ok(()),
        }
    }
}

fn equals(key: &Ident, input: ParseStream) -> Result<()> {
    let missing = |_| Error::new(key.span(), format!("`{key}` needs a value: `{key} = ...`"));
    input.parse::<Token![=]>().map(drop).map_err(missing)
}

fn value<T: Parse>(key: &Ident, input: ParseStream) -> Result<T> {
    equals(key, input)?;
    input.parse()
}

/// Parses `= one` or `= [one, two]`.
fn values<T: Parse>(key: &Ident, input: ParseStream) -> Result<Vec<T>> {
    equals(key, input)?;
    if !input.peek(token::Bracket) {
        return Ok(vec![input.parse()?]);
    }
    let list;
    bracketed!(list in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&list)?.into_iter().collect())
}

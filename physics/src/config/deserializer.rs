//! A `serde` view of a value that notes the way to each mistake, and forgives letter case and the
//! form of a number.

use std::borrow::Cow;
use std::mem::needs_drop;

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;
use toml_parser::decoder::ScalarKind;

use super::budget::Budget;
use super::mistake::{At, Mistake, listed};
use super::numbers::Number;
use super::table_text::{TableText, write_table};
use super::tree::NodeKind;
use super::value::{Item, Value};

/// The least that an allocation takes.
const ALLOCATION_BYTES: usize = 32;

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            let (low, high) = (<$type>::MIN, <$type>::MAX);
            let whole = Number::read(self, "a whole number")?.whole();
            let wrong = || Mistake::must_be(format_args!("a whole number from {low} to {high}"));
            visitor.$visit(whole.ok_or_else(wrong)?)
        }
    )+};
}

impl<'de> Deserializer<'de> for Value<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.is_table() {
            return visitor.visit_map(Entries { entries: self.entries(), pending: None });
        }
        if self.is_list() {
            let budget = &self.state.budget;
            return visitor.visit_seq(Items { items: self.items().enumerate(), budget, slack: 0 });
        }
        let (kind, text) = self.scalar().ok_or_else(Mistake::consequence)?;
        match kind {
            ScalarKind::String | ScalarKind::DateTime => {
                self.state.budget.borrow(text.len())?;
                visitor.visit_str(&text)
            }
            ScalarKind::Boolean(value) => visitor.visit_bool(value),
            ScalarKind::Float => visitor.visit_f64(text.parse().unwrap_or(f64::NAN)),
            ScalarKind::Integer(radix) => match i64::from_str_radix(&text, radix.value()) {
                Ok(signed) => visitor.visit_i64(signed),
                Err(_) => match u64::from_str_radix(&text, radix.value()) {
                    Ok(unsigned) => visitor.visit_u64(unsigned),
                    Err(_) => Err(Mistake::must_be("a number that fits in 64 bits")),
                },
            },
        }
    }

    whole_numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f64(self.real(f32::MAX.into())?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f64(self.real(f64::MAX)?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.scalar() {
            Some((ScalarKind::Boolean(value), _)) => visitor.visit_bool(value),
            _ => Err(Mistake::must_be("true or false")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let text = self.text().ok_or_else(|| Mistake::must_be("text in quotes"))?;
        self.state.budget.borrow(text.len())?;
        visitor.visit_str(&text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if name == TableText::SERDE_NAME {
            return visitor.visit_string(write_table(self)?);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.is_table() {
            return Err(Mistake::must_be("a list; a list of tables has [[two brackets]]"));
        }
        if !self.is_list() {
            return Err(Mistake::must_be("a list"));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if !self.is_list() || self.items().take(len + 1).count() != len {
            return Err(Mistake::must_be(format_args!("a list of {len}")));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if !self.is_table() {
            return Err(Mistake::must_be("a table"));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if self.is_table() || self.is_list() && self.state.is_lenient.get() {
            return self.deserialize_any(visitor);
        }
        Err(Mistake::must_be(format_args!("a table with {}", listed(keys.iter()))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if let Some(word) = self.text() {
            let exact = names.iter().find(|&&name| name == word);
            let alike = || names.iter().find(|name| name.eq_ignore_ascii_case(word.trim()));
            let name = exact.or_else(alike).map_or(&*word, |name| name);
            return visitor.visit_enum(Variant { name, content: None });
        }
        if let Some((key, _)) = self.entries().find(|(key, _)| !names.contains(&&**key)) {
            return Err(Mistake::unknown_key(&key, names).at(&*key));
        }
        let mut entries = self.entries();
        match (entries.next(), entries.next()) {
            (Some((name, content)), None) => {
                visitor.visit_enum(Variant { name: &name, content: Some(content) })
            }
            _ => Err(Mistake::must_be(format_args!("exactly one of {}", listed(names.iter())))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { i128 u128 char str bytes byte_buf unit unit_struct identifier }
}

impl<'d> Value<'d> {
    fn text(self) -> Option<Cow<'d, str>> {
        let (kind, text) = self.scalar()?;
        let is_date = kind == ScalarKind::DateTime && self.state.is_lenient.get();
        (kind == ScalarKind::String || is_date).then_some(text)
    }

    fn real(self, largest: f64) -> Result<f64, Mistake> {
        let real = Number::read(self, "a number")?.real::<f64>();
        let real = real.filter(|real| real.abs() <= largest || self.state.is_lenient.get());
        real.ok_or_else(|| Mistake::must_be("a finite number"))
    }
}

struct Items<'d, I> {
    items: I,
    budget: &'d Budget,
    /// What has been counted for the copy that a growing `Vec` may make.
    slack: usize,
}

impl<'de, 'd, I: Iterator<Item = (usize, Item<'d>)>> SeqAccess<'de> for Items<'d, I> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some((index, item)) = self.items.next() else {
            self.budget.give_back(std::mem::take(&mut self.slack));
            return Ok(None);
        };
        let budget = self.budget;
        budget.borrow(item.bytes())?;
        let read = || seed.deserialize(item.value()).at(index);
        // What owns no memory has freed all that it took to read.
        let owns_memory = needs_drop::<S::Value>();
        let value = if owns_memory { read() } else { budget.scope(read) }?;
        budget.give_back(item.bytes());
        self.slack += size_of::<S::Value>();
        budget.borrow(2 * size_of::<S::Value>() + usize::from(owns_memory) * ALLOCATION_BYTES)?;
        Ok(Some(value))
    }
}

struct Entries<'d, I> {
    entries: I,
    /// The entry whose key has been read.
    pending: Option<(Cow<'d, str>, Value<'d>)>,
}

impl<'de, 'd, I: Iterator<Item = (Cow<'d, str>, Value<'d>)>> MapAccess<'de> for Entries<'d, I> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        self.pending = self.entries.next();
        let key = self.pending.as_ref().map(|(key, _)| &**key);
        key.map(|key| seed.deserialize(StrDeserializer::<Mistake>::new(key)).at(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let (key, value) = self.pending.take().ok_or_else(|| Mistake::says("has no value"))?;
        match value.node.kind() {
            NodeKind::Broken => Err(Mistake::consequence()),
            _ => seed.deserialize(value),
        }
        .at(&*key)
    }
}

/// A word such as `"static"`, or a table with one key such as `shape.sphere`.
struct Variant<'d> {
    name: &'d str,
    content: Option<Value<'d>>,
}

impl<'d> Variant<'d> {
    fn read<T>(self, read: impl FnOnce(Value<'d>) -> Result<T, Mistake>) -> Result<T, Mistake> {
        let bare = || Mistake::must_be(format_args!("a table, as in {{ {} = … }}", self.name));
        read(self.content.ok_or_else(bare)?).at(self.name)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Mistake> {
        Ok((seed.deserialize(StrDeserializer::<Mistake>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Mistake;

    fn unit_variant(self) -> Result<(), Mistake> {
        let is_empty = |content: Value<'_>| {
            let has_content =
                content.entries().next().is_some() || content.items().next().is_some();
            content.state.is_lenient.get() && content.scalar().is_none() && !has_content
        };
        if self.content.is_none_or(is_empty) {
            return Ok(());
        }
        Err(Mistake::must_be(format_args!("{:?}", self.name)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Mistake> {
        self.read(|content| seed.deserialize(content))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Mistake> {
        self.read(|content| content.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.read(|content| content.deserialize_struct("", keys, visitor))
    }
}

//! A `serde` view of a TOML value that notes the way to each fault, and forgives letter case.

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;
use toml::de::{DeTable, DeValue};

use super::fault::listed;
use super::{At, Fault};

#[derive(Clone, Copy)]
pub(super) struct Value<'d, 't>(pub &'d DeValue<'t>);

impl<'de> Deserializer<'de> for Value<'_, '_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            DeValue::Datetime(time) => visitor.visit_string(time.to_string()),
            DeValue::Float(real) => visitor.visit_f64(real.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Integer(whole) => {
                let (digits, radix) = (whole.as_str(), whole.radix());
                match (i64::from_str_radix(digits, radix), u64::from_str_radix(digits, radix)) {
                    (Ok(signed), _) => visitor.visit_i64(signed),
                    (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
                    _ => Err(Fault::must_be("a number that fits in 64 bits")),
                }
            }
            DeValue::Array(items) => {
                visitor.visit_seq(Items(items.iter().map(|item| Value(item.get_ref())).enumerate()))
            }
            DeValue::Table(table) => visitor.visit_map(Entries(entries(table).peekable())),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| Fault::must_be("true or false"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.0.as_str().ok_or_else(|| Fault::must_be("text in quotes"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::Array(_) => self.deserialize_any(visitor),
            DeValue::Table(_) => {
                Err(Fault::must_be("a list; a list of tables has [[two brackets]]"))
            }
            _ => Err(Fault::must_be("a list")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            DeValue::Array(items) if items.len() == len => self.deserialize_any(visitor),
            _ => Err(Fault::must_be(format_args!("a list of {len}"))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.0.as_table().ok_or_else(|| Fault::must_be("a table"))?;
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        check_keys(self.0, keys)?;
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(word) = self.0.as_str() {
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(word.trim()));
            let name = name.ok_or_else(|| Fault::not_among(word, names))?;
            return visitor.visit_enum(Variant { name, content: None });
        }
        let one_of = || Fault::must_be(format_args!("exactly one of {}", listed(names.iter())));
        let table = self.0.as_table().ok_or_else(one_of)?;
        check_keys(self.0, names)?;
        match entries(table).next().filter(|_| table.len() == 1) {
            Some((name, content)) => visitor.visit_enum(Variant { name, content: Some(content) }),
            None => Err(one_of()),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple_struct identifier ignored_any
    }
}

/// Refuses anything but a table of these keys, naming the stranger that comes first in the file.
fn check_keys(value: &DeValue<'_>, keys: &[&str]) -> Result<(), Fault> {
    let not_a_table = || Fault::must_be(format_args!("a table with {}", listed(keys.iter())));
    let table = value.as_table().ok_or_else(not_a_table)?;
    let strangers = table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
    let first = strangers.min_by_key(|key| key.span().start);
    first.map_or(Ok(()), |key| Err(Fault::unknown_key(key.get_ref(), keys)))
}

fn entries<'d, 't>(table: &'d DeTable<'t>) -> impl Iterator<Item = (&'d str, Value<'d, 't>)> {
    table.iter().map(|(key, value)| (key.get_ref().as_ref(), Value(value.get_ref())))
}

struct Items<I>(I);

impl<'de, 'd, 't: 'd, I: Iterator<Item = (usize, Value<'d, 't>)>> SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|(index, item)| seed.deserialize(item).at(index)).transpose()
    }
}

struct Entries<I: Iterator>(std::iter::Peekable<I>);

impl<'de, 'd, 't: 'd, I: Iterator<Item = (&'d str, Value<'d, 't>)>> MapAccess<'de> for Entries<I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.peek().map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.0.next().ok_or_else(|| Fault::says("has no value"))?;
        seed.deserialize(value).at(key)
    }
}

/// A word such as `"static"`, or a table with one key such as `shape.sphere`.
struct Variant<'d, 't> {
    name: &'d str,
    content: Option<Value<'d, 't>>,
}

impl<'d, 't> Variant<'d, 't> {
    fn read<T>(self, read: impl FnOnce(Value<'d, 't>) -> Result<T, Fault>) -> Result<T, Fault> {
        let bare = || Fault::must_be(format_args!("a table, as in {{ {} = … }}", self.name));
        read(self.content.ok_or_else(bare)?).at(self.name)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.content.map_or(Ok(()), |_| Err(Fault::must_be(format_args!("{:?}", self.name))))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.read(|content| seed.deserialize(content))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.read(|content| content.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.read(|content| content.deserialize_struct("", keys, visitor))
    }
}

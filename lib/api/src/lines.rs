//! Finds the line of a file on which a field stands, for faults that show only after parsing.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::syntax::is_json;
use crate::{Invalid, decode_text};

/// The line of a field such as `seats[1].team` in a JSON or TOML file, if the file has that field.
pub fn line_of(file: &[u8], field: &str) -> Option<usize> {
    let text = decode_text(file).ok()?;
    let steps: Vec<_> = field.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
    if is_json(&text) {
        let stop = Seek(&steps).deserialize(&mut serde_json::Deserializer::from_str(&text));
        return Some(stop.err()?.line());
    }
    let stop = Seek(&steps).deserialize(toml::Deserializer::parse(&text).ok()?);
    Some(line_at(&text, stop.err()?.span()?.start))
}

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.get(..offset).unwrap_or_default().matches('\n').count() + 1
}

/// Extends [`Invalid`], whose own crate must not link a TOML parser.
pub trait InFile {
    /// Adds the line of its field in the file that it is about.
    #[must_use]
    fn in_file(self, file: &[u8]) -> Self;
}

impl InFile for Invalid {
    fn in_file(self, file: &[u8]) -> Self {
        match self.field.as_deref().and_then(|field| line_of(file, field)) {
            Some(line) => Self { message: format!("{}, at line {line}", self.message), ..self },
            None => self,
        }
    }
}

/// Follows the steps and then fails, since a parser tells where it stands only in an error.
struct Seek<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// It takes no plain value, and so fails on each.
impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| A::Error::custom("found"))?;
        while let Some(key) = map.next_key::<String>()? {
            if key == *step {
                map.next_value_seed(Seek(rest))?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| A::Error::custom("found"))?;
        for index in 0_usize.. {
            let item = match step.parse() == Ok(index) {
                true => list.next_element_seed(Seek(rest))?,
                false => list.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }
}

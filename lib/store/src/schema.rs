//! How a table is declared.

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::UnixMs;
use crate::backend::Row;

/// Every row has a text `id` and its `record` as JSON, beside what is declared here.
#[derive(Debug)]
pub struct Table {
    /// On PostgreSQL it has `tickwarden_` before it.
    pub name: &'static str,
    /// What indexes and operators' queries use. They follow from the record.
    pub columns: &'static [Column],
    /// The store keeps these itself.
    pub indexes: &'static [&'static Index],
    /// Whether each row also has bytes.
    pub attachment: Attachment,
    pub(crate) is_queue: bool,
}

impl Table {
    /// One with no column, index or attachment.
    pub const fn new(name: &'static str) -> Self {
        Self { name, columns: &[], indexes: &[], attachment: Attachment::None, is_queue: false }
    }

    /// The same with these columns and indexes.
    pub const fn with(
        self,
        columns: &'static [Column],
        indexes: &'static [&'static Index],
    ) -> Self {
        Self { columns, indexes, ..self }
    }

    /// The same with an attachment to each row.
    pub const fn attached(self, attachment: Attachment) -> Self {
        Self { attachment, ..self }
    }

    /// The place of a column that one of its indexes names.
    pub(crate) fn place_of(&self, name: &str) -> usize {
        let place = self.columns.iter().position(|column| column.name() == name);
        place.expect("an index names only its table's columns")
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The bytes that a row has beside its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// It has none.
    None,
    /// The database may compress them.
    Plain,
    /// They are compressed already, and parts of them can be read cheaply.
    Compressed,
}

/// A column's type and name.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    /// Compared by its bytes.
    Text(&'static str),
    /// A `timestamptz`, to the millisecond.
    Time(&'static str),
    /// A `bigint`.
    Integer(&'static str),
}

impl Column {
    pub(crate) fn name(self) -> &'static str {
        let (Self::Text(name) | Self::Time(name) | Self::Integer(name)) = self;
        name
    }
}

/// Lists rows by one column and then by id. It leaves out a row that has no value in either of its
/// columns.
#[derive(Debug, PartialEq, Eq)]
pub struct Index {
    /// Unique within its table.
    pub name: &'static str,
    /// A text column. If there is one, each of its values has a list of its own.
    pub group: Option<&'static str>,
    /// A column of times or integers.
    pub order: &'static str,
    /// Whether the highest value comes first. Ids always rise.
    pub is_descending: bool,
}

/// What a row has in one column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// Nothing.
    Null,
    /// For a text column.
    Text(String),
    /// For the others.
    Number(i64),
}

impl Value {
    pub(crate) fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn time(&self) -> Option<UnixMs> {
        self.number().map(|ms| UnixMs(ms.max(0) as u64))
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// No text column can hold the character U+0000.
pub(crate) fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(storable(text))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<UnixMs> for Value {
    fn from(time: UnixMs) -> Self {
        Self::Number(time.order())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl UnixMs {
    /// As a column holds it. A time after the year 2500 counts as then.
    pub fn order(self) -> i64 {
        self.0.min(1 << 44) as i64
    }
}

/// What the rows of one table hold.
pub trait Record: Serialize + DeserializeOwned {
    /// Its table.
    const TABLE: &'static Table;

    /// Up to 256 bytes of printable ASCII, with no space. Transactions on ids that differ before
    /// their first `/` seldom wait for each other.
    fn id(&self) -> String;

    /// One for each of the table's columns.
    fn columns(&self) -> Vec<Value> {
        Vec::new()
    }

    /// For a table that has attachments.
    fn attachment(&self) -> Bytes {
        Bytes::new()
    }

    /// Takes back what [`Record::attachment`] gave.
    ///
    /// # Errors
    /// Why the bytes cannot be read.
    fn attach(&mut self, _: Bytes) -> Result<(), String> {
        Ok(())
    }

    /// Only a queue's columns say more than its records do.
    #[doc(hidden)]
    fn take_columns(&mut self, _: &[Value]) {}
}

pub(crate) fn decode<T: Record>(row: &Row) -> Result<T, String> {
    // serde's own message would quote a value, which may be a secret or a player's id.
    let describe = |error: serde_json::Error| match error.to_string() {
        missing if missing.starts_with("missing field") => missing,
        _ => format!("it is not the JSON of such a record, at byte {}", error.column()),
    };
    let mut record: T = serde_json::from_slice(&row.record).map_err(describe)?;
    if record.id() != row.id {
        return Err("it holds the record of another id".into());
    }
    record.take_columns(&row.columns);
    row.attachment.clone().map_or(Ok(()), |bytes| record.attach(bytes))?;
    Ok(record)
}

/// A kind of record, for code that handles every kind alike.
#[derive(Clone, Copy)]
pub struct Stored {
    pub(crate) table: &'static Table,
    /// Fails if the row cannot be read.
    pub(crate) columns_of: fn(&Row) -> Result<Vec<Value>, String>,
}

impl Stored {
    /// That of `T`.
    pub const fn of<T: Record>() -> Self {
        Self { table: T::TABLE, columns_of: |row| decode::<T>(row).map(|it| it.columns()) }
    }
}

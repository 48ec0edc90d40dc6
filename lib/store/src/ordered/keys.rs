//! The keys. Each begins with a byte that no key of format 1 does.
//!
//! | key | value |
//! |---|---|
//! | 1, table, 0, id | a [`StoredRow`], in postcard |
//! | 2, table, 0, id, 0, number (4 bytes) | that piece of the row's attachment |
//! | 3, table, 0, index, 0, group, 0, order (8 bytes, sorting as the index does), id | nothing |

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Index, Table, Value};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRow<'a> {
    pub(super) version: u64,
    /// They say where the row is in each index, even if its record cannot be read.
    pub(super) columns: Vec<Value>,
    pub(super) record: &'a [u8],
}

pub(super) fn row(table: &Table, id: &str) -> Vec<u8> {
    [&[1], table.name.as_bytes(), &[0], id.as_bytes()].concat()
}

/// An attachment is kept in pieces of this size, so that reading a part of it loads no more.
pub(super) const PIECE_BYTES: usize = 8 * 1024;

/// The keys from that of the first of these pieces, to before that of the next after them.
pub(super) fn pieces(table: &Table, id: &str, numbers: Range<u32>) -> [Vec<u8>; 2] {
    [numbers.start, numbers.end].map(|number| piece(table, id, number))
}

pub(super) fn piece(table: &Table, id: &str, number: u32) -> Vec<u8> {
    [&[2], table.name.as_bytes(), &[0], id.as_bytes(), &[0], &number.to_be_bytes()].concat()
}

pub(super) fn index(table: &Table, index: &Index) -> Vec<u8> {
    [&[3], table.name.as_bytes(), &[0], index.name.as_bytes(), &[0]].concat()
}

pub(super) fn group(table: &Table, of: &Index, group: &str) -> Vec<u8> {
    [&index(table, of), group.as_bytes(), &[0]].concat()
}

fn sortable(index: &Index, order: u64) -> u64 {
    order ^ if index.is_descending { u64::MAX >> 1 } else { 1 << 63 }
}

pub(super) fn entry(table: &Table, index: &Index, of: &str, order: i64, id: &str) -> Vec<u8> {
    let order = sortable(index, order.cast_unsigned()).to_be_bytes();
    [&group(table, index, of), &order[..], id.as_bytes()].concat()
}

/// The group, the order and the id in an entry's key.
pub(super) fn read_entry(table: &Table, of: &Index, key: &[u8]) -> Option<(String, i64, String)> {
    let rest = key.get(index(table, of).len()..)?;
    let (group, rest) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
    let (order, id) = rest[1..].split_first_chunk()?;
    let order = sortable(of, u64::from_be_bytes(*order)).cast_signed();
    Some((String::from_utf8_lossy(group).into(), order, String::from_utf8_lossy(id).into()))
}

/// A row's entry in each index that lists it.
pub(super) fn entries(table: &Table, id: &str, columns: &[Value]) -> Vec<Vec<u8>> {
    let value = |name| columns.get(table.place_of(name));
    let key = |index: &&Index| {
        let group = index.group.map_or(Some(""), |name| value(name)?.text())?;
        Some(entry(table, index, group, value(index.order)?.number()?, id))
    };
    table.indexes.iter().filter_map(key).collect()
}

/// The first key after this one.
pub(super) fn next(mut key: Vec<u8>) -> Vec<u8> {
    key.push(0);
    key
}

/// A key after all that begin with this one, which ends in a zero or in ASCII.
pub(super) fn past(mut prefix: Vec<u8>) -> Vec<u8> {
    prefix.last_mut().into_iter().for_each(|last| *last += 1);
    prefix
}

use std::ops::Range;

use bytes::Bytes;

use super::Ordered;
use super::keys::{self, StoredRow};
use crate::backend::{Answer, Row};
use crate::query::{Detail, Select};
use crate::{Attachment, Index, Position, Query, Result, Table};

pub(crate) fn answer(keys: &dyn Ordered, query: &Query) -> Result<Answer> {
    let &Query { table, ref select, detail } = query;
    let unordered = |id: &String| Position { order: 0, id: id.clone() };
    let places = match select {
        Select::Ids(ids) => ids.iter().map(unordered).collect(),
        Select::Slices(slices) => slices.iter().map(|(id, _)| unordered(id)).collect(),
        Select::Prefix { prefix, after, limit } => {
            ids_after(keys, table, prefix, after, *limit)?.iter().map(unordered).collect()
        }
        Select::Index { index, group, after, limit } => {
            listed(keys, table, index, group, after.as_ref(), *limit)?
        }
        Select::Firsts { index, limit } => firsts(keys, table, index, *limit)?,
    };
    if detail == Detail::Count {
        return Ok(Answer { rows: Vec::new(), count: places.len() });
    }
    let mut rows = Vec::new();
    for (at, Position { order, id }) in places.into_iter().enumerate() {
        let Some(mut row) = row(keys, table, &id)? else { continue };
        if detail == Detail::Whole && table.attachment != Attachment::None {
            let part =
                if let Select::Slices(slices) = select { &slices[at].1 } else { &(0..u32::MAX) };
            row.attachment = Some(attachment(keys, table, &id, part)?);
        }
        rows.push(Row { order, ..row });
    }
    Ok(Answer { count: rows.len(), rows })
}

/// As much of this part as there is.
fn attachment(keys: &dyn Ordered, table: &Table, id: &str, part: &Range<u32>) -> Result<Bytes> {
    if part.is_empty() {
        return Ok(Bytes::new());
    }
    let size = keys::PIECE_BYTES as u32;
    let [from, before] = keys::pieces(table, id, part.start / size..part.end.div_ceil(size));
    let pieces = keys.range(&from, &before, usize::MAX)?;
    let bytes =
        Bytes::from(pieces.iter().map(|(_, piece)| &piece[..]).collect::<Vec<_>>().concat());
    let start = ((part.start % size) as usize).min(bytes.len());
    Ok(bytes.slice(start..bytes.len().min(start.saturating_add(part.len()))))
}

/// Without its attachment. One whose value makes no sense comes with that as its record.
pub(super) fn row(keys: &dyn Ordered, table: &Table, id: &str) -> Result<Option<Row>> {
    let Some(value) = keys.get(&keys::row(table, id))? else { return Ok(None) };
    let row = Row { id: id.into(), ..Row::default() };
    Ok(Some(match postcard::from_bytes(&value) {
        Ok(StoredRow { version, columns, record }) => {
            Row { version, columns, record: value.slice_ref(record), ..row }
        }
        Err(_) => Row { record: value, ..row },
    }))
}

pub(super) fn ids_after(
    keys: &dyn Ordered,
    table: &Table,
    prefix: &str,
    after: &str,
    limit: usize,
) -> Result<Vec<String>> {
    let (from, before) =
        (keys::next(keys::row(table, after)), keys::past(keys::row(table, prefix)));
    let found = if from < before { keys.range(&from, &before, limit)? } else { Vec::new() };
    let start = keys::row(table, "").len();
    Ok(found.iter().map(|(key, _)| String::from_utf8_lossy(&key[start..]).into()).collect())
}

pub(super) fn listed(
    keys: &dyn Ordered,
    table: &Table,
    index: &Index,
    group: &str,
    after: Option<&Position>,
    limit: usize,
) -> Result<Vec<Position>> {
    let start = keys::group(table, index, group);
    let after = after.map(|it| keys::next(keys::entry(table, index, group, it.order, &it.id)));
    let found = keys.range(after.as_ref().unwrap_or(&start), &keys::past(start.clone()), limit)?;
    let places = found.iter().filter_map(|(key, _)| keys::read_entry(table, index, key));
    Ok(places.map(|(_, order, id)| Position { order, id }).collect())
}

fn firsts(keys: &dyn Ordered, table: &Table, index: &Index, most: usize) -> Result<Vec<Position>> {
    let (mut from, mut places) = (keys::index(table, index), Vec::new());
    let before = keys::past(from.clone());
    while places.len() < most
        && let Some((key, _)) = keys.range(&from, &before, 1)?.pop()
        && let Some((group, order, id)) = keys::read_entry(table, index, &key)
    {
        from = keys::past(keys::group(table, index, &group));
        places.push(Position { order, id });
    }
    Ok(places)
}

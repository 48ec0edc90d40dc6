//! The statements that tables' declarations give. Only declared names and numbers are written into
//! them. Ids and users' text always travel as parameters.

use std::fmt::Write;

use serde_json::json;

use super::jsonb;
use crate::backend::{Changes, Check, Row};
use crate::query::{Detail, PAST_ALL, Select};
use crate::{Attachment, Column, Index, Query, Table, Value};

fn name(table: &Table) -> String {
    format!("tickwarden_{}", table.name)
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

fn column(table: &Table, name: &str) -> Column {
    table.columns[table.place_of(name)]
}

/// What a column stores for `given`, which is text or a number.
fn stored(column: Column, given: &str) -> String {
    match column {
        Column::Text(_) => given.into(),
        Column::Time(_) => format!("to_timestamp(({given})::float8 / 1000)"),
        Column::Integer(_) => format!("({given})::bigint"),
    }
}

/// A column's value as text or as a number.
fn plain(column: Column) -> String {
    match column {
        Column::Time(name) => format!("round(extract(epoch FROM {name}) * 1000)::bigint"),
        other => other.name().into(),
    }
}

fn sorting(index: &Index) -> String {
    format!("{}{}, id", index.order, if index.is_descending { " DESC" } else { "" })
}

pub(super) fn create(table: &Table) -> String {
    let (name, mut sql) = (name(table), String::new());
    let declared = table.columns.iter().map(|column| match column {
        Column::Text(name) => format!(r#"{name} text COLLATE "C""#),
        Column::Time(name) => format!("{name} timestamptz"),
        Column::Integer(name) => format!("{name} bigint"),
    });
    let attachment = (table.attachment != Attachment::None).then(|| "bytes bytea NOT NULL".into());
    let columns = [r#"id text COLLATE "C" PRIMARY KEY"#.into()].into_iter().chain(declared);
    let columns = joined(columns.chain(["record jsonb NOT NULL".into()]).chain(attachment));
    // Live matches turn over their rows many times for each row that stays.
    let options = "autovacuum_vacuum_scale_factor = 0.01";
    let _ = writeln!(sql, "CREATE TABLE {name} ({columns}) WITH ({options});");
    if table.attachment == Attachment::Compressed {
        let _ = writeln!(sql, "ALTER TABLE {name} ALTER bytes SET STORAGE EXTERNAL;");
    }
    for index in table.indexes {
        let group = index.group.map_or(String::new(), |group| format!("{group}, "));
        let (key, order) = (format!("{group}{}", sorting(index)), index.order);
        let head = format!("CREATE INDEX {name}_{} ON {name}", index.name);
        let _ = writeln!(sql, "{head} ({key}) WHERE {order} IS NOT NULL;");
    }
    sql
}

/// `FROM` and all that follows it, and the array of text that `list` must stand for.
fn source(Query { table, select, .. }: &Query, list: &str) -> (String, Vec<String>) {
    let name = name(table);
    let (rest, values) = match select {
        Select::Ids(ids) => (format!("id = ANY ({list})"), ids.clone()),
        Select::Slices(slices) => {
            (format!("id = ANY ({list})"), slices.iter().map(|(id, _)| id.clone()).collect())
        }
        Select::Prefix { prefix, after, limit } => (
            format!("id > {list}[1] AND id < {list}[2] ORDER BY id LIMIT {limit}"),
            vec![after.clone(), format!("{prefix}{PAST_ALL}")],
        ),
        Select::Index { index, group, after, limit } => {
            let (order, mut values) = (index.order, vec![group.clone()]);
            let mut rest = format!("{order} IS NOT NULL");
            if let Some(name) = index.group {
                let _ = write!(rest, " AND {name} = {list}[1]");
            }
            if let Some(after) = after {
                let start = stored(column(table, order), &after.order.to_string());
                let beyond = if index.is_descending { '<' } else { '>' };
                let _ = write!(rest, " AND {order} {beyond}= {start}");
                let _ = write!(rest, " AND ({order} {beyond} {start} OR id > {list}[2])");
                values.push(after.id.clone());
            }
            (format!("{rest} ORDER BY {} LIMIT {limit}", sorting(index)), values)
        }
        Select::Firsts { index, limit } => {
            let (group, order) = (index.group.unwrap_or("id"), index.order);
            let first = |condition: &str| {
                format!(
                    "SELECT {group} AS grouped, id FROM {name} WHERE {order} IS NOT NULL AND {group} \
                     {condition} ORDER BY {group}, {} LIMIT 1",
                    sorting(index)
                )
            };
            let firsts = format!(
                "WITH RECURSIVE firsts AS (({}) UNION ALL SELECT next.* FROM firsts, LATERAL ({}) \
                 AS next) SELECT id FROM firsts LIMIT {limit}",
                first("IS NOT NULL"),
                first("> firsts.grouped")
            );
            (format!("id = ANY (ARRAY({firsts}))"), Vec::new())
        }
    };
    (format!("FROM {name} WHERE {rest}"), values)
}

/// A row's `xmin` is the transaction that last wrote it, an operator's included.
const VERSION: &str = "xmin::text::bigint";

/// A queue's columns as a JSON array.
pub(super) fn schedule(table: &Table) -> String {
    format!("jsonb_build_array({})::text", joined(table.columns.iter().copied().map(plain)))
}

/// Each row has its query's place, its id, version, order, columns, record and attachment. A count
/// comes in the place of a version.
pub(super) fn read(queries: &[Query]) -> (String, Vec<Vec<String>>) {
    let parts = queries.iter().enumerate().map(|(place, query)| {
        let list = format!("${}", place + 1);
        let (&Query { table, ref select, detail }, (source, values)) = (query, source(query, &list));
        let order = match select {
            Select::Index { index, .. } => plain(column(table, index.order)),
            _ => "0::bigint".into(),
        };
        let attachment = match select {
            _ if detail != Detail::Whole || table.attachment == Attachment::None => {
                "NULL::bytea".into()
            }
            Select::Slices(slices) => {
                let each = |number: fn(&std::ops::Range<u32>) -> u32| {
                    let numbers = joined(slices.iter().map(|(_, it)| number(it).to_string()));
                    format!("(ARRAY[{numbers}]::integer[])[array_position({list}, id)]")
                };
                let (start, length) = (each(|it| it.start + 1), each(|it| it.len() as u32));
                format!("substring(bytes FROM {start} FOR {length})")
            }
            _ => "bytes".into(),
        };
        let columns = if table.is_queue { schedule(table) } else { "NULL::text".into() };
        let sql = match detail {
            Detail::Count => format!(
                "(SELECT {place}, '', count(*), 0::bigint, NULL::text, '', NULL::bytea \
                 FROM (SELECT {source}) AS counted)"
            ),
            _ => format!(
                "(SELECT {place}, id, {VERSION}, {order}, {columns}, record::text, {attachment} {source})"
            ),
        };
        (sql, values)
    });
    let (parts, lists): (Vec<_>, _) = parts.unzip();
    (parts.join(" UNION ALL "), lists)
}

/// Its parameters are the queue, the time, the lease's end and the token. It gives each row's id,
/// former place in the queue, columns and record. Its empty commit fails if the format is newer.
pub(super) fn claim(table: &Table, most: usize) -> String {
    let (name, time) = (name(table), |given| stored(Column::Time(""), given));
    let (now, until, format) = (time("$2"), time("$3"), crate::FORMAT);
    format!(
        "WITH taken AS MATERIALIZED (SELECT id AS taken_id, {} AS place FROM {name} \
         WHERE queue = $1 AND ready_at <= {now} \
         AND (SELECT tickwarden_apply({format}, '{{}}', 0, '{{}}', '{{}}', '{{}}', '{{}}')) = 0 \
         ORDER BY ready_at, id LIMIT {most} FOR UPDATE SKIP LOCKED) \
         UPDATE {name} SET ready_at = {until}, leased_at = {now}, token = $4, \
         attempts = coalesce(attempts, 0) + 1 FROM taken WHERE id = taken_id \
         RETURNING id, place, {}, record::text",
        plain(Column::Time("ready_at")),
        schedule(table)
    )
}

/// A statement for `tickwarden_apply`. `$1` is the `list` of its document, `$2` the `rows` of that,
/// and `$3` its attachment.
pub(super) struct Step {
    pub(super) statement: String,
    pub(super) document: String,
    pub(super) attachment: Vec<u8>,
}

impl Step {
    fn on(list: &[String], statement: String) -> Self {
        Self { statement, document: json!({"list": list}).to_string(), attachment: Vec::new() }
    }
}

pub(super) fn check(Check { query, found }: &Check) -> Step {
    let (source, list) = source(query, "$1");
    // A claim takes no advisory lock, so a queue's rows are held against it by their own.
    let lock = if query.table.is_queue { " FOR SHARE" } else { "" };
    let statement = format!(
        "SELECT coalesce(jsonb_object_agg(id, version), '{{}}') = $2 \
         FROM (SELECT id, {VERSION} AS version {source}{lock}) AS found"
    );
    let rows: serde_json::Map<_, _> =
        found.iter().map(|(id, it)| (id.clone(), json!(it))).collect();
    let document = json!({"list": list, "rows": rows}).to_string();
    Step { statement, document, attachment: Vec::new() }
}

pub(super) fn changes(changes: &Changes) -> Vec<Step> {
    let Changes { table, deleted_prefixes, deleted, put, unlisted } = changes;
    let (name, mut steps) = (name(table), Vec::new());
    for prefix in deleted_prefixes {
        let statement = format!("DELETE FROM {name} WHERE id > $1[1] AND id < $1[2]");
        steps.push(Step::on(&[prefix.clone(), format!("{prefix}{PAST_ALL}")], statement));
    }
    if !deleted.is_empty() {
        steps.push(Step::on(deleted, format!("DELETE FROM {name} WHERE id = ANY ($1)")));
    }
    if !put.is_empty() {
        steps.push(upsert(table, put));
    }
    if !unlisted.is_empty() {
        let mut orders: Vec<_> = table.indexes.iter().map(|index| index.order).collect();
        orders.sort_unstable();
        orders.dedup();
        let nulls = joined(orders.iter().map(|order| format!("{order} = NULL")));
        steps.push(Step::on(unlisted, format!("UPDATE {name} SET {nulls} WHERE id = ANY ($1)")));
    }
    steps
}

/// Each row is an array of its id, its record, where its attachment lies, and its columns.
fn upsert(table: &Table, rows: &[Row]) -> Step {
    let mut targets = vec![("record", "given -> 1".to_owned())];
    if table.attachment != Attachment::None {
        let slice = "substring($3 FROM (given ->> 2)::integer FOR (given ->> 3)::integer)";
        targets.push(("bytes", slice.into()));
    }
    let declared = (4..).zip(table.columns);
    targets.extend(declared.map(|(at, &it)| (it.name(), stored(it, &format!("given ->> {at}")))));
    let statement = format!(
        "INSERT INTO {} (id, {}) SELECT given ->> 0, {} FROM jsonb_array_elements($2) AS given \
         ON CONFLICT (id) DO UPDATE SET {}",
        name(table),
        joined(targets.iter().map(|(name, _)| (*name).into())),
        joined(targets.iter().map(|(_, value)| value.clone())),
        joined(targets.iter().map(|(name, _)| format!("{name} = excluded.{name}"))),
    );
    let mut attachment = Vec::new();
    let rows = joined(rows.iter().map(|row| {
        let (bytes, start) = (row.attachment.as_deref().unwrap_or_default(), attachment.len() + 1);
        attachment.extend_from_slice(bytes);
        let record = String::from_utf8_lossy(&row.record);
        let head =
            format!("{}, {}, {start}, {}", json!(row.id), jsonb::escape(&record), bytes.len());
        let columns = row.columns.iter().map(|value| match value {
            Value::Null => "null".into(),
            Value::Text(text) => json!(text).to_string(),
            Value::Number(number) => number.to_string(),
        });
        format!("[{}]", joined([head].into_iter().chain(columns)))
    }));
    Step { statement, document: format!(r#"{{"list": [], "rows": [{rows}]}}"#), attachment }
}

//! The tables in PostgreSQL. Each call is one statement.

mod connections;
mod jsonb;
mod listener;
mod locks;
mod parameters;
mod settings;
mod sql;
mod tls;

use std::sync::Arc;

use bytes::Bytes;
use tickwarden_proto::random_bytes;
use tokio_postgres::types::{FromSql, Type};

use crate::backend::{Answer, Backend, Commit, KeyValues, Row};
use crate::error::cause_of;
use crate::news::News;
use crate::query::{Detail, Select};
use crate::remote::Remote;
use crate::{Claim, FORMAT, Query, Result, StoreError, Table, UnixMs, Value};
use connections::{Connections, Parameter};

const NAME: &str = "PostgreSQL";

pub(crate) struct Postgres {
    connections: Connections,
    /// Marks this process's news.
    sender: String,
}

fn failed(error: impl std::error::Error + 'static) -> StoreError {
    let cause = cause_of(&error);
    // A server's details may quote a row, with a seat's secret or a player's id.
    let cause = cause.split("\nDETAIL").next().unwrap_or_default();
    let advice = tls::advice(cause).map_or(String::new(), |advice| format!("; {advice}"));
    StoreError::Unavailable(format!("{NAME} failed: {cause}{advice}"))
}

fn field<'a, T: FromSql<'a>>(row: &'a tokio_postgres::Row, place: usize) -> Result<T> {
    row.try_get(place).map_err(StoreError::damaged)
}

fn read_columns(json: Option<&str>) -> Vec<Value> {
    let values: Vec<serde_json::Value> =
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let read = |value: &serde_json::Value| match value.as_str() {
        Some(text) => text.into(),
        None => value.as_i64().into(),
    };
    values.iter().map(read).collect()
}

impl Postgres {
    /// Changes nothing. A database from a newer release is refused.
    pub(crate) fn open(url: &str, remote: Remote, news: Arc<News>) -> Result<Self> {
        let (config, tls) = settings::read(url, &|name| std::env::var(name).ok())?;
        let connections = Connections::new(config.clone(), tls.clone(), remote.clone())?;
        let this = Self { connections, sender: hex::encode(random_bytes::<8>()) };
        match this.format()? {
            ..=FORMAT => {}
            newer => return Err(StoreError::UnknownFormat(newer.to_string())),
        }
        remote.spawn(listener::keep_listening(config, tls, this.sender.clone(), news));
        Ok(this)
    }

    fn has_table(&self, name: &str) -> Result<bool> {
        let sql = "SELECT FROM to_regclass($1) AS found WHERE found IS NOT NULL";
        Ok(!self.connections.query(sql, &[(&name, Type::TEXT)])?.is_empty())
    }

    /// It is 0 for a new database.
    fn format(&self) -> Result<i32> {
        if !self.has_table("tickwarden_migrations")? {
            return Ok(0);
        }
        let sql = "SELECT coalesce(max(version), 0) FROM tickwarden_migrations";
        self.connections.query(sql, &[])?.first().map_or(Ok(0), |row| field(row, 0))
    }

    fn format_1_entries(
        &self,
        rest: &str,
        given: &[Parameter<'_>],
    ) -> Result<Vec<(String, Bytes)>> {
        let sql = format!("SELECT key, value FROM tickwarden_records WHERE {rest}");
        let read = |row| Ok((field(row, 0)?, field::<Vec<u8>>(row, 1)?.into()));
        self.connections.query(&sql, given)?.iter().map(read).collect()
    }
}

impl Backend for Postgres {
    fn read(&self, queries: &[Query]) -> Result<Vec<Answer>> {
        let (sql, lists) = sql::read(queries);
        let lists: Vec<_> =
            lists.iter().map(|it| -> Parameter<'_> { (it, Type::TEXT_ARRAY) }).collect();
        let mut answers = vec![Answer::default(); queries.len()];
        for row in &self.connections.query(&sql, &lists)? {
            let (place, version) = (field::<i32>(row, 0)? as usize, field::<i64>(row, 2)?);
            if queries[place].detail == Detail::Count {
                answers[place].count = version as usize;
                continue;
            }
            answers[place].rows.push(Row {
                id: field(row, 1)?,
                version: version.cast_unsigned(),
                order: field(row, 3)?,
                columns: read_columns(field(row, 4)?),
                record: jsonb::unescape(field(row, 5)?).into(),
                attachment: field::<Option<Vec<u8>>>(row, 6)?.map(Into::into),
            });
        }
        // A union promises no order.
        for (query, answer) in queries.iter().zip(&mut answers) {
            let is_descending =
                matches!(query.select, Select::Index { index, .. } if index.is_descending);
            let order = |row: &Row| if is_descending { !row.order } else { row.order };
            answer.rows.sort_by(|one, next| (order(one), &one.id).cmp(&(order(next), &next.id)));
        }
        Ok(answers)
    }

    fn commit(&self, commit: Commit) -> Result<Option<u64>> {
        let checks = commit.checks.iter().map(sql::check);
        let steps: Vec<_> = checks.chain(commit.changes.iter().flat_map(sql::changes)).collect();
        let statements: Vec<_> = steps.iter().map(|step| &step.statement).collect();
        let documents: Vec<_> = steps.iter().map(|step| &step.document).collect();
        let attachments: Vec<_> = steps.iter().map(|step| &step.attachment[..]).collect();
        let rows = self.connections.query(
            "SELECT tickwarden_apply($1, $2, $3, $4, $5, $6, $7)",
            &[
                (&FORMAT, Type::INT4),
                (&locks::of(&commit), Type::INT4_ARRAY),
                (&(commit.checks.len() as i32), Type::INT4),
                (&statements, Type::TEXT_ARRAY),
                (&documents, Type::TEXT_ARRAY),
                (&attachments, Type::BYTEA_ARRAY),
                (&listener::messages(&self.sender, &commit.topics), Type::TEXT_ARRAY),
            ],
        )?;
        let written = rows.first().map_or(Ok(None), |row| field::<Option<i64>>(row, 0))?;
        Ok(written.map(i64::cast_unsigned))
    }

    fn claim(&self, table: &'static Table, claim: &Claim) -> Result<Vec<Row>> {
        let rows = self.connections.query(
            &sql::claim(table, claim.most),
            &[
                (&claim.queue, Type::TEXT),
                (&claim.now.order(), Type::INT8),
                (&claim.until.map(UnixMs::order), Type::INT8),
                (&claim.token.cast_signed(), Type::INT8),
            ],
        )?;
        let read = |row| {
            let (columns, record) = (read_columns(field(row, 2)?), jsonb::unescape(field(row, 3)?));
            let (id, order) = (field(row, 0)?, field(row, 1)?);
            Ok(Row { id, order, columns, record: record.into(), ..Row::default() })
        };
        let mut rows = rows.iter().map(read).collect::<Result<Vec<_>>>()?;
        rows.sort_by(|one, next| (one.order, &one.id).cmp(&(next.order, &next.id)));
        Ok(rows)
    }

    /// Centers that start together take turns, and all but the first find the tables made.
    fn upgrade(&self, tables: &[&'static Table]) -> Result<()> {
        if self.format()? < FORMAT {
            let tables: String = tables.iter().map(|table| sql::create(table)).collect();
            let apply = include_str!("../../sql/apply.sql");
            self.connections.script(&format!(
                "SELECT pg_advisory_xact_lock(hashtext('tickwarden'));
                CREATE TABLE IF NOT EXISTS tickwarden_migrations (
                    version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
                DO $upgrade$ BEGIN
                    IF NOT EXISTS (SELECT FROM tickwarden_migrations WHERE version >= {FORMAT}) THEN
                        {tables} {apply}
                        INSERT INTO tickwarden_migrations (version) VALUES ({FORMAT});
                    END IF;
                END $upgrade$"
            ))?;
        }
        // This waits for any older center's commit that has seen the old format and is under way.
        if self.format_1()?.is_some() {
            self.connections.script("DO $$ BEGIN LOCK tickwarden_migrations; END $$")?;
        }
        Ok(())
    }

    fn format_1(&self) -> Result<Option<&dyn KeyValues>> {
        Ok(if self.has_table("tickwarden_records")? { Some(self) } else { None })
    }
}

impl KeyValues for Postgres {
    fn get(&self, keys: &[String]) -> Result<Vec<(String, Bytes)>> {
        self.format_1_entries("key = ANY ($1)", &[(&keys, Type::TEXT_ARRAY)])
    }

    fn scan(&self, after: &str, before: &str, limit: usize) -> Result<Vec<(String, Bytes)>> {
        let rest = format!("key > $1 AND key < $2 ORDER BY key LIMIT {limit}");
        self.format_1_entries(&rest, &[(&after, Type::TEXT), (&before, Type::TEXT)])
    }

    fn remove_all(&self) -> Result<()> {
        self.connections.script("DROP TABLE IF EXISTS tickwarden_records")
    }
}

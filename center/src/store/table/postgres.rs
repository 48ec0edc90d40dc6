//! The table in PostgreSQL. Each call is one statement.

use std::collections::HashMap;
use std::future::poll_fn;
use std::time::Duration;

use bytes::Bytes;
use deadpool_postgres::{Hook, HookError, Manager, Object, Pool};
use tickwarden_api::trust::{self, Roots};
use tickwarden_proto::limits::STORE_TIMEOUT;
use tickwarden_proto::sha256;
use tokio::sync::watch;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Config, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{Change, Table};
use crate::store::remote::Remote;
use crate::store::{FORMAT, Result, StoreError};

const NAME: &str = "PostgreSQL";
/// One for each format, in order. A released one never changes.
const MIGRATIONS: [&str; FORMAT as usize] = [include_str!("../../../migrations/1.sql")];
/// One more listens for news.
const CONNECTIONS: usize = 16;
const LISTEN_RETRY: Duration = Duration::from_secs(1);

pub(in crate::store) struct Postgres {
    pool: Pool,
    remote: Remote,
}

fn failed(error: impl std::error::Error + 'static) -> StoreError {
    // The pool's and the driver's wrappers add nothing to what the server or the system said.
    let outer: &dyn std::error::Error = &error;
    let cause = std::iter::successors(Some(outer), |&error| error.source()).last().unwrap_or(outer);
    StoreError::Unavailable(format!("{NAME} failed: {cause}"))
}

/// TLS is used only if it is asked for, and then the server's certificate is always checked.
fn read_url(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    let url = url.trim().replace("sslmode=verify-full", "sslmode=require");
    let config = url.parse::<Config>().ok().filter(|config| !config.get_hosts().is_empty());
    let mut config = config.ok_or_else(|| {
        let like = "postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=require";
        StoreError::Unusable(format!("the database's URL is not like {like}"))
    })?;
    if url.contains("sslmode=prefer") {
        let why = "sslmode=prefer would let TLS be dropped unnoticed; write `require` or `disable`";
        return Err(StoreError::Unusable(why.into()));
    }
    let mut roots = rustls::RootCertStore::empty();
    if config.get_ssl_mode() == SslMode::Require {
        roots.add_parsable_certificates(Roots::of_system().0.iter().cloned());
    } else {
        config.ssl_mode(SslMode::Disable);
    }
    config.application_name("tickwarden").connect_timeout(STORE_TIMEOUT / 2);
    config.keepalives_idle(STORE_TIMEOUT).tcp_user_timeout(STORE_TIMEOUT);
    let tls = rustls::ClientConfig::builder_with_provider(trust::crypto().into());
    let tls = tls.with_safe_default_protocol_versions().map_err(failed)?;
    Ok((config, MakeRustlsConnect::new(tls.with_root_certificates(roots).with_no_client_auth())))
}

/// A plan is kept once made. One that was made while the table was small would read all of it in
/// every call, however it has grown, until the next `ANALYZE`.
fn always_by_index() -> Hook {
    Hook::async_fn(|client, _| {
        Box::pin(async {
            client.batch_execute("SET enable_seqscan = off").await.map_err(HookError::Backend)
        })
    })
}

/// Centers that start together take turns. A database from a newer release is left as it is.
async fn migrate(pool: &Pool) -> Result<()> {
    let mut client = pool.get().await.map_err(failed)?;
    let transaction = client.transaction().await.map_err(failed)?;
    let begin = "SELECT pg_advisory_xact_lock(hashtext('tickwarden'));
        SET LOCAL client_min_messages = warning;
        CREATE TABLE IF NOT EXISTS tickwarden_migrations (
            version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())";
    transaction.batch_execute(begin).await.map_err(failed)?;
    let newest = "SELECT coalesce(max(version), 0) FROM tickwarden_migrations";
    let found: i32 = transaction.query_one(newest, &[]).await.map_err(failed)?.get(0);
    if found > FORMAT {
        return Err(StoreError::UnknownFormat(found.to_string()));
    }
    for (version, script) in (1..).zip(MIGRATIONS).filter(|&(version, _)| version > found) {
        transaction.batch_execute(script).await.map_err(failed)?;
        let record = "INSERT INTO tickwarden_migrations (version) VALUES ($1)";
        transaction.execute(record, &[&version]).await.map_err(failed)?;
    }
    transaction.commit().await.map_err(failed)
}

/// Passes on other centers' news until the connection fails. Waiters also look by themselves, so
/// what is missed meanwhile only comes late.
async fn listen(config: &Config, tls: MakeRustlsConnect, news: &watch::Sender<()>) -> Option<()> {
    let (client, mut connection) = config.connect(tls).await.ok()?;
    let hear = async {
        while let Some(Ok(_)) = poll_fn(|context| connection.poll_message(context)).await {
            news.send_replace(());
        }
        Err::<(), _>(())
    };
    let subscribe = async { client.batch_execute("LISTEN tickwarden").await.map_err(drop) };
    tokio::try_join!(hear, subscribe).ok().map(drop)
}

/// A connection whose call is given up is closed, so that no other call waits behind that one.
struct InUse(Option<Object>);

impl Drop for InUse {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}

impl Postgres {
    pub(in crate::store) fn open(
        url: &str,
        remote: Remote,
        news: watch::Sender<()>,
    ) -> Result<Self> {
        let (config, tls) = read_url(url)?;
        let pool = Pool::builder(Manager::new(config.clone(), tls.clone())).max_size(CONNECTIONS);
        let pool = pool.post_create(always_by_index()).build().map_err(failed)?;
        remote.wait(NAME, STORE_TIMEOUT, migrate(&pool))?;
        remote.spawn(async move {
            loop {
                listen(&config, tls.clone(), &news).await;
                tokio::time::sleep(LISTEN_RETRY).await;
            }
        });
        Ok(Self { pool, remote })
    }

    /// There are no rows if the statement lost a race with another.
    fn query(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> Result<Vec<Row>> {
        self.remote.wait(NAME, STORE_TIMEOUT, async {
            let mut in_use = InUse(None);
            let client = in_use.0.insert(self.pool.get().await.map_err(failed)?);
            let statement = client.prepare_cached(sql).await.map_err(failed)?;
            let rows = match client.query(&statement, values).await {
                Err(error)
                    if matches!(
                        error.code(),
                        Some(
                            &SqlState::UNIQUE_VIOLATION
                                | &SqlState::T_R_DEADLOCK_DETECTED
                                | &SqlState::T_R_SERIALIZATION_FAILURE
                        )
                    ) =>
                {
                    Vec::new()
                }
                rows => rows.map_err(failed)?,
            };
            drop(in_use.0.take());
            Ok(rows)
        })
    }

    fn entries(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> Result<Vec<(String, Bytes)>> {
        let read = |row: Row| Ok((row.try_get(0)?, row.try_get::<_, Vec<u8>>(1)?.into()));
        let entries = self.query(sql, values)?.into_iter().map(read);
        entries
            .collect::<std::result::Result<_, tokio_postgres::Error>>()
            .map_err(StoreError::damaged)
    }
}

impl Table for Postgres {
    fn get(&self, keys: &[String]) -> Result<Vec<Option<Bytes>>> {
        let sql = "SELECT key, value FROM tickwarden_records WHERE key = ANY ($1)";
        let found: HashMap<_, _> = self.entries(sql, &[&keys])?.into_iter().collect();
        Ok(keys.iter().map(|key| found.get(key).cloned()).collect())
    }

    fn scan(&self, after: &str, before: &str, limit: usize) -> Result<Vec<(String, Bytes)>> {
        let sql = "SELECT key, value FROM tickwarden_records WHERE key > $1 AND key < $2 ORDER BY key LIMIT $3";
        self.entries(sql, &[&after, &before, &(limit as i64)])
    }

    fn commit(&self, changes: &[Change], is_news: bool) -> Result<bool> {
        let (mut read_keys, mut read_sha256s, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        let [mut new, mut put]: [(Vec<&str>, Vec<&[u8]>); 2] = Default::default();
        for Change { key, was, value } in changes {
            if let Some(Some(was)) = was {
                read_keys.push(key);
                read_sha256s.push(sha256(was).to_vec());
            }
            match (was, value) {
                (Some(None), Some(value)) => new.extend([(&key[..], &value[..])]),
                (_, Some(value)) => put.extend([(&key[..], &value[..])]),
                (_, None) => gone.push(key),
            }
        }
        let rows = self.query(
            "SELECT tickwarden_commit($1, $2, $3, $4, $5, $6, $7, $8, $9)",
            &[&FORMAT, &read_keys, &read_sha256s, &new.0, &new.1, &put.0, &put.1, &gone, &is_news],
        )?;
        rows.first().map_or(Ok(false), |row| row.try_get(0).map_err(failed))
    }
}

//! The pool of connections, and how a statement is run on one.

use deadpool_postgres::{Hook, HookError, Manager, Object, Pool};
use tickwarden_proto::limits::{DATABASE_CONNECTIONS, STORE_TIMEOUT};
use tokio::time::timeout;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{NAME, failed};
use crate::Result;
use crate::remote::Remote;

pub(super) type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

pub(super) struct Connections {
    pool: Pool,
    tls: MakeRustlsConnect,
    remote: Remote,
}

/// The timeouts end the work of a center that has died or been cut off, and so cannot cancel it. A
/// commit's checks need each statement to see all that came before it. With the server's own
/// encoding no text is converted, so a database that is not in UTF-8 holds any name too.
fn prepare_session() -> Hook {
    Hook::async_fn(|client, _| {
        Box::pin(async {
            let ms = STORE_TIMEOUT.as_millis();
            let sql = format!(
                "SET statement_timeout = {ms}; SET idle_in_transaction_session_timeout = {ms};
                SET default_transaction_isolation = 'read committed';
                SET client_min_messages = warning;
                SELECT set_config('client_encoding', current_setting('server_encoding'), false)"
            );
            client.batch_execute(&sql).await.map_err(HookError::Backend)
        })
    })
}

/// A connection with a statement on its way. If the call is given up, the statement is cancelled,
/// since closing the socket would not end it.
struct InUse<'a> {
    connections: &'a Connections,
    client: Option<Object>,
}

impl Drop for InUse<'_> {
    fn drop(&mut self) {
        let (Some(client), tls) = (self.client.take(), self.connections.tls.clone()) else {
            return;
        };
        self.connections.remote.spawn(async move {
            // It keeps its place in the pool until the server is done, so connections cannot pile up.
            let end = async {
                let _ = client.cancel_token().cancel_query(tls).await;
                client.check_connection().await
            };
            let _ = timeout(STORE_TIMEOUT, end).await;
            // A cancellation that comes late must not hit the next statement.
            drop(Object::take(client));
        });
    }
}

impl Connections {
    pub(super) fn new(config: Config, tls: MakeRustlsConnect, remote: Remote) -> Result<Self> {
        let pool = Pool::builder(Manager::new(config, tls.clone())).max_size(DATABASE_CONNECTIONS);
        Ok(Self { pool: pool.post_create(prepare_session()).build().map_err(failed)?, tls, remote })
    }

    /// One round trip. No plan is kept: one that was made while a table was small would go on
    /// reading all of it, however it has grown.
    pub(super) fn query(&self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        self.run(async |client| client.query_typed(sql, parameters).await)
    }

    /// Several statements, in one round trip and one transaction.
    pub(super) fn script(&self, sql: &str) -> Result<()> {
        self.run(async |client| client.batch_execute(sql).await)
    }

    fn run<T>(
        &self,
        call: impl AsyncFnOnce(&Client) -> std::result::Result<T, tokio_postgres::Error>,
    ) -> Result<T> {
        self.remote.wait(NAME, STORE_TIMEOUT, async {
            let mut in_use = InUse { connections: self, client: None };
            let client = in_use.client.insert(self.pool.get().await.map_err(failed)?);
            let (outcome, client) = (call(client).await, in_use.client.take());
            outcome.map_err(|error| {
                // The fault may be this connection's, as when its server has become a replica.
                drop(client.map(Object::take));
                failed(error)
            })
        })
    }
}

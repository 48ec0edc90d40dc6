use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;

/// What this process has asked of its tables. Clones share the counts.
#[derive(Clone, Debug, Default)]
pub struct Meters {
    /// Round trips. On PostgreSQL each is one statement.
    pub queries: Counter,
    /// Those that the queries gave.
    pub rows_read: Counter,
    /// Inserted, updated or deleted.
    pub rows_written: Counter,
}

impl Meters {
    /// Their names begin with `store_`.
    pub fn register(&self, registry: &mut Registry) {
        registry.register("store_queries", "Round trips to the store", self.queries.clone());
        registry.register("store_rows_read", "Rows that those gave", self.rows_read.clone());
        let written = self.rows_written.clone();
        registry.register("store_rows_written", "Rows inserted, updated or deleted", written);
    }
}

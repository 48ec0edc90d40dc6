//! The PostgreSQL database of a benchmark, which is made to seem a network away.

mod delay;
mod url;

use std::env;
use std::time::Duration;

use anyhow::{Context, Result};

use delay::DelayProxy;
use url::DatabaseUrl;

/// PostgreSQL and a replay store, in place of a folder.
#[derive(Clone)]
pub struct SharedStore {
    /// As for a center. The database must hold no match.
    pub database_url: String,
    /// As for a center.
    pub replay_store: String,
    /// What is added to each round trip to the database.
    pub database_delay: Duration,
}

/// The way to a database that adds the delay, for as long as this is kept.
pub(crate) struct DelayedDatabase {
    /// What the center is given.
    pub(crate) url: String,
    _proxy: Option<DelayProxy>,
}

impl DelayedDatabase {
    pub(crate) fn start(store: &SharedStore) -> Result<Self> {
        if store.database_delay.is_zero() {
            return Ok(Self { url: store.database_url.clone(), _proxy: None });
        }
        let start = || -> Result<Self> {
            let url = DatabaseUrl::parse(&store.database_url, |name| env::var(name).ok())?;
            let proxy = DelayProxy::start(&url.endpoint, store.database_delay)?;
            Ok(Self { url: url.through(&proxy.endpoint), _proxy: Some(proxy) })
        };
        start().context("cannot relay the database's URL; --database-delay 0 uses it as it is")
    }
}

/// Where a PostgreSQL server listens.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Endpoint {
    Tcp {
        host: String,
        port: u16,
    },
    /// The socket is a file in `folder`, and `port` is part of its name.
    Unix {
        folder: String,
        port: u16,
    },
}

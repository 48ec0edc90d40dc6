//! For the tests of this crate and of those that keep their records in it.

use std::process::Command;
use std::{env, io};

use tempfile::TempDir;
use tickwarden_proto::random_bytes;

use crate::backend::Row;
use crate::{Bytes, Files, Location, Memory, Result, Store, StoreError, Value, copy};

/// Makes a test of each function for every [`Kind`] of store. Each takes a `Kind`.
#[macro_export]
macro_rules! on_every_store {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use $crate::testing::Kind;

            #[test]
            fn in_memory() {
                super::$name(Kind::Memory);
            }

            #[test]
            fn embedded() {
                super::$name(Kind::Embedded);
            }

            #[test]
            #[ignore = "needs .ci/with-services"]
            fn on_postgres_and_s3() {
                super::$name(Kind::Shared);
            }
        }
    )*};
}

/// As [`Location`] has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// In memory.
    Memory,
    /// In a temporary folder.
    Embedded,
    /// In a new database and under a new prefix, on the servers of `.ci/with-services`.
    Shared,
}

/// A place for a new store.
pub struct Site {
    /// Where it is.
    pub location: Location,
    /// That of an embedded one. It is removed when this is dropped.
    pub folder: TempDir,
}

fn psql(url: &str, sql: &str) -> Result<String> {
    let arguments = [url, "--no-align", "--tuples-only", "--command", sql];
    let output = Command::new("psql").args(arguments).output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim().into()),
        false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr)).into()),
    }
}

impl Site {
    /// Fails if the kind's servers are not there.
    pub fn new(kind: Kind) -> Result<Self> {
        Self::with_options(kind, "")
    }

    /// The same, with these options to `CREATE DATABASE`.
    pub fn with_options(kind: Kind, options: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let location = match kind {
            Kind::Memory => Location::Memory(Memory::default()),
            Kind::Embedded => Location::Folder(folder.path().into()),
            Kind::Shared => {
                let unset = |name| StoreError::Unusable(format!("{name} is not set"));
                let variable = |name| env::var(name).map_err(|_| unset(name));
                let server = variable("TICKWARDEN_TEST_POSTGRES")?;
                let bucket = variable("AWS_ENDPOINT").and(variable("TICKWARDEN_TEST_S3"))?;
                let name = format!("t{}", hex::encode(random_bytes::<8>()));
                psql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name} {options}"))?;
                let [database_url, replay_store] =
                    [server, bucket].map(|it| format!("{it}/{name}"));
                Location::Shared { database_url, replay_store }
            }
        };
        Ok(Self { location, folder })
    }

    /// The URL of its database, which is empty if it has none.
    pub fn database_url(&self) -> &str {
        if let Location::Shared { database_url, .. } = &self.location { database_url } else { "" }
    }

    /// Runs statements in its database, and returns what they print.
    pub fn psql(&self, sql: &str) -> Result<String> {
        psql(self.database_url(), sql)
    }
}

/// Every row as `TABLE/ID`, but for the store's settings.
pub fn all_rows(store: &Store) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for stored in store.schema.iter().filter(|stored| stored.table.name != "settings") {
        copy::each_page(store, stored, |rows| {
            all.extend(rows.iter().map(|row| format!("{}/{}", stored.table.name, row.id)));
            Ok(())
        })?;
    }
    Ok(all)
}

/// Overwrites a record with JSON that is none, and returns what it was.
pub fn damage_row(store: &Store, table: &str, id: &str) -> Result<Bytes> {
    overwrite_row(store, table, id, "[true]".into())
}

/// Overwrites a record as an operator would, who leaves its row's columns as they are. Returns what
/// it was.
pub fn overwrite_row(store: &Store, table: &str, id: &str, record: Bytes) -> Result<Bytes> {
    let missing = || StoreError::Unusable(format!("there is no {table}/{id}"));
    let stored = store.schema.iter().find(|it| it.table.name == table).ok_or_else(missing)?;
    store.write(|tx| {
        let row = tx.row(stored.table, id)?.ok_or_else(missing)?;
        let mut columns = (stored.columns_of)(&row).unwrap_or_else(|_| row.columns.clone());
        columns.resize(stored.table.columns.len(), Value::Null);
        tx.put_row(stored.table, Row { columns, record: record.clone(), ..row.clone() });
        Ok(row.record)
    })
}

/// Replaces a file with other bytes.
pub fn replace_file(files: &Files, name: &str, bytes: &[u8]) -> Result<()> {
    files.put_as(name, bytes)
}

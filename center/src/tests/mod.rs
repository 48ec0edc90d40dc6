//! The center's operations on a real store and a fake clock. This is the conformance suite: all but
//! a few of its tests run on both stores.

/// Makes two tests of each function.
macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn embedded() {
                super::$name(super::Kind::Embedded);
            }

            #[test]
            #[ignore = "needs .ci/with-services"]
            fn on_postgres_and_s3() {
                super::$name(super::Kind::Shared);
            }
        }
    )*};
}

mod desk;
mod judging;
mod keeping;
mod lifecycle;
mod lobby;
mod moving;
mod ordering;
mod programs;
mod stores;
mod watch;

use std::env;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use tickwarden_api::{CancelReason, MatchRequest, MatchState, MatchView};
use tickwarden_judge::{Outcome, Reason};
use tickwarden_proto::limits::*;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{Epoch, Seat, Secret, random_bytes};

use crate::error::{Error, Result};
use crate::placement::NewMatch;
use crate::record::{Match, Rejection, Stage, UnixMs};
use crate::store::Store;
use crate::view::{self, Tickets};
use crate::vigil::{Clock, Vigil};
use crate::{
    Game, Location, Timings, jobs, keys, offers, orders, placement, results, rooms, sweep,
};
use desk::{Desk, ending};

#[derive(Clone, Copy)]
enum Kind {
    Embedded,
    Shared,
}

/// A place for a new store.
struct Site {
    location: Location,
    folder: tempfile::TempDir,
}

fn psql(url: &str, sql: &str) -> String {
    let output = Command::new("psql")
        .args([url, "--no-align", "--tuples-only", "--command", sql])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

impl Site {
    fn new(kind: Kind) -> Self {
        let (folder, name) =
            (tempfile::tempdir().unwrap(), format!("t{}", hex::encode(random_bytes::<8>())));
        let Kind::Shared = kind else {
            return Self { location: Location::Folder(folder.path().into()), folder };
        };
        let [server, bucket, ..] =
            ["TICKWARDEN_TEST_POSTGRES", "TICKWARDEN_TEST_S3", "AWS_ENDPOINT"]
                .map(|name| env::var(name).expect(name));
        psql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"));
        let location = Location::Shared {
            database_url: format!("{server}/{name}"),
            replay_store: format!("{bucket}/{name}"),
        };
        Self { location, folder }
    }
}

//! The center's logic on a fake clock. All but a few of these tests run on every kind of store.

mod archive;
mod assets;
mod backlog;
mod costs;
mod damage;
mod desk;
mod judging;
mod keeping;
mod lifecycle;
mod lobby;
mod lost;
mod migration;
mod moving;
mod orders;
mod programs;
mod resealing;
mod streamed;
mod watch;

use std::time::Duration;

use serde_json::json;
use tickwarden_api::{CancelReason, MatchRequest, MatchState, MatchView};
use tickwarden_judge::{Outcome, Reason};
use tickwarden_proto::limits::*;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::wire::{self, Receipt};
use tickwarden_proto::{Epoch, Seat, Secret};
use tickwarden_service::{Batcher, Caller, Error, Poll, Result};
use tickwarden_store::testing::{self, Kind, Site};
use tickwarden_store::{Queued, Store, UnixMs, on_every_store};

use crate::archive::{keys, removal, results, sealing};
use crate::checks::{Job, leases, verdicts};
use crate::core::Core;
use crate::fleet::{batches, mail};
use crate::matches::orders::Order;
use crate::matches::{Loaded, Match, NewMatch, view};
use crate::{Game, Timings, schema, sweep};
use desk::{Desk, chunk, ending};

//! The conformance suite. All but a few of its tests run on every kind of store.

mod damage;
mod files;
mod folders;
mod live_log;
mod memory;
mod migration;
mod postgres;
mod queues;
mod tables;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::testing::{self, Kind, Site};
use crate::*;

const BY_SCORE: Index =
    Index { name: "score", group: Some("team"), order: "score", is_descending: true };
const BY_TIME: Index = Index { name: "time", group: None, order: "seen_at", is_descending: false };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Player {
    id: String,
    team: Option<String>,
    score: i64,
    seen_at: Option<UnixMs>,
    #[serde(skip)]
    picture: Bytes,
}

impl Record for Player {
    const TABLE: &'static Table = &Table::new("players")
        .with(
            &[Column::Text("team"), Column::Integer("score"), Column::Time("seen_at")],
            &[&BY_SCORE, &BY_TIME],
        )
        .attached(Attachment::Plain);

    fn id(&self) -> String {
        self.id.clone()
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.team.as_deref().into(), self.score.into(), self.seen_at.into()]
    }

    fn attachment(&self) -> Bytes {
        self.picture.clone()
    }

    fn attach(&mut self, bytes: Bytes) -> std::result::Result<(), String> {
        self.picture = bytes;
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Task {
    id: String,
}

impl QueueItem for Task {
    const TABLE: &'static Table = &Table::queue("tasks");

    fn id(&self) -> String {
        self.id.clone()
    }
}

const SCHEMA: [Stored; 2] = [Stored::of::<Player>(), Stored::of::<Queued<Task>>()];

fn player(id: &str, team: &str, score: i64) -> Player {
    Player { id: id.into(), team: Some(team.into()), score, ..Player::default() }
}

struct Fixture {
    store: Store,
    /// Another center's way to the same store. A folder has only one.
    second: Option<Store>,
    site: Site,
}

impl Fixture {
    fn new(kind: Kind) -> Self {
        let site = Site::new(kind).unwrap();
        let open = || Store::open(&site.location, &SCHEMA).unwrap();
        Self { store: open(), second: (kind != Kind::Embedded).then(open), site }
    }

    fn other(&self) -> &Store {
        self.second.as_ref().unwrap_or(&self.store)
    }

    fn change(&self, change: impl Fn(&mut Transaction<'_>)) {
        let changed = self.other().write(|tx| {
            change(tx);
            Result::Ok(())
        });
        changed.unwrap();
    }

    fn put(&self, players: &[Player]) {
        self.change(|tx| players.iter().for_each(|player| tx.put(player)));
    }

    fn queue(&self, queue: &str, at: u64, id: &str) {
        self.change(|tx| tx.put(&Queued::new(queue, UnixMs(at), Task { id: id.into() })));
    }

    /// The ids on every page.
    fn ids(&self, scan: impl Fn() -> Scan<Player>) -> String {
        let (mut ids, mut after) = (Vec::new(), None);
        loop {
            let page = self.store.read().page(&scan().after(after)).unwrap();
            ids.extend(page.records.into_iter().map(|player| player.id));
            after = page.next;
            if after.is_none() {
                return ids.join(" ");
            }
        }
    }

    fn rows(&self) -> Vec<String> {
        testing::all_rows(&self.store).unwrap()
    }
}

fn claim(queue: &str, now: u64, most: usize) -> Claim {
    let (queue, until) = (queue.into(), Some(UnixMs(now + 100)));
    Claim { queue, now: UnixMs(now), most, until, token: u64::MAX - now }
}

fn claimed(store: &Store, claim: &Claim) -> Vec<String> {
    store.claim::<Task>(claim).unwrap().into_iter().map(|task| task.item.id).collect()
}

fn error_of(location: &Location) -> String {
    Store::open(location, &SCHEMA).err().unwrap().to_string()
}

/// Waits for something that another connection brings about.
#[track_caller]
fn eventually(is_so: impl Fn() -> bool) {
    let look = |_| {
        is_so() || {
            std::thread::sleep(Duration::from_millis(20));
            false
        }
    };
    assert!((0..1500).any(look));
}

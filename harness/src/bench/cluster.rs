//! A center in a process of its own, and the servers that join it.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tickwarden_api::{
    CenterClient, Key, MatchQuery, MatchRequest, MatchState, SeatRequest, Verify,
};

use super::{FRAME_RATE, Process, Rig};

/// A game that has no build, since no server needs one to carry it.
pub(super) const OPAQUE_GAME: &str = "bench@1";
pub(super) const SEATS: u32 = 4;
/// Matchmakers' requests that are on their way at one time.
pub(super) const REQUESTS_AT_ONCE: usize = 32;

/// A store that is no folder.
#[derive(Clone)]
pub struct SharedStore {
    /// As for a center. The database must hold no match.
    pub database_url: String,
    /// As for a center.
    pub replay_store: String,
}

pub(super) struct Cluster {
    pub(super) center: Process,
    /// With the API key.
    pub(super) api: CenterClient,
    url: String,
    cluster_key: Key,
    folder: TempDir,
}

/// The caller's own settings could point a server at a real fleet, so none is passed on.
fn role(rig: &Rig<'_>, name: &str, cluster_key: &Key) -> Command {
    let mut command = Command::new(rig.program);
    for (variable, _) in env::vars_os() {
        if variable.as_encoded_bytes().starts_with(b"TICKWARDEN_") {
            command.env_remove(variable);
        }
    }
    command.arg(name).env("TICKWARDEN_CLUSTER_KEY", cluster_key.expose());
    command
}

impl Cluster {
    pub(super) fn start(rig: &Rig<'_>, store: Option<&SharedStore>) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a temporary folder")?;
        let (api_key, cluster_key) = (Key::generate(), Key::generate());
        let mut command = role(rig, "center", &cluster_key);
        command.args(["--listen", "127.0.0.1:0"]).env("TICKWARDEN_API_KEY", api_key.expose());
        match store {
            None => command.arg("--data").arg(folder.path().join("center")),
            Some(store) => command
                .env("TICKWARDEN_DATABASE_URL", &store.database_url)
                .env("TICKWARDEN_REPLAY_STORE", &store.replay_store),
        };
        let mut center = Process::start("the center", &mut command)?;
        let url = center.line_after(rig, "Listening on ")?;
        let api = CenterClient::new(&url, api_key)?;
        ensure!(
            api.list_matches(&MatchQuery::default())?.matches.is_empty()
                && api.get_regions()?.regions.is_empty(),
            "the database is in use; a benchmark leaves its matches behind, so give it an empty one"
        );
        Ok(Self { center, api, url, cluster_key, folder })
    }

    /// A client with the cluster key.
    pub(super) fn member(&self) -> Result<CenterClient> {
        Ok(CenterClient::new(&self.url, self.cluster_key.clone())?)
    }

    /// Starts one with a single shard, and waits until it can be given rooms.
    pub(super) fn add_battle_server(
        &self,
        rig: &Rig<'_>,
        rooms: u32,
        speed: u32,
    ) -> Result<Process> {
        let mut command = role(rig, "battle-server", &self.cluster_key);
        command.args(["--center", &self.url, "--shards", "1"]);
        command.args(["--rooms-per-shard", &rooms.to_string(), "--speed", &speed.to_string()]);
        command.arg("--data").arg(self.folder.path().join("battle"));
        let mut server = Process::start("the battle server", &mut command)?;
        rig.wait_for("the battle server's heartbeat", || {
            server.require_alive()?;
            Ok(self.api.get_regions()?.regions.pop())
        })?;
        Ok(server)
    }

    pub(super) fn add_check_server(&self, rig: &Rig<'_>) -> Result<Process> {
        let mut command = role(rig, "check-server", &self.cluster_key);
        let mut server = Process::start("the check server", command.args(["--center", &self.url]))?;
        server.line_after(rig, "Taking jobs")?;
        Ok(server)
    }

    /// Waits until every match has its result.
    pub(super) fn settle(&self, rig: &Rig<'_>) -> Result<()> {
        for state in [MatchState::Loading, MatchState::Running, MatchState::Checking] {
            rig.wait_for("the last results", || Ok((!self.has_any(state)?).then_some(())))?;
        }
        ensure!(!self.has_any(MatchState::Cancelled)?, "a match was cancelled");
        Ok(())
    }

    fn has_any(&self, state: MatchState) -> Result<bool> {
        let query = MatchQuery { state: Some(state), limit: Some(1), ..Default::default() };
        Ok(!self.api.list_matches(&query)?.matches.is_empty())
    }
}

pub(super) fn match_id(number: u32) -> String {
    // Matchmakers' ids seldom come in order, and a store that is filled in order has it easy.
    format!("{:08x}", number.wrapping_mul(0x9e37_79b9))
}

pub(super) fn player_id(number: u32, seat: u32) -> String {
    format!("{}-{seat}", match_id(number))
}

/// A 2v2 that no referee will see, and that lasts as long as it may.
pub(super) fn opaque_match(number: u32) -> MatchRequest {
    let seat = |seat| SeatRequest {
        player: player_id(number, seat),
        team: seat / 2,
        ..Default::default()
    };
    MatchRequest {
        game: OPAQUE_GAME.into(),
        seats: (0..SEATS).map(seat).collect(),
        verify: Some(Verify::Never),
        max_frames: Some(tickwarden_proto::limits::MAX_MATCH_SECONDS * FRAME_RATE),
        load_timeout_s: Some(600),
        ..Default::default()
    }
}

//! A center, a check server and a fleet of stand-ins, with the steps that all their benchmarks share.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tickwarden_api::MatchRequest;
use tickwarden_judge::{Basis, SyncState};
use tickwarden_proto::limits::{LONG_POLL, ROOMS_PER_SHARD};

use super::fleet::{EndedMatch, Fleet};
use super::metrics::{Meter, StoreWork};
use super::{Setting, game, matchmaker};
use crate::cluster::{Cluster, match_id};
use crate::{Harness, MIB, Process, require_sockets, rounded};

/// The requests that a matchmaker has on their way while it fills a center.
const CONNECTIONS: usize = 250;
/// How often a matchmaker asks for a match before it gives up.
const ATTEMPTS: u32 = 5;
const HEALTH_CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Testbed<'a> {
    pub(super) harness: &'a Harness<'a>,
    // Fields drop in order, so the servers stop before their center does.
    pub(super) fleet: Fleet,
    check_server: Process,
    pub(super) cluster: Cluster,
    /// Each stand-in's.
    pub(super) capacity: u32,
    /// How many requests for a match were refused, and made again.
    pub(super) refusals: u32,
}

impl<'a> Testbed<'a> {
    /// With stand-ins that have space for `rooms`, while the load has `sockets` of its own.
    pub(super) fn start(
        harness: &'a Harness<'a>,
        setting: &Setting,
        rooms: u32,
        sockets: u32,
    ) -> Result<Self> {
        let mut this = Self::without_servers(harness, setting, rooms, sockets)?;
        this.cluster.api.put_game(game::GAME, game::BUILD).context("cannot publish the game")?;
        this.grow_fleet(setting.servers)?;
        Ok(this)
    }

    /// The same, with no stand-in yet and only the bundled games.
    pub(super) fn without_servers(
        harness: &'a Harness<'a>,
        setting: &Setting,
        rooms: u32,
        sockets: u32,
    ) -> Result<Self> {
        require_sockets(sockets + CONNECTIONS as u32 + 2 * setting.servers)?;
        let cluster = Cluster::start(harness, setting.store.as_ref())?;
        let check_server = cluster.add_check_server(harness)?;
        // Twice the share, so that no match is refused because the center's count of rooms lags.
        let capacity = ROOMS_PER_SHARD.max(2 * rooms.div_ceil(setting.servers));
        Ok(Self { harness, fleet: Fleet::default(), check_server, cluster, capacity, refusals: 0 })
    }

    /// Returns once the center would give rooms to all `servers`.
    pub(super) fn grow_fleet(&mut self, servers: u32) -> Result<()> {
        self.fleet.grow_to(&self.cluster, servers, self.capacity)?;
        self.wait_for("the stand-ins' heartbeats", |this| {
            Ok((this.cluster.battle_servers()? >= servers).then_some(()))
        })
    }

    pub(super) fn require_running(&mut self) -> Result<()> {
        self.harness.require_running()?;
        self.cluster.center.require_alive()?;
        self.check_server.require_alive()?;
        self.fleet.require_running()
    }

    pub(super) fn sleep_until(&mut self, time: Instant) -> Result<()> {
        while Instant::now() < time {
            self.harness.sleep_until(time.min(Instant::now() + HEALTH_CHECK_INTERVAL))?;
            self.require_running()?;
        }
        Ok(())
    }

    /// Asks until there is an answer. `what` is what it waits for.
    pub(super) fn wait_for<T>(
        &mut self,
        what: &str,
        mut ask: impl FnMut(&Self) -> Result<Option<T>>,
    ) -> Result<T> {
        let harness = self.harness;
        harness.wait_for(what, || self.require_running().and_then(|()| ask(self)))
    }

    pub(super) fn start_meter(&self) -> Result<Meter> {
        Meter::start(self.harness, &self.cluster)
    }

    /// The store's work in a second while nothing is asked of the center. It is measured over whole
    /// polls, so that every server counts the same.
    pub(super) fn idle_rate(&mut self, at_least: Duration) -> Result<StoreWork> {
        let meter = self.start_meter()?;
        self.sleep_until(meter.started + whole_polls(at_least))?;
        meter.rate(self.harness, &self.cluster)
    }

    /// The center's resident memory.
    pub(super) fn center_mib(&mut self) -> Result<f64> {
        Ok(rounded(self.cluster.center.resident_bytes()? as f64 / MIB))
    }

    /// Creates these matches, and has stand-ins play each for its number of `seconds`.
    pub(super) fn play(
        &mut self,
        numbers: Range<u32>,
        request: fn(u32) -> MatchRequest,
        seconds: impl Fn(u32) -> u32,
    ) -> Result<()> {
        let (mut wanted, mut attempt) = (Vec::from_iter(numbers), 0);
        while !wanted.is_empty() {
            attempt += 1;
            let asked = std::mem::take(&mut wanted);
            let answers =
                matchmaker::ask(self.harness, &self.cluster, asked, CONNECTIONS, request)?;
            self.require_running()?;
            for matchmaker::Answer { number, ticket, .. } in answers {
                match ticket {
                    Ok(ticket) => self.fleet.start_match(&ticket, seconds(number))?,
                    Err(_) if attempt < ATTEMPTS => wanted.push(number),
                    Err(error) => {
                        let id = match_id(number);
                        return Err(
                            error.context(format!("match {id} was refused {attempt} times"))
                        );
                    }
                }
            }
            self.refusals += wanted.len() as u32;
        }
        Ok(())
    }

    /// Waits for the match's result. The referee must have come to the players' own last state,
    /// which it can only with every one of their commands.
    pub(super) fn require_verified(&mut self, ended: &EndedMatch) -> Result<()> {
        let EndedMatch { id, frames, hash } = ended;
        let result = self.wait_for(&format!("the result of match {id}"), |this| {
            Ok(this.cluster.api.get_match(id)?.result)
        })?;
        ensure!(
            result.basis == Basis::Resimulation
                && result.frames == *frames
                && result.final_hash == Some(hex::encode(hash))
                && result.seats.iter().all(|seat| seat.sync == SyncState::Ok),
            "match {id} was not verified with its whole log of {frames} frames; its result is {}",
            serde_json::to_string(&result)?
        );
        Ok(())
    }
}

/// `time`, rounded up to a multiple of the time for which the center holds an idle server's poll.
pub(super) fn whole_polls(time: Duration) -> Duration {
    LONG_POLL * time.div_duration_f64(LONG_POLL).ceil() as u32
}

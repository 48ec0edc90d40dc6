//! What it costs a center to create one match, to keep an idle server, and to take a burst of matches.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use tickwarden_api::MatchRequest;
use tickwarden_proto::Ticket;
use tickwarden_proto::limits::{BATCH_INTERVAL, LONG_POLL};
use tickwarden_skirmish::GAME;

use super::metrics::StoreWork;
use super::testbed::{Testbed, whole_polls};
use super::{Conditions, Setting, matchmaker};
use crate::cluster::{REQUESTS_AT_ONCE, verified_match};
use crate::{Harness, millis, percentile, rounded};

/// The fleet that the full one is compared with.
const SMALL_FLEET: u32 = 2;
/// These are created one after another, so that none shares a query with the next.
const SINGLE_MATCHES: u32 = 40;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// What surrounded the center.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// With two servers and then with all, unless those are no more than two.
    pub fleets: Vec<FleetFigures>,
    /// What each server of the full fleet adds in a second to the work of a center that has none.
    pub queries_per_idle_server: f64,
    /// The same.
    pub rows_written_per_idle_server: f64,
    /// Of the matches that were asked for at once.
    pub burst: BurstFigures,
}

/// The figures with one number of servers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FleetFigures {
    /// That number.
    pub servers: u32,
    /// While there was no match.
    pub idle_queries_per_second: f64,
    /// For creating a match by itself, beyond that.
    pub queries_per_match: f64,
    /// The same.
    pub rows_written_per_match: f64,
    /// The same.
    pub rows_read_per_match: f64,
    /// How long that took.
    pub median_ms: f64,
    /// The share of those matches whose setup the referee tried in time.
    pub tried: f64,
}

/// The figures of many matches at once, with a real battle server beside the stand-ins.
#[derive(Clone, Debug, Serialize)]
pub struct BurstFigures {
    /// How many were asked for, each once and on a connection of its own.
    pub matches: u32,
    /// How many were answered with tickets.
    pub created: u32,
    /// Why one of the others was not.
    pub first_refusal: Option<String>,
    /// From the first request to the last answer.
    pub seconds: f64,
    /// Of one request.
    pub median_ms: f64,
    /// Beyond an idle center's.
    pub queries_per_match: f64,
    /// How many of those that were created went to stand-ins, which can see the next figure.
    pub on_stand_ins: u32,
    /// How many of those the referee tried the setup of in time.
    pub tried_on_stand_ins: u32,
    /// On all servers afterwards. More than were created means that some belong to no match.
    pub open_rooms: u64,
}

/// Measures each idle center for `seconds`, and ends with a burst of `matches` of Skirmish.
///
/// # Errors
/// A server would not start, or the center refused a match that was asked for by itself.
pub fn run(
    harness: &Harness<'_>,
    matches: u32,
    seconds: u32,
    setting: &Setting,
) -> Result<Figures> {
    let mut testbed = Testbed::without_servers(harness, setting, matches, matches)?;
    let (idle_time, mut next_number) = (Duration::from_secs(seconds.into()), 0);
    (harness.tell)("The center idles with no battle server");
    let alone = testbed.idle_rate(idle_time)?;

    let small = Some(SMALL_FLEET).filter(|&small| small < setting.servers);
    let (mut fleets, mut idle_rate) = (Vec::new(), alone);
    for servers in small.into_iter().chain([setting.servers]) {
        (harness.tell)(&format!(
            "It idles with {servers} servers, and then creates single matches"
        ));
        testbed.grow_fleet(servers)?;
        warm_up(&mut testbed, &mut next_number)?;
        idle_rate = testbed.idle_rate(idle_time)?;
        let numbers = take(&mut next_number, SINGLE_MATCHES);
        fleets.push(create_singly(&mut testbed, servers, numbers, idle_rate)?);
    }
    let per_idle_server = idle_rate.beyond(alone).per(setting.servers);

    (harness.tell)(&format!("It is asked for {matches} matches at once"));
    Ok(Figures {
        conditions: setting.conditions(),
        fleets,
        queries_per_idle_server: per_idle_server.queries,
        rows_written_per_idle_server: per_idle_server.rows_written,
        burst: burst(&mut testbed, take(&mut next_number, matches), idle_rate)?,
    })
}

fn take(next_number: &mut u32, count: u32) -> Range<u32> {
    *next_number += count;
    *next_number - count..*next_number
}

fn skirmish(number: u32) -> MatchRequest {
    verified_match(GAME, number)
}

/// Returns the tickets, and how long each took.
fn create_in_turn(
    testbed: &Testbed<'_>,
    numbers: Range<u32>,
) -> Result<(Vec<Ticket>, Vec<Duration>)> {
    let answers =
        matchmaker::ask(testbed.harness, &testbed.cluster, numbers.collect(), 1, skirmish)?;
    let created = answers.into_iter().map(|answer| answer.ticket.map(|it| (it, answer.took)));
    created.collect::<Result<_>>().context("the center refused a match")
}

/// Creates matches until the referee tries one in time, which shows that it has compiled the game.
fn warm_up(testbed: &mut Testbed<'_>, next_number: &mut u32) -> Result<()> {
    let mut tickets = Vec::new();
    testbed.wait_for("the referee to try a setup", |testbed| {
        let created = create_in_turn(testbed, take(next_number, 1))?.0;
        let (_, tried) = count_tried(testbed, &created)?;
        tickets.extend(created);
        Ok((tried > 0).then_some(()))
    })?;
    cancel(testbed, &tickets)?;
    // The stand-ins have yet to acknowledge the orders, and to report that the rooms are gone.
    testbed.sleep_until(Instant::now() + BATCH_INTERVAL)
}

/// Leaves the fleet with no room.
fn cancel(testbed: &mut Testbed<'_>, tickets: &[Ticket]) -> Result<()> {
    let api = &testbed.cluster.api;
    let cancel = |index| Ok(api.cancel(&tickets[index as usize].match_id).map(drop)?);
    testbed.harness.in_parallel(0..tickets.len() as u32, REQUESTS_AT_ONCE, cancel)?;
    testbed.wait_for("the orders that close cancelled matches' rooms", |testbed| {
        Ok((testbed.fleet.open_rooms() == 0).then_some(()))
    })
}

/// How many of these matches are on stand-ins, and how many of those the referee tried in time.
fn count_tried(testbed: &Testbed<'_>, tickets: &[Ticket]) -> Result<(u32, u32)> {
    let seen = tickets.iter().filter_map(|ticket| testbed.fleet.was_tried(ticket).transpose());
    let seen = seen.collect::<Result<Vec<bool>>>()?;
    Ok((seen.len() as u32, seen.iter().filter(|&&was_tried| was_tried).count() as u32))
}

fn create_singly(
    testbed: &mut Testbed<'_>,
    servers: u32,
    numbers: Range<u32>,
    idle_rate: StoreWork,
) -> Result<FleetFigures> {
    let meter = testbed.start_meter()?;
    let (tickets, mut times) = create_in_turn(testbed, numbers)?;
    // Work that the center leaves until after its answer counts too.
    testbed.sleep_until(meter.started + whole_polls(meter.started.elapsed() + BATCH_INTERVAL))?;
    let work = meter.total_beyond(testbed.harness, &testbed.cluster, idle_rate)?;
    let per_match = work.per(tickets.len() as u32);
    let (_, tried) = count_tried(testbed, &tickets)?;
    cancel(testbed, &tickets)?;
    Ok(FleetFigures {
        servers,
        idle_queries_per_second: idle_rate.queries,
        queries_per_match: per_match.queries,
        rows_written_per_match: per_match.rows_written,
        rows_read_per_match: per_match.rows_read,
        median_ms: millis(percentile(&mut times, 50)),
        tried: rounded(f64::from(tried) / tickets.len() as f64),
    })
}

fn burst(
    testbed: &mut Testbed<'_>,
    numbers: Range<u32>,
    idle_rate: StoreWork,
) -> Result<BurstFigures> {
    let (harness, matches) = (testbed.harness, numbers.len());
    let mut real_server = testbed.cluster.add_battle_server(harness, testbed.capacity, 1)?;
    let meter = testbed.start_meter()?;
    let answers = matchmaker::ask(harness, &testbed.cluster, numbers.collect(), matches, skirmish)?;
    let seconds = rounded(meter.started.elapsed().as_secs_f64());
    // By then every server has reported its rooms.
    testbed.sleep_until(Instant::now() + LONG_POLL)?;
    let work = meter.total_beyond(harness, &testbed.cluster, idle_rate)?;
    real_server.require_alive()?;

    let mut times: Vec<_> = answers.iter().map(|answer| answer.took).collect();
    let first_refusal = answers.iter().find_map(|answer| answer.ticket.as_ref().err());
    let first_refusal = first_refusal.map(|error| format!("{error:#}"));
    let tickets: Vec<_> = answers.into_iter().filter_map(|answer| answer.ticket.ok()).collect();
    let (on_stand_ins, tried_on_stand_ins) = count_tried(testbed, &tickets)?;
    Ok(BurstFigures {
        matches: matches as u32,
        created: tickets.len() as u32,
        first_refusal,
        seconds,
        median_ms: millis(percentile(&mut times, 50)),
        queries_per_match: work.per(matches as u32).queries,
        on_stand_ins,
        tried_on_stand_ins,
        open_rooms: testbed.cluster.api.get_regions()?.regions.iter().map(|it| it.rooms).sum(),
    })
}

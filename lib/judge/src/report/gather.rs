use tickwarden_proto::limits::MAX_REPAIRS;
use tickwarden_proto::replay::{Replay, Tenure};
use tickwarden_proto::wire::{self, repair};
use tickwarden_proto::{Entry, FrameNo, Seat};

use super::*;
use crate::{Basis, MatchResult};

/// The players' parts of a report.
pub struct Players {
    /// One per seat, for its last player.
    pub seats: Vec<SeatReport>,
    /// Those who had a seat before that, by seat and in order.
    pub earlier: Vec<SeatReport>,
}

/// One report per player, for each seat in order. A seat that no player has had has one too.
struct BySeat(Vec<Vec<SeatReport>>);

impl BySeat {
    /// That of whoever had the seat in this frame, unless that was before its first player.
    fn at(&mut self, seat: usize, frame: u32) -> Option<&mut SeatReport> {
        self.0[seat].iter_mut().rfind(|report| report.joined_at.unwrap_or(0) <= frame)
    }
}

/// Lays the evidence out. The replay may be that of a match still running.
pub fn players(
    replay: &Replay,
    result: Option<&MatchResult>,
    explanations: &[wire::Explanation],
) -> Players {
    // Clients leave once the game has ended, and that is nothing to complain of. An offline run's log
    // ends with a surrender, which counts only if the referee got that far.
    let last = result.filter(|result| result.basis != Basis::None).map(|result| result.frames);
    let unjudged = replay.last_frame.0.saturating_sub(replay.uploaded_unix_ms.is_some().into());
    let last = FrameNo(last.unwrap_or(unjudged));
    let seats = replay.header.roster.all.iter();
    let mut all = BySeat(seats.map(|seat| reports_of(replay, seat, last)).collect());
    let own_entries = replay.entries().skip_while(|&(frame, _)| frame <= replay.header.forked_at());
    for (FrameNo(frame), logged) in own_entries.take_while(|&(frame, _)| frame <= last) {
        add_entry(&mut all, frame, logged.entry);
    }
    for claim in &replay.claims {
        let (hash, places) = (claim.hash.to_string(), claim.outcome.places.clone());
        if let Some(report) = all.at(claim.seat.index(), claim.frame.0) {
            report.claims.push(Claim { frame: claim.frame.0, hash, places });
        }
    }
    for sample in &replay.samples {
        all.at(sample.seat as usize, sample.frame)
            .into_iter()
            .for_each(|it| add_sample(it, sample));
    }
    for &wire::Pause { seat, frame, length_ms } in &replay.pauses {
        all.at(seat as usize, frame)
            .into_iter()
            .for_each(|it| it.pauses.push(Pause { frame, length_ms }));
    }
    for repair in &replay.repairs {
        let report = all.at(repair.seat as usize, repair.named_at);
        report.into_iter().for_each(|it| it.divergences.push(found_in_play(repair)));
    }
    let (mut seats, mut earlier) = (Vec::new(), Vec::new());
    for mut reports in all.0 {
        let mut repairs = 0;
        for (place, report) in reports.iter_mut().enumerate() {
            let first_repair = repairs + 1;
            repairs += report.divergences.len() as u32;
            report.round_trip_ms = spread(&report.samples);
            result.into_iter().for_each(|result| add_final_finding(report, place, result));
            explain(report, first_repair, explanations, result);
        }
        seats.extend(reports.pop());
        earlier.extend(reports);
    }
    Players { seats, earlier }
}

/// With no evidence yet.
fn reports_of(replay: &Replay, seat: Seat, last: FrameNo) -> Vec<SeatReport> {
    let setup = &replay.header.setup.seats[seat.index()];
    let unplayed = SeatReport { seat: seat.0, team: setup.team.0, ..Default::default() };
    let report = |tenure: &Tenure| {
        let forfeit = tenure.forfeit.filter(|&(frame, _)| frame <= last);
        SeatReport {
            player: tenure.player.clone(),
            was_bot: setup.bot,
            joined_at: Some(tenure.joined_at.0).filter(|&frame| frame > 0),
            forfeited_at: forfeit.map(|(frame, _)| frame.0),
            forfeit: forfeit.map(|(_, cause)| cause.into()),
            ..unplayed.clone()
        }
    };
    let own = replay.tenures.iter().filter(|it| it.seat == seat && it.joined_at <= last);
    let mut reports: Vec<_> = own.map(report).collect();
    match reports.last_mut() {
        Some(report) => report.asked_for_snapshot = replay.snapshot_seats.contains(seat),
        None => {
            let player = replay.header.wire.players[seat.index()].clone();
            reports.push(SeatReport { player, bot: setup.bot, open: !setup.bot, ..unplayed });
        }
    }
    reports
}

fn add_entry(all: &mut BySeat, frame: u32, entry: Entry<'_>) -> Option<()> {
    match entry {
        Entry::Command { seat, .. } => all.at(seat.index(), frame)?.commands.logged += 1,
        Entry::Disconnected { seat } => {
            // A player who has just joined has yet to connect.
            let report =
                all.at(seat.index(), frame).filter(|it| it.joined_at != Some(frame - 1))?;
            report.disconnects.push(Disconnect { frame, back_at: None });
        }
        Entry::Reconnected { seat } => {
            all.at(seat.index(), frame)?.disconnects.last_mut()?.back_at = Some(frame);
        }
        _ => {}
    }
    Some(())
}

fn add_sample(SeatReport { commands, samples, .. }: &mut SeatReport, sample: &wire::LinkSample) {
    commands.late = commands.late.saturating_add(sample.late_commands);
    commands.worst_delay_ms = commands.worst_delay_ms.max(sample.worst_delay_ms);
    let mut refused = 0_u32;
    for (total, count) in [
        (&mut commands.refused_over_budget, sample.refused_over_budget),
        (&mut commands.refused_too_large, sample.refused_too_large),
        (&mut commands.refused_not_playing, sample.refused_not_playing),
        (&mut commands.refused_expired, sample.refused_expired),
    ] {
        (*total, refused) = (total.saturating_add(count), refused.saturating_add(count));
    }
    let round_trip_ms = Some(sample.round_trip_ms).filter(|&ms| ms > 0);
    samples.push(Sample {
        frame: sample.frame,
        round_trip_ms,
        late: sample.late_commands,
        refused,
    });
}

fn spread(samples: &[Sample]) -> Option<RoundTrip> {
    let mut times: Vec<u32> = samples.iter().filter_map(|sample| sample.round_trip_ms).collect();
    times.sort_unstable();
    Some(RoundTrip { min: *times.first()?, median: times[times.len() / 2], max: *times.last()? })
}

fn unexplained(frame: u32, found_by: Finder) -> Divergence {
    let (named_at, remedy, repaired_at, compared_at, fields, no_fields) = Default::default();
    Divergence { frame, found_by, named_at, remedy, repaired_at, compared_at, fields, no_fields }
}

fn found_in_play(repair: &wire::Repair) -> Divergence {
    let found_by = match repair.found_by() {
        repair::Finder::Referee => Finder::Referee,
        repair::Finder::Majority => Finder::Majority,
    };
    Divergence {
        named_at: Some(repair.named_at),
        remedy: match repair.remedy() {
            repair::Remedy::Snapshot => Some(Remedy::Snapshot),
            repair::Remedy::Rerun => Some(Remedy::Rerun),
            repair::Remedy::None => None,
        },
        repaired_at: Some(repair.repaired_at).filter(|&frame| frame > 0),
        ..unexplained(repair.diverged_at, found_by)
    }
}

/// The result has seen all the evidence, so it may know of a divergence that play did not, or know
/// that the first began earlier.
fn add_final_finding(seat: &mut SeatReport, place: usize, result: &MatchResult) {
    let judged = result.seats.get(usize::from(seat.seat));
    let found =
        judged.and_then(|it| it.holders.get(place).map_or(it.diverged_at, |it| it.diverged_at));
    let by = if result.basis == Basis::Resimulation { Finder::Referee } else { Finder::Majority };
    match (found, seat.divergences.first_mut()) {
        (Some(frame), Some(first)) => first.frame = first.frame.min(frame),
        (Some(frame), None) => seat.divergences.push(unexplained(frame, by)),
        (None, _) => {}
    }
}

/// A seat's repairs are numbered through all of its players.
fn explain(
    seat: &mut SeatReport,
    first_repair: u32,
    explanations: &[wire::Explanation],
    result: Option<&MatchResult>,
) {
    for (number, divergence) in (first_repair..).zip(&mut seat.divergences) {
        let key = (u32::from(seat.seat), number);
        let Some(found) = explanations.iter().find(|found| (found.seat, found.repair) == key)
        else {
            let was_asked = divergence.remedy.is_some()
                && number <= if divergence.found_by == Finder::Referee { MAX_REPAIRS } else { 1 };
            let why = match result.map(|result| result.basis) {
                None => "states are compared once the match has ended",
                Some(Basis::Unanimous | Basis::Majority | Basis::Server) => {
                    "the referee has not run this match; a recheck would"
                }
                Some(_) if !was_asked => "the client was not asked for its state",
                Some(Basis::Resimulation) => "the client did not upload its state",
                Some(Basis::None) => "no state of the client's was compared",
            };
            divergence.no_fields = Some(why.into());
            continue;
        };
        let fields = found.fields.iter().cloned();
        let field =
            |wire::FieldDifference { field, referee, client }| Field { field, referee, client };
        divergence.compared_at = Some(found.frame);
        divergence.fields = fields.map(field).collect();
        divergence.no_fields = Some(found.problem.clone()).filter(|why| !why.is_empty());
    }
}

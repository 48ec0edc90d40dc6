use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::{self, repair};
use tickwarden_proto::{Entry, FrameNo, Seat};

use super::*;
use crate::{Basis, MatchResult};

/// Each seat's part of a report. The replay may be that of a match still running.
pub fn seats(
    replay: &Replay,
    result: Option<&MatchResult>,
    explanations: &[wire::Explanation],
) -> Vec<SeatReport> {
    let header = &replay.header;
    let seats = (0..).zip(&header.wire.players).zip(&header.setup.seats);
    let mut seats: Vec<_> = seats
        .map(|((seat, player), setup)| SeatReport {
            seat,
            player: player.clone(),
            team: setup.team.0,
            bot: setup.bot,
            asked_for_snapshot: replay.snapshot_seats.contains(Seat(seat)),
            ..Default::default()
        })
        .collect();
    // Clients leave once the game has ended, and that is nothing to complain of.
    let last = result.filter(|result| result.basis != Basis::None).map(|result| result.frames);
    let last = last.map_or(replay.last_frame, FrameNo);
    for (FrameNo(frame), logged) in replay.entries().take_while(|&(frame, _)| frame <= last) {
        add_entry(&mut seats, frame, logged.entry);
    }
    for claim in &replay.claims {
        let (hash, places) = (claim.hash.to_string(), claim.outcome.places.clone());
        seats[claim.seat.index()].claims.push(Claim { frame: claim.frame.0, hash, places });
    }
    replay.samples.iter().for_each(|sample| add_sample(&mut seats[sample.seat as usize], sample));
    for &wire::Pause { seat, frame, length_ms } in &replay.pauses {
        seats[seat as usize].pauses.push(Pause { frame, length_ms });
    }
    for repair in &replay.repairs {
        seats[repair.seat as usize].divergences.push(found_in_play(repair));
    }
    for seat in &mut seats {
        seat.round_trip_ms = spread(&seat.samples);
        result.into_iter().for_each(|result| add_final_finding(seat, result));
        explain(seat, explanations, result);
    }
    seats
}

fn add_entry(seats: &mut [SeatReport], frame: u32, entry: Entry<'_>) {
    match entry {
        Entry::Command { seat, .. } => seats[seat.index()].commands.logged += 1,
        Entry::Disconnected { seat } => {
            seats[seat.index()].disconnects.push(Disconnect { frame, back_at: None });
        }
        Entry::Reconnected { seat } => {
            if let Some(disconnect) = seats[seat.index()].disconnects.last_mut() {
                disconnect.back_at = Some(frame);
            }
        }
        Entry::Forfeited { seat, cause } => {
            let seat = &mut seats[seat.index()];
            seat.forfeited_at.get_or_insert(frame);
            seat.forfeit.get_or_insert(cause.into());
        }
        _ => {}
    }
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
fn add_final_finding(seat: &mut SeatReport, result: &MatchResult) {
    let found = result.seats.get(usize::from(seat.seat)).and_then(|seat| seat.diverged_at);
    let by = if result.basis == Basis::Resimulation { Finder::Referee } else { Finder::Majority };
    match (found, seat.divergences.first_mut()) {
        (Some(frame), Some(first)) => first.frame = first.frame.min(frame),
        (Some(frame), None) => seat.divergences.push(unexplained(frame, by)),
        (None, _) => {}
    }
}

fn explain(
    seat: &mut SeatReport,
    explanations: &[wire::Explanation],
    result: Option<&MatchResult>,
) {
    for (number, divergence) in (1..).zip(&mut seat.divergences) {
        let key = (u32::from(seat.seat), number);
        let Some(found) = explanations.iter().find(|found| (found.seat, found.repair) == key)
        else {
            let was_asked = divergence.remedy.is_some()
                && (divergence.found_by == Finder::Referee || number == 1);
            let why = match result.map(|result| result.basis) {
                None => "states are compared once the match has ended",
                Some(Basis::Unanimous | Basis::Majority) => {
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

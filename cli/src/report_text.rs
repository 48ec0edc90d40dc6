//! A match's report, for a person to read.

use tickwarden_api::{CancelReason, MoveCause, MoveView, Netcode, OfflineView, Report};
use tickwarden_judge::Reason;
use tickwarden_judge::report::{Commands, Disconnect, Divergence, Field, Remedy, SeatReport};

use crate::result_text::{self, word};

/// A flapping link can have thousands. `--json` lists them all.
const DISCONNECTS_SHOWN: usize = 10;
const EVENTS_SHOWN: usize = 20;

pub(crate) fn lines(report: &Report) -> Vec<String> {
    let clock = Clock(report.frame_rate);
    let mut lines = report.result.as_ref().map_or_else(
        || vec![format!("Match    {} ({}) is {}", report.id, report.game, word(&report.state))],
        result_text::lines,
    );
    lines.push(String::new());
    lines.extend(course(report, clock));
    let mut players: Vec<_> = report.earlier_players.iter().chain(&report.seats).collect();
    players.sort_by_key(|seat| seat.seat);
    for seat in players.into_iter().filter(|seat| !seat.bot && !seat.open && has_begun(report)) {
        let since =
            seat.joined_at.map(|frame| format!(", from {}", clock.at(frame))).unwrap_or_default();
        lines.extend([
            String::new(),
            format!("Seat {}: {}, team {}{since}", seat.seat, seat.player, seat.team),
        ]);
        let own =
            if report.offline.is_some() { run_lines(seat, clock) } else { seat_lines(seat, clock) };
        lines.extend(own.iter().map(|line| format!("  {line}")));
    }
    lines
}

fn has_begun(report: &Report) -> bool {
    report.logged_frames > report.from.as_ref().map_or(0, |from| from.frame)
}

/// What there is to say of the match as a whole.
fn course(report: &Report, clock: Clock) -> Vec<String> {
    if !has_begun(report) {
        let missing = report.seats.iter().filter(|seat| report.missing_seats.contains(&seat.seat));
        let missing: Vec<_> =
            missing.map(|seat| format!("seat {} ({})", seat.seat, seat.player)).collect();
        return vec![match report.reason {
            Some(CancelReason::NotLoaded) => {
                format!("These did not load in time: {}.", missing.join(", "))
            }
            Some(CancelReason::ServerLost) => "Its battle server was lost before it began.".into(),
            Some(CancelReason::MissingAsset) => "One of its assets was damaged or lost.".into(),
            Some(CancelReason::Operator) => "An operator cancelled it before it began.".into(),
            Some(CancelReason::Deserted) if missing.is_empty() => {
                "All its players gave it up before it began.".into()
            }
            Some(CancelReason::Deserted) => {
                format!("It was given up before it began, by {}.", missing.join(", "))
            }
            Some(CancelReason::Expired) => "Its log was not uploaded by its deadline.".into(),
            None => "It has no frames of its own yet.".into(),
        }];
    }
    let (policy, stored) = (word(&report.verify), clock.at(report.logged_frames));
    let reason = report.result.as_ref().and_then(|result| result.reason);
    let lines = [
        Some(format!(
            "Policy: {policy}. Check jobs: {}. The log runs to {stored}.",
            report.check_jobs
        )),
        report.from.as_ref().map(|from| format!("Its log is that of match {} up to {}.", from.match_id, clock.at(from.frame))),
        report.offline.map(|OfflineView { wall_ms, game_time_ms, max_speed }| {
            let [wall, played] = [wall_ms, game_time_ms].map(|ms| ms as f64 / 1e3);
            let bound = max_speed.map(|speed| format!(" Its speed was bounded to {speed}.")).unwrap_or_default();
            format!("It was played offline: {played:.1} s of play, uploaded {wall:.1} s after its creation.{bound}")
        }),
        (report.netcode == Netcode::Streamed)
            .then(|| "It was streamed: the battle server ran the game, and each seat got only its view.".into()),
        report.server_failure.as_ref().map(|why| format!("The battle server could not go on with the game: {why}")),
        report
            .first_split_at
            .map(|frame| format!("The hashes first split at {}.", clock.at(frame))),
        (reason == Some(Reason::CutLog)).then(|| match report.closed_by {
            Some(_) => "Its room failed there.".into(),
            None => "The battle server was lost there.".into(),
        }),
        report.reason.map(|_| "An operator cancelled it there.".into()),
        (reason == Some(Reason::Unsettled))
            .then(|| "If the game has a build, `match recheck` would settle it.".into()),
        report
            .revision
            .filter(|&n| n > 1)
            .map(|n| format!("This result is revision {n}, from a recheck.")),
    ];
    let moves = report.moves.iter().map(|&MoveView { frame, cause }| match cause {
        MoveCause::Drain => {
            format!("It was handed to another battle server after {}.", clock.at(frame))
        }
        MoveCause::Failover => {
            format!("Its battle server was lost, and another went on from {}.", clock.at(frame))
        }
        MoveCause::Resume => {
            format!("It was suspended after {}, and given a new room.", clock.at(frame))
        }
    });
    let events = report.events.iter().take(EVENTS_SHOWN);
    let events = events
        .map(|event| format!("The backend's event {} is in {}.", event.id, clock.at(event.frame)));
    let more = report.events.len().checked_sub(EVENTS_SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| format!("The backend posted {more} more."));
    lines.into_iter().flatten().chain(moves).chain(events).chain(more).collect()
}

/// Every divergence, and what it cost to judge the match.
pub(crate) fn findings(report: &Report) -> Vec<String> {
    let clock = Clock(report.frame_rate);
    let of_seat = |seat: &SeatReport| {
        let who = format!("Seat {} diverged", seat.seat);
        seat.divergences.iter().flat_map(|found| divergence(&who, found, clock)).collect::<Vec<_>>()
    };
    let jobs = format!("Check jobs: {}.", report.check_jobs);
    report.seats.iter().flat_map(of_seat).chain([jobs]).collect()
}

/// A match's frame rate.
#[derive(Clone, Copy)]
pub(crate) struct Clock(pub(crate) u32);

impl Clock {
    pub(crate) fn at(self, frame: u32) -> String {
        let seconds = frame / self.0.max(1);
        format!("frame {frame} ({}:{:02})", seconds / 60, seconds % 60)
    }

    fn between(self, from: u32, to: u32) -> String {
        format!("{:.1} s", f64::from(to.saturating_sub(from)) / f64::from(self.0.max(1)))
    }
}

fn forfeit(seat: &SeatReport, clock: Clock) -> Option<String> {
    let (frame, cause) = seat.forfeited_at.zip(seat.forfeit)?;
    Some(format!("Forfeited at {}: {}", clock.at(frame), word(&cause)))
}

/// An offline run has no link to speak of.
fn run_lines(seat: &SeatReport, clock: Clock) -> Vec<String> {
    let diverged = seat
        .divergences
        .iter()
        .map(|found| format!("Its state was wrong by {}", clock.at(found.frame)));
    [format!("Commands: {}", seat.commands.logged)]
        .into_iter()
        .chain(forfeit(seat, clock))
        .chain(diverged)
        .collect()
}

fn seat_lines(seat: &SeatReport, clock: Clock) -> Vec<String> {
    let round_trip = seat.round_trip_ms.map_or("never measured".into(), |ms| {
        format!("median {} ms, from {} to {} ms", ms.median, ms.min, ms.max)
    });
    let mut lines = vec![format!("Round trip: {round_trip}"), commands(&seat.commands)];
    lines.extend(seat.disconnects.iter().take(DISCONNECTS_SHOWN).map(
        |&Disconnect { frame, back_at }| {
            let length = back_at.map_or("and did not return".into(), |back| {
                format!("for {}", clock.between(frame, back))
            });
            format!("Disconnected at {} {length}", clock.at(frame))
        },
    ));
    match seat.disconnects.len() {
        0 => lines.push("Never disconnected".into()),
        1..=DISCONNECTS_SHOWN => {}
        all => lines.push(format!("Disconnected {} more times", all - DISCONNECTS_SHOWN)),
    }
    lines.extend(seat.asked_for_snapshot.then(|| "Asked for a snapshot to catch up from".into()));
    lines.extend(seat.pauses.iter().map(|pause| {
        format!("Paused at {} for {:.1} s", clock.at(pause.frame), f64::from(pause.length_ms) / 1e3)
    }));
    lines.extend(forfeit(seat, clock));
    lines.extend(seat.divergences.iter().flat_map(|found| divergence("Diverged", found, clock)));
    lines.extend(seat.claims.iter().map(|claim| {
        format!(
            "Claimed that the teams placed {:?} at {}, with hash {}",
            claim.places,
            clock.at(claim.frame),
            claim.hash
        )
    }));
    lines.extend(seat.claims.is_empty().then(|| "Claimed no ending".into()));
    lines
}

fn commands(commands: &Commands) -> String {
    let mut text = format!("Commands: {} logged, {} of them late", commands.logged, commands.late);
    if commands.late > 0 {
        text += &format!(" (the worst by {} ms)", commands.worst_delay_ms);
    }
    let refused = [
        (commands.refused_over_budget, "over budget"),
        (commands.refused_too_large, "too large"),
        (commands.refused_not_playing, "outside play"),
        (commands.refused_expired, "expired"),
    ];
    let refused = refused.iter().filter(|(count, _)| *count > 0);
    let refused: Vec<_> = refused.map(|(count, why)| format!("{count} {why}")).collect();
    match refused.is_empty() {
        true => text + "; none refused",
        false => text + "; refused: " + &refused.join(", "),
    }
}

fn divergence(who: &str, found: &Divergence, clock: Clock) -> Vec<String> {
    let how = match found.remedy {
        Some(Remedy::Snapshot) => "from the referee's snapshot",
        _ => "by running the log again",
    };
    let fate = match (found.named_at, found.remedy, found.repaired_at) {
        (None, ..) => "This was found after play".into(),
        (_, None, _) => "It had had all its repairs".into(),
        (_, _, None) => "It was told to repair itself, and has not".into(),
        (_, _, Some(done)) => {
            format!("It was back in sync after {} of play, {how}", clock.between(found.frame, done))
        }
    };
    let mut lines = vec![format!(
        "{who} from the {} by {}. {fate}.",
        word(&found.found_by),
        clock.at(found.frame)
    )];
    let later = found.compared_at.filter(|&frame| frame != found.frame && !found.fields.is_empty());
    lines.extend(later.map(|frame| format!("  In its state of {}:", clock.at(frame))));
    lines.extend(found.fields.iter().map(|Field { field, referee, client }| {
        let [referee, client] =
            [referee, client].map(|value| value.as_deref().unwrap_or("nothing"));
        format!("  {field}: referee {referee}, client {client}")
    }));
    lines.extend(found.no_fields.iter().map(|why| format!("  No field is named: {why}.")));
    lines
}

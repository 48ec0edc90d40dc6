//! Holds every client against the server's log.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use tickwarden_client::{Error, RefusalReason};
use tickwarden_host::Playback;
use tickwarden_judge::{Reason, SyncState};
use tickwarden_sim_core::{Seat, Simulation, StateHash};

use crate::{Behaviour, Conduct, Finished, Played, Scenario, Sent, ServerFault, Trace};

pub(crate) fn all(scenario: &Scenario, finished: &Finished) -> Result<()> {
    (0..scenario.seats.len()).try_for_each(|seat| {
        let checked =
            [commands, tilts, ending].iter().try_for_each(|check| check(scenario, finished, seat));
        checked.with_context(|| format!("seat {seat}"))
    })
}

/// A client that is killed takes with it what the server has not had, and the next uses those
/// numbers.
fn not_superseded(trace: &Trace) -> Result<BTreeMap<u32, &Sent>> {
    let mut by_number = BTreeMap::<u32, &Sent>::new();
    for sent in &trace.sent {
        let superseded = by_number.split_off(&sent.number);
        ensure!(
            superseded.values().all(|old| old.client < sent.client),
            "number {} was used again",
            sent.number
        );
        by_number.insert(sent.number, sent);
    }
    Ok(by_number)
}

/// None is made up, doubled, reordered, lost, or refused for no reason.
fn commands(scenario: &Scenario, finished: &Finished, seat: usize) -> Result<()> {
    let trace = &finished.traces[seat];
    let (mut unlogged, mut last) = (not_superseded(trace)?, None);
    for (number, frame, bytes) in finished.logged(seat) {
        ensure!(
            last < Some(number),
            "command {number} is doubled or out of order, in frame {frame}"
        );
        let sent = unlogged.remove(&number).filter(|sent| sent.payload == bytes);
        let sent =
            sent.with_context(|| format!("command {number} in frame {frame} was never given"))?;
        ensure!(sent.refused.is_none(), "command {number} was both refused and logged");
        last = Some(number);
    }
    // A client that is killed may miss a refusal, but the server has counted each.
    let counts = &finished.report[seat].commands;
    let was_told = |sent: &&&Sent| {
        matches!(sent.refused, Some(RefusalReason::Expired | RefusalReason::OverBudget))
    };
    let told = unlogged.values().filter(was_told).count() as u32;
    let untold = (counts.refused_expired + counts.refused_over_budget).checked_sub(told);
    // A server that crashes takes its last counts with it.
    let has_crashed = scenario.server_faults.iter().any(|&(_, fault)| fault == ServerFault::Crash);
    let mut untold = untold
        .or(has_crashed.then_some(0))
        .context("it was told of more refusals than the server made")?;

    let has_left = trace.has_left || finished.result.seats[seat].forfeited_at.is_some();
    // The next client's tilts may have used the number, and leave no trace of that.
    let died_with_its_client = |sent: &Sent| {
        let tilts = finished.logged_tilts(seat).map(|(_, place)| trace.tilts[place]);
        let later =
            trace.sent.iter().filter(|it| it.client == sent.client && it.number > sent.number);
        let is_logged = |it: &Sent| {
            finished
                .logged(seat)
                .any(|(number, _, bytes)| number == it.number && bytes == it.payload)
        };
        scenario.seats[seat].has_stick
            && sent.client < trace.restarts
            && !tilts.into_iter().any(|tilt| tilt.client == sent.client && tilt.at >= sent.at)
            && !later.into_iter().any(is_logged)
    };
    for (number, sent) in unlogged {
        let (was_killed, is_at_the_end) =
            (sent.client < trace.restarts || has_left, last < Some(number));
        let is_explained = match sent.refused {
            Some(RefusalReason::OverBudget) => true,
            // Only a lost server or connection knew why, and it was for one of those two reasons.
            Some(RefusalReason::Other) if trace.stats.reconnects + trace.restarts > 0 => {
                sent.lifetime.is_some() || trace.sent.iter().any(|it| it.payload.len() > 100)
            }
            Some(RefusalReason::Expired) => sent.lifetime.is_some(),
            _ if is_at_the_end && (was_killed || scenario.quiet_from.is_none()) => true,
            None if died_with_its_client(sent) => true,
            None if was_killed && untold > 0 => {
                untold -= 1;
                true
            }
            _ => false,
        };
        ensure!(
            is_explained,
            "command {number}, given at {:?}, is lost ({:?})",
            sent.at,
            sent.refused
        );
    }
    Ok(())
}

/// A stick never goes back to an older position, and comes to rest where the player left it.
fn tilts(scenario: &Scenario, finished: &Finished, seat: usize) -> Result<()> {
    let (trace, mut last) = (&finished.traces[seat], None);
    for (frame, place) in finished.logged_tilts(seat) {
        ensure!(last <= Some(place), "tilt {place} is out of order, in frame {frame}");
        last = Some(place);
    }
    let is_held = trace.tilts.last().is_some_and(|tilt| tilt.client == trace.restarts)
        && !(trace.has_left || finished.result.seats[seat].forfeited_at.is_some());
    let is_at_rest = last.map(|place| place + 1) == Some(trace.tilts.len());
    ensure!(is_at_rest || !is_held || scenario.quiet_from.is_none(), "its last tilt is lost");
    Ok(())
}

/// Its frames are the server's, and an honest client that stayed ends where the referee does.
fn ending(scenario: &Scenario, finished: &Finished, seat: usize) -> Result<()> {
    let (trace, result) = (&finished.traces[seat], &finished.result);
    let mut truth = finished.replay.frames().map(|(_, frame)| frame);
    // One that has left may never have heard that a move took its last frames back.
    let kept = finished.moves.first().filter(|_| trace.has_left).map_or(u32::MAX, |it| it.frame);
    let wrong =
        trace.frames.iter().take(kept as usize).position(|frame| truth.next() != Some(frame));
    ensure!(wrong.is_none(), "its frame {} is not the server's", wrong.unwrap_or(0) + 1);

    let plan = &scenario.seats[seat];
    let is_honest = matches!(plan.behaviour.0, Behaviour::Honest | Behaviour::Restarts)
        && matches!(
            plan.conduct,
            Conduct::Honest | Conduct::OldClient | Conduct::ReportsServerLost
        );
    if !is_honest {
        return Ok(());
    }
    ensure!(result.seats[seat].sync != SyncState::Diverged, "it is honest, and was found diverged");
    match &trace.error {
        _ if trace.has_left => return Ok(()),
        Some(Error::Interrupted) if result.reason == Some(Reason::CutLog) => return Ok(()),
        Some(Error::Forfeited(_)) if result.seats[seat].forfeited_at.is_some() => return Ok(()),
        error => error.clone().map_or(Ok(()), Err)?,
    }
    if scenario.rules.is_streamed {
        let mut truth = Playback::new(Played::honest(true), &finished.replay, None)?;
        while truth.step()? {}
        let view = StateHash::of(&truth.game.view(Seat(seat as u8))?);
        let (is_last, status) = (trace.hash == Some(view), trace.statuses.last());
        ensure!(trace.frames.is_empty(), "it was sent the log");
        ensure!(
            is_last,
            "it did not end on the last view, but at {} ({status:?})",
            trace.last_frame
        );
        return Ok(());
    }
    let hash = trace.hash.map(|hash| hash.to_string());
    ensure!(
        hash == result.final_hash && trace.frames.len() >= result.frames as usize,
        "it did not end on the server's log: it had {} of {} frames, and was last {:?}",
        trace.frames.len(),
        result.frames,
        trace.statuses.last(),
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use tickwarden_system::Conditions;

    #[test]
    fn the_checker_notices_each_kind_of_fault() {
        let mut scenario = Scenario::new(1, &[0, 1], Conditions::default(), 10);
        (scenario.quiet_from, scenario.seats[1].has_stick) = (Some(Duration::from_secs(8)), true);
        let faults: [(fn(&mut Trace), _); 9] = [
            (|trace| trace.tilts.push(trace.tilts[0]), "last tilt is lost"),
            (|trace| trace.sent.push(trace.sent[5].clone()), "used again"),
            (|trace| trace.sent[5].refused = Some(RefusalReason::Other), "both refused and logged"),
            (|trace| trace.sent[3].payload.push(0), "never given"),
            (|trace| trace.sent.push(Sent { number: 999, ..trace.sent[0].clone() }), "is lost"),
            (|trace| trace.frames[70].push(0), "frame 71 is not"),
            (|trace| drop(trace.frames.pop()), "did not end"),
            (|trace| trace.hash = None, "did not end"),
            (|trace| trace.error = Some(Error::Replaced), "taken this seat"),
        ];
        for (spoil, complaint) in faults {
            let mut finished = scenario.run().unwrap();
            spoil(&mut finished.traces[1]);
            let error = format!("{:#}", all(&scenario, &finished).unwrap_err());
            assert!(error.starts_with("seat 1") && error.contains(complaint), "{error}");
        }
    }
}

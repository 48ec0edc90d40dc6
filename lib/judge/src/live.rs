//! The rules for a match that is still running: when its room may close, and whom to repair.

use tickwarden_proto::replay::{Claim, Replay};
use tickwarden_proto::wire::Policy;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::{FrameNo, Header, Roster, Seat, SeatSet, wire};

use crate::Reason;
use crate::decide::reason_for;
use crate::sync::Comparison;
pub use crate::votes::outvoted;
use crate::votes::{is_majority, leading};

/// Whether these claims, each seat's latest, close a room at once: every seat in `playing` made the
/// same one, and they are not all on one side. One side's word is not enough, or a player losing to
/// bots could cut the log short and void the match.
pub fn all_agree<'a>(
    roster: &Roster,
    playing: SeatSet,
    claims: impl Iterator<Item = &'a Claim> + Clone,
) -> bool {
    let leading = leading(claims.filter(|claim| playing.contains(claim.seat)));
    leading.is_some_and(|(_, seats)| seats == playing) && roster.teams_among(playing) >= 2
}

/// Why a room closes on claims that fall short of [`all_agree`], if its policy has it so. `voters`
/// are the seats that have not been outvoted.
pub fn closes_without_all<'a>(
    header: &Header,
    playing: SeatSet,
    voters: SeatSet,
    claims: impl Iterator<Item = &'a Claim> + Clone,
) -> Option<Cause> {
    let claimants: SeatSet = claims.clone().map(|claim| claim.seat).collect();
    let leading = leading(claims.filter(|claim| voters.contains(claim.seat)));
    let has_majority = leading.is_some_and(|(_, seats)| is_majority(&header.roster, seats));
    match header.rules.verify() {
        Policy::Disputes | Policy::Never if has_majority => Some(Cause::Agreed),
        Policy::Never if claimants.covers(playing) => Some(Cause::Claimed),
        _ => None,
    }
}

/// Whether a majority of `voters` could still settle a split, so that the referee can wait.
pub fn could_outvote(header: &Header, voters: SeatSet) -> bool {
    let the_rest_suffice = |loser| is_majority(&header.roster, voters - SeatSet::of(loser));
    header.rules.verify() != Policy::Always && voters.iter().any(the_rest_suffice)
}

/// What a verdict on the log so far means for the room. The caller adds whom it is for.
pub fn rule(replay: &Replay, verdict: &wire::Verdict) -> wire::Ruling {
    let is_over = match &verdict.stop {
        None => false,
        Some(Stop::Ending(_)) => true,
        Some(Stop::Obstacle(obstacle)) => reason_for(obstacle) == Reason::GameFailed,
    };
    let comparison = Comparison::new(replay, verdict);
    let mut ruling =
        wire::Ruling { over_at: is_over.then_some(verdict.last_frame), ..Default::default() };
    if verdict.stop.is_none() && !comparison.blames_the_build(replay) {
        let diverged = |seat: Seat| {
            let tenure = replay.tenure_at(seat, replay.last_frame)?;
            let repair = replay.repairs.iter().rfind(|repair| repair.seat == u32::from(seat.0));
            let repair = repair.filter(|repair| repair.named_at >= tenure.joined_at.0);
            let is_news = |frame: &FrameNo| repair.is_none_or(|repair| repair.is_behind(*frame));
            let frame = comparison.wrong_frames(tenure).filter(is_news).min()?;
            Some(wire::Divergence { seat: seat.0.into(), frame: frame.0 })
        };
        ruling.divergences = replay.header.roster.humans.iter().filter_map(diverged).collect();
        let is_wanted = !ruling.divergences.is_empty() || !replay.snapshot_seats.is_empty();
        ruling.snapshot = verdict.snapshot.clone().filter(|_| is_wanted);
    }
    ruling
}

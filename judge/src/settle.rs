//! The result by the seats' claims.

use tickwarden_proto::replay::{Claim, Replay};
use tickwarden_proto::wire::Policy;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{FrameNo, Seat, SeatSet};

use crate::draft::Draft;
use crate::timeline::Timeline;
use crate::votes::{Votes, is_majority, leading};
use crate::{Basis, MatchResult, Reason, SyncState};

/// The result of a match whose room has closed, unless its policy sends it to the referee.
pub fn settle(replay: &Replay) -> Option<MatchResult> {
    let policy = Some(replay.header.rules.verify()).filter(|&policy| policy != Policy::Always)?;
    let (votes, whole) = (Votes::count(replay), Timeline::through(replay, replay.last_frame));
    let latest = |seat| replay.claims.iter().rfind(|claim| claim.seat == seat);
    let counted: Vec<&Claim> = votes.voters.iter().filter_map(latest).collect();
    let settled = leading(counted.into_iter()).and_then(|(claim, backers)| {
        let timeline = Timeline::through(replay, claim.frame);
        let case = Case { replay, votes: &votes, whole: &whole, timeline, claim, backers };
        let is_possible = claim.is_possible(&replay.header) && claim.frame <= replay.last_frame;
        let basis =
            if policy == Policy::Never { case.without_referee() } else { case.undisputed() };
        Some(case.conclude(basis.filter(|_| is_possible)?))
    });
    settled.or_else(|| {
        let is_cut = replay.closing.is_none_or(|closing| closing.cause() == Cause::Interrupted);
        let reason = if is_cut { Reason::CutLog } else { Reason::Unsettled };
        (policy == Policy::Never).then(|| Draft::new(replay, &whole, None).inconclusive(reason))
    })
}

/// The leading claim, and what it is weighed with.
struct Case<'a> {
    replay: &'a Replay,
    votes: &'a Votes,
    /// Of the whole log, and of the log up to the claim.
    whole: &'a Timeline,
    timeline: Timeline,
    claim: &'a Claim,
    backers: SeatSet,
}

impl Case<'_> {
    /// Under `disputes`, anything out of the ordinary goes to the referee.
    fn undisputed(&self) -> Option<Basis> {
        let roster = &self.replay.header.roster;
        let is_ordinary = self.timeline.forfeited_by(self.claim.frame).is_empty()
            && self.votes.in_doubt.is_empty()
            && self.replay.repairs.iter().all(|repair| repair.found_by() == Finder::Majority);
        let basis = if self.backers == roster.humans { Basis::Unanimous } else { Basis::Majority };
        (is_ordinary && is_majority(roster, self.backers)).then_some(basis)
    }

    /// Under `never`, a seat that left without a claim has no say, and one side's word counts where
    /// there is no other side, or where the only other has forfeited the match.
    fn without_referee(&self) -> Option<Basis> {
        let roster = &self.replay.header.roster;
        let claimants: SeatSet = self.replay.claims.iter().map(|claim| claim.seat).collect();
        let electorate = (roster.humans - self.whole.forfeited_by(self.whole.last)) | claimants;
        let is_credible = roster.teams_among(self.backers) >= 2
            || roster.teams_among(roster.humans) < 2
            || (roster.team_count() == 2 && self.timeline.end.is_some());
        if self.backers == electorate && is_credible {
            return Some(Basis::Unanimous);
        }
        is_majority(roster, self.backers).then_some(Basis::Majority)
    }

    fn conclude(&self, basis: Basis) -> MatchResult {
        let draft = Draft::new(self.replay, &self.timeline, Some(self.claim.hash));
        draft.conclude(basis, Some(&self.claim.outcome), |seat| match self.diverged_at(seat) {
            Some(frame) => (SyncState::Diverged, Some(frame)),
            None if (self.backers - self.votes.in_doubt).contains(seat) => (SyncState::Ok, None),
            None => (SyncState::Unknown, None),
        })
    }

    /// Where a seat was outvoted, claimed another ending, or played on past this one.
    fn diverged_at(&self, seat: Seat) -> Option<FrameNo> {
        let (replay, last) = (self.replay, self.claim.frame);
        let claims = replay.claims.iter().filter(|claim| claim.seat == seat);
        let other_claims = claims.filter(|claim| !claim.agrees_with(self.claim));
        let hashes = replay.hashes.iter().filter(|report| report.seats.contains(seat));
        (other_claims.map(|claim| claim.frame))
            .chain(hashes.map(|report| report.frame).filter(|&frame| frame > last))
            .chain(self.votes.outvoted_at.get(&seat).copied())
            .min()
            .map(|frame| frame.min(last))
    }
}

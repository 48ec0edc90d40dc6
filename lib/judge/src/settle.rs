//! The result by the seats' claims.

use tickwarden_proto::replay::{Claim, Replay, Tenure};
use tickwarden_proto::wire::Policy;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{FrameNo, Seat, SeatSet};

use crate::result_builder::ResultBuilder;
use crate::timeline::Timeline;
use crate::votes::{Votes, is_majority, leading};
use crate::{Basis, MatchResult, Reason, SyncState};

/// The result of a match whose room has closed, unless its policy sends it to the referee.
pub fn settle(replay: &Replay) -> Option<MatchResult> {
    let policy = Some(replay.header.rules.verify()).filter(|&policy| policy != Policy::Always)?;
    if replay.header.rules.is_streamed {
        return by_the_server(replay).or_else(|| unsettled(replay, policy));
    }
    let (votes, whole) = (Votes::count(replay), Timeline::through(replay, replay.last_frame));
    let latest = |seat| {
        let frames = whole.tenure_of(seat)?.frames();
        replay.claims.iter().rfind(|claim| claim.seat == seat && frames.contains(&claim.frame))
    };
    let counted: Vec<&Claim> = votes.voters.iter().filter_map(latest).collect();
    // Whoever surrenders or is kicked is out: its claim may back another's, but cannot stand against it.
    let is_conceding = policy == Policy::Never && replay.header.wire.judging_version >= 2;
    let conceded = if is_conceding { whole.surrendered_or_kicked() } else { SeatSet::EMPTY };
    let standing = || counted.iter().filter(|claim| !conceded.contains(claim.seat));
    let heard = counted.iter().copied().filter(|claim| {
        standing().next().is_none() || standing().any(|other| other.agrees_with(claim))
    });
    let settled = leading(heard).and_then(|(claim, backers)| {
        let timeline = Timeline::through(replay, claim.frame);
        let leading =
            LeadingClaim { replay, votes: &votes, whole: &whole, timeline, claim, backers };
        let is_possible = claim.is_possible(&replay.header) && claim.frame <= replay.last_frame;
        let basis =
            if policy == Policy::Never { leading.without_referee() } else { leading.undisputed() };
        Some(leading.conclude(basis.filter(|_| is_possible)?))
    });
    settled.or_else(|| unsettled(replay, policy))
}

/// The ending of the battle server's own game, if that came to one.
fn by_the_server(replay: &Replay) -> Option<MatchResult> {
    let ending = Claim::from_wire(Seat(0), replay.server_ending.clone()?)?;
    let is_possible = ending.is_possible(&replay.header) && ending.frame <= replay.last_frame;
    let timeline = is_possible.then(|| Timeline::through(replay, ending.frame))?;
    let sync = |it: &Tenure| match it.is_playing_after(ending.frame) {
        true => (SyncState::Ok, None),
        false => (SyncState::Unknown, None),
    };
    let builder = ResultBuilder::new(replay, &timeline, Some(ending.hash));
    Some(builder.conclude(Basis::Server, Some(&ending.outcome), sync))
}

/// Nothing if there is a referee to ask.
fn unsettled(replay: &Replay, policy: Policy) -> Option<MatchResult> {
    let reason = match replay.closing.map(|closing| closing.cause()) {
        None | Some(Cause::Interrupted) => Reason::CutLog,
        Some(Cause::GameFailed) => Reason::GameFailed,
        Some(_) => Reason::Unsettled,
    };
    let whole = (policy == Policy::Never).then(|| Timeline::through(replay, replay.last_frame))?;
    Some(ResultBuilder::new(replay, &whole, None).inconclusive(reason))
}

/// The leading claim, and what it is weighed with.
struct LeadingClaim<'a> {
    replay: &'a Replay,
    votes: &'a Votes,
    /// Of the whole log, and of the log up to the claim.
    whole: &'a Timeline,
    timeline: Timeline,
    claim: &'a Claim,
    backers: SeatSet,
}

impl LeadingClaim<'_> {
    /// Under `disputes`, anything out of the ordinary goes to the referee.
    fn undisputed(&self) -> Option<Basis> {
        let roster = &self.replay.header.roster;
        let is_ordinary = self.timeline.tenures.iter().all(|tenure| tenure.forfeit.is_none())
            && self.whole.tenures.iter().all(|tenure| tenure.joined_at == FrameNo::START)
            && self.votes.in_doubt.is_empty()
            && self.replay.repairs.iter().all(|repair| repair.found_by() == Finder::Majority);
        let basis = if self.backers == roster.humans { Basis::Unanimous } else { Basis::Majority };
        (is_ordinary && is_majority(roster, self.backers)).then_some(basis)
    }

    /// Under `never`, the word of every seat that has a say, or of a majority.
    fn without_referee(&self) -> Option<Basis> {
        let is_unanimous = match self.replay.header.wire.judging_version {
            ..2 => self.is_unanimous_by_version_1(),
            _ => self.is_unanimous(),
        };
        if is_unanimous {
            return Some(Basis::Unanimous);
        }
        is_majority(&self.replay.roster_at(self.claim.frame), self.backers)
            .then_some(Basis::Majority)
    }

    /// A seat that surrendered or was kicked has no say. Nor has one that forfeited by absence, unless it claimed
    /// or played on past this ending: it may be the honest one, and have left for that reason.
    fn is_unanimous(&self) -> bool {
        let later_hashes = self.replay.hashes.iter().filter(|it| it.frame > self.claim.frame);
        let played_on = later_hashes.fold(SeatSet::EMPTY, |seats, report| seats | report.seats);
        let electorate =
            (self.unforfeited_or_claiming() | played_on) - self.whole.surrendered_or_kicked();
        (electorate & self.seated_in_time()) - self.backers == SeatSet::EMPTY
    }

    /// One side's word counted only if it had no opponent, or for the frame of a forfeit.
    fn is_unanimous_by_version_1(&self) -> bool {
        let roster = &self.replay.header.roster;
        let is_credible = roster.teams_among(self.backers) >= 2
            || roster.teams_among(roster.humans) < 2
            || (roster.team_count() == 2 && self.timeline.end.is_some());
        self.backers == self.unforfeited_or_claiming() && is_credible
    }

    fn unforfeited_or_claiming(&self) -> SeatSet {
        let is_by_last_player = |claim: &&Claim| {
            self.whole.tenure_of(claim.seat).is_some_and(|it| it.joined_at <= claim.frame)
        };
        let claims = self.replay.claims.iter().filter(is_by_last_player);
        self.replay.playing_after(self.whole.last) | claims.map(|claim| claim.seat).collect()
    }

    /// The seats whose last players had joined by the claimed ending.
    fn seated_in_time(&self) -> SeatSet {
        let is_in_time = |&seat: &Seat| {
            self.whole.tenure_of(seat).is_some_and(|it| it.joined_at <= self.claim.frame)
        };
        self.replay.header.roster.humans.iter().filter(is_in_time).collect()
    }

    fn conclude(&self, basis: Basis) -> MatchResult {
        let builder = ResultBuilder::new(self.replay, &self.timeline, Some(self.claim.hash));
        let right = self.backers - self.votes.in_doubt;
        builder.conclude(basis, Some(&self.claim.outcome), |it| match self.diverged_at(it) {
            Some(frame) => (SyncState::Diverged, Some(frame)),
            None if it.replaced_at.is_none() && right.contains(it.seat) => (SyncState::Ok, None),
            None => (SyncState::Unknown, None),
        })
    }

    /// Where a player was outvoted, claimed another ending, or played on past this one.
    fn diverged_at(&self, tenure: &Tenure) -> Option<FrameNo> {
        let (replay, last, seat) = (self.replay, self.claim.frame, tenure.seat);
        let claims = replay.claims.iter().filter(|claim| claim.seat == seat);
        let other_claims = claims.filter(|claim| !claim.agrees_with(self.claim));
        let hashes = replay.hashes.iter().filter(|report| report.seats.contains(seat));
        let outvoted = self.votes.outvoted_at.iter().filter(|&&(loser, _)| loser == seat);
        (other_claims.map(|claim| claim.frame))
            .chain(hashes.map(|report| report.frame).filter(|&frame| frame > last))
            .chain(outvoted.map(|&(_, frame)| frame))
            .filter(|frame| tenure.frames().contains(frame))
            .min()
            .map(|frame| frame.min(last))
    }
}

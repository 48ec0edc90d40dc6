//! Holds what the seats said against each other, for the policies that may do without the referee.

use std::collections::BTreeMap;

use tickwarden_proto::replay::{Claim, Replay};
use tickwarden_proto::{FrameNo, Roster, Seat, SeatSet, StateHash};

/// More than half of the human seats, from both of two teams. Seats that are silent, gone or have
/// lost their say count against it. With more teams, two could gang up on the rest.
pub(crate) fn is_majority(roster: &Roster, seats: SeatSet) -> bool {
    roster.team_count() == 2
        && roster.teams_among(seats) == 2
        && seats.len() * 2 > roster.humans.len()
}

/// The seats that a majority of `voters` contradicts, if one of these groups holds a majority. The
/// seats of a group reported the same hash for one frame.
pub fn outvoted(roster: &Roster, voters: SeatSet, groups: &[SeatSet]) -> Option<SeatSet> {
    let majority = groups.iter().find(|&&group| is_majority(roster, group & voters))?;
    Some(groups.iter().fold(SeatSet::EMPTY, |all, &group| all | group) - *majority)
}

/// The claim that the most seats made, and those seats.
pub(crate) fn leading<'a>(
    claims: impl Iterator<Item = &'a Claim> + Clone,
) -> Option<(&'a Claim, SeatSet)> {
    let backers = |claim: &Claim| -> SeatSet {
        claims.clone().filter(|other| other.agrees_with(claim)).map(|other| other.seat).collect()
    };
    claims.clone().map(|claim| (claim, backers(claim))).max_by_key(|(_, seats)| seats.len())
}

/// What came of the splits in a replay's hashes.
#[derive(Default)]
pub(crate) struct Votes {
    /// The frame on which each player was first outvoted.
    pub(crate) outvoted_at: Vec<(Seat, FrameNo)>,
    /// The human seats whose last players never were.
    pub(crate) voters: SeatSet,
    /// The voters in splits that no majority settled.
    pub(crate) in_doubt: SeatSet,
}

impl Votes {
    pub(crate) fn count(replay: &Replay) -> Self {
        let mut frames: BTreeMap<FrameNo, BTreeMap<StateHash, SeatSet>> = BTreeMap::new();
        for report in &replay.hashes {
            *frames.entry(report.frame).or_default().entry(report.hash).or_default() |=
                report.seats;
        }
        let mut votes = Self { voters: replay.header.roster.humans, ..Self::default() };
        let mut joins = replay.tenures.iter().peekable();
        for (frame, groups) in frames.into_iter().filter(|(_, groups)| groups.len() > 1) {
            while let Some(tenure) = joins.next_if(|tenure| tenure.joined_at <= frame) {
                votes.start_afresh(tenure.seat);
            }
            let groups: Vec<SeatSet> = groups.into_values().collect();
            if let Some(losers) = outvoted(&replay.roster_at(frame), votes.voters, &groups) {
                votes.outvoted_at.extend((losers & votes.voters).iter().map(|seat| (seat, frame)));
                votes.voters = votes.voters - losers;
                continue;
            }
            let sides = groups.iter().map(|&group| group & votes.voters);
            let sides: Vec<SeatSet> = sides.filter(|side| !side.is_empty()).collect();
            if sides.len() > 1 {
                sides.into_iter().for_each(|side| votes.in_doubt |= side);
            }
        }
        joins.for_each(|tenure| votes.start_afresh(tenure.seat));
        votes
    }

    /// The seat has a new player, against whom nothing is held.
    fn start_afresh(&mut self, seat: Seat) {
        self.voters |= SeatSet::of(seat);
        self.in_doubt = self.in_doubt - SeatSet::of(seat);
    }
}

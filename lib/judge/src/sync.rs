//! Holds what the seats said against what the referee found.

use std::collections::BTreeMap;

use tickwarden_proto::replay::{Replay, Tenure};
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::{FrameNo, SeatSet, StateHash, wire};

use crate::SyncState;
use crate::result_builder::Sync;

pub(crate) fn ending_of(verdict: &wire::Verdict) -> Option<&wire::Outcome> {
    if let Some(Stop::Ending(ending)) = &verdict.stop { Some(ending) } else { None }
}

pub(crate) struct Comparison {
    /// The referee's hash of the last frame that it ran.
    pub(crate) final_hash: Option<StateHash>,
    /// Seats that shared a hash which is not the referee's.
    wrong_hashes: BTreeMap<(FrameNo, StateHash), SeatSet>,
    /// Seats that were wrong about whether, when or how the game ended, by the frame that they spoke of.
    wrong_endings: Vec<(FrameNo, SeatSet)>,
    right_at_the_end: SeatSet,
    last: FrameNo,
}

impl Comparison {
    pub(crate) fn new(replay: &Replay, verdict: &wire::Verdict) -> Self {
        let (last, ending) = (FrameNo(verdict.last_frame), ending_of(verdict));
        let truth: BTreeMap<_, _> = (verdict.hashes.iter())
            .filter_map(|at| Some((FrameNo(at.frame), StateHash::from_slice(&at.hash)?)))
            .collect();
        let mut this = Self {
            final_hash: truth.get(&last).copied(),
            wrong_hashes: BTreeMap::new(),
            wrong_endings: Vec::new(),
            right_at_the_end: SeatSet::EMPTY,
            last,
        };
        for report in replay.all_hashes() {
            match truth.get(&report.frame) {
                Some(&hash) if hash != report.hash => {
                    *this.wrong_hashes.entry((report.frame, report.hash)).or_default() |=
                        report.seats;
                }
                Some(_) if report.frame == last => this.right_at_the_end |= report.seats,
                // A client stops at its game's ending, so this one's game missed it.
                None if report.frame > last && ending.is_some() => {
                    this.wrong_endings.push((report.frame, report.seats));
                }
                _ => {}
            }
        }
        for claim in replay.claims.iter().filter(|claim| claim.frame <= last) {
            if claim.frame < last || Some(&claim.outcome) != ending {
                this.wrong_endings.push((claim.frame, SeatSet::of(claim.seat)));
            }
        }
        if replay.header.rules.is_streamed {
            // Its seats ran nothing that could go wrong: they were sent the battle server's game.
            this.right_at_the_end = replay.playing_after(last);
            let is_wrong = |it: &&wire::Claim| (it.frame, it.outcome.as_ref()) != (last.0, ending);
            let wrong = replay.server_ending.iter().filter(is_wrong);
            this.wrong_endings.extend(wrong.map(|it| (FrameNo(it.frame), SeatSet::EMPTY)));
        }
        this
    }

    /// Whether, at some frame, every seat still playing, from two teams or more, had one hash and
    /// the referee another. Opponents have no reason to lie together, so the build is suspect. So it is if the
    /// battle server's run of a streamed match was not the referee's.
    pub(crate) fn blames_the_build(&self, replay: &Replay) -> bool {
        if replay.header.rules.is_streamed {
            return !(self.wrong_hashes.is_empty() && self.wrong_endings.is_empty());
        }
        self.wrong_hashes.iter().any(|(&(frame, _), seats)| {
            let playing = replay.playing_after(frame);
            seats.covers(playing) && replay.header.roster.teams_among(playing) >= 2
        })
    }

    /// Every frame about which this player was wrong.
    pub(crate) fn wrong_frames(&self, tenure: &Tenure) -> impl Iterator<Item = FrameNo> {
        let hashes = self.wrong_hashes.iter().map(|(&(frame, _), &seats)| (frame, seats));
        let wrong = hashes.chain(self.wrong_endings.iter().copied());
        let own = wrong.filter(|(frame, seats)| {
            seats.contains(tenure.seat) && tenure.frames().contains(frame)
        });
        own.map(|(frame, _)| frame.min(self.last))
    }

    pub(crate) fn of(&self, tenure: &Tenure) -> Sync {
        let saw_the_end = tenure.frames().contains(&self.last);
        match self.wrong_frames(tenure).min() {
            Some(frame) => (SyncState::Diverged, Some(frame)),
            None if saw_the_end && self.right_at_the_end.contains(tenure.seat) => {
                (SyncState::Ok, None)
            }
            None => (SyncState::Unknown, None),
        }
    }
}

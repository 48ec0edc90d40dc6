//! Which seats have lost their server. A client of release 0.1 does not check in, so only its asking
//! shows that it is not still playing there.

use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::{ASK_LIFETIME, ASK_PERSISTENCE};
use tickwarden_proto::{Roster, Seat, SeatSet};

/// The seats that ask for a new route. Times are in milliseconds, from any origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailoverVote(Vec<Ask>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Ask {
    seat: u8,
    /// When it last asked, to within [`ASK_PERSISTENCE`].
    at: u64,
    has_persisted: bool,
}

impl Ask {
    fn age(self, now: u64) -> u128 {
        now.saturating_sub(self.at).into()
    }

    fn is_alive(self, now: u64) -> bool {
        self.age(now) < ASK_LIFETIME.as_millis()
    }
}

impl FailoverVote {
    /// Notes that this seat asks. Returns whether that has changed anything.
    pub fn ask(&mut self, Seat(seat): Seat, now: u64) -> bool {
        let last = self.0.iter().copied().find(|ask| ask.seat == seat && ask.is_alive(now));
        let is_news = last.is_none_or(|ask| ask.age(now) >= ASK_PERSISTENCE.as_millis());
        if is_news {
            self.withdraw(Seat(seat));
            self.0.push(Ask { seat, at: now, has_persisted: last.is_some() });
        }
        is_news
    }

    /// Forgets that this seat has asked.
    pub fn withdraw(&mut self, Seat(seat): Seat) {
        self.0.retain(|ask| ask.seat != seat);
    }

    /// The seats that have been asking for a while.
    pub fn asking(&self, now: u64) -> SeatSet {
        let asks = self.0.iter().filter(|ask| ask.has_persisted && ask.is_alive(now));
        asks.map(|ask| Seat(ask.seat)).collect()
    }

    /// Whether more than half of the seats that are still playing ask, from two teams if there are.
    pub fn is_carried(&self, roster: &Roster, forfeited: SeatSet, now: u64) -> bool {
        let playing = roster.humans - forfeited;
        let asking = self.asking(now) & playing;
        asking.len() * 2 > playing.len()
            && roster.teams_among(asking) >= roster.teams_among(playing).min(2)
    }
}

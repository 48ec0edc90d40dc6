//! The lobby's records. Each listing follows from a record, and is written with it.

use tickwarden_api::lobby::{Mode, Standing};

use super::Place;
use super::listing::place;
use crate::record::{Account, Booking, BookingStage, Party, Perishable, UnixMs};
use crate::store::transaction::from_json;
use crate::store::{Result, Transaction};

/// The ways in which bookings are found.
#[derive(Clone, Copy)]
pub(crate) enum Bookings<'a> {
    /// By when they are due.
    Wanted,
    /// Placed and not yet settled, newest first.
    Live,
    /// Newest first.
    OfPlayer(&'a str),
}

impl Bookings<'_> {
    fn prefix(self) -> String {
        match self {
            Self::Wanted => "lobby/wanted/".into(),
            Self::Live => "lobby/live/".into(),
            Self::OfPlayer(player) => format!("lobby/history/{player}/"),
        }
    }
}

fn booking_keys(booking: &Booking) -> Vec<String> {
    let key = |listing: Bookings<'_>, order| {
        format!("{}{}", listing.prefix(), Place { order, id: booking.id.clone() })
    };
    let newest_first = !booking.created_at.0;
    let history = booking.entrants().map(|(_, it)| key(Bookings::OfPlayer(&it.id), newest_first));
    match booking.stage {
        BookingStage::Wanted { due_at, .. } => vec![key(Bookings::Wanted, due_at.0)],
        BookingStage::Placed => history.chain([key(Bookings::Live, newest_first)]).collect(),
        BookingStage::Settled => history.collect(),
    }
}

/// A player is ranked in each mode that it has had a rated match in.
fn rank_keys(account: &Account) -> Vec<String> {
    let key = |mode: Mode| {
        let Standing { rating, wins, losses, draws } = account.skills[mode].standing;
        let best_first = Place { order: i32::MAX.abs_diff(rating).into(), id: account.id.clone() };
        ([wins, losses, draws] != [0; 3]).then(|| format!("lobby/rank/{mode}/{best_first}"))
    };
    Mode::ALL.into_iter().filter_map(key).collect()
}

fn queue_key(party: &Party) -> Option<String> {
    let place = |since: UnixMs| Place { order: since.0, id: party.code.clone() };
    party.queued.map(|queued| format!("lobby/queue/{}/{}", queued.mode, place(queued.since)))
}

impl Transaction<'_> {
    pub(crate) fn account(&self, id: &str) -> Result<Option<Account>> {
        self.get_json(&format!("lobby/account/{id}"))
    }

    pub(crate) fn save_account(&mut self, account: &Account) -> Result<()> {
        let old = self.account(&account.id)?.as_ref().map(rank_keys).unwrap_or_default();
        self.relist(old, rank_keys(account));
        self.put_json(format!("lobby/account/{}", account.id), account);
        Ok(())
    }

    pub(crate) fn remove_account(&mut self, account: &Account) {
        self.erase(rank_keys(account).into_iter().chain([format!("lobby/account/{}", account.id)]));
    }

    pub(crate) fn best(&self, mode: Mode, most: usize) -> Result<Vec<Account>> {
        let ranks = self.page(&format!("lobby/rank/{mode}/"), "", most)?;
        let key = |(rank, _): &(String, _)| Ok(format!("lobby/account/{}", place(rank)?.id));
        let keys: Vec<_> = ranks.iter().map(key).collect::<Result<_>>()?;
        self.fetch(keys.iter().cloned())?;
        keys.iter().filter_map(|key| self.get_json(key).transpose()).collect()
    }

    pub(crate) fn party(&self, code: &str) -> Result<Option<Party>> {
        self.get_json(&format!("lobby/party/{code}"))
    }

    /// A queue holds copies of its parties, so that one scan gives all that pairing needs.
    pub(crate) fn save_party(&mut self, party: &Party) -> Result<()> {
        self.remove_party(&party.code)?;
        let keys = queue_key(party).into_iter().chain([format!("lobby/party/{}", party.code)]);
        keys.for_each(|key| self.put_json(key, party));
        Ok(())
    }

    pub(crate) fn remove_party(&mut self, code: &str) -> Result<()> {
        let place = self.party(code)?.as_ref().and_then(queue_key);
        self.erase(place.into_iter().chain([format!("lobby/party/{code}")]));
        Ok(())
    }

    /// Those that have waited longest. One may have changed since, so callers check.
    pub(crate) fn queue(&self, mode: Mode, most: usize) -> Result<Vec<Party>> {
        let page = self.page(&format!("lobby/queue/{mode}/"), "", most)?;
        page.into_iter().map(|(_, party)| from_json(party)).collect()
    }

    pub(crate) fn booking(&self, id: &str) -> Result<Option<Booking>> {
        self.get_json(&format!("lobby/booking/{id}"))
    }

    pub(crate) fn save_booking(&mut self, booking: &Booking) -> Result<()> {
        let old = self.booking(&booking.id)?;
        self.is_news |= old.is_none();
        self.relist(old.as_ref().map(booking_keys).unwrap_or_default(), booking_keys(booking));
        self.put_json(format!("lobby/booking/{}", booking.id), booking);
        Ok(())
    }

    pub(crate) fn remove_booking(&mut self, booking: &Booking) {
        self.erase(booking_keys(booking));
        self.erase([format!("lobby/booking/{}", booking.id)]);
    }

    pub(crate) fn bookings(
        &self,
        listing: Bookings<'_>,
        after: Option<&Place>,
        size: usize,
    ) -> Result<Vec<Place>> {
        let after = after.map(Place::to_string).unwrap_or_default();
        self.page(&listing.prefix(), &after, size)?.iter().map(|(key, _)| place(key)).collect()
    }

    /// The lobby's webhook: if it booked this match, it is to look at it again. Each `what` differs
    /// from the last, so that news which comes while the old is being taken is not lost.
    pub(crate) fn tell_lobby(&mut self, match_id: &str, what: impl ToString) -> Result<()> {
        if match_id.starts_with(Booking::ID_PREFIX) && self.booking(match_id)?.is_some() {
            self.put(format!("lobby/news/{match_id}"), what.to_string());
            self.is_news = true;
        }
        Ok(())
    }

    /// The matches that the lobby has been told of.
    pub(crate) fn lobby_news(&self, most: usize) -> Result<Vec<String>> {
        Ok(self.page("lobby/news/", "", most)?.into_iter().map(|(id, _)| id).collect())
    }

    /// Returns false if another center has taken it.
    pub(crate) fn take_lobby_news(&mut self, match_id: &str) -> Result<bool> {
        self.take(format!("lobby/news/{match_id}"))
    }

    /// Has `thing` looked at again at `time`.
    pub(crate) fn remind(&mut self, time: UnixMs, thing: &Perishable) {
        let (Perishable::Guest(id) | Perishable::Party(id)) = thing;
        self.put_json(format!("lobby/due/{}", Place { order: time.0, id: id.clone() }), thing);
    }

    pub(crate) fn reminders(&self, now: UnixMs, most: usize) -> Result<Vec<(Place, Perishable)>> {
        let page = self.page("lobby/due/", "", most)?.into_iter();
        let mut all: Vec<(Place, _)> = page
            .map(|(key, thing)| Ok((place(&key)?, from_json(thing)?)))
            .collect::<Result<_>>()?;
        all.retain(|(place, _)| place.order <= now.0);
        Ok(all)
    }

    /// Returns false if another center has taken it.
    pub(crate) fn take_reminder(&mut self, place: &Place) -> Result<bool> {
        self.take(format!("lobby/due/{place}"))
    }

    fn take(&mut self, key: String) -> Result<bool> {
        let is_there = self.get(&key)?.is_some();
        self.erase(is_there.then_some(key));
        Ok(is_there)
    }
}

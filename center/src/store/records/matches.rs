//! Matches, and their listings.

use tickwarden_proto::wire;

use super::listing::{WASM, jobs_prefix, place};
use super::{Listing, Place};
use crate::record::Purpose;
use crate::record::{Match, UnixMs};
use crate::store::table::PAST_ALL;
use crate::store::transaction::flatten;
use crate::store::{Result, StoreError, Transaction};

const PAGE: usize = 64;

fn match_key(id: &str) -> String {
    format!("match/{id}")
}

fn offer_key(id: &str) -> String {
    format!("offer/{id}")
}

impl Transaction<'_> {
    pub(crate) fn find(&self, id: &str) -> Result<Option<Match>> {
        self.get_json(&match_key(id))
    }

    /// Has these matches at hand, with one call to the table.
    pub(crate) fn fetch_matches<'i>(&self, ids: impl Iterator<Item = &'i str>) -> Result<()> {
        self.fetch(ids.map(match_key))
    }

    pub(crate) fn fetch_offers<'i>(&self, ids: impl Iterator<Item = &'i str>) -> Result<()> {
        self.fetch(ids.map(offer_key))
    }

    /// One page of a listing, without reading the matches.
    pub(crate) fn places(
        &self,
        listing: Listing<'_>,
        after: Option<&Place>,
        size: usize,
    ) -> Result<Vec<Place>> {
        let after = after.map(Place::to_string).unwrap_or_default();
        self.page(&listing.prefix(), &after, size)?.iter().map(|(key, _)| place(key)).collect()
    }

    /// The programs for which [`Listing::Jobs`] has any. Nothing stands for WebAssembly.
    pub(crate) fn job_queues(&self, purpose: Purpose) -> Result<Vec<Option<String>>> {
        let (prefix, mut after, mut queues) = (jobs_prefix(purpose), String::new(), Vec::new());
        while let Some((key, _)) = self.page(&prefix, &after, 1)?.pop() {
            let program = key.split_once('/').map_or(&key[..], |(program, _)| program);
            queues.push((program != WASM).then(|| program.to_owned()));
            after = format!("{program}/{PAST_ALL}");
        }
        Ok(queues)
    }

    /// The matches of a listing. One may have changed since it was listed, so callers check.
    pub(crate) fn listed(&self, listing: Listing<'_>) -> impl Iterator<Item = Result<Match>> {
        let pages = self.pages(listing.prefix(), PAGE).map(|page| {
            let ids: Vec<_> =
                page?.iter().map(|(key, _)| Ok(place(key)?.id)).collect::<Result<_>>()?;
            self.fetch_matches(ids.iter().map(String::as_str)).map(|()| ids)
        });
        pages.flat_map(flatten).filter_map(|id| id.and_then(|id| self.find(&id)).transpose())
    }

    pub(crate) fn save(&mut self, record: &Match) -> Result<()> {
        let before = self.find(&record.id)?;
        let (old, mut new) =
            (before.as_ref().map(Listing::keys_of).unwrap_or_default(), Listing::keys_of(record));
        if record.is_placed() && !before.is_some_and(|before| before.is_placed()) {
            new.extend(self.player_keys(record)?);
        }
        self.is_news |= old != new;
        self.relist(old, new);
        self.put_json(match_key(&record.id), record);
        Ok(())
    }

    fn player_keys(&self, record: &Match) -> Result<Vec<String>> {
        let players = self.header(&record.id)?.players;
        let named = players.iter().filter(|player| !player.is_empty());
        Ok(named.map(|player| Listing::OfPlayer(player).key(record)).collect())
    }

    /// Removes a match that has no room, with all that belongs to it. Its replays go at `time`.
    pub(crate) fn remove(&mut self, record: &Match, time: UnixMs) -> Result<()> {
        self.remove_frames(record, time);
        self.remove_explanations(&record.id);
        self.remove_webhooks(&record.id)?;
        self.tell_lobby(&record.id, "removed")?;
        self.erase(self.player_keys(record)?.into_iter().chain(Listing::keys_of(record)));
        self.erase([match_key(&record.id), offer_key(&record.id)]);
        Ok(())
    }

    pub(crate) fn offer(&self, id: &str) -> Result<wire::Offer> {
        self.get_wire(&offer_key(id))?.ok_or(StoreError::Vanished)
    }

    pub(crate) fn header(&self, id: &str) -> Result<wire::Header> {
        Ok(self.offer(id)?.header.unwrap_or_default())
    }

    pub(crate) fn save_offer(&mut self, id: &str, offer: &wire::Offer) {
        self.put_wire(offer_key(id), offer);
    }
}

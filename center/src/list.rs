//! Finds matches by player, state and time.

use tickwarden_api::{Invalid, MatchPage, MatchQuery};

use crate::StoreError;
use crate::error::{Error, Result};
use crate::record::UnixMs;
use crate::store::{Listing, Place, Transaction};
use crate::view::{self, Tickets};

const DEFAULT_LIMIT: u32 = 50;

/// A page costs the same however many matches there are. For that, one with both a player and a
/// state looks at only a page's worth of that player's matches.
pub(crate) fn page(store: &Transaction<'_>, query: &MatchQuery) -> Result<MatchPage> {
    let listing = match (&query.player, query.state) {
        (Some(player), _) => Listing::OfPlayer(player),
        (None, state) => state.map_or(Listing::All, Listing::InState),
    };
    let cursor = query.cursor.as_deref().map(str::parse::<Place>).transpose();
    let cursor = cursor.map_err(|()| Invalid::at("cursor", "must be a page's `next_cursor`"))?;
    let start =
        query.before_unix_ms.map(|before| Place::newest_first(UnixMs(before.saturating_sub(1))));
    let start = cursor.into_iter().chain(start).max();
    let limit = query.limit.unwrap_or(DEFAULT_LIMIT) as usize;

    let mut places = store.places(listing, start.as_ref(), limit + 1)?;
    let last = Place::newest_first(UnixMs(query.from_unix_ms.unwrap_or(0)));
    places.retain(|place| place.order <= last.order);
    let next_cursor = (places.len() > limit).then(|| places[limit - 1].to_string());
    let ids = || places.iter().take(limit).map(|place| &place.id[..]);
    store.fetch_matches(ids()).and_then(|()| store.fetch_offers(ids()))?;

    let mut matches = Vec::new();
    for id in ids() {
        match view::find_placed(store, id)
            .and_then(|record| view::of(store, &record, Tickets::Hidden))
        {
            Ok(view) if query.state.is_none_or(|state| state == view.state) => matches.push(view),
            Ok(_) | Err(Error::NotFound(_) | Error::Store(StoreError::Vanished)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(MatchPage { matches, next_cursor })
}

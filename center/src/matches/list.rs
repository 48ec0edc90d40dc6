//! Finds matches by player, state and time.

use std::cmp::Reverse;

use tickwarden_api::{MatchPage, MatchQuery, MatchView};
use tickwarden_service::{Error, Result, position_of};
use tickwarden_store::{Position, Scan, Transaction, UnixMs};

use super::driver::Loaded;
use super::record::{IN_STATE, Match, NEWEST, OF_PLAYER, SeatRow, state_name};
use super::view::{self, Tickets};

const DEFAULT_LIMIT: u32 = 50;

/// A page costs the same however many matches there are. For that, one with both a player and a
/// state looks at only a page's worth of that player's matches.
pub(crate) fn page(tx: &Transaction<'_>, query: &MatchQuery) -> Result<MatchPage> {
    let cursor = position_of(query.cursor.as_deref())?;
    let before = |ms| Position { order: UnixMs(ms).order() - 1, id: String::new() };
    let starts = cursor.into_iter().chain(query.before_unix_ms.map(before));
    let start = starts.max_by_key(|start| (Reverse(start.order), start.id.clone()));
    let limit = query.limit.unwrap_or(DEFAULT_LIMIT) as usize;
    let (found, next) = match &query.player {
        Some(player) => of_player(tx, player, start, limit)?,
        None => {
            let scan = match query.state {
                Some(state) => Scan::<Match>::by(&IN_STATE, state_name(state), limit),
                None => Scan::by(&NEWEST, "", limit),
            };
            let page = tx.page(&scan.after(start))?;
            (page.records.into_iter().map(|it| (it.id, it.created_at)).collect(), page.next)
        }
    };
    let from = UnixMs(query.from_unix_ms.unwrap_or(0));
    let ids: Vec<_> = found.iter().filter(|(_, at)| *at >= from).map(|(id, _)| &id[..]).collect();
    let mut matches = views(tx, &ids, Tickets::Hidden)?;
    matches.retain(|view| query.state.is_none_or(|state| state == view.state));
    let next = next.filter(|next| next.order >= from.order());
    Ok(MatchPage { matches, next_cursor: next.as_ref().map(Position::cursor) })
}

type Found = (Vec<(String, UnixMs)>, Option<Position>);

/// A cursor names a match, and a seat's id is that with a slash and a number.
fn of_player(
    tx: &Transaction<'_>,
    player: &str,
    start: Option<Position>,
    limit: usize,
) -> Result<Found> {
    let past_its_seats = |it: Position| match it.id.is_empty() {
        true => it,
        false => Position { id: format!("{}/~", it.id), ..it },
    };
    let page =
        tx.page(&Scan::<SeatRow>::by(&OF_PLAYER, player, limit).after(start.map(past_its_seats)))?;
    let of_match = |it: Position| Position { id: it.id.split('/').take(1).collect(), ..it };
    let found = page.records.into_iter().map(|seat| (seat.match_id, seat.created_at));
    Ok((found.collect(), page.next.map(of_match)))
}

/// The views of these matches, less any that are gone or damaged.
pub(crate) fn views(
    tx: &Transaction<'_>,
    ids: &[&str],
    tickets: Tickets,
) -> Result<Vec<MatchView>> {
    tx.prefetch(Loaded::queries(ids.iter().copied()))?;
    let view =
        |id: &&str| match Loaded::find_placed(tx, id).and_then(|it| view::of(tx, &it, tickets)) {
            Err(error @ Error::Store(_)) if error.is_temporary() => Some(Err(error)),
            found => found.ok().map(Ok),
        };
    ids.iter().filter_map(view).collect()
}

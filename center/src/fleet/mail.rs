//! What waits for a battle server to hear it: offers of rooms, the referee's rulings, and orders. A
//! later one of a kind replaces any for that match which the server has yet to hear.

use tickwarden_proto::limits::{BATCH_TARGET_BYTES, MAX_OFFERS_PER_POLL};
use tickwarden_proto::{Epoch, Message, wire};
use tickwarden_service::{Poll, Result};
use tickwarden_store::{Query, Scan, Transaction, UnixMs};

use super::moves;
use crate::archive::results;
use crate::core::Core;
use crate::matches::{self, Event, Loaded, Match};
use crate::messages::{self, Kept, Kind, OfferMail, OrdersMail, RulingMail, id_under};

/// Each may bring a snapshot of megabytes.
const RULINGS_PER_POLL: usize = 8;
/// Of rulings, and of offers with their logs. With one more of those and the orders, that is under the limit of a reply.
const BYTES_PER_POLL: usize = 2 * BATCH_TARGET_BYTES;

/// The topic on which a server's poll hears that it has mail.
pub(crate) fn topic(server_id: &str) -> String {
    format!("server/{server_id}")
}

pub(crate) fn post<K: Kind>(
    tx: &mut Transaction<'_>,
    server_id: &str,
    match_id: &str,
    mail: K::Message,
) {
    messages::put::<K>(tx, &id_under(server_id, match_id), mail);
    tx.announce(&topic(server_id));
}

/// Waits on the server's topic for as much of its mail as one reply should hold.
pub(crate) fn waiting(tx: &Transaction<'_>, server_id: &str) -> Result<Poll<wire::Offers>> {
    let prefix = id_under(server_id, "");
    let offers = Scan::<Kept<OfferMail>>::prefixed(&prefix, MAX_OFFERS_PER_POLL);
    let rulings = Scan::<Kept<RulingMail>>::prefixed(&prefix, RULINGS_PER_POLL);
    let orders = Scan::<Kept<OrdersMail>>::prefixed(&prefix, MAX_OFFERS_PER_POLL);
    tx.prefetch([offers.query(), rulings.query(), orders.query()])?;
    let with_log = |offer: &wire::Offer| 2 * offer.encoded_len() + moves::attached_bytes(offer);
    let rulings = some_of(tx, &rulings, BATCH_TARGET_BYTES / 2, Message::encoded_len)?;
    let left = BYTES_PER_POLL.saturating_sub(rulings.iter().map(Message::encoded_len).sum());
    let mut mail = wire::Offers {
        offers: some_of(tx, &offers, left, with_log)?,
        rulings,
        orders: some_of(tx, &orders, BATCH_TARGET_BYTES, Message::encoded_len)?,
    };
    moves::attach_logs(tx, &mut mail.offers)?;
    Ok(if mail == wire::Offers::default() { Poll::Pending(None) } else { Poll::Ready(mail) })
}

fn some_of<K: Kind>(
    tx: &Transaction<'_>,
    scan: &Scan<Kept<K>>,
    most_bytes: usize,
    size: impl Fn(&K::Message) -> usize,
) -> Result<Vec<K::Message>> {
    let (all, mut bytes) = (tx.scan(scan)?.into_iter().map(|kept| kept.message), 0);
    let fits = |mail: &K::Message| {
        let before = bytes;
        bytes += size(mail);
        before < most_bytes
    };
    Ok(all.take_while(fits).collect())
}

/// Takes what a server says of the mail that its last poll brought, and returns whether this poll may
/// wait for more. One that answers offers may not: if it failed meanwhile, its answers would come again,
/// and a store that had gone back would take them for late.
pub(crate) fn take_answers(core: &Core, now: UnixMs, poll: &wire::OfferPoll) -> Result<bool> {
    let wire::OfferPoll { server_id, answers, rulings_heard, orders_heard } = poll;
    if answers.is_empty() && rulings_heard.is_empty() && orders_heard.is_empty() {
        return Ok(true);
    }
    let id = |heard: &wire::Heard| id_under(server_id, &heard.match_id);
    core.store.write(|tx| {
        let heard = [
            Query::ids::<Kept<RulingMail>>(rulings_heard.iter().map(id)),
            Query::ids::<Kept<OrdersMail>>(orders_heard.iter().map(id)),
        ];
        let missing = orders_heard.iter().filter(|it| it.is_missing).map(|it| &it.match_id[..]);
        let matches = Loaded::queries(answers.iter().map(|it| &it.match_id[..]).chain(missing));
        tx.prefetch(heard.into_iter().chain(matches))?;
        for heard in rulings_heard {
            if messages::get::<RulingMail>(tx, &id(heard))?
                .is_some_and(|it| it.question == heard.number)
            {
                tx.delete::<Kept<RulingMail>>(&id(heard));
            }
        }
        for heard in orders_heard {
            let orders = messages::get::<OrdersMail>(tx, &id(heard))?;
            let Some(orders) = orders.filter(|it| it.serial == heard.number) else { continue };
            tx.delete::<Kept<OrdersMail>>(&id(heard));
            tx.announce(&matches::topic(&heard.match_id));
            if heard.is_missing {
                take_missing(core, tx, now, server_id, &orders)?;
            }
        }
        let moving = answers.iter().map(|it| tx.get_if_readable::<Match>(&it.match_id));
        let moving = moving
            .filter_map(std::result::Result::transpose)
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let rooms = || moving.iter().filter_map(|it| Some((it.room()?, &it.room_id.0)));
        let writers = Query::log_writers(rooms().map(|(room, _)| &room.play.server_id));
        tx.prefetch([writers, Query::logs(rooms().map(|(_, log)| log))])?;
        let mut late = Vec::new();
        for answer in answers {
            let found = Loaded::find_if_readable(tx, &answer.match_id)?;
            let found = found.filter(|found| found.record.is_room(&answer.room_id));
            match found {
                Some(mut it) if it.record.offered_to() == Some((server_id, answer.epoch)) => {
                    let address =
                        Some(answer.address.clone()).filter(|address| !address.is_empty());
                    it.apply(core, tx, now, address.map_or(Event::Declined, Event::Accepted))?;
                }
                // A poll whose reply was lost brings the same answers again.
                Some(it)
                    if it
                        .record
                        .play()
                        .is_some_and(|it| it.server_id == *server_id || !it.moves.is_empty()) => {}
                _ => late.push(answer),
            }
        }
        take_late_answers(tx, server_id, &late).map(|()| answers.is_empty())
    })
}

/// The server has no room for these orders. If the store says that it has, the store has gone back
/// past that room's end, and no more chunks will come.
fn take_missing(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    server_id: &str,
    orders: &wire::Orders,
) -> Result<()> {
    let epoch = orders.route.as_ref().map(|route| route.epoch);
    let is_there = |it: &Loaded| {
        let play = it.record.room().map(|room| &room.play);
        it.record.is_room(&orders.room_id)
            && play.is_some_and(|it| it.server_id == server_id && Some(it.head.epoch) == epoch)
    };
    let found = tx.unchecked(|tx| Loaded::find_if_readable(tx, &orders.match_id))?;
    found.filter(is_there).map_or(Ok(()), |mut loaded| results::cut(core, tx, now, &mut loaded))
}

/// A server that has opened a new room for an offer which no longer stands must close it again, or
/// the room would hold its place until it gave up loading.
fn take_late_answers(
    tx: &mut Transaction<'_>,
    server_id: &str,
    late: &[&wire::OfferAnswer],
) -> Result<()> {
    let ids = || late.iter().map(|answer| id_under(server_id, &answer.match_id));
    tx.prefetch([Query::ids::<Kept<OfferMail>>(ids()), Query::ids::<Kept<OrdersMail>>(ids())])?;
    for (answer, id) in late.iter().zip(ids()) {
        let wire::OfferAnswer { match_id, room_id, address, epoch } = (*answer).clone();
        // It is still there if its match is damaged.
        let is_answered = |offer: wire::Offer| {
            let moves = offer.resumption.unwrap_or_default().moves;
            offer.room_id == room_id && Epoch::after(&moves).0 == epoch
        };
        if messages::get::<OfferMail>(tx, &id)?.is_some_and(is_answered) {
            tx.delete::<Kept<OfferMail>>(&id);
        }
        let is_open =
            epoch == 0 && !address.is_empty() && tickwarden_api::validate_id("", &match_id).is_ok();
        if is_open && !tx.has::<Kept<OrdersMail>>(&id)? {
            let orders =
                wire::Orders { match_id, room_id, is_cancelled: true, ..Default::default() };
            post::<OrdersMail>(tx, server_id, &answer.match_id, orders);
        }
    }
    Ok(())
}

/// For a server that is forgotten.
pub(super) fn remove_all(tx: &mut Transaction<'_>, server_id: &str) {
    let prefix = id_under(server_id, "");
    tx.delete_prefixed::<Kept<OfferMail>>(&prefix);
    tx.delete_prefixed::<Kept<RulingMail>>(&prefix);
    tx.delete_prefixed::<Kept<OrdersMail>>(&prefix);
}

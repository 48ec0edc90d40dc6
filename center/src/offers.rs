//! The rooms that wait for a battle server's yes or no: new ones, and those that are moving.

use tickwarden_proto::limits::MAX_OFFERS_PER_POLL;
use tickwarden_proto::wire;

use crate::error::Result;
use crate::moves;
use crate::record::Stage;
use crate::store::{Listing, Transaction};

pub(crate) fn waiting(store: &Transaction<'_>, server_id: &str) -> Result<Vec<wire::Offer>> {
    let mut offers = Vec::new();
    for record in store.listed(Listing::OfferedTo(server_id)).take(MAX_OFFERS_PER_POLL) {
        let record = record?;
        if record.offered_to() == Some(server_id) {
            let offer = store.offer(&record.id)?;
            offers.push(wire::Offer { resumption: moves::resumption(&record, &offer), ..offer });
        }
    }
    Ok(offers)
}

/// An answer that comes too late changes nothing.
pub(crate) fn take_answers(store: &mut Transaction<'_>, poll: &wire::OfferPoll) -> Result<()> {
    store.fetch_matches(poll.answers.iter().map(|answer| &answer.match_id[..]))?;
    for answer in &poll.answers {
        let found = store.find(&answer.match_id)?.filter(|record| record.is_room(&answer.room_id));
        let Some(mut record) =
            found.filter(|record| record.is_offered(&poll.server_id, answer.epoch))
        else {
            continue;
        };
        if answer.address.is_empty() {
            record.withdraw_offer();
        } else if let Some(move_offer) = record.move_offer.take() {
            moves::complete(store, &mut record, move_offer, answer.address.clone())?;
        } else {
            (record.stage, record.address) = (Stage::Loading, answer.address.clone());
            record.declined_by.clear();
            store.note_server(&record, "placed");
        }
        store.save(&record)?;
    }
    Ok(())
}

//! Converts the center's entries of format 1. Those that were indexes are left behind, since the
//! store now keeps its own.

mod matches;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwarden_api::WebhookView;
use tickwarden_store::{
    Bytes, Format1, Format1Kind, Queued, Record, Result, Schedule, Transaction, UnixMs,
};

use crate::archive::{SigningKeyRecord, Trash};
use crate::fleet::{Member, Process, Region, Server};
use crate::games::Published;
use crate::messages::{Explanations, Kept, Kind, OrdersMail, RulingMail, Snapshot, Upload};
use crate::webhooks::{Hold, MatchNews, Webhook};

type Page<'a> = &'a [(String, Bytes)];

/// Entries in one transaction.
const PAGE: usize = 256;
/// The same for those that can have a megabyte.
const LARGE_PAGE: usize = 16;

const fn kind(
    prefix: &'static str,
    page_size: usize,
    convert: fn(&mut Transaction<'_>, &Format1<'_>, Page<'_>) -> Result<()>,
) -> Format1Kind {
    Format1Kind { prefix, page_size, convert }
}

pub(crate) const KINDS: [Format1Kind; 17] = [
    kind("match/", PAGE, matches::convert),
    kind("chunk/", PAGE, matches::convert_chunks),
    kind("snapshot/", LARGE_PAGE, message::<Snapshot>),
    kind("upload/", LARGE_PAGE, message::<Upload>),
    kind("explained/", PAGE, message::<Explanations>),
    kind("ruling/", LARGE_PAGE, message::<RulingMail>),
    kind("orders/", PAGE, message::<OrdersMail>),
    kind("server/", PAGE, unchanged::<Server>),
    kind("member/", PAGE, unchanged::<Member>),
    kind("departed/", PAGE, unchanged::<Process>),
    kind("game/", PAGE, unchanged::<Published>),
    kind("key/", PAGE, unchanged::<SigningKeyRecord>),
    kind("webhook-hold", PAGE, |tx, _, page| {
        page.iter()
            .filter_map(|(_, json)| serde_json::from_slice::<Hold>(json).ok())
            .for_each(|it| tx.put(&it));
        Ok(())
    }),
    kind("webhook/", PAGE, |tx, _, page| convert(tx, page, webhook)),
    kind("region/", PAGE, |tx, _, page| {
        page.iter().for_each(|(name, _)| tx.put(&Region { name: name.clone() }));
        Ok(())
    }),
    kind("trash/", PAGE, |tx, _, page| {
        for (time, name) in page.iter().filter_map(|(key, _)| key.split_once('.')) {
            let due = UnixMs(u64::from_str_radix(time, 16).unwrap_or(0));
            tx.put(&Queued::new("", due, Trash { name: name.into(), pointer: None }));
        }
        Ok(())
    }),
    kind("lobby/news/", PAGE, |tx, _, page| {
        page.iter().for_each(|(id, _)| {
            tx.put(&Queued::new("", UnixMs(0), MatchNews { match_id: id.clone() }))
        });
        Ok(())
    }),
];

/// An entry that cannot be read stops nothing. It is kept, as a record that is set aside.
fn convert<Old: DeserializeOwned, New: Record>(
    tx: &mut Transaction<'_>,
    page: Page<'_>,
    new: fn(Old) -> New,
) -> Result<()> {
    for (id, json) in page {
        match serde_json::from_slice(json) {
            Ok(old) => tx.put(&new(old)),
            Err(_) => tx.put_damaged::<New>(id, json),
        }
    }
    Ok(())
}

fn unchanged<T: Record>(tx: &mut Transaction<'_>, _: &Format1<'_>, page: Page<'_>) -> Result<()> {
    convert(tx, page, |record: T| record)
}

fn message<K: Kind>(tx: &mut Transaction<'_>, _: &Format1<'_>, page: Page<'_>) -> Result<()> {
    for (id, bytes) in page {
        match tickwarden_proto::Message::decode(bytes.clone()) {
            Ok(message) => tx.put(&Kept::<K> { id: id.clone(), message }),
            Err(_) => tx.put_damaged::<Kept<K>>(id, bytes),
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct OldWebhook {
    view: WebhookView,
    revision: u32,
    body: String,
}

fn webhook(OldWebhook { view, revision, body }: OldWebhook) -> Queued<Webhook> {
    let WebhookView { id: message_id, kind, match_id, failures, last_error, .. } = view;
    let (queued_at, ready_at) =
        (UnixMs(view.created_unix_ms), Some(UnixMs(view.next_attempt_unix_ms)));
    Queued {
        item: Webhook { message_id, kind, match_id, revision, body, failures, last_error },
        schedule: Schedule { queued_at, ready_at, attempts: failures, ..Schedule::default() },
    }
}

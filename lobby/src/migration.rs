//! Converts the lobby's entries of format 1. Those that were indexes are left behind.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tickwarden_store::{Bytes, Format1Kind, Record, Result, Transaction, UnixMs};

use crate::records::{Account, Booking, Party, Perishable};

const PAGE: usize = 256;

/// How each kind of the lobby's entries is converted.
pub const FORMAT_1: [Format1Kind; 4] = [
    Format1Kind {
        prefix: "lobby/account/",
        page_size: PAGE,
        convert: |tx, _, page| each(tx, page, |it| it, |tx, account: Account| tx.put(&account)),
    },
    Format1Kind {
        prefix: "lobby/party/",
        page_size: PAGE,
        convert: |tx, _, page| each(tx, page, |it| it, |tx, party: Party| tx.put(&party)),
    },
    Format1Kind {
        prefix: "lobby/booking/",
        page_size: PAGE,
        convert: |tx, _, page| {
            each(tx, page, with_request_as_text, |tx, it: Booking| it.insert(tx))
        },
    },
    Format1Kind {
        prefix: "lobby/due/",
        page_size: PAGE,
        convert: |tx, _, page| {
            for (key, json) in page {
                let time = key.split_once('.').and_then(|(it, _)| u64::from_str_radix(it, 16).ok());
                let thing = serde_json::from_slice::<Perishable>(json);
                thing.iter().for_each(|thing| thing.remind(tx, UnixMs(time.unwrap_or(0))));
            }
            Ok(())
        },
    },
];

/// An entry that cannot be read stops nothing. It is kept, as a record that is set aside.
fn each<T: Record + DeserializeOwned>(
    tx: &mut Transaction<'_>,
    page: &[(String, Bytes)],
    reshape: fn(Value) -> Value,
    put: fn(&mut Transaction<'_>, T),
) -> Result<()> {
    for (id, json) in page {
        match serde_json::from_slice(json).map(reshape).and_then(serde_json::from_value) {
            Ok(record) => put(tx, record),
            Err(_) => tx.put_damaged::<T>(id, json),
        }
    }
    Ok(())
}

fn with_request_as_text(mut booking: Value) -> Value {
    if let Some(request) = booking.pointer_mut("/stage/wanted/request") {
        *request = json!(request.to_string());
    }
    booking
}

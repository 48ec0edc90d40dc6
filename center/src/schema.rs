//! Every table that a center has, the lobby's included.

use std::path::Path;

use tickwarden_store::{Copied, Format1Kind, Location, Queued, Result, Store, Stored};

use crate::archive::{ReplayFile, SigningKeyRecord, Trash};
use crate::assets::{Asset, AssetUse};
use crate::checks::{Counting, Job};
use crate::fleet::{Disowned, Member, Process, Region, Server};
use crate::games::Published;
use crate::matches::backend::EventRow;
use crate::matches::{Match, SeatRow};
use crate::messages::{
    Drawing, Explanations, Kept, OfferMail, OrdersMail, RulingMail, Setup, Snapshot, Upload,
};
use crate::migration;
use crate::webhooks::{Hold, MatchNews, Webhook};

const TABLES: [Stored; 27] = [
    Stored::of::<Match>(),
    Stored::of::<Kept<Setup>>(),
    Stored::of::<SeatRow>(),
    Stored::of::<EventRow>(),
    Stored::of::<Kept<Snapshot>>(),
    Stored::of::<Kept<Upload>>(),
    Stored::of::<Kept<Explanations>>(),
    Stored::of::<Server>(),
    Stored::of::<Disowned>(),
    Stored::of::<Member>(),
    Stored::of::<Process>(),
    Stored::of::<Region>(),
    Stored::of::<Kept<OfferMail>>(),
    Stored::of::<Kept<RulingMail>>(),
    Stored::of::<Kept<OrdersMail>>(),
    Stored::of::<Queued<Job>>(),
    Stored::of::<Queued<Counting>>(),
    Stored::of::<ReplayFile>(),
    Stored::of::<Queued<Trash>>(),
    Stored::of::<SigningKeyRecord>(),
    Stored::of::<Published>(),
    Stored::of::<Kept<Drawing>>(),
    Stored::of::<Asset>(),
    Stored::of::<AssetUse>(),
    Stored::of::<Queued<Webhook>>(),
    Stored::of::<Hold>(),
    Stored::of::<Queued<MatchNews>>(),
];

/// The lobby's tables are there even while it is off, so that any center can migrate or copy them.
fn all() -> (Vec<Stored>, Vec<Format1Kind>) {
    let tables = [&TABLES[..], &tickwarden_lobby::TABLES].concat();
    (tables, [&migration::KINDS[..], &tickwarden_lobby::FORMAT_1].concat())
}

/// Opens a store, and migrates it if it is from an earlier release.
pub(crate) fn open(location: &Location) -> Result<Store> {
    let (tables, format_1) = all();
    let store = Store::open(location, &tables)?;
    store.migrate(&format_1).map(|()| store)
}

/// Copies all that is in `folder` into a store that has never been used, telling `show` as it goes.
/// No center opens that store until this is done, and a copy that was cut short can be run again.
///
/// # Errors
/// The folder is no store or is in use, the other store has been used, or either fails.
pub fn copy(folder: &Path, to: &Location, show: impl FnMut(&Copied)) -> Result<Copied> {
    let (tables, format_1) = all();
    tickwarden_store::copy::<Match>((folder, to), (&tables, &format_1), show)
}

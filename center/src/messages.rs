//! The tables that hold protobuf messages, each as its row's attachment.

use serde::{Deserialize, Serialize};
use tickwarden_proto::{Message, wire};
use tickwarden_store::{Attachment, Bytes, Record, Result, Table, Transaction};

/// One such table.
pub(crate) trait Kind {
    const TABLE: &'static Table;
    type Message: Message + Default + Clone;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident($message:ty) in $table:literal;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $kind;

        impl Kind for $kind {
            const TABLE: &'static Table = &Table::new($table).attached(Attachment::Plain);
            type Message = $message;
        }
    )*};
}

kinds! {
    /// By match: its header, its seats' secrets and its starting hash.
    Setup(wire::Offer) in "setups";
    /// By match: the referee's last while the match runs, or if it is streamed its room's.
    Snapshot(wire::Snapshot) in "snapshots";
    /// By `MATCH/NUMBER`: a diverged client's state, until the referee has seen it.
    Upload(wire::Upload) in "uploads";
    /// By match: how those states differed from the referee's.
    Explanations(wire::Explanations) in "explanations";
    /// By a build's SHA-256: the script with which the site draws it.
    Drawing(String) in "drawings";
    /// By `SERVER/MATCH`, as are the next two, until that server has answered.
    OfferMail(wire::Offer) in "offers";
    RulingMail(wire::Ruling) in "rulings";
    OrdersMail(wire::Orders) in "orders";
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Kept<K: Kind> {
    pub(crate) id: String,
    #[serde(skip)]
    pub(crate) message: K::Message,
}

impl<K: Kind> Record for Kept<K> {
    const TABLE: &'static Table = K::TABLE;

    fn id(&self) -> String {
        self.id.clone()
    }

    fn attachment(&self) -> Bytes {
        self.message.encode_to_vec().into()
    }

    fn attach(&mut self, bytes: Bytes) -> std::result::Result<(), String> {
        self.message = Message::decode(bytes).map_err(|error| error.to_string())?;
        Ok(())
    }
}

pub(crate) fn put<K: Kind>(tx: &mut Transaction<'_>, id: &str, message: K::Message) {
    tx.put(&Kept::<K> { id: id.into(), message });
}

/// A match can go on without any of these but its setup, so one that is damaged counts as absent.
pub(crate) fn get<K: Kind>(tx: &Transaction<'_>, id: &str) -> Result<Option<K::Message>> {
    Ok(tx.get_if_readable::<Kept<K>>(id)?.map(|kept| kept.message))
}

/// The id of something that belongs to a server or to a match.
pub(crate) fn id_under(owner: &str, name: impl std::fmt::Display) -> String {
    format!("{owner}/{name}")
}

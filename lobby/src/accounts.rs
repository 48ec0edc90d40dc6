//! Players, and their sessions. A session is not stored: its MAC shows that it was made here.

use ring::hmac::{self, HMAC_SHA256};
use tickwarden_api::Invalid;
use tickwarden_api::lobby::{Mode, Player, Session, Standings};
use tickwarden_proto::limits::{MAX_NAME_CHARS, NEW_GUEST_LIFETIME, TOKEN_SESSION_LIFETIME};
use tickwarden_proto::{breaks_layout, is_invisible, sha256};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Transaction, UnixMs};

use crate::issuer::Identity;
use crate::lobby::Lobby;
use crate::ratings;
use crate::records::{Account, Perishable, Skills};

pub(crate) fn valid_name(text: &str) -> std::result::Result<String, Invalid> {
    let name = text.trim();
    if name.chars().all(is_invisible) || name.chars().count() > MAX_NAME_CHARS {
        return Err(Invalid::at("name", format!("must be 1 to {MAX_NAME_CHARS} characters")));
    }
    if name.contains(breaks_layout) {
        return Err(Invalid::at("name", "must be one line, with no control characters"));
    }
    Ok(name.into())
}

fn new_account(id: String, name: String, now: UnixMs, secret: [u8; 32]) -> Account {
    Account {
        id,
        name,
        is_guest: false,
        secret,
        seen_at: now,
        loadout: None,
        skills: Skills { one_vs_one: ratings::NEWCOMER, two_vs_two: ratings::NEWCOMER },
        party: None,
        last_match: None,
        has_played: false,
        notice: None,
    }
}

fn id_from(kind: &str, bytes: &[u8]) -> String {
    format!("{kind}-{}", hex::encode(&sha256(bytes)[..12]))
}

fn session(account: &Account, until: UnixMs) -> Session {
    let signed = format!("{}.{}", account.id, until.0);
    let mac = hmac::sign(&hmac::Key::new(HMAC_SHA256, &account.secret), signed.as_bytes());
    Session { session: format!("{signed}.{}", hex::encode(mac)), player: player(account) }
}

pub(crate) fn player(account: &Account) -> Player {
    let [one_vs_one, two_vs_two] = Mode::ALL.map(|mode| account.skills[mode].standing);
    Player {
        id: account.id.clone(),
        name: account.name.clone(),
        is_guest: account.is_guest,
        standings: Standings { one_vs_one, two_vs_two },
    }
}

impl Lobby {
    /// Signs a new guest in. A guest's session is all that it has, so that lasts as long as the
    /// account.
    pub fn admit_guest(&self, now: UnixMs, name: &str) -> Result<Session> {
        let (name, secret) = (valid_name(name)?, self.random.bytes());
        let account =
            Account { is_guest: true, ..new_account(id_from("guest", &secret), name, now, secret) };
        self.store.write(|tx| {
            tx.put(&account);
            Perishable::Guest(account.id.clone()).remind(tx, now + NEW_GUEST_LIFETIME);
            Ok(session(&account, UnixMs(u64::MAX)))
        })
    }

    /// Signs in whoever a token stands for. The id is a hash, because other players see it and a
    /// subject may be an e-mail address.
    pub fn admit(
        &self,
        now: UnixMs,
        Identity { issuer, subject, name }: &Identity,
    ) -> Result<Session> {
        let id = id_from("user", format!("{issuer} {subject}").as_bytes());
        let name: String =
            name.chars().filter(|&c| !breaks_layout(c)).take(MAX_NAME_CHARS).collect();
        let name = valid_name(&name).unwrap_or_else(|_| "Player".into());
        self.store.write(|tx| {
            let new = || new_account(id.clone(), name.clone(), now, self.random.bytes());
            let account = tx.get(&id)?.unwrap_or_else(new);
            tx.put(&account);
            Ok(session(&account, now + TOKEN_SESSION_LIFETIME))
        })
    }

    /// The id of the player whose session this is, if it is one and has not run out.
    pub fn holder(&self, now: UnixMs, session: &str) -> Result<String> {
        let parts = session.rsplit_once('.').and_then(|(signed, mac)| {
            let (id, until) = signed.split_once('.')?;
            (now.0 < until.parse::<u64>().ok()?).then_some((id, signed, hex::decode(mac).ok()?))
        });
        let (id, signed, mac) = parts.ok_or(Error::Unauthorized("session"))?;
        let has_signed = |account: &Account| {
            hmac::verify(&hmac::Key::new(HMAC_SHA256, &account.secret), signed.as_bytes(), &mac)
                .is_ok()
        };
        let account = self.store.read().get(id)?.filter(has_signed);
        let account = account.filter(|account| self.config.takes_guests || !account.is_guest);
        Ok(account.ok_or(Error::Unauthorized("session"))?.id)
    }
}

pub(crate) fn find(tx: &Transaction<'_>, id: &str) -> Result<Account> {
    tx.get(id)?.ok_or_else(|| Error::NotFound(format!("there is no player {id}")))
}

/// Changes an account, if it still exists and can be read.
pub(crate) fn change(
    tx: &mut Transaction<'_>,
    id: &str,
    change: impl FnOnce(&mut Account),
) -> Result<()> {
    if let Some(mut account) = tx.get_if_readable(id)? {
        change(&mut account);
        tx.put(&account);
    }
    Ok(())
}

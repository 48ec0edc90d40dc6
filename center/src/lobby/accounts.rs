//! Players, and their sessions. A session is not stored: its MAC shows that it was made here.

use std::time::Duration;

use ring::hmac::{self, HMAC_SHA256};
use tickwarden_api::Invalid;
use tickwarden_api::lobby::{Choices, Rules, Session};
use tickwarden_proto::limits::{MAX_NAME_CHARS, NEW_GUEST_LIFETIME, TOKEN_SESSION_LIFETIME};
use tickwarden_proto::sha256;

use super::issuer::Identity;
use super::{parties, ratings, view};
use crate::error::{Error, Result};
use crate::record::{Account, Perishable, Skills, UnixMs};
use crate::store::Transaction;

/// An account is not written for each visit.
const SEEN_PRECISION: Duration = Duration::from_secs(3600);

/// Whether it would break a line, or turn the text around it backwards.
fn is_unruly(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spaces, and the joiners, fillers and selectors that show as nothing.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}')
        || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{ffa0}')
        || matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

pub(crate) fn valid_name(text: &str) -> std::result::Result<String, Invalid> {
    let name = text.trim();
    if name.chars().all(is_blank) || name.chars().count() > MAX_NAME_CHARS {
        return Err(Invalid::at("name", format!("must be 1 to {MAX_NAME_CHARS} characters")));
    }
    if name.contains(is_unruly) {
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
    Session { session: format!("{signed}.{}", hex::encode(mac)), player: view::player(account) }
}

/// A guest's session is all that it has, so that lasts as long as the account.
pub(crate) fn admit_guest(
    store: &mut Transaction<'_>,
    now: UnixMs,
    name: &str,
    secret: [u8; 32],
) -> Result<Session> {
    let id = id_from("guest", &secret);
    let account = Account { is_guest: true, ..new_account(id, name.into(), now, secret) };
    store.save_account(&account)?;
    store.remind(now + NEW_GUEST_LIFETIME, &Perishable::Guest(account.id.clone()));
    Ok(session(&account, UnixMs(u64::MAX)))
}

/// The id is a hash, because other players see it and a subject may be an e-mail address.
pub(crate) fn admit(
    store: &mut Transaction<'_>,
    now: UnixMs,
    Identity { issuer, subject, name }: &Identity,
    secret: [u8; 32],
) -> Result<Session> {
    let id = id_from("user", format!("{issuer} {subject}").as_bytes());
    let account = store.account(&id)?.unwrap_or_else(|| {
        let name: String = name.chars().filter(|&c| !is_unruly(c)).take(MAX_NAME_CHARS).collect();
        new_account(id, valid_name(&name).unwrap_or_else(|_| "Player".into()), now, secret)
    });
    store.save_account(&account)?;
    Ok(session(&account, now + TOKEN_SESSION_LIFETIME))
}

/// Whose session this is, if it is one and has not run out.
pub(crate) fn holder(store: &Transaction<'_>, now: UnixMs, session: &str) -> Result<Account> {
    let parts = session.rsplit_once('.').and_then(|(signed, mac)| {
        let (id, until) = signed.split_once('.')?;
        (now.0 < until.parse::<u64>().ok()?).then_some((id, signed, hex::decode(mac).ok()?))
    });
    let (id, signed, mac) = parts.ok_or(Error::Unauthorized("session"))?;
    let has_signed = |account: &Account| {
        hmac::verify(&hmac::Key::new(HMAC_SHA256, &account.secret), signed.as_bytes(), &mac).is_ok()
    };
    store.account(id)?.filter(has_signed).ok_or(Error::Unauthorized("session"))
}

pub(crate) fn find(store: &Transaction<'_>, id: &str) -> Result<Account> {
    store.account(id)?.ok_or_else(|| Error::NotFound(format!("there is no player {id}")))
}

/// Changes an account, if it still exists.
pub(super) fn change(
    store: &mut Transaction<'_>,
    id: &str,
    change: impl FnOnce(&mut Account),
) -> Result<()> {
    let Some(mut account) = store.account(id)? else { return Ok(()) };
    change(&mut account);
    Ok(store.save_account(&account)?)
}

/// Notes that a player's page is open. Most calls write nothing.
pub(crate) fn touch(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    let account = find(store, id)?;
    if account.seen_at + SEEN_PRECISION <= now {
        change(store, id, |account| account.seen_at = now)?;
    }
    parties::touch(store, now, &account)
}

pub(crate) fn choose(
    store: &mut Transaction<'_>,
    rules: &Rules,
    id: &str,
    Choices { name, loadout, team }: &Choices,
) -> Result<()> {
    let mut account = find(store, id)?;
    if let Some(name) = name {
        account.name = valid_name(name)?;
    }
    if let Some(loadout) = loadout {
        if !rules.loadouts.contains_key(loadout) {
            let known: Vec<_> = rules.loadouts.keys().collect();
            return Err(Invalid::at("loadout", format!("must be one of {known:?}")).into());
        }
        account.loadout = Some(loadout.clone());
    }
    store.save_account(&account)?;
    team.map_or(Ok(()), |team| parties::change_team(store, &account, team))
}

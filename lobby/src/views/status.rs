//! How players stand. Any number are read in the same few round trips.

use std::collections::BTreeMap;
use std::sync::Arc;

use tickwarden_api::lobby::{Invitation, Me, Member, OpenMatch, Party, SanctionKind, Waiting};
use tickwarden_proto::{Ticket, sha256};
use tickwarden_service::Result;
use tickwarden_store::{Query, Transaction, UnixMs};

use crate::groups::{guilds, invitations, parties};
use crate::lobby::Lobby;
use crate::matchmaking::pairing;
use crate::matchmaking::seats::{self, OpenSeat};
use crate::players::accounts::{self, Sight};
use crate::players::{Credential, sanctions, sessions};
use crate::records::{self, Account, Alias, Booking, Presence, Sanctions, SessionKeys, Venue};

/// What the store says of one player, for all of its devices.
pub(crate) struct Snapshot {
    me: Me,
    queued_since: UnixMs,
    cooldown_until: UnixMs,
    /// The device that is to take the seat.
    device: Option<String>,
    pub(crate) keys: SessionKeys,
    pub(crate) present: Vec<Presence>,
    /// News on any of these may change it.
    pub(crate) topics: Vec<String>,
    pub(crate) guild_topic: Option<String>,
    /// When something in it runs out, with no news to say so.
    pub(crate) valid_until: UnixMs,
}

/// How a player stands, for one of its devices. [`Status::at`] adds what changes with the time.
#[derive(Clone)]
pub struct Status {
    me: Arc<Me>,
    queued_since: UnixMs,
    cooldown_until: UnixMs,
    /// Counts the news of the player's guild.
    pub(crate) guild_news: u64,
}

pub(crate) fn seconds_until(now: UnixMs, time: UnixMs) -> u32 {
    time.since(now).as_millis().div_ceil(1000).try_into().unwrap_or(u32::MAX)
}

impl Snapshot {
    pub(crate) fn status_for(&self, device: &str) -> Status {
        let (mut me, &Self { queued_since, cooldown_until, .. }) = (self.me.clone(), self);
        if let Some(open) = &mut me.open_match
            && let Some(other) = self.device.as_ref().filter(|other| *other != device)
        {
            open.is_elsewhere = true;
            open.ticket.take_if(|_| self.present.iter().any(|it| it.device == *other));
        }
        let all = serde_json::json!([me, queued_since, cooldown_until]);
        me.tag = hex::encode(&sha256(all.to_string().as_bytes())[..8]);
        Status { me: me.into(), queued_since, cooldown_until, guild_news: 0 }
    }
}

impl Status {
    /// Whether a `tag` is of this status, at any time.
    pub(crate) fn gave(&self, tag: &str) -> bool {
        tag.starts_with(&self.me.tag)
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.me.tag == other.me.tag
    }

    /// Its ticket names `centers`, which come of this player's own request and never of another's.
    pub fn at(&self, now: UnixMs, centers: &[String]) -> Me {
        let mut me = Me::clone(&self.me);
        me.cooldown_s = seconds_until(now, self.cooldown_until);
        let waited = now.since(self.queued_since);
        let waited_s = me.queue.as_mut().map_or(0, |queue| {
            (queue.waited_s, queue.window) = (waited.as_secs() as u32, pairing::window(waited));
            queue.waited_s
        });
        me.tag = format!("{}{waited_s:x}-{:x}", me.tag, me.cooldown_s);
        if let Some(text) = me.open_match.as_mut().and_then(|open| open.ticket.as_mut())
            && let Ok(ticket) = text.parse()
        {
            *text = Ticket { centers: centers.into(), ..ticket }.encode();
        }
        me
    }
}

impl Lobby {
    /// How the holder of this session stands.
    pub fn me(&self, now: UnixMs, session: &Credential, centers: &[String]) -> Result<Me> {
        let snapshot = load(self, now, &[&session.player])?.remove(&session.player).transpose()?;
        let snapshot =
            snapshot.filter(|it| session.is_valid(now, &it.keys)).ok_or_else(sessions::refusal)?;
        Ok(snapshot.status_for(&session.device).at(now, centers))
    }
}

/// By player. One whose account is damaged has an error, and one who has none or is not let in is left out.
pub(crate) fn load(
    lobby: &Lobby,
    now: UnixMs,
    ids: &[&String],
) -> Result<BTreeMap<String, Result<Snapshot>>> {
    let (mut all, torn) = load_once(lobby, now, ids)?;
    all.extend(load_once(lobby, now, &torn.iter().collect::<Vec<_>>())?.0);
    Ok(all)
}

type Loaded = (BTreeMap<String, Result<Snapshot>>, Vec<String>);

/// Also gives the players for whom a commit may have landed between two reads. One who was just booked
/// would otherwise seem to have neither a place in the queue nor a match.
fn load_once(lobby: &Lobby, now: UnixMs, ids: &[&String]) -> Result<Loaded> {
    let (tx, each) = (lobby.store.read(), || ids.iter().copied());
    tx.prefetch([Query::ids::<Account>(each()), Query::ids::<Sanctions>(each())])?;
    let (mut all, mut found, mut torn) = (BTreeMap::new(), Vec::new(), Vec::new());
    for id in each() {
        match tx.get::<Account>(id) {
            Ok(account) => found.extend(account.filter(|account| lobby.lets_in(account))),
            Err(error) => _ = all.insert(id.clone(), Err(error.into())),
        }
    }
    tx.prefetch([
        Query::ids::<records::Party>(found.iter().filter_map(|it| it.party.as_ref())),
        Query::ids::<Booking>(found.iter().filter_map(|it| it.seat_in.as_ref())),
        Query::ids::<Alias>(found.iter().flat_map(|it| &it.muted_players).map(|it| &it.id)),
    ])?;
    let own_parties = found.iter().map(|it| parties::of(&tx, it)).collect::<Result<Vec<_>>>()?;
    tx.prefetch([Query::ids::<Account>(
        own_parties.iter().flatten().flat_map(records::Party::ids),
    )])?;
    let mut seats = seats::open_seats(lobby, &tx, &found)?;
    for (account, party) in found.into_iter().zip(own_parties) {
        let (id, seat) = (account.id.clone(), seats.remove(&account.id));
        let is_idle = party.as_ref().is_none_or(|it| it.queued.is_none()) && seat.is_none();
        let was_busy = party.is_none() && account.party.is_some() || account.seat_in.is_some();
        if is_idle && (was_busy || party.is_some()) {
            torn.push(id.clone());
        }
        all.insert(id, snapshot(lobby, &tx, now, account, party, seat));
    }
    Ok((all, torn))
}

pub(crate) fn invitations(now: UnixMs, account: &Account) -> Vec<Invitation> {
    let view = |it: &records::Invitation| {
        let guild = if let Venue::Guild(guild) = &it.to { Some(guild.clone()) } else { None };
        Invitation { id: it.id.clone(), from: it.from.clone(), guild }
    };
    account.invitations.iter().filter(|it| now < it.until).map(view).collect()
}

fn snapshot(
    lobby: &Lobby,
    tx: &Transaction<'_>,
    now: UnixMs,
    account: Account,
    party: Option<records::Party>,
    seat: Option<OpenSeat>,
) -> Result<Snapshot> {
    let sanctions = sanctions::of(tx, &account.id)?;
    let (queued, notice) =
        (party.as_ref().and_then(|it| it.queued.as_ref()), account.notice.as_ref());
    let ends = account.invitations.iter().map(|it| it.until).chain(notice.map(|it| it.until));
    let ends = ends.chain(sanctions.next_end(now)).filter(|&end| now < end);
    let open_match = |OpenSeat { booking, ticket, .. }| OpenMatch {
        id: booking.id,
        game: booking.game,
        ticket,
        is_elsewhere: false,
    };
    let me = Me {
        tag: String::new(),
        player: accounts::view(lobby.rules(), &account, Sight::Whole),
        loadout: account.loadout.clone(),
        party: party.as_ref().filter(|it| it.is_open).map(|it| party_view(tx, it)).transpose()?,
        queue: queued.map(|it| Waiting { mode: it.mode.clone(), waited_s: 0, window: 0 }),
        open_match: seat.map(open_match),
        notice: notice.filter(|it| now < it.until).map(|it| it.text.clone()),
        cooldown_s: 0,
        ban: sanctions.of_kind(now, SanctionKind::Ban).cloned(),
        mute: sanctions.of_kind(now, SanctionKind::Mute).cloned(),
        guild_role: account.guild.as_ref().map(|membership| membership.role),
        invitations: invitations(now, &account),
        muted_players: invitations::muted_by(tx, &account)?,
        round_trips_ms: account.round_trips_ms.clone(),
    };
    let players = party.iter().flat_map(records::Party::ids).chain([&account.id]);
    Ok(Snapshot {
        me,
        queued_since: queued.map(|it| it.since).unwrap_or_default(),
        cooldown_until: account.cooldown_until(),
        topics: players.map(|id| accounts::topic(id)).collect(),
        guild_topic: account.guild.as_ref().map(|it| guilds::topic(&it.guild.id)),
        valid_until: ends.min().unwrap_or(UnixMs(u64::MAX)),
        device: account.device,
        keys: account.keys,
        present: account.present,
    })
}

fn party_view(tx: &Transaction<'_>, party: &records::Party) -> Result<Party> {
    let found = accounts::find_all(tx, party.ids())?;
    let member = |account: &Account| Member {
        id: account.id.clone(),
        name: account.name.clone(),
        team: party.members.iter().find(|it| it.id == account.id).map_or(0, |it| it.team),
        loadout: account.loadout.clone(),
        is_here: account.is_here(),
    };
    let leader = parties::leader(&found).map(|leader| leader.id.clone()).unwrap_or_default();
    Ok(Party { code: party.code.clone(), leader, members: found.iter().map(member).collect() })
}

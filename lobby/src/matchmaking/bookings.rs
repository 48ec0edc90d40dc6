//! From players who are ready to the request for their match. The booking is stored first, so that a
//! center which dies in between leaves the rest to another.

use serde_json::json;
use tickwarden_api::lobby::{ModeRules, Rules, SanctionKind};
use tickwarden_api::{MatchRequest, Netcode, SeatRequest};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Transaction, UnixMs};

use super::queue;
use super::regions::{self, OpenRegions};
use crate::groups::parties;
use crate::lobby::Lobby;
use crate::players::{accounts, sanctions};
use crate::records::{
    Account, Booking, BookingStage, Entrant, EntrantState, Grant, MATCH_ID_PREFIX, Party,
};

/// How many of the nearest regions are asked for a room, before any server will do.
const REGIONS_TRIED: usize = 3;

pub(super) struct Lineup<'a> {
    pub(super) mode: (&'a str, &'a ModeRules),
    pub(super) is_private: bool,
    /// For each of the players' seats: who has it, and since when that player has waited.
    pub(super) seats: Vec<Option<(Account, UnixMs)>>,
}

/// An unrated match for a player or its party, with bots in the empty seats.
pub(crate) fn book_private(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    leader: &str,
    id: &str,
) -> Result<()> {
    let (mode, party) = (lobby.mode(id)?, parties::or_alone(tx, leader)?);
    parties::require_leader(tx, &party, leader)?;
    let members = queue::ready(lobby, tx, &party, leader)?;
    let regions = match members.iter().all(|member| member.round_trips_ms.is_empty()) {
        true => OpenRegions::default(),
        false => lobby.open_regions(now)?,
    };
    let seated = |member: Option<usize>| member.map(|at| (members[at].clone(), now));
    let seats = seat_party(&party, (id, mode))?.into_iter().map(seated).collect();
    parties::save(tx, &Party { queued: None, ..party })?;
    book(lobby, tx, now, Lineup { mode: (id, mode), is_private: true, seats }, &regions)
}

/// The member for each seat. Whoever has chosen a team that the mode lacks takes any free seat. So does
/// one whose team is full, unless there are two teams, where that would change who plays whom.
fn seat_party(party: &Party, (id, mode): (&str, &ModeRules)) -> Result<Vec<Option<usize>>> {
    let (teams, size) = (mode.seat_teams(), party.members.len());
    let mut seats = vec![None; mode.player_seats()];
    if size > seats.len() {
        return Err(Error::Conflict(format!("a party of {size} is too large for {id}")));
    }
    let mut others = Vec::new();
    for (at, member) in party.members.iter().enumerate() {
        match (0..seats.len()).find(|&seat| teams[seat] == member.team && seats[seat].is_none()) {
            Some(seat) => seats[seat] = Some(at),
            None if mode.teams.len() == 2 && member.team < 2 => {
                let size = party.members.iter().filter(|it| it.team == member.team).count();
                return Err(Error::Conflict(format!("a team of {size} is too large for {id}")));
            }
            None => others.push(at),
        }
    }
    seats
        .iter_mut()
        .filter(|seat| seat.is_none())
        .zip(others)
        .for_each(|(seat, at)| *seat = Some(at));
    Ok(seats)
}

pub(super) fn book(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    Lineup { mode: (mode_id, mode), is_private, seats }: Lineup<'_>,
    regions: &OpenRegions,
) -> Result<()> {
    let mut booking = Booking {
        id: format!("{MATCH_ID_PREFIX}{}", hex::encode(lobby.random.bytes::<12>())),
        mode: mode_id.into(),
        game: lobby.rules().game_of(mode).into(),
        is_rated: mode.is_rated() && !is_private,
        is_private,
        has_backfill: mode.backfill && !is_private,
        region: None,
        created_at: now,
        stage: BookingStage::Placed,
        teams: mode.seat_teams()[..mode.player_seats()].into(),
        entrants: Vec::new(),
        revision: 0,
        invitation: None,
    };
    for (seat, taken) in (0..).zip(&seats) {
        if let Some((player, since)) = taken {
            let entrant = enter(lobby, tx, now, &booking, (player, *since), seat)?;
            booking.entrants.push(entrant);
        }
    }
    let mut request = request(lobby.rules(), mode, &booking);
    let players = seats.iter().flatten().map(|(player, _)| player);
    let mut nearest =
        regions.nearest(&regions::longest_round_trips(players)).into_iter().take(REGIONS_TRIED);
    let chosen = nearest.next().filter(|_| request.region.is_none());
    let other_regions = chosen.is_some().then(|| nearest.collect());
    request.region = request.region.or(chosen);
    booking.region.clone_from(&request.region);
    booking.stage = BookingStage::Wanted { request: json!(request).to_string(), other_regions };
    booking.save(tx);
    Ok(())
}

fn request(rules: &Rules, mode: &ModeRules, booking: &Booking) -> MatchRequest {
    let (mut seats, mut names) = (Vec::new(), Vec::new());
    for (seat, team) in (0..).zip(mode.seat_teams()) {
        let entrant = booking.entrants.iter().find(|entrant| entrant.seat == seat);
        let open =
            entrant.is_none() && booking.has_backfill && usize::from(seat) < booking.teams.len();
        seats.push(SeatRequest {
            player: entrant.map(|it| it.player.clone()).unwrap_or_default(),
            team: team.into(),
            bot: entrant.is_none() && !open,
            open,
            data: entrant.and_then(|it| rules.loadouts.get(it.loadout.as_ref()?)).cloned(),
        });
        names.push(entrant.map(|it| &it.name));
    }
    let request =
        rules.request(mode, seats, json!({"lobby": {"mode": booking.mode, "names": names}}));
    MatchRequest {
        netcode: request.netcode.or(booking.is_rated.then_some(Netcode::Streamed)),
        ..request
    }
}

/// Gives a player a seat. The caller adds the entrant to the booking, and stores that.
pub(super) fn enter(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    booking: &Booking,
    (player, queued_since): (&Account, UnixMs),
    seat: u8,
) -> Result<Entrant> {
    accounts::change(tx, &player.id, |account| {
        account.seat_in = Some(booking.id.clone());
        if account.present.iter().all(|it| Some(&it.device) != account.device.as_ref()) {
            account.device = account.present.last().map(|it| it.device.clone());
        }
    })?;
    tx.put(&booking.history_entry(&player.id));
    Ok(Entrant {
        seat,
        player: player.id.clone(),
        account: Some(player.id.clone()),
        name: player.name.clone(),
        loadout: loadout(lobby.rules(), lobby.mode(&booking.mode)?, player),
        queued_since,
        state: EntrantState::Seated,
        mute_order: sanctions::has(tx, now, &player.id, SanctionKind::Mute)?.then_some(true),
        is_expelled: false,
        before: None,
        when_booked: booking.is_rated.then(|| player.skill(&booking.mode)),
        grant: Grant::default(),
        is_rating_dropped: false,
    })
}

/// The player's choice, if that counts in this mode and is unlocked. Otherwise the game chooses, unless
/// it might choose one that is locked.
fn loadout(rules: &Rules, mode: &ModeRules, player: &Account) -> Option<String> {
    let all = rules.loadouts_of(mode);
    let is_unlocked =
        |name: &&String| rules.progression.locked_until(name, player.experience).is_none();
    let unlocked: Vec<_> = all.iter().filter(is_unlocked).collect();
    let is_restricted = unlocked.len() < all.len() || mode.loadouts.is_some();
    let chosen = player.loadout.as_ref().filter(|name| unlocked.contains(name));
    chosen.or(unlocked.first().copied().filter(|_| is_restricted)).cloned()
}

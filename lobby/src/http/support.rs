//! The routes for support staff. The center puts them behind the API key.

use axum::Json;
use axum::http::StatusCode;
use tickwarden_api::lobby::{
    Export, Guild, PageQuery, PlayerFile, PlayerQuery, PlayerReport, PlayerReports, Players,
    Renaming, ReportClosing, ReportQuery, SanctionKind, SanctionRequest, SanctionedPlayers,
};
use tickwarden_service::extract::Ids;
use tickwarden_service::{Lane, Result};
use tickwarden_store::UnixMs;
use utoipa_axum::routes;

use super::Routes;
use super::caller::{Asked, On, Sent};
use crate::lobby::Lobby;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(search_players))
        .routes(routes!(get_player_file, rename_player, delete_player))
        .routes(routes!(export_player))
        .routes(routes!(revoke_sessions))
        .routes(routes!(ban_player, lift_ban))
        .routes(routes!(mute_player, lift_mute))
        .routes(routes!(list_sanctions))
        .routes(routes!(list_reports))
        .routes(routes!(close_report))
        .routes(routes!(inspect_guild, disband_guild))
}

impl On {
    async fn answer<T: Send + 'static>(
        self,
        work: impl FnOnce(&Lobby, UnixMs) -> Result<T> + Send + 'static,
    ) -> Result<Json<T>> {
        self.0.lobby.run(Lane::Api, work).await.map(Json)
    }

    async fn carry_out(
        self,
        work: impl FnOnce(&Lobby, UnixMs) -> Result<()> + Send + 'static,
    ) -> Result<StatusCode> {
        self.0.lobby.run(Lane::Api, work).await.map(|()| StatusCode::NO_CONTENT)
    }

    async fn sanction(
        self,
        id: String,
        kind: SanctionKind,
        new: Option<SanctionRequest>,
    ) -> Result<StatusCode> {
        self.carry_out(move |lobby, now| lobby.sanction(now, &id, kind, new.as_ref())).await
    }
}

/// Find the lobby's players by name
#[utoipa::path(get, path = "/v1/players", params(PlayerQuery), responses((status = 200, body = Players)))]
async fn search_players(on: On, Asked(query): Asked<PlayerQuery>) -> Result<Json<Players>> {
    on.answer(move |lobby, _| lobby.search_players(&query)).await
}

/// A player, with its sanctions and the reports about it
#[utoipa::path(get, path = "/v1/players/{id}", responses((status = 200, body = PlayerFile)))]
async fn get_player_file(on: On, Ids([id]): Ids<1>) -> Result<Json<PlayerFile>> {
    on.answer(move |lobby, now| lobby.player_file(now, &id)).await
}

/// Give a player another name
#[utoipa::path(patch, path = "/v1/players/{id}", request_body = Renaming, responses((status = 204, description = "It has that name")))]
async fn rename_player(
    on: On,
    Ids([id]): Ids<1>,
    Sent(Renaming { name }): Sent<Renaming>,
) -> Result<StatusCode> {
    on.carry_out(move |lobby, now| lobby.rename_player(now, &id, &name)).await
}

/// Delete a player's account, for good
#[utoipa::path(delete, path = "/v1/players/{id}", responses((status = 204, description = "It is gone")))]
async fn delete_player(on: On, Ids([id]): Ids<1>) -> Result<StatusCode> {
    on.carry_out(move |lobby, now| lobby.delete_account(now, &id)).await
}

/// All that the lobby keeps about a player
#[utoipa::path(get, path = "/v1/players/{id}/export", params(PageQuery), responses((status = 200, body = Export)))]
async fn export_player(
    on: On,
    Ids([id]): Ids<1>,
    Asked(PageQuery { cursor }): Asked<PageQuery>,
) -> Result<Json<Export>> {
    on.answer(move |lobby, now| lobby.export(now, &id, cursor.as_deref())).await
}

/// Revoke all of a player's sessions
#[utoipa::path(delete, path = "/v1/players/{id}/sessions", responses((status = 204, description = "They are revoked")))]
async fn revoke_sessions(on: On, Ids([id]): Ids<1>) -> Result<StatusCode> {
    on.carry_out(move |lobby, now| lobby.revoke_sessions(now, &id)).await
}

/// Ban a player, who leaves any party, queue and match
#[utoipa::path(put, path = "/v1/players/{id}/ban", request_body = SanctionRequest, responses((status = 204, description = "It is in force")))]
async fn ban_player(
    on: On,
    Ids([id]): Ids<1>,
    Sent(ban): Sent<SanctionRequest>,
) -> Result<StatusCode> {
    on.sanction(id, SanctionKind::Ban, Some(ban)).await
}

/// Lift a ban
#[utoipa::path(delete, path = "/v1/players/{id}/ban", responses((status = 204, description = "None is in force")))]
async fn lift_ban(on: On, Ids([id]): Ids<1>) -> Result<StatusCode> {
    on.sanction(id, SanctionKind::Ban, None).await
}

/// Mute a player, in a running match too
#[utoipa::path(put, path = "/v1/players/{id}/mute", request_body = SanctionRequest, responses((status = 204, description = "It is in force")))]
async fn mute_player(
    on: On,
    Ids([id]): Ids<1>,
    Sent(mute): Sent<SanctionRequest>,
) -> Result<StatusCode> {
    on.sanction(id, SanctionKind::Mute, Some(mute)).await
}

/// Lift a mute
#[utoipa::path(delete, path = "/v1/players/{id}/mute", responses((status = 204, description = "None is in force")))]
async fn lift_mute(on: On, Ids([id]): Ids<1>) -> Result<StatusCode> {
    on.sanction(id, SanctionKind::Mute, None).await
}

/// The players who are banned or muted
#[utoipa::path(get, path = "/v1/sanctions", params(PageQuery), responses((status = 200, body = SanctionedPlayers)))]
async fn list_sanctions(
    on: On,
    Asked(PageQuery { cursor }): Asked<PageQuery>,
) -> Result<Json<SanctionedPlayers>> {
    on.answer(move |lobby, now| lobby.list_sanctioned(now, cursor.as_deref())).await
}

/// What players have reported of each other
#[utoipa::path(get, path = "/v1/player-reports", params(ReportQuery), responses((status = 200, body = PlayerReports)))]
async fn list_reports(on: On, Asked(query): Asked<ReportQuery>) -> Result<Json<PlayerReports>> {
    on.answer(move |lobby, _| lobby.list_reports(&query)).await
}

/// Say that a report has been dealt with
#[utoipa::path(post, path = "/v1/player-reports/{id}/close", request_body = ReportClosing, responses((status = 200, body = PlayerReport)))]
async fn close_report(
    on: On,
    Ids([id]): Ids<1>,
    Sent(ReportClosing { note }): Sent<ReportClosing>,
) -> Result<Json<PlayerReport>> {
    on.answer(move |lobby, now| lobby.close_report(now, &id, note.as_deref())).await
}

/// A guild and its members
#[utoipa::path(get, path = "/v1/guilds/{id}", responses((status = 200, body = Guild)))]
async fn inspect_guild(on: On, Ids([id]): Ids<1>) -> Result<Json<Guild>> {
    on.answer(move |lobby, _| lobby.guild("", &id)).await
}

/// Disband a guild
#[utoipa::path(delete, path = "/v1/guilds/{id}", responses((status = 204, description = "It is gone")))]
async fn disband_guild(on: On, Ids([id]): Ids<1>) -> Result<StatusCode> {
    on.carry_out(move |lobby, now| lobby.disband_guild(now, &id)).await
}

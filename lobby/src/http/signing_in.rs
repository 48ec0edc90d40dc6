//! The lobby's routes that need no session.

use axum::Json;
use axum::http::StatusCode;
use tickwarden_api::Invalid;
use tickwarden_api::lobby::{Lobby, Session, SignIn};
use tickwarden_service::{Error, Lane, Result, clock};
use utoipa_axum::routes;

use super::Routes;
use super::caller::{Address, On, Sent};
use crate::accounts;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_lobby)).routes(routes!(sign_in))
}

/// What the lobby offers
#[utoipa::path(get, path = "/v1/lobby", responses((status = 200, body = Lobby)))]
async fn get_lobby(On(runner): On) -> Result<Json<Lobby>> {
    let lobby = &runner.config;
    Ok(Json(Lobby {
        game: lobby.rules.every_match.game.clone(),
        loadouts: lobby.rules.loadouts.keys().cloned().collect(),
        takes_guests: lobby.takes_guests,
        takes_tokens: lobby.issuer.is_some(),
    }))
}

/// Sign in, as a new guest or with a JWT
#[utoipa::path(post, path = "/v1/lobby/sessions", request_body = SignIn, responses(
    (status = 201, body = Session),
    (status = 401, description = "The token is refused"),
    (status = 403, description = "The lobby does not take guests, or does not take tokens"),
    (status = 503, description = "The issuer's keys cannot be fetched, or the store is down"),
))]
async fn sign_in(
    On(runner): On,
    Address(from): Address,
    Sent(sign_in): Sent<SignIn>,
) -> Result<(StatusCode, Json<Session>)> {
    let (lobby, throttles) = (&runner.config, &runner.throttles);
    let session = match (sign_in.name, sign_in.token) {
        (Some(_), None) if !lobby.takes_guests => Err(Error::Forbidden("guests are not let in")),
        (Some(name), None) => {
            let name = accounts::valid_name(&name)?;
            throttles.sign_in(clock::steady(), from)?;
            throttles.new_guests.take(clock::steady(), ())?;
            runner.run(Lane::Lobby, move |lobby, now| lobby.admit_guest(now, &name)).await
        }
        (None, Some(token)) => {
            let issuer = lobby.issuer.as_ref().ok_or(Error::Forbidden("tokens are not taken"))?;
            throttles.sign_in(clock::steady(), from)?;
            let identity = issuer.verify(token).await?;
            runner.run(Lane::Lobby, move |lobby, now| lobby.admit(now, &identity)).await
        }
        _ => Err(Invalid::whole("give either `name` or `token`").into()),
    };
    Ok((StatusCode::CREATED, Json(session?)))
}

//! Who is asking the lobby, and what.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use tickwarden_api::{Invalid, read_json};
use tickwarden_proto::limits::MAX_LOBBY_BODY_BYTES;
use tickwarden_service::extract::{Peer, bearer, read_body};
use tickwarden_service::{Error, Lane, Result, Runner, clock};

use super::Shared;
use crate::lobby::Lobby;

/// The lobby, which must be on.
pub(super) struct On(pub(super) Runner<Lobby>);

impl FromRequestParts<Shared> for On {
    type Rejection = Error;

    async fn from_request_parts(_: &mut Parts, lobby: &Shared) -> Result<Self> {
        let off = || Error::NotFound("the lobby is off; `--lobby on` turns it on".into());
        lobby.clone().map(Self).ok_or_else(off)
    }
}

/// The lobby, and the id of the player whose session the request has.
pub(super) struct Caller(pub(super) Runner<Lobby>, pub(super) String);

impl FromRequestParts<Shared> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self> {
        let On(lobby) = On::from_request_parts(parts, shared).await?;
        let session = bearer(&parts.headers).ok_or(Error::Unauthorized("session"))?;
        let session = String::from_utf8_lossy(session).into_owned();
        let id = lobby.run(Lane::Lobby, move |lobby, now| lobby.holder(now, &session)).await?;
        lobby.throttles.requests.take(clock::steady(), id.clone()).map(|()| Self(lobby, id))
    }
}

/// Where the request came from. A proxy adds the address that it saw at the end of its header, and
/// all before that is the caller's own word.
pub(super) struct Address(pub(super) IpAddr);

impl FromRequestParts<Shared> for Address {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self> {
        let On(lobby) = On::from_request_parts(parts, shared).await?;
        let told = lobby.config.address_header.as_ref().and_then(|name| {
            let header = parts.headers.get_all(name).iter().next_back()?.to_str().ok()?;
            let last = header.rsplit(',').next()?.trim();
            last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
        });
        let seen = parts.extensions.get().map(|Peer(address)| address.ip());
        Ok(Self(told.or(seen).ok_or(Invalid::whole("the request has no address"))?))
    }
}

/// A small JSON body.
pub(super) struct Sent<T>(pub(super) T);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for Sent<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        Ok(Self(read_json(&read_body(request.into_body(), MAX_LOBBY_BODY_BYTES).await?)?))
    }
}

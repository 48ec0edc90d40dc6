//! Who is asking the lobby, and what.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use tickwarden_api::{Invalid, read_json};
use tickwarden_proto::limits::MAX_LOBBY_BODY_BYTES;

use crate::error::{Error, Result};
use crate::http::connections::Peer;
use crate::http::extract::{bearer, read_body};
use crate::lobby::accounts;
use crate::record::UnixMs;
use crate::service::{Service, Share};

/// The id of the player whose session the request has.
pub(super) struct Caller(pub(super) String);

impl FromRequestParts<Arc<Service>> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let takes_guests = service.lobby()?.takes_guests;
        let session = bearer(&parts.headers).ok_or(Error::Unauthorized("session"))?;
        let session = String::from_utf8_lossy(session).into_owned();
        let account = service
            .run_in(Share::Lobby, move |s, now| accounts::holder(&s.store.read(), now, &session));
        let account = Some(account.await?).filter(|account| takes_guests || !account.is_guest);
        let id = account.ok_or(Error::Unauthorized("session"))?.id;
        service.throttles.requests.take(UnixMs::now(), id.clone()).map(|()| Self(id))
    }
}

/// Where the request came from. A proxy adds the address that it saw at the end of its header, and
/// all before that is the caller's own word.
pub(super) struct Address(pub(super) IpAddr);

impl FromRequestParts<Arc<Service>> for Address {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let told = service.lobby()?.address_header.as_ref().and_then(|name| {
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

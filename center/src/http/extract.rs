//! Reads the parts of a request.

use std::sync::Arc;

use axum::RequestPartsExt;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequestParts, Path};
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, HOST};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use tickwarden_api::{Invalid, center_urls, validate_id};
use tickwarden_proto::Seat;
use tickwarden_proto::limits::HTTP_TIMEOUT;

use crate::error::{Error, Result};
use crate::service::Service;

pub(super) fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, offered) =
        headers.get(AUTHORIZATION)?.as_bytes().split_at_checked("Bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| offered.trim_ascii())
}

/// The parameters in the path, each a valid id.
pub(super) struct Ids<const N: usize>(pub(super) [String; N]);

impl<S: Sync, const N: usize> FromRequestParts<S> for Ids<N> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        // One that is not even UTF-8 fails the same check as an empty id.
        let unreadable = |_| Path(vec![("id".into(), String::new())]);
        let Path(found): Path<Vec<(String, String)>> =
            parts.extract().await.unwrap_or_else(unreadable);
        found.iter().try_for_each(|(name, id)| validate_id(name, id))?;
        let mut ids = found.into_iter().map(|(_, id)| id);
        Ok(Self(std::array::from_fn(|_| ids.next().unwrap_or_default())))
    }
}

/// The match's id and the seat in the path.
pub(super) struct SeatOf(pub(super) String, pub(super) Seat);

impl<S: Send + Sync> FromRequestParts<S> for SeatOf {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Ids([id, seat]) = Ids::from_request_parts(parts, state).await?;
        let seat = seat.parse().map_err(|_| Invalid::at("seat", "must be a seat's number"))?;
        Ok(Self(id, Seat(seat)))
    }
}

/// The URLs that a ticket gives for the center.
pub(super) struct Centers(pub(super) Vec<String>);

impl FromRequestParts<Arc<Service>> for Centers {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let config = &service.config;
        if !config.public_urls.is_empty() {
            return Ok(Self(config.public_urls.clone()));
        }
        let scheme = if config.tls.is_some() { "https" } else { "http" };
        let host =
            parts.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let urls = host.and_then(|host| center_urls(&format!("{scheme}://{host}")).ok());
        Ok(Self(urls.ok_or(Invalid::whole("the request has no usable Host header"))?))
    }
}

/// One that says it is too large is refused unread.
pub(super) async fn read_body(body: Body, limit: usize) -> Result<Bytes> {
    if body.size_hint().lower() > limit as u64 {
        return Err(Error::TooLarge(limit));
    }
    let bytes = tokio::time::timeout(HTTP_TIMEOUT, axum::body::to_bytes(body, limit)).await;
    bytes.map_err(|_| Error::TimedOut)?.map_err(|_| Error::TooLarge(limit))
}

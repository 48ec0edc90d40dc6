//! Checks a third party's JWTs against its published keys.

use std::fmt;
use std::sync::Arc;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header, Validation};
use ring::signature::ED25519_PUBLIC_KEY_LEN;
use serde::Deserialize;
use serde_json::Value;
use tickwarden_api::{Invalid, proxy, trust};
use tickwarden_proto::limits::{
    CLOCK_LEEWAY, JWKS_FRESH, JWKS_RETRY, JWKS_STALE, MAX_JWKS_BYTES, QUICK_CALL,
};
use tickwarden_service::{Error, Result, clock};
use tickwarden_store::{StoreError, UnixMs};
use tokio::sync::Mutex;
use ureq::http::Uri;

/// Who signs the tokens that players sign in with. Clones share its keys.
#[derive(Clone)]
pub struct Issuer(Arc<Mutex<Verifier>>);

/// Whom a token stands for.
#[derive(Debug)]
pub struct Identity {
    /// Who signed it.
    pub issuer: String,
    /// That issuer's id for the player.
    pub subject: String,
    /// Any text at all, or none.
    pub name: String,
}

struct Verifier {
    issuer: String,
    audience: String,
    fetch: Box<dyn FnMut() -> std::result::Result<Vec<u8>, String> + Send>,
    keys: Vec<Jwk>,
    fetched_at: Option<UnixMs>,
    tried_at: Option<UnixMs>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    exp: f64,
    nbf: Option<f64>,
    name: Option<Value>,
    preferred_username: Option<Value>,
}

impl fmt::Debug for Issuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Issuer(..)")
    }
}

/// Whoever can change the keys on their way can sign in as anybody.
fn is_safe(url: &Uri) -> bool {
    let is_local = url.host().is_some_and(trust::is_loopback);
    url.scheme_str() == Some("https") || (url.scheme_str() == Some("http") && is_local)
}

impl Issuer {
    /// Its keys are fetched when they are first needed.
    ///
    /// # Errors
    /// The URL is neither HTTPS nor on this machine, or its proxy is unusable.
    pub fn new(jwks_url: &str, issuer: &str, audience: &str) -> std::result::Result<Self, Invalid> {
        let url = jwks_url.trim().parse().ok().filter(is_safe);
        let url: Uri =
            url.ok_or(Invalid::whole("it must begin with https://, or be on loopback"))?;
        let agent = proxy::agent_for(&url)?;
        let fetch = move || {
            let request = agent.get(&url).config().timeout_global(Some(QUICK_CALL)).build();
            let mut answer = request.call().map_err(|error| proxy::explain(&agent, &error))?;
            if !answer.status().is_success() {
                return Err(format!("it answered {}", answer.status()));
            }
            let body = answer.body_mut().with_config().limit(MAX_JWKS_BYTES);
            body.read_to_vec().map_err(|error| proxy::explain(&agent, &error))
        };
        Ok(Self(Arc::new(Verifier::new(issuer, audience, fetch).into())))
    }

    /// One at a time, so that an issuer which hangs takes one thread, and none of the store's.
    pub(crate) async fn verify(&self, token: String) -> Result<Identity> {
        let mut verifier = Arc::clone(&self.0).lock_owned().await;
        let done =
            tokio::task::spawn_blocking(move || verifier.verify(clock::wall(), token.trim()));
        done.await.map_err(StoreError::damaged)?
    }
}

fn refuse(why: impl fmt::Display) -> Error {
    Error::BadToken(why.to_string())
}

/// A key of a kind that we do not know spoils no other.
fn read_keys(body: &[u8]) -> std::result::Result<Vec<Jwk>, String> {
    let set: Value = tickwarden_api::read_json(body).unwrap_or_default();
    let keys = set["keys"].as_array().ok_or("its answer is not JSON with a list of `keys`")?;
    let signs =
        |key: &Jwk| matches!(key.common.public_key_use, None | Some(PublicKeyUse::Signature));
    let usable: Vec<_> =
        keys.iter().filter_map(|key| Jwk::deserialize(key).ok()).filter(signs).collect();
    if usable.is_empty() {
        tracing::warn!(keys = keys.len(), "the issuer lists no key that can check a token");
    }
    Ok(usable)
}

impl Verifier {
    fn new(
        issuer: &str,
        audience: &str,
        fetch: impl FnMut() -> std::result::Result<Vec<u8>, String> + Send + 'static,
    ) -> Self {
        let (issuer, audience, fetch) = (issuer.into(), audience.into(), Box::new(fetch));
        Self { issuer, audience, fetch, keys: Vec::new(), fetched_at: None, tried_at: None }
    }

    /// The keys that may have signed a token with this header.
    fn keys_for(&self, header: &Header) -> Vec<DecodingKey> {
        let named = self.keys.iter().filter(|key| {
            header.kid.is_none() || key.common.key_id.is_none() || key.common.key_id == header.kid
        });
        let keys = named.filter_map(|key| DecodingKey::from_jwk(key).ok());
        // The library panics on an Ed25519 key that is too short.
        let is_whole = |key: &DecodingKey| {
            key.family() != AlgorithmFamily::Ed
                || key.try_get_as_bytes().is_ok_and(|bytes| bytes.len() == ED25519_PUBLIC_KEY_LEN)
        };
        keys.filter(|key| key.family() == header.alg.family() && is_whole(key)).collect()
    }

    fn refresh(&mut self, now: UnixMs, header: &Header) -> Result<()> {
        // A time that lies ahead was taken before the clock was set back, and so is of unknown age.
        let is_within = |time, since: Option<UnixMs>| {
            since.is_some_and(|since| (since..since + time).contains(&now))
        };
        let is_needed = !is_within(JWKS_FRESH, self.fetched_at) || self.keys_for(header).is_empty();
        if is_needed && !is_within(JWKS_RETRY, self.tried_at) {
            self.tried_at = Some(now);
            match (self.fetch)().and_then(|body| read_keys(&body)) {
                Ok(keys) => (self.keys, self.fetched_at) = (keys, Some(now)),
                Err(error) => tracing::warn!(error, "the keys at --jwks-url cannot be fetched"),
            }
        }
        let unreachable = "the keys that sign tokens cannot be fetched; the center's log says why";
        let has_keys = self.fetched_at.is_some_and(|at| now < at + JWKS_STALE);
        has_keys.then_some(()).ok_or_else(|| Error::Unavailable(unreachable.into()))
    }

    /// All but the times, for which the library would read the clock itself.
    fn claims(&self, token: &str, header: &Header) -> Result<Claims> {
        let mut rules = Validation::new(header.alg);
        rules.validate_exp = false;
        rules.set_required_spec_claims(&["iss", "aud"]);
        rules.set_issuer(&[&self.issuer]);
        rules.set_audience(&[&self.audience]);
        for key in self.keys_for(header) {
            match jsonwebtoken::decode(token, &key, &rules).map_err(|error| error.into_kind()) {
                Ok(token) => return Ok(token.claims),
                Err(ErrorKind::InvalidAudience) => {
                    return Err(refuse("it is for another audience"));
                }
                Err(ErrorKind::InvalidIssuer) => return Err(refuse("it is from another issuer")),
                Err(ErrorKind::MissingRequiredClaim(_) | ErrorKind::Json(_)) => {
                    return Err(refuse("it must have `iss`, `aud` and `sub` as text, and `exp`"));
                }
                Err(_) => {}
            }
        }
        Err(refuse("none of the issuer's keys has signed it"))
    }

    fn verify(&mut self, now: UnixMs, token: &str) -> Result<Identity> {
        // With a published secret, anybody could sign.
        let header = jsonwebtoken::decode_header(token).ok();
        let header = header.filter(|header| header.alg.family() != AlgorithmFamily::Hmac);
        let header =
            header.ok_or_else(|| refuse("it is not a JWT signed by a public-key method"))?;
        self.refresh(now, &header)?;
        let Claims { sub, exp, nbf, name, preferred_username } = self.claims(token, &header)?;
        let (now, leeway) = (now.0 as f64 / 1000.0, CLOCK_LEEWAY.as_secs_f64());
        if exp + leeway <= now {
            return Err(refuse("it has expired"));
        }
        if nbf.is_some_and(|nbf| now + leeway < nbf) {
            return Err(refuse("it is not valid yet"));
        }
        if sub.is_empty() {
            return Err(refuse("its `sub` is empty"));
        }
        let mut names = name.iter().chain(&preferred_username).filter_map(Value::as_str);
        let name = names.find(|name| !name.trim().is_empty()).unwrap_or_default().into();
        Ok(Identity { issuer: self.issuer.clone(), subject: sub, name })
    }
}

#[cfg(test)]
mod tests;

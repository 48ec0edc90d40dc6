use std::sync::Mutex;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::json;

use super::*;

const NOW: UnixMs = UnixMs(1_000_000_000);

fn pair(key: u8) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&[key; 32]).unwrap()
}

fn jwk(key: u8) -> Value {
    let x = URL_SAFE_NO_PAD.encode(pair(key).public_key());
    json!({"kty": "OKP", "crv": "Ed25519", "kid": key.to_string(), "x": x})
}

fn unsigned(header: &Value, changes: &Value) -> String {
    let mut claims = json!({"iss": "them", "aud": "us", "sub": "ada", "exp": 2_000_000});
    claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    [header, &claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".")
}

fn token_by(signer: u8, named: u8, changes: Value) -> String {
    let text = unsigned(&json!({"alg": "EdDSA", "kid": named.to_string()}), &changes);
    format!("{text}.{}", URL_SAFE_NO_PAD.encode(pair(signer).sign(text.as_bytes())))
}

fn token(key: u8, changes: Value) -> String {
    token_by(key, key, changes)
}

/// What an issuer publishes, and how often it has been asked.
type Published = Arc<Mutex<(Value, u32)>>;

fn verifier(keys: Value) -> (Verifier, Published) {
    let published = Arc::new(Mutex::new((json!({"keys": keys}), 0)));
    let seen = Arc::clone(&published);
    let fetch = move || {
        let (set, asked) = &mut *seen.lock().unwrap();
        *asked += 1;
        Ok(set.to_string().into())
    };
    (Verifier::new("them", "us", fetch), published)
}

#[test]
fn a_token_is_taken_only_from_its_issuer_for_its_audience_and_in_its_time() {
    let (mut verifier, _) = verifier(json!([{"kty": "of the future"}, 7, jwk(1), jwk(2)]));
    let good = token(2, json!({"aud": ["another", "us"], "name": "", "preferred_username": "Ada"}));
    let identity = verifier.verify(NOW, &good).unwrap();
    assert_eq!((&identity.subject[..], &identity.name[..]), ("ada", "Ada"));
    assert!(
        verifier
            .verify(NOW, &token(1, json!({"name": 5, "exp": 999_980, "nbf": 1_000_020})))
            .is_ok()
    );
    for (token, why) in [
        (token(1, json!({"exp": 999_900})), "it has expired"),
        (token(1, json!({"nbf": 1_000_100})), "not valid yet"),
        (token(1, json!({"aud": "another"})), "another audience"),
        (token(1, json!({"aud": []})), "another audience"),
        (token(1, json!({"iss": "another"})), "another issuer"),
        (token(1, json!({"sub": ""})), "`sub` is empty"),
        (token(1, json!({"aud": null})), "must have"),
        (token(1, json!({"iss": null})), "must have"),
        (token(1, json!({"exp": null})), "must have"),
        (token(1, json!({"exp": "never"})), "must have"),
        (token(1, json!({"sub": null})), "must have"),
        (token_by(3, 1, json!({})), "none of the issuer's keys"),
        (token(3, json!({})), "none of the issuer's keys"),
        (unsigned(&json!({"alg": "none"}), &json!({})) + ".", "not a JWT"),
        (String::new(), "not a JWT"),
    ] {
        let error = verifier.verify(NOW, &token).unwrap_err();
        assert!(matches!(&error, Error::BadToken(text) if text.contains(why)), "{why}: {error}");
    }
}

#[test]
fn neither_a_published_secret_nor_a_damaged_key_lets_anybody_in() {
    let (mut verifier, _) = verifier(json!([
        {"kty": "oct", "k": URL_SAFE_NO_PAD.encode([7; 32])},
        {"kty": "OKP", "crv": "Ed25519", "x": "AAAA"},
        {"kty": "EC", "crv": "P-256", "x": "", "y": "AA"},
        {"kty": "RSA", "n": "", "e": ""},
        {"kty": "RSA", "n": "AQ", "e": "AQAB"},
    ]));
    let secret = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, &[7; 32]);
    for alg in ["HS256", "EdDSA", "ES256", "ES384", "RS256", "PS512"] {
        let text = unsigned(&json!({"alg": alg}), &json!({}));
        let mac = URL_SAFE_NO_PAD.encode(ring::hmac::sign(&secret, text.as_bytes()));
        assert!(matches!(verifier.verify(NOW, &format!("{text}.{mac}")), Err(Error::BadToken(_))));
    }
}

#[test]
fn keys_follow_the_issuers_and_no_flood_of_tokens_becomes_a_flood_of_fetches() {
    let (mut verifier, published) = verifier(json!([jwk(1)]));
    let mut takes = |after: Duration, key| verifier.verify(NOW + after, &token(key, json!({})));
    assert!(takes(Duration::ZERO, 1).is_ok());
    published.lock().unwrap().0 = json!({"keys": [jwk(1), jwk(2)]});
    assert!((0..20).all(|_| takes(JWKS_RETRY / 2, 2).is_err()));
    assert!(takes(JWKS_RETRY, 2).is_ok());
    assert_eq!(published.lock().unwrap().1, 2);

    published.lock().unwrap().0 = json!({"keys": [jwk(2)]});
    let later = JWKS_RETRY + JWKS_FRESH;
    assert!(takes(JWKS_FRESH, 1).is_ok() && takes(later, 1).is_err(), "key 1 is withdrawn");

    published.lock().unwrap().0 = json!("down for repairs");
    assert!(takes(later + JWKS_STALE / 2, 2).is_ok());
    assert!(matches!(takes(later + JWKS_STALE, 2), Err(Error::Unavailable(_))));
}

#[test]
fn a_clock_that_is_set_back_does_not_put_off_the_next_fetch() {
    let (mut verifier, published) = verifier(json!([jwk(1)]));
    verifier.verify(NOW + JWKS_FRESH, &token(1, json!({}))).unwrap();
    published.lock().unwrap().0 = json!({"keys": [jwk(2)]});
    assert!(verifier.verify(NOW, &token(1, json!({}))).is_err(), "key 1 is withdrawn");
    assert!(verifier.verify(NOW, &token(2, json!({}))).is_ok());
}

#[test]
fn keys_come_only_by_https_or_from_this_machine() {
    let is_taken = |url| Issuer::new(url, "them", "us").is_ok();
    assert!(
        ["https://example.com/k", "http://127.0.0.1:1/k", "http://[::1]/k"].map(is_taken)
            == [true; 3]
    );
    assert!(["http://example.com/k", "file:///k", "example.com", ""].map(is_taken) == [false; 4]);
}

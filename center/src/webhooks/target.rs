//! Signs and sends one attempt, as Standard Webhooks has it.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::hmac::{self, HMAC_SHA256};
use tickwarden_api::{Invalid, proxy};
use tickwarden_proto::limits::WEBHOOK_TIMEOUT;
use tickwarden_proto::random_bytes;
use tickwarden_store::UnixMs;
use ureq::http::Uri;

use super::{Failure, Refusal, Webhook};

const PREFIX: &str = "whsec_";
/// The standard's bounds.
const SECRET_BYTES: std::ops::RangeInclusive<usize> = 24..=64;

/// Where webhooks go, and what signs them. Neither is ever shown: a URL can hold a token too.
#[derive(Clone)]
pub struct WebhookTarget {
    url: Uri,
    keys: Vec<hmac::Key>,
    agent: ureq::Agent,
}

impl fmt::Debug for WebhookTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WebhookTarget(..)")
    }
}

impl WebhookTarget {
    /// A new secret of 256 random bits.
    pub fn generate_secret() -> String {
        format!("{PREFIX}{}", STANDARD.encode(random_bytes::<32>()))
    }

    /// Each of `secrets`, which have spaces between them, signs every webhook.
    ///
    /// # Errors
    /// Says which of the two is malformed, without repeating it, or that the proxy is unusable.
    pub fn new(url: &str, secrets: &str) -> Result<Self, Invalid> {
        let url = url
            .trim()
            .parse::<Uri>()
            .ok()
            .filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
        let url =
            url.ok_or(Invalid::whole("the webhook's URL is not like https://example.com/hook"))?;
        let read = |text: &str| {
            let bytes = STANDARD.decode(text.strip_prefix(PREFIX)?).ok()?;
            SECRET_BYTES.contains(&bytes.len()).then(|| hmac::Key::new(HMAC_SHA256, &bytes))
        };
        let keys: Option<Vec<_>> =
            secrets.trim_start_matches('\u{feff}').split_whitespace().map(read).collect();
        let keys = keys.filter(|keys| !keys.is_empty()).ok_or_else(|| {
            Invalid::whole(format!(
                "a webhook's secret is `{PREFIX}` and then 24 to 64 bytes in base64"
            ))
        })?;
        Ok(Self { agent: proxy::agent_for(&url)?, url, keys })
    }

    fn signatures(&self, id: &str, timestamp: u64, body: &str) -> String {
        let signed = format!("{id}.{timestamp}.{body}");
        let sign = |key| format!("v1,{}", STANDARD.encode(hmac::sign(key, signed.as_bytes())));
        self.keys.iter().map(sign).collect::<Vec<_>>().join(" ")
    }

    /// The error says why it was not acknowledged.
    pub(crate) fn send(
        &self,
        now: UnixMs,
        Webhook { message_id, body, .. }: &Webhook,
    ) -> Result<(), Box<Failure>> {
        let timestamp = now.0 / 1000;
        let request = (self.agent.post(&self.url))
            .header("content-type", "application/json")
            .header("webhook-id", message_id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", self.signatures(message_id, timestamp, body));
        let request = request.config().timeout_global(Some(WEBHOOK_TIMEOUT)).build();
        let answer = request.send(body).map_err(|error| proxy::explain(&self.agent, &error))?;
        if answer.status().is_success() { Ok(()) } else { Err(Refusal::of(&answer, now).into()) }
    }
}

#[test]
fn a_signature_is_that_of_the_standardwebhooks_package_and_each_secret_gives_one() {
    let secret = format!("{PREFIX}{}", STANDARD.encode([7; 32]));
    let target = WebhookTarget::new("http://127.0.0.1:1", &format!("{secret} {secret}\n")).unwrap();
    let signature = "v1,bagJG71WViIG8T2zJMT/m3CNZHLHAp85v+iou4QuRuY=";
    assert_eq!(target.signatures("msg_1", 1_800_000_000, "{\"é\":1}"), [signature; 2].join(" "));
    for bad in ["", "whsec_", "whsec_AAAA", &secret[PREFIX.len()..]] {
        assert!(WebhookTarget::new("http://127.0.0.1:1", bad).is_err(), "{bad}");
    }
}

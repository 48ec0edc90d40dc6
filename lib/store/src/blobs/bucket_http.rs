//! The bucket's HTTP client, which trusts the same authorities and uses the same proxy as the rest
//! of the center.

use std::time::Duration;

use object_store::client::{HttpClient, HttpConnector};
use object_store::{ClientConfigKey, ClientOptions};
use tickwarden_api::trust::{self, Roots};
use tickwarden_proto::limits::{HTTP_CONNECTION_LIFETIME, STORE_TIMEOUT};

use tickwarden_api::proxy;

/// A download goes at its reader's pace. Every other call has a shorter limit of its own.
const LONGEST_CALL: Duration = HTTP_CONNECTION_LIFETIME;

#[derive(Debug)]
pub(super) struct Connector;

fn failed(error: impl std::error::Error + Send + Sync + 'static) -> object_store::Error {
    object_store::Error::Generic { store: "S3", source: error.into() }
}

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let mut roots = rustls::RootCertStore::empty();
        roots.add_parsable_certificates(Roots::of_system().0.iter().cloned());
        let tls = rustls::ClientConfig::builder_with_provider(trust::crypto().into());
        let tls = tls.with_safe_default_protocol_versions().map_err(failed)?;
        let allows_http = options.get_config_value(&ClientConfigKey::AllowHttp);
        let client = reqwest::Client::builder()
            .user_agent(concat!("tickwarden/", env!("CARGO_PKG_VERSION")))
            .tls_backend_preconfigured(tls.with_root_certificates(roots).with_no_client_auth())
            .https_only(allows_http.as_deref() != Some("true"))
            .proxy(reqwest::Proxy::custom(|url| proxy::for_target(&url.as_str().parse().ok()?)))
            .connect_timeout(STORE_TIMEOUT / 2)
            .timeout(LONGEST_CALL);
        Ok(HttpClient::new(client.build().map_err(failed)?))
    }
}

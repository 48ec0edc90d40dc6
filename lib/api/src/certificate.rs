//! A server's certificate, which is read again when it is renewed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tickwarden_proto::limits::MAX_PEM_BYTES;

use crate::{decode_text, trust};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// Two PEM files, which are read again when they change.
#[derive(Clone, Debug)]
pub struct TlsFiles {
    /// The server's certificate, and then any that lead to its authority.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

/// What a server shows its TLS clients.
pub struct Certificate {
    files: TlsFiles,
    config: Arc<ServerConfig>,
    modified_at: [Option<SystemTime>; 2],
    checked_at: Instant,
}

fn modified_at(TlsFiles { certificate, key }: &TlsFiles) -> [Option<SystemTime>; 2] {
    [certificate, key].map(|path| fs::metadata(path).and_then(|file| file.modified()).ok())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let is_usable = |file: fs::Metadata| file.is_file() && file.len() <= MAX_PEM_BYTES as u64;
    let no_pem = || format!("{} is not a PEM file", path.display());
    if fs::metadata(path).is_ok_and(|file| !is_usable(file)) {
        return Err(no_pem());
    }
    let bytes =
        fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    // The PEM parser would pass over a first block that stands behind a byte-order mark.
    Ok(decode_text(&bytes).map_err(|_| no_pem())?.as_bytes().into())
}

fn config(TlsFiles { certificate, key }: &TlsFiles) -> Result<Arc<ServerConfig>, String> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&read(certificate)?).collect();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    let chain =
        chain.ok_or_else(|| format!("{} holds no whole PEM certificate", certificate.display()))?;
    let secret = PrivateKeyDer::from_pem_slice(&read(key)?);
    let secret =
        secret.map_err(|_| format!("{} holds no unencrypted PEM private key", key.display()))?;
    let config = ServerConfig::builder_with_provider(trust::crypto().into())
        .with_safe_default_protocol_versions()
        .and_then(|config| config.with_no_client_auth().with_single_cert(chain, secret))
        .map_err(|error| {
            format!("{} and {} do not go together: {error}", certificate.display(), key.display())
        })?;
    Ok(Arc::new(config))
}

impl Certificate {
    /// Reads the files.
    ///
    /// # Errors
    /// Says which is unusable, and why.
    pub fn load(files: TlsFiles) -> Result<Self, String> {
        let modified_at = modified_at(&files);
        Ok(Self { config: config(&files)?, files, modified_at, checked_at: Instant::now() })
    }

    /// For the next connection. Files that have become unusable change nothing.
    pub fn current(&mut self) -> Arc<ServerConfig> {
        if self.checked_at.elapsed() >= CHECK_INTERVAL {
            let found = modified_at(&self.files);
            self.checked_at = Instant::now();
            if std::mem::replace(&mut self.modified_at, found) != found {
                match config(&self.files) {
                    Ok(renewed) => self.config = renewed,
                    Err(error) => tracing::warn!(error, "the old certificate stays in use"),
                }
            }
        }
        Arc::clone(&self.config)
    }
}

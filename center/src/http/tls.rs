//! The center's certificate, which is read again when it is renewed.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tickwarden_api::trust;
use tokio_rustls::TlsAcceptor;

use crate::TlsFiles;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Many times any chain.
const MAX_FILE_BYTES: u64 = 1 << 20;

pub(crate) struct Tls {
    files: TlsFiles,
    acceptor: TlsAcceptor,
    written_at: [Option<SystemTime>; 2],
    looked_at: Instant,
}

fn written_at(TlsFiles { certificate, key }: &TlsFiles) -> [Option<SystemTime>; 2] {
    [certificate, key].map(|path| fs::metadata(path).and_then(|file| file.modified()).ok())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let is_usable = |file: fs::Metadata| file.is_file() && file.len() <= MAX_FILE_BYTES;
    match fs::metadata(path).map(is_usable) {
        Ok(false) => Err(format!("{} is not a PEM file", path.display())),
        _ => fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display())),
    }
}

fn acceptor(TlsFiles { certificate, key }: &TlsFiles) -> Result<TlsAcceptor, String> {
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
    Ok(std::sync::Arc::new(config).into())
}

impl Tls {
    pub(crate) fn load(files: TlsFiles) -> Result<Self, String> {
        let written_at = written_at(&files);
        Ok(Self { acceptor: acceptor(&files)?, files, written_at, looked_at: Instant::now() })
    }

    /// For the next connection. Files that have become unusable change nothing.
    pub(super) fn acceptor(&mut self) -> TlsAcceptor {
        if self.looked_at.elapsed() >= LOOK_EVERY {
            let found = written_at(&self.files);
            self.looked_at = Instant::now();
            if std::mem::replace(&mut self.written_at, found) != found {
                match acceptor(&self.files) {
                    Ok(renewed) => self.acceptor = renewed,
                    Err(error) => tracing::warn!(error, "the old certificate stays in use"),
                }
            }
        }
        self.acceptor.clone()
    }
}

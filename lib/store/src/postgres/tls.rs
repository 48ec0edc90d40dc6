//! How the database's certificate is checked, and what to do when that fails.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tickwarden_api::trust::{self, Roots};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::parameters::{Parameter, Parameters};
use crate::Result;

/// A bundle of all public authorities has a fifth of this.
const FILE_BYTES: usize = 1024 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Check {
    /// A trusted authority has signed the certificate.
    Authority,
    /// The certificate is also for the host's name.
    Full,
}

pub(super) fn read_file(parameter: &Parameter) -> Result<Vec<u8>> {
    let read = tickwarden_folders::read_at_most(parameter.value.as_ref(), FILE_BYTES);
    read.map_err(|error| unusable_file(parameter, error))
}

fn unusable_file(parameter: &Parameter, why: impl std::fmt::Display) -> crate::StoreError {
    parameter.refuse(format!("names {}, which cannot be used: {why}", parameter.value))
}

fn read_certificates(parameter: &Parameter) -> Result<Roots> {
    Roots::from_pem(&read_file(parameter)?).map_err(|error| unusable_file(parameter, error))
}

/// Takes the parameters that are about TLS. Without a `check` no file is read, and no server passes.
pub(super) fn connector(
    parameters: &mut Parameters,
    check: Option<Check>,
) -> Result<MakeRustlsConnect> {
    let [root_file, certificate, key, oldest] =
        ["sslrootcert", "sslcert", "sslkey", "ssl_min_protocol_version"]
            .map(|name| parameters.remove(name).filter(|_| check.is_some()));
    let trusted = match root_file.filter(|file| file.value != "system") {
        Some(file) => read_certificates(&file)?,
        None if check.is_some() => Roots::of_system(),
        None => Roots(Arc::default()),
    };
    let (mut roots, crypto) = (RootCertStore::empty(), trust::crypto());
    roots.add_parsable_certificates(trusted.0.iter().cloned());
    let algorithms = crypto.signature_verification_algorithms;
    let verifier = Verifier { trusted, roots, check: check.unwrap_or(Check::Full), algorithms };
    let versions = match oldest.is_some_and(|it| it.value.eq_ignore_ascii_case("TLSv1.3")) {
        true => &[&rustls::version::TLS13],
        false => rustls::DEFAULT_VERSIONS,
    };
    let builder = ClientConfig::builder_with_provider(crypto.into());
    let builder = builder.with_protocol_versions(versions).map_err(super::failed)?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match (certificate, key) {
        (None, None) => builder.with_no_client_auth(),
        (Some(alone), None) => return Err(alone.refuse("needs `sslkey` beside it")),
        (None, Some(alone)) => return Err(alone.refuse("needs `sslcert` beside it")),
        (Some(certificate), Some(key)) => {
            let chain = read_certificates(&certificate)?.0.to_vec();
            let secret = PrivateKeyDer::from_pem_slice(&read_file(&key)?);
            let secret =
                secret.map_err(|_| unusable_file(&key, "it holds no unencrypted PEM key"))?;
            builder.with_client_auth_cert(chain, secret).map_err(|why| unusable_file(&key, why))?
        }
    };
    // `sslnegotiation=direct` requires it.
    config.alpn_protocols = vec![b"postgresql".into()];
    Ok(MakeRustlsConnect::new(config))
}

/// rustls's own checks, of which `verify-ca` leaves out the name.
#[derive(Debug)]
struct Verifier {
    trusted: Roots,
    roots: RootCertStore,
    check: Check,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verified<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Verified<ServerCertVerified> {
        let (parsed, algorithms) = (ParsedCertificate::try_from(certificate)?, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &self.roots,
            chain,
            now,
            algorithms,
        ) {
            // `openssl req -x509` makes a certificate that is its own authority. It passes if it is
            // itself among the trusted ones. Its dates have been checked before this error.
            Err(error) if is_own_authority(&error) && self.trusted.0.contains(certificate) => {}
            signed => signed?,
        }
        if self.check == Check::Full {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// rustls gives this case no variant of its own.
fn is_own_authority(error: &rustls::Error) -> bool {
    error.to_string().contains("CaUsedAsEndEntity")
}

/// What to do about a failure, if it concerns TLS.
pub(super) fn advice(cause: &str) -> Option<&'static str> {
    let has = |signs: &[&str]| signs.iter().any(|sign| cause.contains(sign));
    Some(if has(&["does not support TLS"]) {
        "turn `ssl` on at the server, or add `sslmode=disable` to the URL if its network is private"
    } else if has(&["UnknownIssuer", "BadSignature", "CaUsedAsEndEntity", "SignatureAlgorithm"]) {
        "its certificate is not trusted, so name its authority's PEM file in `sslrootcert=` or \
         PGSSLROOTCERT"
    } else if has(&["not valid for name", "NotValidForName"]) {
        "connect by a name in the certificate's subjectAltName, or write `sslmode=verify-ca` with \
         `sslrootcert=`"
    } else if has(&["certificate expired", "certificate not valid yet"]) {
        "renew the server's certificate, or correct this machine's clock"
    } else if has(&["UnsupportedCertVersion"]) {
        "issue the server's certificate again with a subjectAltName, which makes it X.509 version 3"
    } else if has(&["no encryption", "SSL off"]) {
        "if the server demands TLS, add `sslmode=require` to the URL"
    } else if has(&["valid client certificate"]) {
        "name one in `sslcert=` and `sslkey=`"
    } else {
        return None;
    })
}

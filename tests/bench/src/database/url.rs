//! Finds the server that a database's URL names, and points the URL at a proxy instead.
//!
//! The URL keeps its text and gains parameters at its end, which override those before them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tickwarden_api::trust::is_loopback;

use super::Endpoint;

const DEFAULT_PORT: u16 = 5432;
const VARIABLES: [(&str, &str); 3] =
    [("host", "PGHOST"), ("hostaddr", "PGHOSTADDR"), ("port", "PGPORT")];

/// No error repeats any of the text, which may hold a password.
pub(super) struct DatabaseUrl {
    text: String,
    /// Whether it is written as `NAME=VALUE NAME=VALUE`.
    is_keywords: bool,
    /// The name that the server's certificate must have.
    host: String,
    pub(super) endpoint: Endpoint,
}

impl DatabaseUrl {
    /// As in libpq, what the text leaves out comes from the environment's `variable`s.
    pub(super) fn parse(text: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let text = text.trim();
        let url = text.strip_prefix("postgres://").or(text.strip_prefix("postgresql://"));
        let written = url.map_or_else(|| keyword_parameters(text), url_parameters);
        let written = written.context("write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE")?;
        let inherited =
            VARIABLES.into_iter().filter_map(|(name, source)| Some((name, variable(source)?)));
        let set: BTreeMap<_, _> =
            inherited.chain(written).filter(|(_, value)| !value.is_empty()).collect();

        let host = set.get("host").or(set.get("hostaddr")).context("it names no host")?.clone();
        let address = set.get("hostaddr").unwrap_or(&host).clone();
        ensure!(!host.contains(',') && !address.contains(','), "it names several hosts; name one");
        // With the proxy as its `hostaddr` this would look local, and so would lose TLS.
        ensure!(
            is_loopback(&address) || host == address || !(is_loopback(&host) || is_folder(&host)),
            "its `host` is local and its `hostaddr` is not; give the server's name as `host`"
        );
        let port = set.get("port").map_or(Ok(DEFAULT_PORT), |port| port.parse());
        let port = port.ok().context("its port is not a number from 0 to 65535")?;
        let endpoint = match is_folder(&address) {
            true => Endpoint::Unix { folder: address, port },
            false => Endpoint::Tcp { host: address, port },
        };
        Ok(Self { text: text.into(), is_keywords: url.is_none(), host, endpoint })
    }

    /// `hostaddr` says where to connect, so `host` still decides whether and how TLS is checked.
    pub(super) fn through(&self, proxy: &Endpoint) -> String {
        let added = match proxy {
            Endpoint::Unix { folder, .. } => vec![("host", folder.clone())],
            Endpoint::Tcp { host, port } => vec![
                ("host", self.host.clone()),
                ("hostaddr", host.clone()),
                ("port", port.to_string()),
            ],
        };
        let mut text = self.text.clone();
        for (name, value) in added {
            text += &if self.is_keywords {
                format!(" {name}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"))
            } else {
                let separator = if without_user(&text).contains('?') { '&' } else { '?' };
                format!("{separator}{name}={}", utf8_percent_encode(&value, NON_ALPHANUMERIC))
            };
        }
        text
    }
}

fn is_folder(host: &str) -> bool {
    host.starts_with('/')
}

/// An `@` ends the user and password, unless it stands in a parameter's value.
fn without_user(url: &str) -> &str {
    let is_in_query = |before: &str| before.split_once('?').is_some_and(|it| it.1.contains('='));
    url.split_once('@').filter(|(before, _)| !is_in_query(before)).map_or(url, |(_, rest)| rest)
}

/// Of `USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE&NAME=VALUE`, where each part is optional.
fn url_parameters(url: &str) -> Option<Vec<(&str, String)>> {
    let url = without_user(url);
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let server = path.split('/').next().filter(|server| !server.contains('@'))?;
    let (host, port) = match server.rsplit_once(':') {
        Some((host, port)) if !port.contains([']', ',']) => (host, port),
        _ => (server, ""),
    };
    let query = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('='));
    let pairs = [Some(("host", host.trim_matches(['[', ']']))), Some(("port", port))];
    let decode = |value| Some(percent_decode_str(value).decode_utf8().ok()?.into_owned());
    pairs.into_iter().chain(query).map(|pair| Some((pair?.0, decode(pair?.1)?))).collect()
}

/// Of `NAME=VALUE NAME=VALUE`, unless that has quotes or escapes.
fn keyword_parameters(text: &str) -> Option<Vec<(&str, String)>> {
    let pairs = text.split_whitespace().map(|pair| {
        let (name, value) = pair.split_once('=').filter(|_| !pair.contains(['\'', '\\']))?;
        Some((name, value.into()))
    });
    pairs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<DatabaseUrl> {
        DatabaseUrl::parse(text, |name| (name == "PGPORT").then(|| "7".into()))
    }

    fn tcp(host: &str, port: u16) -> Endpoint {
        Endpoint::Tcp { host: host.into(), port }
    }

    #[test]
    fn a_relayed_url_reaches_the_proxy_and_keeps_the_name_for_tls() {
        for (text, server, name) in [
            ("postgres://u:p?@db.test:6/d", tcp("db.test", 6), "db.test"),
            ("postgresql://db.test/d?password=a@b", tcp("db.test", 7), "db.test"),
            ("postgres://db.test/d?hostaddr=10.0.0.5&port=8", tcp("10.0.0.5", 8), "db.test"),
            ("postgres:///d?hostaddr=10.0.0.5", tcp("10.0.0.5", 7), "10.0.0.5"),
            ("postgres://[::1]", tcp("::1", 7), "::1"),
            ("postgres://[::1]:6/d", tcp("::1", 6), "::1"),
        ] {
            let url = parse(text).unwrap();
            assert_eq!(url.endpoint, server, "{text}");
            let relayed = parse(&url.through(&tcp("127.0.0.1", 9))).unwrap();
            assert!(relayed.text.starts_with(text));
            assert_eq!((relayed.endpoint, &relayed.host[..]), (tcp("127.0.0.1", 9), name));
        }
        assert_eq!(
            parse("host=db.test dbname=d").unwrap().through(&tcp("127.0.0.1", 9)),
            "host=db.test dbname=d host='db.test' hostaddr='127.0.0.1' port='9'"
        );
    }

    #[test]
    fn a_unix_socket_is_relayed_through_another_folder() {
        let unix = |folder: &str| Endpoint::Unix { folder: folder.into(), port: 7 };
        let url = parse("postgres://%2Frun%2Fpostgresql/d").unwrap();
        assert_eq!(url.endpoint, unix("/run/postgresql"));
        assert_eq!(parse(&url.through(&unix("/a b"))).unwrap().endpoint, unix("/a b"));
    }

    #[test]
    fn a_url_that_cannot_be_relayed_is_refused_without_its_password() {
        for (text, cause) in [
            ("postgres://u:hush@a:1,b:2/d", "several hosts"),
            ("postgres://u:hush@a:1,b/d", "several hosts"),
            ("postgres://u:hush@/d", "no host"),
            ("postgres://u:hush/d", "its port"),
            ("postgres://u:hush@localhost/d?hostaddr=10.0.0.5", "`hostaddr` is not"),
            ("host=a password='hush now'", "write it as"),
        ] {
            let error = parse(text).err().unwrap().to_string();
            assert!(error.contains(cause) && !error.contains("hush"), "{text}: {error}");
        }
    }
}

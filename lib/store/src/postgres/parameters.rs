//! Reads connection parameters as libpq does: from the URL, and then from the `PG` variables.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use crate::{Result, StoreError};

const LIKE: &str = "postgres://USER:PASSWORD@HOST:5432/DATABASE";

/// Each parameter's variable. Those that the center cannot honour are here too, so that a demand
/// for security is refused and never ignored.
const VARIABLES: [(&str, &str); 23] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("options", "PGOPTIONS"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("gssencmode", "PGGSSENCMODE"),
    ("service", "PGSERVICE"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
];

#[derive(Clone)]
pub(super) struct Parameter {
    pub(super) value: String,
    name: String,
    /// `None` if it stood in the URL.
    pub(super) variable: Option<&'static str>,
}

impl Parameter {
    /// Names the parameter, and never its value.
    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> StoreError {
        StoreError::Unusable(match self.variable {
            Some(variable) => format!("{variable} {why}"),
            None => format!("`{}` in the database's URL {why}", self.name),
        })
    }
}

pub(super) type Parameters = BTreeMap<String, Parameter>;

/// An empty value counts as none.
pub(super) fn read(url: &str, variable: &dyn Fn(&str) -> Option<String>) -> Result<Parameters> {
    let url = url.trim();
    let pairs = match url.strip_prefix("postgres://").or(url.strip_prefix("postgresql://")) {
        Some(rest) => of_url(rest),
        None => of_keywords(url),
    };
    // A password with a character that was not escaped can look like a parameter's name.
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    let pairs = pairs.filter(|pairs| pairs.iter().all(|(name, _)| is_name(name)));
    let pairs = pairs.ok_or_else(|| {
        let advice = "percent-encode any `@`, `/`, `?`, `&` or `%` in a password";
        StoreError::Unusable(format!("the database's URL is not like {LIKE}; {advice}"))
    })?;
    let from_variables = VARIABLES
        .into_iter()
        .filter_map(|(name, source)| Some((name.into(), variable(source)?, Some(source))));
    let all = from_variables.chain(pairs.into_iter().map(|(name, value)| (name, value, None)));
    let set = all.filter(|(_, value, _)| !value.is_empty());
    Ok(set
        .map(|(name, value, variable)| (name.clone(), Parameter { value, name, variable }))
        .collect())
}

fn decode(text: &str) -> Option<String> {
    Some(percent_decode_str(text).decode_utf8().ok()?.into())
}

/// `USER:PASSWORD@HOST:PORT,HOST:PORT/DATABASE?NAME=VALUE&NAME=VALUE`, of which each part is optional.
fn of_url(url: &str) -> Option<Vec<(String, String)>> {
    let is_in_query = |before: &str| before.split_once('?').is_some_and(|it| it.1.contains('='));
    let with_user =
        url.split_once('@').filter(|(before, _)| !before.contains('/') || !is_in_query(before));
    let (user, rest) = with_user.unwrap_or(("", url));
    let (user, password) = user.split_once(':').unwrap_or((user, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (servers, database) = rest.split_once('/').unwrap_or((rest, ""));
    if servers.contains('@') {
        return None;
    }
    let (mut hosts, mut ports) = (Vec::new(), Vec::new());
    for server in servers.split(',') {
        let (host, port) = match server.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None => server.split_at(server.find(':').unwrap_or(server.len())),
        };
        hosts.push(host);
        ports.push(if port.is_empty() { port } else { port.strip_prefix(':')? });
    }
    let has_port = ports.iter().any(|port| !port.is_empty());
    let (hosts, ports) = (hosts.join(","), if has_port { ports.join(",") } else { String::new() });
    let parts = [("user", user), ("password", password), ("host", &hosts), ("port", &ports)];
    let query = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('='));
    let pairs = parts.into_iter().chain([("dbname", database)]).map(Some).chain(query);
    pairs.map(|pair| Some((decode(pair?.0)?, decode(pair?.1)?))).collect()
}

/// `NAME=VALUE NAME='A VALUE'`, where a backslash escapes the next character.
fn of_keywords(mut text: &str) -> Option<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let (name, rest) = text.split_once('=')?;
        let (rest, mut value) = (rest.trim_start(), String::new());
        let quoted = rest.strip_prefix('\'');
        let mut chars = quoted.unwrap_or(rest).chars();
        loop {
            match (chars.next(), quoted.is_some()) {
                (Some('\\'), _) => value.push(chars.next()?),
                (Some('\''), true) | (None, false) => break,
                (Some(space), false) if space.is_whitespace() => break,
                (other, _) => value.push(other?),
            }
        }
        pairs.push((name.trim().into(), value));
        text = chars.as_str().trim_start();
    }
    Some(pairs)
}

/// The password on the first line of a password file whose host, port, database and user are these.
pub(super) fn password_in(file: &str, wanted: [&str; 4]) -> Option<String> {
    file.lines().filter(|line| !line.starts_with('#')).find_map(|line| {
        let (mut fields, mut chars) = (vec![String::new()], line.chars());
        while let Some(char) = chars.next() {
            match char {
                ':' => fields.push(String::new()),
                '\\' => fields.last_mut()?.extend(chars.next()),
                other => fields.last_mut()?.push(other),
            }
        }
        let fits = fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
        fields.into_iter().nth(4).filter(|_| fits)
    })
}

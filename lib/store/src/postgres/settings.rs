//! Turns connection parameters into the driver's configuration, and decides whether to use TLS.

use std::fs;

use tickwarden_api::trust;
use tickwarden_proto::limits::STORE_TIMEOUT;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::parameters::{self, Parameter, Parameters};
use super::tls::{self, Check};
use crate::{Result, StoreError};

pub(super) fn read(
    url: &str,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<(Config, MakeRustlsConnect)> {
    let mut parameters = parameters::read(url, variable)?;
    // TLS needs a name to check, and the driver takes that from `host` alone.
    if !parameters.contains_key("host") {
        let advice = "the database's URL names no host; add one, or set PGHOST";
        let address = parameters.get("hostaddr").ok_or(StoreError::Unusable(advice.into()))?;
        parameters.insert("host".into(), address.clone());
    }
    let check = check_wanted(&mut parameters)?;
    let tls = tls::connector(&mut parameters, check)?;
    if let Some(mode) = parameters.remove("gssencmode").filter(|mode| mode.value == "require") {
        return Err(mode.refuse("asks for GSSAPI, which is not supported; use TLS"));
    }
    let password_file = parameters.remove("passfile");
    let mut config = driver_config(&parameters)?;
    if config.get_password().is_none()
        && let Some(password) = filed_password(&config, password_file.as_ref(), variable)?
    {
        config.password(password);
    }
    config.ssl_mode(if check.is_some() { SslMode::Require } else { SslMode::Disable });
    config.application_name("tickwarden").connect_timeout(STORE_TIMEOUT / 2);
    config.keepalives_idle(STORE_TIMEOUT).tcp_user_timeout(STORE_TIMEOUT);
    Ok((config, tls))
}

/// How the server's certificate is checked, or `None` for no TLS. There is no TLS without a check.
fn check_wanted(parameters: &mut Parameters) -> Result<Option<Check>> {
    let mode = parameters.remove("sslmode");
    let listed = ["host", "hostaddr"].into_iter().filter_map(|name| parameters.get(name));
    let hosts = listed.flat_map(|list| list.value.split(','));
    let is_socket = |host: &str| host.starts_with('/');
    let is_local = hosts.clone().all(|host| is_socket(host) || trust::is_loopback(host));
    let url_is_about_tls =
        parameters.iter().any(|(name, it)| name.starts_with("ssl") && it.variable.is_none());
    let by_default = (!is_local || url_is_about_tls).then_some(Check::Full);
    let check = mode.map_or(Ok(by_default), |mode| match &mode.value[..] {
        "disable" => Ok(None),
        "require" | "verify-full" => Ok(Some(Check::Full)),
        "verify-ca" if parameters.get("sslrootcert").is_some_and(|it| it.value != "system") => {
            Ok(Some(Check::Authority))
        }
        "verify-ca" => Err(mode.refuse(
            "is `verify-ca`, under which any public authority's customer would pass; name your \
             authority's file in `sslrootcert`, or write `verify-full`",
        )),
        // A variable is shared with other programs, and `prefer` is their default.
        "prefer" | "allow" if mode.variable.is_some() => Ok(by_default),
        "prefer" | "allow" => {
            Err(mode.refuse("would let TLS be dropped unnoticed; write `require` or `disable`"))
        }
        _ => Err(mode.refuse("must be `disable`, `require`, `verify-ca` or `verify-full`")),
    })?;
    // PostgreSQL has no TLS on a Unix socket.
    Ok(check.filter(|_| !hosts.clone().all(is_socket)))
}

/// Each parameter is also tried alone, so that the one which the driver refuses can be named.
fn driver_config(parameters: &Parameters) -> Result<Config> {
    let mut text = String::new();
    for (name, parameter) in parameters {
        let quoted = parameter.value.replace('\\', r"\\").replace('\'', r"\'");
        let pair = format!("{name}='{quoted}' ");
        pair.parse::<Config>().map_err(|error| {
            parameter.refuse(match super::cause_of(&error).contains("unknown option") {
                true => "is not supported; remove it",
                false => "has a value that is not valid",
            })
        })?;
        text += &pair;
    }
    text.parse().map_err(super::failed)
}

/// From `passfile` or `~/.pgpass`, for the first host.
fn filed_password(
    config: &Config,
    named: Option<&Parameter>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<String>> {
    let file = match named {
        Some(named) => Some(String::from_utf8_lossy(&tls::read_file(named)?).into_owned()),
        None => variable("HOME").and_then(|home| fs::read_to_string(home + "/.pgpass").ok()),
    };
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(host)) => host,
        _ => "localhost",
    };
    let port = config.get_ports().first().unwrap_or(&5432).to_string();
    let user = config.get_user().map(String::from).or_else(|| variable("USER")).unwrap_or_default();
    let database = config.get_dbname().unwrap_or(&user);
    Ok(file.and_then(|file| parameters::password_in(&file, [host, &port, database, &user])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_with(url: &str, variables: &[(&str, &str)]) -> Result<Config> {
        let variable = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.into());
        read(url, &variable).map(|(config, _)| config)
    }

    #[test]
    fn tls_is_used_unless_every_host_is_local_or_it_is_turned_off_by_name() {
        for (url, variables, uses_tls) in [
            ("postgres://u@db.test/d", &[][..], true),
            ("postgres://10.0.0.5/d", &[], true),
            ("postgres://localhost,db.test/d", &[], true),
            ("postgres://localhost/d?hostaddr=10.0.0.5", &[], true),
            ("postgres://localhost/d?host=db.test", &[], true),
            ("postgres://u:sslmode=disable@db.test/d", &[], true),
            ("postgres:///d", &[("PGHOST", "db.test")], true),
            ("postgres://db.test/d", &[("PGSSLMODE", "prefer")], true),
            ("postgres://db.test/d?sslmode=require", &[("PGSSLMODE", "disable")], true),
            ("postgres://localhost/d", &[("PGSSLMODE", "require")], true),
            ("postgres://localhost/d?sslrootcert=system", &[], true),
            ("hostaddr=10.0.0.5 dbname=d", &[], true),
            ("postgres://localhost/d", &[], false),
            ("postgresql://127.0.0.1:1,[::1]:2/d", &[], false),
            ("postgres://%2Frun%2Fpostgresql/d?sslmode=require", &[], false),
            ("postgres://db.test/d?sslmode=disable", &[], false),
            ("postgres://db.test/d", &[("PGSSLMODE", "disable")], false),
        ] {
            let wanted = if uses_tls { SslMode::Require } else { SslMode::Disable };
            assert_eq!(read_with(url, variables).unwrap().get_ssl_mode(), wanted, "{url}");
        }
    }

    #[test]
    fn the_url_wins_over_the_variables_and_those_over_the_password_file() {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join(".pgpass"), "x:*:*:*:no\n\nh:7:*:v:a\\:b\n*:*:*:*:late")
            .unwrap();
        let home = ("HOME", home.path().to_str().unwrap());
        let all =
            [home, ("PGHOST", "h"), ("PGPORT", "7"), ("PGUSER", "v"), ("PGPASSWORD", "secret")];
        for (url, variables, wanted) in [
            ("postgres://u:p%40'\\/?@[::1]:9/d%20", &all[..], "u p@'\\/? ::1 9 d "),
            ("user = u password='a \\'b' host=g dbname=d", &all, "u a 'b g 7 d"),
            ("postgres://g/d?password=a@b", &all, "v a@b g 7 d"),
            ("postgres:///d", &all, "v secret h 7 d"),
            ("postgres:///d", &all[..4], "v a:b h 7 d"),
        ] {
            let config = read_with(url, variables).unwrap();
            let [Host::Tcp(host)] = config.get_hosts() else { panic!("{url}") };
            let password = String::from_utf8_lossy(config.get_password().unwrap());
            let (user, database) = (config.get_user().unwrap(), config.get_dbname().unwrap());
            let port = config.get_ports()[0];
            assert_eq!(format!("{user} {password} {host} {port} {database}"), wanted);
        }
    }

    #[test]
    fn a_refused_parameter_is_named_and_no_password_is_repeated() {
        for (rest, variables, cause) in [
            ("h/d?pgbouncer=true", &[][..], "`pgbouncer` in the database's URL is not supported"),
            ("h/d?sslpassword=hush", &[], "`sslpassword` in the database's URL is not supported"),
            ("h:hush/d", &[], "`port` in the database's URL has a value that is not valid"),
            ("h/d?sslmode=on", &[], "`sslmode` in the database's URL must be"),
            ("h/d?sslmode=allow", &[], "dropped unnoticed"),
            ("h/d?sslmode=verify-ca", &[], "name your authority's file in `sslrootcert`"),
            ("h/d?sslrootcert=/no/such.pem", &[], "`sslrootcert` in the database's URL names"),
            ("h/d", &[("PGSSLCERT", "c.pem")], "PGSSLCERT needs `sslkey`"),
            ("h/d", &[("PGSERVICE", "s")], "PGSERVICE is not supported"),
            ("h/d", &[("PGGSSENCMODE", "require")], "PGGSSENCMODE asks for GSSAPI"),
            ("hush@h/d", &[], "percent-encode"),
            ("/d", &[], "names no host"),
        ] {
            let error = read_with(&format!("postgres://u:hush@{rest}"), variables).unwrap_err();
            let error = error.to_string();
            assert!(error.contains(cause) && !error.contains("hush"), "{rest}: {error}");
        }
    }
}

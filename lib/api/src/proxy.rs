//! Which proxy, if any, carries a center's calls to the bucket, the webhook's receiver and the
//! issuer of tokens. All three follow `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`.

use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use ureq::http::Uri;

use crate::Invalid;
use crate::trust::{self, Roots};

/// The proxy's URL, with any user name and password, for calls to `target`.
pub fn for_target(target: &Uri) -> Option<String> {
    choose(&Matcher::from_env(), target)
}

fn choose(variables: &Matcher, target: &Uri) -> Option<String> {
    let host = target.host()?;
    // A proxy would reach its own machine by these. Cloud credentials come from link-local ones.
    let is_link_local = match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(ip)) => ip.is_link_local(),
        Ok(IpAddr::V6(ip)) => ip.is_unicast_link_local(),
        Err(_) => false,
    };
    let is_direct = trust::is_loopback(host) || is_link_local;
    let proxy = variables.intercept(target).filter(|_| !is_direct)?;
    let (scheme, authority) = (proxy.uri().scheme()?, proxy.uri().authority()?);
    Some(format!("{scheme}://{}{authority}", user_info(&proxy).unwrap_or_default()))
}

/// The matcher gives the credentials only as a header, and both HTTP clients want them in the URL.
fn user_info(proxy: &Intercept) -> Option<String> {
    let header = proxy.basic_auth()?.as_bytes().strip_prefix(b"Basic ")?;
    let pair = STANDARD.decode(header).ok()?;
    let mut parts = pair.splitn(2, |&byte| byte == b':');
    let mut next = || Some(percent_encode(parts.next()?, NON_ALPHANUMERIC));
    Some(format!("{}:{}@", next()?, next()?))
}

/// An HTTP client for calls to `target`.
pub fn agent_for(target: &Uri) -> Result<ureq::Agent, Invalid> {
    let read = |url: String| {
        let proxy = ureq::Proxy::new(&url).ok().filter(|_| url.starts_with("http"));
        proxy.ok_or(Invalid::whole(
            "the proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not an http:// or https:// URL; \
             change it, or add this host to NO_PROXY",
        ))
    };
    let proxy = for_target(target).map(read).transpose()?;
    let uses_tls = proxy.is_some() || target.scheme_str() == Some("https");
    Ok(trust::agent_through(proxy, uses_tls.then(Roots::of_system).as_ref()))
}

/// What went wrong with a call by such a client, and which proxy it went through.
pub fn explain(agent: &ureq::Agent, error: &ureq::Error) -> String {
    let why = trust::explain(error);
    match agent.config().proxy() {
        Some(proxy) => format!("{why} (through the proxy at {}:{})", proxy.host(), proxy.port()),
        None => why,
    }
}

#[test]
fn each_scheme_has_its_proxy_and_neither_this_machine_nor_an_excepted_host_has_any() {
    let variables = Matcher::builder().http("plain.test:3128").no(".inside.test,10.0.0.0/8");
    let variables = variables.https("http://me:p%40s:s@secure.test").build();
    let proxy = |target: &str| choose(&variables, &target.parse().unwrap());
    assert_eq!(proxy("http://hooks.test/a").unwrap(), "http://plain.test:3128");
    assert_eq!(proxy("https://hooks.test/a").unwrap(), "http://me:p%40s%3As@secure.test");
    for host in [
        "localhost",
        "LOCALHOST.",
        "127.8.9.1",
        "0.0.0.0",
        "[::1]",
        "[::ffff:127.0.0.1]",
        "169.254.1.1",
        "a.inside.test",
        "10.1.2.3",
    ] {
        assert_eq!(proxy(&format!("http://{host}:81/a")), None, "{host}");
    }
}

//! What a browser needs of the servers: the site, the build and WebSocket.

use std::io::{Read, Write};
use std::net::TcpStream;

use tickwarden_proto::{Ticket, sha256};
use tungstenite::Message;
use ureq::http::{Request, Response};

use crate::*;

fn ask(site: &Site, method: &str, path: &str, headers: &[(&str, &str)]) -> Response<Vec<u8>> {
    let request = Request::builder().method(method).uri(format!("{}{path}", site.system.url()));
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let response = tickwarden_api::trust::agent(None).run(request.body(()).unwrap()).unwrap();
    response.map(|mut body| body.read_to_vec().unwrap())
}

#[test]
fn the_site_comes_under_its_policy_and_is_not_sent_twice() {
    let site = Site::start(1.0);
    let page = ask(&site, "GET", "/", &[]);
    let header = |name| page.headers()[name].to_str().unwrap();
    assert!(header("content-security-policy").starts_with("default-src 'none'; script-src 'self'"));
    assert_eq!(header("x-content-type-options"), "nosniff");
    assert_eq!(ask(&site, "GET", "/", &[("if-none-match", header("etag"))]).status(), 304);
    let html = String::from_utf8(page.body().clone()).unwrap();
    let links = html.split("src=\"").skip(1).chain(html.split("href=\"").skip(1));
    let found =
        links.map(|rest| ask(&site, "GET", &format!("/{}", rest.split('"').next().unwrap()), &[]));
    assert_eq!(found.map(|file| file.status()).collect::<Vec<_>>(), [200; 3]);
}

#[test]
fn a_ticket_names_a_build_that_any_page_can_fetch_but_no_page_can_call_the_keyed_api() {
    let site = Site::start(1.0);
    let named = site.create("m", json!({}))[0].parse::<Ticket>().unwrap().build_sha256.unwrap();
    let path = format!("/v1/builds/{}", hex::encode(named));
    assert_eq!(sha256(ask(&site, "GET", &path, &[]).body()), named);
    assert_eq!(ask(&site, "GET", &format!("/v1/builds/{}", "0".repeat(64)), &[]).status(), 404);

    let preflight = [("origin", "https://example.com"), ("access-control-request-method", "GET")];
    let is_open = |path| {
        ask(&site, "OPTIONS", path, &preflight)
            .headers()
            .contains_key("access-control-allow-origin")
    };
    let paths = [&path, "/v1/matches/m/watch/after/0", "/v1/lobby/me", "/v1/matches/m"];
    assert_eq!(paths.map(is_open), [true, true, true, false]);
}

#[test]
fn websocket_tcp_and_udp_share_a_match_and_a_port() {
    let site = Site::start(10.0);
    let seats: Vec<_> = (0..3).map(|n| json!({"player": n.to_string(), "team": n % 2})).collect();
    let tickets = site.create("m", json!({"seats": seats, "max_frames": 300}));
    thread::scope(|scope| {
        for (ticket, transport) in
            tickets.iter().zip([Transport::WebSocket, Transport::Tcp, Transport::Udp])
        {
            scope.spawn(move || {
                let mut client = player(ticket, transport);
                poll_until(&mut client, |client| client.frame().0 > 0).unwrap();
                assert_eq!(client.link_stats().transport, Some(transport));
                finish(&mut client).unwrap();
            });
        }
    });
    assert_eq!(syncs(&site.result("m")), [SyncState::Ok; 3]);
}

#[test]
fn a_stream_that_is_no_proper_websocket_is_closed() {
    let site = Site::start(1.0);
    let server = site.create("m", json!({}))[0].parse::<Ticket>().unwrap().server;
    let connect = || {
        let stream = TcpStream::connect(&server).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).map(|()| stream).unwrap()
    };
    let is_closed = |mut stream: &TcpStream| match stream.read(&mut [0]) {
        Ok(len) => len == 0,
        Err(error) => error.kind() == std::io::ErrorKind::ConnectionReset,
    };
    // The second never finishes, and the last is TLS, for which this server has no certificate.
    for opening in [&b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"[..], b"GET / HT", b"\x16\x03\x01"] {
        let mut stream = connect();
        stream.write_all(opening).unwrap();
        assert!(is_closed(&stream), "{opening:?}");
    }
    for message in [Message::text("hello"), Message::binary(vec![1; 1201])] {
        let (mut socket, _) = tungstenite::client(format!("ws://{server}/"), connect()).unwrap();
        socket.send(message).unwrap();
        assert!(is_closed(socket.get_ref()));
    }
}

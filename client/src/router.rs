//! Keeps a session's server findable: asks the center for routes, and looks up their names.

use std::io;
use std::net::{IpAddr, SocketAddr};

use tickwarden_http::{ClientError, HttpClient, RouteView};
use tickwarden_link::Time;
use tickwarden_proto::Ticket;
use tickwarden_sim_core::Simulation;

use crate::background_request::BackgroundRequest;
use crate::session::{RouteRequest, Session};
use crate::{Error, Options};

pub(crate) struct Router {
    /// Nothing for a ticket that names no center.
    pub(crate) center: Option<HttpClient>,
    asking: BackgroundRequest<Result<RouteView, ClientError>>,
    /// Why the center last gave no answer.
    pub(crate) center_error: Option<ClientError>,
    /// The server that the rest is about.
    server: String,
    looking_up: BackgroundRequest<io::Result<Vec<SocketAddr>>>,
    /// They are tried in turn. The first is in use.
    pub(crate) addresses: Vec<SocketAddr>,
}

fn look_up(server: &str) -> io::Result<Vec<SocketAddr>> {
    look_up_with(server, |host| Ok(dns_lookup::lookup_host(host)?.collect()))
}

/// Even an IP address goes to the system's resolver, which the standard library would skip. On a
/// phone network with only IPv6, that turns an IPv4 address into one that the NAT64 gateway routes.
fn look_up_with(
    server: &str,
    resolve: impl Fn(&str) -> io::Result<Vec<IpAddr>>,
) -> io::Result<Vec<SocketAddr>> {
    let parts = server.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = parts.ok_or_else(|| io::Error::other("it is not a host and a port"))?;
    let found = resolve(host.trim_matches(['[', ']']))?;
    Ok(found.into_iter().map(|ip| SocketAddr::new(ip, port)).collect())
}

impl Router {
    pub(crate) fn new(ticket: &Ticket, options: &Options) -> Result<Self, Error> {
        let center = (!ticket.centers.is_empty())
            .then(|| options.center(&ticket.centers, &ticket.secret.route_pass()));
        let (center, server) = (center.transpose()?, ticket.server.clone());
        let found = if ticket.offline.is_some() { Ok(Vec::new()) } else { look_up(&server) };
        let addresses = match found {
            // A server that has been drained may have lost its name too.
            Err(_) if center.is_some() => Vec::new(),
            found => found.map_err(|error| Error::Unreachable(format!("{server} ({error})")))?,
        };
        let (asking, looking_up) = (BackgroundRequest::IDLE, BackgroundRequest::IDLE);
        Ok(Self { center, asking, center_error: None, server, looking_up, addresses })
    }

    pub(crate) fn poll<S: Simulation>(
        &mut self,
        now: Time,
        session: &mut Session<S>,
    ) -> Result<(), Error> {
        match self.asking.take() {
            Some(Ok(route)) => {
                session.take_route(now, Some(route)).map(|()| self.center_error = None)?
            }
            Some(Err(error)) if error.status() == Some(401) => session.take_route(now, None)?,
            Some(Err(error)) => {
                session.take_route_failure(now);
                self.center_error = Some(error);
            }
            None => {}
        }
        let request = self.asking.is_idle().then(|| session.next_route_request(now)).flatten();
        let is_lost = request == Some(RouteRequest::Ask);
        if let Some((request, center)) = request.zip(self.center.as_ref()) {
            let (center, id, seat) =
                (center.clone(), session.ticket.match_id.clone(), session.ticket.seat);
            self.asking = BackgroundRequest::start(move || match request {
                RouteRequest::Ask => center.ask_route(&id, seat),
                RouteRequest::CheckIn(proof) => center.check_in(&id, seat, &proof),
            });
        }

        if self.server != session.server() {
            self.server = session.server().into();
            (self.addresses, self.looking_up) =
                (self.server.parse().into_iter().collect(), BackgroundRequest::IDLE);
            self.look_up_again();
        } else if is_lost && session.link.has_tried() {
            // Another machine may have been given the name.
            self.look_up_again();
        }
        if let Some(Ok(found)) = self.looking_up.take()
            && self.addresses.first().is_none_or(|in_use| !found.contains(in_use))
        {
            self.addresses = found;
            session.link.reset(now);
        }
        Ok(())
    }

    fn look_up_again(&mut self) {
        if self.looking_up.is_idle() {
            let server = self.server.clone();
            self.looking_up = BackgroundRequest::start(move || look_up(&server));
        }
    }
}

#[test]
fn an_ipv4_address_goes_to_the_resolver_which_may_give_a_nat64_address() {
    let nat64 = |host: &str| Ok(vec![format!("64:ff9b::{host}").parse().unwrap()]);
    let found = look_up_with("192.0.2.33:7710", nat64).unwrap();
    assert_eq!(found, ["[64:ff9b::c000:221]:7710".parse().unwrap()]);
    for server in ["127.0.0.1:7710", "[::1]:7710"] {
        assert_eq!(look_up(server).unwrap(), [server.parse().unwrap()]);
    }
    assert!(look_up("127.0.0.1").is_err());
}

//! Keeps a session's server findable: asks the center for routes, and looks up their names.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use tickwarden_api::{CenterClient, ClientError, RouteView};
use tickwarden_link::Time;
use tickwarden_proto::Ticket;
use tickwarden_sim_core::Simulation;

use crate::errand::Errand;
use crate::session::Session;
use crate::{Error, Options};

pub(crate) struct Router {
    /// Nothing for a ticket that names no center.
    center: Option<CenterClient>,
    asking: Errand<Result<RouteView, ClientError>>,
    /// Why the center last gave no answer.
    pub(crate) center_error: Option<ClientError>,
    /// The server that the rest is about.
    server: String,
    looking_up: Errand<io::Result<Vec<SocketAddr>>>,
    /// They are tried in turn. The first is in use.
    pub(crate) addresses: Vec<SocketAddr>,
}

fn look_up(server: &str) -> io::Result<Vec<SocketAddr>> {
    Ok(server.to_socket_addrs()?.collect())
}

impl Router {
    pub(crate) fn new(ticket: &Ticket, options: &Options) -> Result<Self, Error> {
        let center = (!ticket.centers.is_empty())
            .then(|| options.center(&ticket.centers, &ticket.secret.route_pass()));
        let (center, server) = (center.transpose()?, ticket.server.clone());
        let addresses = match look_up(&server) {
            // A server that has been drained may have lost its name too.
            Err(_) if center.is_some() => Vec::new(),
            found => found.map_err(|error| Error::Unreachable(format!("{server} ({error})")))?,
        };
        let (asking, looking_up) = (Errand::IDLE, Errand::IDLE);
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
            Some(Err(error)) => self.center_error = Some(error),
            None => {}
        }
        let should_ask = self.asking.is_idle() && session.should_ask_route(now);
        if let Some(center) = self.center.as_ref().filter(|_| should_ask).cloned() {
            let (id, seat) = (session.ticket.match_id.clone(), session.ticket.seat);
            self.asking = Errand::start(move || center.ask_route(&id, seat));
        }

        if self.server != session.server() {
            self.server = session.server().into();
            (self.addresses, self.looking_up) =
                (self.server.parse().into_iter().collect(), Errand::IDLE);
            self.look_up_again();
        } else if should_ask {
            // Another machine may have been given the name.
            self.look_up_again();
        }
        if let Some(Ok(found)) = self.looking_up.take()
            && self.addresses.first().is_none_or(|in_use| !found.contains(in_use))
        {
            self.addresses = found;
            session.line.start_over(now);
        }
        Ok(())
    }

    fn look_up_again(&mut self) {
        if self.looking_up.is_idle() && self.server.parse::<SocketAddr>().is_err() {
            let server = self.server.clone();
            self.looking_up = Errand::start(move || look_up(&server));
        }
    }
}

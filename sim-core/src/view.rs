//! What Tickwarden's own servers, clients and tools do alike with a game's views.

use crate::abi::MAX_VIEW_BYTES;
use crate::{Fault, Seat, Setup, Simulation};

/// The view of `seat`.
///
/// # Errors
/// The game has no view, or it failed or refused, or its view is too large.
pub fn take(game: &mut impl Simulation, seat: Seat) -> Result<Vec<u8>, Fault> {
    match game.view(seat)? {
        view if view.len() <= MAX_VIEW_BYTES => Ok(view),
        view => Err(Fault::Failed(format!(
            "its view for seat {seat} has {} bytes, over {MAX_VIEW_BYTES}",
            view.len()
        ))),
    }
}

/// Readies a client's game for its first view. `setup` is what its seat is told, which a game need not be
/// able to play. So it is started only if it has assets to take from that.
///
/// # Errors
/// The game refused the setup, or failed.
pub fn prepare(game: &mut impl Simulation, setup: &Setup) -> Result<(), Fault> {
    if setup.assets.is_empty() { Ok(()) } else { game.start(setup) }
}

/// What `seat` is told of a streamed match: its seed is 0, and the other seats have no data.
pub fn setup_for(setup: &Setup, seat: Seat) -> Setup {
    let mut told = setup.clone();
    told.seed = 0;
    let others = told.seats.iter_mut().enumerate().filter(|&(at, _)| at != seat.index());
    others.for_each(|(_, other)| other.data.clear());
    told
}

/// For each seat, the one whose view it is sent: the first of its team if teams share views, or else itself.
///
/// # Errors
/// The game failed.
pub fn sources(game: &mut impl Simulation, setup: &Setup) -> Result<Vec<Seat>, Fault> {
    let (is_shared, seats) = (game.teams_share_views()?, &setup.seats);
    let source = |own: usize| {
        let teammate = seats.iter().position(|it| is_shared && it.team == seats[own].team);
        Seat(teammate.unwrap_or(own) as u8)
    };
    Ok((0..seats.len()).map(source).collect())
}

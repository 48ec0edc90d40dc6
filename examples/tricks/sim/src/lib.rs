//! Tricks: a card game for two to four, with hidden hands. Each plays a card in turn, and must follow the
//! suit that was led if it can. The highest of that suit takes the trick, and the team with most tricks wins.
//!
//! A command is one byte: the card.

#![deny(clippy::float_arithmetic)]

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{
    Entry, Frame, Game, Outcome, Refusal, Rng, Seat, Setup, Team, export_game,
};

const HAND_SIZE: usize = 7;
/// After this long, the game plays a seat's card for it.
const TURN_SECONDS: u32 = 20;

export_game!(Table);

/// Its suit times 13, plus its rank from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Card(pub u8);

impl Card {
    /// What a view has in place of a card that is face down.
    pub const BACK: Self = Self(u8::MAX);

    fn suit(self) -> u8 {
        self.0 / 13
    }
}

/// The whole state.
#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// By seat.
    pub players: Vec<Player>,
    /// The cards of this trick, with who played each.
    pub trick: Vec<(Seat, Card)>,
    /// Who is to play.
    pub turn: Seat,
    /// The frames that this turn has taken, and that any may take.
    waited: u32,
    patience: u32,
}

/// One seat.
#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    /// Sorted.
    pub hand: Vec<Card>,
    /// How many it has taken.
    pub tricks: u8,
    team: Team,
    is_bot: bool,
    has_forfeited: bool,
}

impl Game for Table {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        if !(2..=4).contains(&setup.seats.len()) || setup.team_count() < 2 {
            return Err(Refusal::new("it takes two to four seats, in two teams or more"));
        }
        // Neither the generator nor the rest of the deck is kept, so no view can show them.
        let (mut rng, mut deck) = (Rng::new(setup.seed), Vec::from_iter((0..52).map(Card)));
        let mut draw = |_| deck.swap_remove(rng.below(deck.len() as u32) as usize);
        let players = setup.seats.iter().map(|seat| {
            let mut hand: Vec<_> = (0..HAND_SIZE).map(&mut draw).collect();
            hand.sort_unstable();
            Player { hand, tricks: 0, team: seat.team, is_bot: seat.bot, has_forfeited: false }
        });
        let (players, patience) = (players.collect(), TURN_SECONDS * setup.frame_rate);
        Ok(Self { players, trick: Vec::new(), turn: Seat(0), waited: 0, patience })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        for entry in frame.entries() {
            match entry {
                Entry::Command { seat, bytes: &[card] } if seat == self.turn => {
                    self.play(Card(card))
                }
                Entry::Forfeited { seat, .. } => self.players[seat.index()].has_forfeited = true,
                Entry::End { .. } => is_over = true,
                _ => {}
            }
        }
        self.waited += 1;
        // A bot always takes as long, since its haste would tell how much choice it had.
        let Player { is_bot, has_forfeited, .. } = self.players[self.turn.index()];
        let patience = if is_bot || has_forfeited { self.patience / 50 } else { self.patience };
        if self.waited > patience
            && let Some(card) = self.advise()
        {
            self.play(card);
        }
        (is_over || self.players.iter().all(|it| it.hand.is_empty())).then(|| self.outcome())
    }

    /// Every other hand is face down, a partner's too. So teams do not share views.
    fn view(&self, seat: Seat) -> Option<Self> {
        let mut view = self.clone();
        let others = view.players.iter_mut().enumerate().filter(|&(at, _)| at != seat.index());
        others.for_each(|(_, other)| other.hand.fill(Card::BACK));
        Some(view)
    }

    fn loaded(&mut self) -> Result<(), Refusal> {
        let seats = self.trick.iter().map(|&(seat, _)| seat).chain([self.turn]);
        let is_sound = seats.into_iter().all(|seat| seat.index() < self.players.len());
        is_sound.then_some(()).ok_or_else(|| Refusal::new("it names a seat that is not there"))
    }
}

impl Table {
    /// The cards that may be played now. A view has none unless the turn is its own, so a prediction waits.
    fn choices(&self) -> Vec<Card> {
        let hand = self.players[self.turn.index()].hand.iter().copied();
        let (hand, led) = (hand.filter(|&card| card != Card::BACK), self.trick.first());
        let follows = |card: &Card| led.is_some_and(|(_, led)| led.suit() == card.suit());
        let must_follow = hand.clone().any(|card| follows(&card));
        hand.filter(|card| follows(card) || !must_follow).collect()
    }

    /// A fair card for the seat whose turn it is: its highest.
    pub fn advise(&self) -> Option<Card> {
        self.choices().into_iter().max_by_key(|card| card.0 % 13)
    }

    fn play(&mut self, card: Card) {
        if !self.choices().contains(&card) {
            return;
        }
        self.players[self.turn.index()].hand.retain(|&held| held != card);
        self.trick.push((self.turn, card));
        (self.turn, self.waited) = (Seat((self.turn.0 + 1) % self.players.len() as u8), 0);
        if self.trick.len() == self.players.len() {
            let led = self.trick[0].1.suit();
            let best = self.trick.drain(..).max_by_key(|&(_, card)| (card.suit() == led, card));
            self.turn = best.map_or(self.turn, |(seat, _)| seat);
            self.players[self.turn.index()].tricks += 1;
        }
    }

    /// A team that has given up comes last, or it could win by leaving while it leads.
    fn outcome(&self) -> Outcome {
        let teams = self.players.iter().map(|it| it.team.index() + 1).max().unwrap_or(0);
        let mut standings = vec![(false, 0); teams];
        for player in &self.players {
            let (plays, tricks) = &mut standings[player.team.index()];
            (*plays, *tricks) = (*plays || !player.has_forfeited, *tricks + player.tricks);
        }
        let place = |own| 1 + standings.iter().filter(|&other| other > own).count() as u8;
        Outcome::new(standings.iter().map(place).collect())
    }
}

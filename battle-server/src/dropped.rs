use std::fmt;
use std::ops::AddAssign;

/// Why a packet was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It is no packet of ours, or is for a room or a connection that is not here.
    Stray,
    /// It names a seat or a connection, and was made without the key, or altered or cut since.
    Forged,
    /// It has come before, or too late to tell.
    Replayed,
    /// Its seat sent it, and it breaks the protocol.
    Malformed,
    /// Its seat has sent more than its share of packets, or opened too many connections.
    Flood,
}

impl Flaw {
    pub(crate) const ALL: [Self; 5] =
        [Self::Stray, Self::Forged, Self::Replayed, Self::Malformed, Self::Flood];
}

/// How many packets have been dropped for each [`Flaw`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped([u64; Flaw::ALL.len()]);

impl Dropped {
    pub(crate) fn count(&mut self, flaw: Flaw) {
        self.0[flaw as usize] += 1;
    }

    /// How many had this flaw.
    pub fn of(&self, flaw: Flaw) -> u64 {
        self.0[flaw as usize]
    }

    /// How many had any.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl AddAssign for Dropped {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours += theirs);
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counters = Flaw::ALL.map(|flaw| format!("{} {flaw:?}", self.of(flaw)).to_lowercase());
        f.write_str(&counters.join(", "))
    }
}

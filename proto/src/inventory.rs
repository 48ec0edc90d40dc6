//! What stands for a program wherever a WebAssembly build would: the list of its files.

use std::collections::BTreeMap;

use crate::Malformed;
use crate::limits::MAX_PROGRAM_FILES;

const MAGIC: &str = "tickwarden program ";
const VERSION: &str = "1";

/// The SHA-256 of each of a program's files, by its path with `/` between the parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory(pub BTreeMap<String, [u8; 32]>);

impl Inventory {
    /// Whether a build's bytes are meant as an inventory.
    pub fn is_one(build: &[u8]) -> bool {
        build.starts_with(MAGIC.as_bytes())
    }

    /// After its first line, it reads as `sha256sum` writes.
    pub fn encode(&self) -> Vec<u8> {
        let lines = self.0.iter().map(|(path, sum)| format!("{}  {path}\n", hex::encode(sum)));
        format!("{MAGIC}{VERSION}\n{}", lines.collect::<String>()).into()
    }

    /// Takes only what [`Inventory::encode`] gives, since no folder would match anything else.
    ///
    /// # Errors
    /// It is anything else.
    pub fn decode(build: &[u8]) -> Result<Self, Malformed> {
        let file = |line: &str| {
            let (sum, path) = line.split_once("  ")?;
            Some((path.to_owned(), hex::FromHex::from_hex(sum).ok()?))
        };
        let lines = str::from_utf8(build).unwrap_or_default().lines().skip(1);
        let files = lines.take(MAX_PROGRAM_FILES).map(file).collect::<Option<_>>();
        files.map(Self).filter(|it| !it.0.is_empty() && it.encode() == build).ok_or_else(|| {
            Malformed::new("it is not a program's inventory as `game publish` writes one")
        })
    }
}

#[test]
fn an_inventory_has_one_encoding() {
    let inventory = Inventory([("b c".into(), [1; 32]), ("a/é".into(), [255; 32])].into());
    let text = format!("tickwarden program 1\n{}  a/é\n{}  b c\n", "f".repeat(64), "01".repeat(32));
    assert_eq!(inventory.encode(), text.as_bytes());
    assert_eq!(Inventory::decode(text.as_bytes()), Ok(inventory));
    for (old, new) in [("\n", "\r\n"), ("ff", "FF"), ("m 1", "m 2"), ("b c", "0"), ("  ", " ")] {
        assert!(Inventory::decode(text.replace(old, new).as_bytes()).is_err(), "{new}");
    }
}

use std::fmt::Write;

use serde::Serialize;
use serde_json::Value;

/// A value is shown in reports, so it is cut to this many characters.
const MAX_VALUE_CHARS: usize = 120;

/// One field on which two descriptions of a state disagree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is, such as `units.health[17]`.
    pub field: String,
    /// The first state's value as JSON text, cut short if long, or nothing if it has no such field.
    pub left: Option<String>,
    /// The second state's value, likewise.
    pub right: Option<String>,
}

impl Difference {
    /// The first `limit` differences between two results of
    /// [`Simulation::describe`](crate::Simulation::describe), with keys in alphabetical order.
    ///
    /// # Errors
    /// Says where one of them is not JSON.
    pub fn between(left: &str, right: &str, limit: usize) -> Result<Vec<Self>, String> {
        let read = |text| serde_json::from_str(text).map_err(|error| error.to_string());
        let mut search = Search { path: String::new(), found: Vec::new(), limit };
        search.compare(Some(&read(left)?), Some(&read(right)?));
        Ok(search.found)
    }
}

struct Search {
    path: String,
    found: Vec<Difference>,
    limit: usize,
}

impl Search {
    fn compare(&mut self, left: Option<&Value>, right: Option<&Value>) {
        if self.found.len() >= self.limit || left == right {
            return;
        }
        let parent = self.path.len();
        match (left, right) {
            (Some(Value::Array(left)), Some(Value::Array(right))) => {
                for index in 0..left.len().max(right.len()) {
                    let _ = write!(self.path, "[{index}]");
                    self.compare(left.get(index), right.get(index));
                    self.path.truncate(parent);
                }
            }
            (Some(Value::Object(left)), Some(Value::Object(right))) => {
                let mut keys: Vec<&String> = left.keys().chain(right.keys()).collect();
                keys.sort();
                keys.dedup();
                for key in keys {
                    self.path.push_str(if parent == 0 { "" } else { "." });
                    self.path.extend(key.escape_debug().take(MAX_VALUE_CHARS));
                    self.compare(left.get(key), right.get(key));
                    self.path.truncate(parent);
                }
            }
            _ => self.found.push(Difference {
                field: if parent == 0 { "the whole state".into() } else { self.path.clone() },
                left: left.map(shorten),
                right: right.map(shorten),
            }),
        }
    }
}

fn shorten(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

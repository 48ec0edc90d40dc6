//! A `serve` process for a test to work with.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use tickwarden_api::CenterClient;

use crate::*;

/// Dropping it kills it outright.
pub(crate) struct Server<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) process: Child,
    pub(crate) url: String,
    pub(crate) key: String,
}

impl<'a> Server<'a> {
    /// Its data folder must be `data`.
    pub(crate) fn with(folder: &'a Path, flags: &str) -> Self {
        let mut serve = command(folder, &format!("serve --listen 127.0.0.1:0 {flags}"));
        let log = folder.join("serve.log");
        serve.stdout(Stdio::piped()).stderr(File::create(&log).unwrap());
        let mut process = serve.spawn().unwrap();
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let first_line = first_line.unwrap_or_else(|| panic!("{:?}", fs::read_to_string(log)));
        let url = first_line.unwrap().strip_prefix("Listening on ").unwrap().into();
        Self { folder, process, url, key: fs::read_to_string(folder.join("data/api-key")).unwrap() }
    }

    pub(crate) fn api(&self) -> CenterClient {
        CenterClient::new(&self.url, self.key.parse().unwrap()).unwrap()
    }

    /// Runs a command that takes `--center`.
    pub(crate) fn run(&self, args: &str) -> Run {
        let mut command = command(self.folder, &format!("{args} --center {}", self.url));
        command.env("TICKWARDEN_API_KEY", &self.key).output().unwrap().into()
    }

    /// Creates a match in which each seat has a team of its own.
    pub(crate) fn create_with(&self, id: &str, seats: u8, mut body: Value) -> Run {
        let seat = |team| serde_json::json!({"player": format!("p{team}"), "team": team});
        body["seats"] = (0..seats).map(seat).collect();
        fs::write(self.folder.join("m.json"), body.to_string()).unwrap();
        self.run(&format!("match create m.json --id {id} --json"))
    }

    pub(crate) fn wait_for_log(&self, text: &str) {
        let log = || fs::read_to_string(self.folder.join("serve.log")).unwrap();
        wait_until(text, || log().contains(text));
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

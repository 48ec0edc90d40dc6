//! The commands of the guides for a backend, as they are written there.

use super::shell::*;
use super::*;
use crate::docs::{blocks, page};

/// Each guide, with some of what its commands must print.
const GUIDES: [(&str, &[&str]); 6] = [
    ("offline-runs", &["played 450 frames", "resimulation", "played offline"]),
    ("backend-events", &["Event order-1041 is in frame", r#""data":{"gold":500}"#]),
    ("open-seats", &["ben", "cy", "resimulation"]),
    ("suspend-and-resume", &["Match campaign is suspended", "resimulation"]),
    ("forks", &["final, after frame 15", "ben"]),
    ("streamed", &["resimulation", r#"own: "gold":2"#, r#"enemy: "gold":0,"#]),
];

#[test]
#[ignore = "needs port 7700"]
fn every_command_does_what_it_says() {
    let (index, folder) = (page("docs/guides/README.md"), tempdir().unwrap());
    let [serve, settings] = blocks(&index, "sh")[..] else { panic!("{index}") };
    let _server = serve_on_7700(folder.path(), serve);
    let follow = |(name, expected): (&str, &[&str])| {
        let script = blocks(&page(&format!("docs/guides/{name}.md")), "sh").concat();
        let said =
            succeed(&mut shell(folder.path(), path(), &format!("{settings}{script}"))).stdout;
        expected.iter().for_each(|text| assert!(said.contains(text), "{text}: {said}"));
        said
    };
    let said = std::thread::scope(|scope| {
        GUIDES.map(|guide| scope.spawn(move || follow(guide))).map(|it| it.join().unwrap())
    });
    assert_eq!(said[1].matches(r#""type":"backend""#).count(), 1, "{}", said[1]);
}

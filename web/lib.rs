//! The site, as `npm run build` left it in `dist`, so that cargo alone makes a working binary.
//!
//! This crate is internal, and its API may change at any time.

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("dist/", $name)))),*]
    };
}

/// Each file's name and content.
pub static FILES: &[(&str, &[u8])] =
    embed!["index.html", "app.js", "app.css", "drawing.html", "icon.svg", "licences.txt"];

use std::io::{self, BufRead};

use ring::digest::{Context, SHA256, digest};

/// The identity of a build, a replay or a request.
pub fn sha256(bytes: &[u8]) -> [u8; 32] {
    digest(&SHA256, bytes).as_ref().try_into().expect("SHA-256 has 32 bytes")
}

/// The same for all that `stream` gives.
///
/// # Errors
/// Reading fails.
pub fn sha256_of_stream(mut stream: impl BufRead) -> io::Result<[u8; 32]> {
    let mut context = Context::new(&SHA256);
    while let bytes @ [_, ..] = stream.fill_buf()? {
        let len = bytes.len();
        context.update(bytes);
        stream.consume(len);
    }
    Ok(context.finish().as_ref().try_into().expect("SHA-256 has 32 bytes"))
}

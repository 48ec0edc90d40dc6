//! Compiles the schemas with protox, so that nobody needs `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=schema");
    let files = ["match.proto", "play.proto", "watch.proto", "cluster.proto"];
    Ok(prost_build::compile_fds(protox::compile(files, ["schema"])?)?)
}

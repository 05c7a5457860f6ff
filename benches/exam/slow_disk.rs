//! A disk as slow as a cheap server's. It needs Linux and a C compiler.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// Compiles `slow_disk.c`, and returns the library to preload.
pub fn library() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/exam/slow_disk.c");
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("slow_disk.so");
    let compiler = Command::new("cc")
        .args(["-shared", "-fPIC", "-o"])
        .args([&library, &source])
        .status();
    assert!(compiler.unwrap().success());
    library
}

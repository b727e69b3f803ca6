//! Records how the program was compiled, for saved timings.

use std::{env, process::Command};

fn main() {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc).arg("--version").output().map(|output| output.stdout);
    let version = String::from_utf8_lossy(version.as_deref().unwrap_or(b"unknown"));
    println!("cargo::rustc-env=QUEENCOUNT_COMPILER={}", version.trim());
    println!("cargo::rustc-env=QUEENCOUNT_PROFILE={}", env::var("PROFILE").unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
}

//! Readers of the files that users bring. `docs/layouts.md` lists their layouts.

pub mod board;
pub mod solutions;
pub mod text;

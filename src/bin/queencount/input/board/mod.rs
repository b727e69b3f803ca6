//! Reading a board. Each layout reads the whole text, and those that fit it must agree.

mod grid;
mod param;
#[cfg(test)]
mod tests;

use super::text::{clean, fen};
use anyhow::{Result, bail};
use queencount::{Board, Rules};

pub struct Layout {
    pub name: &'static str,
    /// Whether the text looks as if it was meant so. The first such layout words a refusal.
    fits: fn(&str) -> bool,
    read: fn(&str, Rules) -> Result<Board>,
}

pub static LAYOUTS: &[Layout] = &[
    Layout { name: "param", fits: param::resembles, read: param::read },
    Layout { name: "fen", fits: |it| it.lines().any(|it| fen(it).is_some()), read: grid::read_fen },
    Layout { name: "json", fits: |it| grid::list_in(it).is_some(), read: grid::read_json },
    Layout { name: "cells", fits: grid::resembles_cells, read: grid::read_cells },
    Layout { name: "grid", fits: |_| true, read: grid::read_marks },
];

/// `chosen` names the one layout to try.
pub fn read(text: &str, rules: Rules, chosen: Option<&str>) -> Result<Board> {
    let lines = text.lines().map(|line| Ok(grid::without_rank(clean(line)?)));
    let text = &lines.collect::<Result<Vec<_>>>()?.join("\n");
    let is_tried = |layout: &&Layout| match chosen {
        Some(name) => layout.name.eq_ignore_ascii_case(name),
        None => (layout.fits)(text),
    };
    let outcomes = LAYOUTS.iter().filter(is_tried).map(|it| (it.name, (it.read)(text, rules)));
    let mut outcomes = Vec::from_iter(outcomes);
    let mut boards = outcomes.iter().filter_map(|(name, board)| Some((name, board.as_ref().ok()?)));
    let Some((name, board)) = boards.next() else { return outcomes.swap_remove(0).1 };
    if let Some((other_name, other)) = boards.find(|(_, other)| *other != board) {
        bail!(
            "from line 1 it reads as {name}, with n = {}, and as {other_name}, with n = {}: \
             choose with --board-layout",
            board.size(),
            other.size()
        );
    }
    Ok(board.clone())
}

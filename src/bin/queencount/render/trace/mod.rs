//! The steps of the textbook search, as lines, as a tree and as a page.

pub mod tree;

use super::records::{json_line, record};
use super::units::counted;
use anyhow::Result;
use queencount::Square;
use queencount::textbook::{Event, Masks, by_masks};
use std::ops::ControlFlow::{Break, Continue};

/// The search after one of its steps.
#[derive(Default)]
pub struct Moment {
    size: usize,
    /// The row of each queen on the board, from the left.
    queens: Vec<usize>,
    masks: Masks,
    /// The squares of the columns that the search has left for good.
    tried_and_left: usize,
    /// The rows that it has tried in the column at hand.
    tried_here: usize,
    placed: usize,
    solutions: usize,
}

/// Runs the search, to its end or to its first solution, and shows each step.
pub fn follow(
    size: usize,
    first: bool,
    mut show: impl FnMut(Event, &Moment) -> Result<()>,
) -> Result<Moment> {
    let (mut now, mut shown) = (Moment { size, ..Moment::default() }, Ok(()));
    by_masks(size, |event| {
        now.take(event);
        shown = show(event, &now);
        if shown.is_err() || first && event == Event::Solution { Break(()) } else { Continue(()) }
    })?;
    shown.map(|()| now)
}

fn kind_and_square(event: Event) -> (&'static str, Option<Square>) {
    match event {
        Event::Place(square, _) => ("place", Some(square)),
        Event::Remove(square, _) => ("remove", Some(square)),
        Event::Solution => ("solution", None),
    }
}

impl Moment {
    fn take(&mut self, event: Event) {
        match event {
            Event::Place(square, masks) => {
                self.queens.push(square.row());
                (self.masks, self.tried_here, self.placed) = (masks, 0, self.placed + 1);
            }
            Event::Remove(square, masks) => {
                self.tried_and_left += if self.queens.len() < self.size { self.size } else { 0 };
                self.queens.pop();
                (self.masks, self.tried_here) = (masks, square.row() + 1);
            }
            Event::Solution => self.solutions += 1,
        }
    }

    /// The squares that the search on arrays has tested by now, one by one.
    fn tried(&self) -> usize {
        self.tried_and_left + self.queens.iter().map(|row| row + 1).sum::<usize>() + self.tried_here
    }

    /// The three masks, and the squares that they leave safe. Row 0 is the last digit.
    fn binary(&self) -> [String; 4] {
        let Masks { rows, rising, falling } = self.masks;
        let digits = |mask: u64| format!("{mask:064b}").split_off(64 - self.size);
        [rows, rising, falling, !(rows | rising | falling)].map(digits)
    }

    pub fn totals(&self) -> String {
        let (squares, queens) = (counted(self.tried(), "square"), counted(self.placed, "queen"));
        format!("{squares} tried, {queens} placed, {}", counted(self.solutions, "solution"))
    }

    pub fn text(&self, event: Event) -> String {
        let [rows, rising, falling, safe] = self.binary();
        let width = Square::new(self.size.max(1) - 1, self.size.max(1) - 1).to_string().len();
        match kind_and_square(event) {
            (kind, Some(square)) => {
                let square = square.to_string();
                format!(
                    "{kind:6} {square:width$}  rows {rows}  rising {rising}  falling {falling}  safe {safe}\n"
                )
            }
            (kind, None) => {
                self.queens.iter().fold(kind.to_owned(), |line, row| format!("{line} {row}")) + "\n"
            }
        }
    }

    pub fn json(&self, event: Event) -> String {
        let ((kind, square), [rows, rising, falling, safe]) =
            (kind_and_square(event), self.binary());
        json_line(&record! {
            "step": kind, "square": square.map(|it| it.to_string()), "column": square.map(Square::column),
            "row": square.map(Square::row), "queens": self.queens, "rows": rows, "rising": rising,
            "falling": falling, "safe": safe, "squares_tried": self.tried().to_string(),
            "queens_placed": self.placed.to_string(), "solutions": self.solutions.to_string(),
        })
    }
}

/// One page that needs no other file. It only replays the steps, and has no search of its own.
pub fn page(size: usize, first: bool) -> Result<String> {
    let mut steps = Vec::new();
    follow(size, first, |event, now| {
        let ((kind, square), Masks { rows, rising, falling }) = (kind_and_square(event), now.masks);
        let masks = [rows, rising, falling].map(|mask| mask % (1 << size));
        steps.push((&kind[..1], square.map_or(0, Square::row), masks, now.tried()));
        Ok(())
    })?;
    let search = serde_json::json!({ "n": size, "queen": super::sheet::QUEEN, "steps": steps });
    Ok(include_str!("page.html").replace("SEARCH_AS_JSON", &search.to_string()))
}

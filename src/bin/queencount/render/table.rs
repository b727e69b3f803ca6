//! Tables for a terminal and for Markdown.

use crate::input::text::pattern;

/// Columns are aligned right, and one with no content is left out.
pub struct Table {
    rows: Vec<Vec<String>>,
}

/// Control characters could break a row or drive a terminal, and XML forbids two more.
pub fn printable(text: &str) -> String {
    text.replace(|mark: char| mark.is_control() || matches!(mark, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A workflow's log obeys a line that starts with `::`, or that has `##[` anywhere.
pub fn for_log(text: &str) -> String {
    pattern!(r"(?m)^([\s\x{85}\xa0\x{2000}-\x{205f}\x{3000}]*)::")
        .replace_all(text, r"$1\::")
        .replace("##[", r"##\[")
}

pub fn markdown_text(text: &str) -> String {
    let escape = |mark: char| match mark {
        '<' | '>' | '&' | '@' => format!("&#{};", u32::from(mark)),
        _ if "\\`*_[]|~$!#:".contains(mark) => format!("\\{mark}"),
        _ => mark.into(),
    };
    let text = String::from_iter(printable(text).trim_start().chars().map(escape));
    // These would start a list, a rule or a link.
    pattern!(r"^(\d+)([.)](?: |$))|^([-+=])|(?i:(www))(\.)")
        .replace_all(&text, r"${1}${4}\${2}$3$5")
        .into()
}

impl Table {
    pub fn new<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows: Vec<[String; N]> = rows.into_iter().collect();
        let used: Vec<usize> =
            (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
        let all = std::iter::once(header.map(String::from)).chain(rows);
        Self {
            rows: all
                .map(|row| used.iter().map(|&column| printable(&row[column])).collect())
                .collect(),
        }
    }

    /// With some lines above it.
    pub fn text_below(&self, lines: &[String]) -> String {
        for_log(
            &(String::from_iter(lines.iter().map(|line| printable(line) + "\n"))
                + "\n"
                + &self.text()),
        )
    }

    pub fn markdown_below(&self, lines: &[String]) -> String {
        String::from_iter(lines.iter().map(|line| markdown_text(line) + "\n\n")) + &self.markdown()
    }

    pub fn text(&self) -> String {
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| " ".repeat(width - cell.chars().count()) + cell);
            format!("{}\n", cells.collect::<Vec<String>>().join("  ").trim_end())
        };
        self.rows.iter().map(line).collect()
    }

    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                row.iter().map(|cell| markdown_text(cell)).collect::<Vec<_>>().join(" | ")
            )
        };
        let rule = format!("|{}\n", " ---: |".repeat(self.rows[0].len()));
        line(&self.rows[0]) + &rule + &self.rows[1..].iter().map(line).collect::<String>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_cell_stays_text() {
        let table = Table::new(["case", "unused"], [["a|b\n<i>*c*".into(), String::new()]]);
        assert_eq!(table.markdown(), "| case |\n| ---: |\n| a\\|b &#60;i&#62;\\*c\\* |\n");
        let lines = ["1. x", "    - x", "www.x", "1.5"].map(markdown_text);
        assert_eq!(lines, [r"1\. x", r"\- x", r"www\.x", "1.5"]);
    }

    #[test]
    fn a_workflow_command_stays_text() {
        assert_eq!(for_log("a::b\n ::error::x ##[error]"), "a::b\n \\::error::x ##\\[error]");
    }
}

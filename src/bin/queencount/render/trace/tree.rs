//! The search tree as SVG: a node for each queen placed, with the first column on the left.

use super::follow;
use crate::render::sheet::{INK, rectangle};
use anyhow::Result;
use queencount::textbook::Event;
use svg::Document;
use svg::node::element::{Group, Path, Text, Title};

/// Pixels from column to column, from leaf to leaf, and above the tree.
const ACROSS: f64 = 76.0;
const DOWN: f64 = 26.0;
const TOP: f64 = 76.0;
const SOLVED: &str = "#007a58";
const DEAD: &str = "#b04a00";

struct Node {
    name: String,
    depth: usize,
    children: Vec<usize>,
    leads_to_a_solution: bool,
}

/// In the order of the search, after the empty board. Also returns the totals.
fn nodes(size: usize, first: bool) -> Result<(Vec<Node>, String)> {
    let node = |name: String, depth| Node {
        name,
        depth,
        children: Vec::new(),
        leads_to_a_solution: false,
    };
    let (mut all, mut path) = (vec![node("start".into(), 0)], vec![0]);
    let end = follow(size, first, |event, _| {
        match event {
            Event::Place(square, _) => {
                let number = all.len();
                all[path[path.len() - 1]].children.push(number);
                all.push(node(square.to_string(), path.len()));
                path.push(number);
            }
            Event::Remove(..) => _ = path.pop(),
            Event::Solution => path.iter().for_each(|&it| all[it].leads_to_a_solution = true),
        }
        Ok(())
    })?;
    Ok((all, end.totals()))
}

pub fn draw(size: usize, first: bool) -> Result<Document> {
    let (nodes, totals) = nodes(size, first)?;
    // A node is level with its first child, so the tree reads down in the order of the search.
    let (mut places, mut leaves) = (Vec::new(), 0.0);
    for node in &nodes {
        places.push((44.0 + ACROSS * node.depth as f64, TOP + DOWN * leaves));
        leaves += f64::from(node.children.is_empty());
    }
    let (mut edges, mut labels) = (Group::new().set("fill", "none"), Group::new());
    for (node, &(x, y)) in nodes.iter().zip(&places) {
        for &child in &node.children {
            let (color, width) =
                if nodes[child].leads_to_a_solution { (SOLVED, 3) } else { ("#999", 1) };
            let line = format!("M{x} {y}h{}V{}H{}", ACROSS / 2.0, places[child].1, places[child].0);
            edges = edges
                .add(Path::new().set("d", line).set("stroke", color).set("stroke-width", width));
        }
        let (fill, ink) = if node.leads_to_a_solution { (SOLVED, "white") } else { ("#eee", INK) };
        let plate = rectangle(42.0, 20.0, fill).set("x", x - 21.0).set("y", y - 10.0).set("rx", 5);
        labels =
            labels.add(plate).add(text(&node.name, x, y + 5.0, ink).set("text-anchor", "middle"));
        if node.children.is_empty() {
            let (end, color) =
                if node.leads_to_a_solution { ("solution", SOLVED) } else { ("×", DEAD) };
            labels = labels.add(text(end, x + 26.0, y + 5.0, color));
        }
    }
    let (width, height) = ((140.0 + ACROSS * size as f64).max(500.0), TOP + DOWN * leaves);
    let title = format!("n = {size}: {totals}");
    Ok(Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "sans-serif")
        .set("font-size", 14)
        .add(Title::new(&title))
        .add(rectangle(width, height, "white"))
        .add(text(&title, 22.0, 26.0, INK).set("font-weight", "bold"))
        .add(text(
            "Each box is a queen. After ×, the next column has no safe square.",
            22.0,
            47.0,
            INK,
        ))
        .add(edges)
        .add(labels))
}

fn text(words: &str, x: f64, y: f64, color: &str) -> Text {
    Text::new(words).set("x", x).set("y", y).set("fill", color)
}

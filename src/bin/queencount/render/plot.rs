//! Lines with error bars.

use super::table::printable;
use anyhow::Result;
use plotters::prelude::*;

/// Okabe and Ito's colors, which color-blind readers can tell apart.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// It has at least one point.
pub struct Plot {
    pub across: Across,
    pub y_name: &'static str,
    pub scale: Scale,
    pub points: Vec<Point>,
}

/// What the points' `x` are.
pub enum Across {
    /// With the name of the axis.
    Numbers(&'static str),
    /// Places in this list.
    Names(Vec<String>),
}

pub struct Point {
    /// The label of its line.
    pub line: String,
    pub x: usize,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
    /// Whether it gets a ring.
    pub is_marked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Logarithmic, in whole powers of ten.
    Seconds,
    /// Linear, from 0.
    Linear,
}

impl Scale {
    fn height(self, value: f64) -> f64 {
        if self == Self::Seconds { value.max(1e-6).log10() } else { value }
    }

    fn tick(self, height: f64) -> String {
        if self == Self::Linear {
            return ((height * 1e3).round() / 1e3).to_string();
        }
        let units = [(0.0, "s"), (3.0, "ms"), (6.0, "µs")];
        match units.into_iter().find(|(power, _)| height + power > -0.01) {
            Some((power, unit)) if (height - height.round()).abs() < 0.01 => {
                format!("{:.0} {unit}", 10f64.powf(height + power))
            }
            _ => String::new(),
        }
    }
}

fn shortened(text: &str, most: usize) -> String {
    let (text, is_long) = (printable(text), text.chars().count() > most);
    if is_long { text.chars().take(most - 1).chain(['…']).collect() } else { text }
}

pub fn draw(title: &str, plot: &Plot) -> Result<String> {
    const WIDTH: u32 = 800;
    const LEGEND_ROW: u32 = 22;
    let Plot { across, y_name, scale, points } = plot;
    let mut lines: Vec<(&str, Vec<&Point>)> = Vec::new();
    for point in points {
        match lines.iter_mut().find(|(label, _)| *label == point.line) {
            Some((_, points)) => points.push(point),
            None => lines.push((&point.line, vec![point])),
        }
    }
    // Points with one number would lie on top of each other, so each line gets a place of its own.
    let is_spread =
        matches!(across, Across::Numbers(_)) && points.iter().all(|it| it.x == points[0].x);
    let (x_name, names) = match across {
        Across::Numbers(name) if is_spread => {
            (format!("{name} = {}", points[0].x), lines.iter().map(|line| line.0.into()).collect())
        }
        Across::Numbers(name) => (name.to_string(), Vec::new()),
        Across::Names(names) => (String::new(), names.clone()),
    };
    let xs = || points.iter().map(|point| point.x as i32);
    let (first, last) = match names.len() {
        0 => (xs().min().unwrap_or(0), xs().max().unwrap_or(0)),
        names => (-1, names as i32),
    };
    let tick = |&x: &i32| match usize::try_from(x).ok().and_then(|place| names.get(place)) {
        Some(name) => shortened(name, (72 / (names.len() + 1)).max(8)),
        None if names.is_empty() => x.to_string(),
        None => String::new(),
    };
    let heights = || points.iter().map(|point| scale.height(point.y));
    let (least, most) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    // A little room keeps the labels at the ends, which rounding would drop.
    let (low, high, ticks) = match scale {
        Scale::Seconds => {
            (least.floor() - 0.05, (most + 0.2).ceil() + 0.05, (most - least) as usize + 3)
        }
        Scale::Linear => (0.0, 1.2 * most, 10),
    };
    let mut svg = String::new();
    // The legend stands below, where it hides no point.
    let height = 440 + LEGEND_ROW * lines.len() as u32 + 10;
    let whole = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    whole.fill(&WHITE)?;
    let (area, legend) = whole.split_vertically(440);
    let mut chart = ChartBuilder::on(&area)
        .caption(printable(title), ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(75)
        .build_cartesian_2d(first..last, low..high)?;
    chart
        .configure_mesh()
        .x_desc(x_name)
        .y_desc(*y_name)
        .x_labels(if names.is_empty() { 20 } else { 10 })
        .x_label_formatter(&tick)
        .y_labels(ticks)
        .y_label_formatter(&|&height| scale.tick(height))
        .label_style(("sans-serif", 16))
        .light_line_style(TRANSPARENT)
        .draw()?;
    for ((place, (label, mut points)), &color) in (0..).zip(lines).zip(COLORS.iter().cycle()) {
        points.sort_by_key(|point| point.x);
        let height = |value: f64| scale.height(value).clamp(low, high);
        let at = |point: &Point| (if is_spread { place } else { point.x as i32 }, height(point.y));
        let line =
            LineSeries::new(points.iter().map(|point| at(point)), color.filled().stroke_width(2));
        chart.draw_series(line.point_size(4))?;
        chart.draw_series(points.iter().filter_map(|point| {
            let ([from, to], (x, y)) = (point.interval?.map(height), at(point));
            Some(ErrorBar::new_vertical(x, from, y, to, color, 10))
        }))?;
        let marked = points.iter().filter(|point| point.is_marked);
        chart.draw_series(marked.map(|point| Circle::new(at(point), 11, BLACK.stroke_width(2))))?;
        let top = place * LEGEND_ROW as i32;
        legend.draw(&PathElement::new([(95, top + 7), (120, top + 7)], color.stroke_width(3)))?;
        legend.draw(&Text::new(shortened(label, 90), (128, top), ("sans-serif", 16)))?;
    }
    whole.present()?;
    drop(chart);
    drop((area, legend, whole));
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_point(line: &str, interval: Option<[f64; 2]>) -> Plot {
        let points = vec![Point { line: line.into(), x: 8, y: 0.002, interval, is_marked: false }];
        Plot { across: Across::Numbers("n"), y_name: "time", scale: Scale::Seconds, points }
    }

    #[test]
    fn markup_in_a_label_stays_text() {
        let svg = draw("a & b", &one_point("<script>\u{ffff}", None)).unwrap();
        assert!(svg.contains("&lt;script&gt;") && svg.contains("a &amp; b"));
        assert!(!svg.contains("<script") && !svg.contains('\u{ffff}'));
    }

    #[test]
    fn an_interval_is_a_bar_with_two_ends() {
        let strokes =
            |interval| draw("", &one_point("", interval)).unwrap().matches("<line").count();
        assert_eq!(strokes(Some([0.001, 0.003])), strokes(None) + 3);
    }
}

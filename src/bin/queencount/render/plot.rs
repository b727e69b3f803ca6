//! Lines with error bars.

use super::table::printable;
use anyhow::Result;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;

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
    /// Whether a dashed line shows heights that grow as `x` does, from 1 at the first.
    pub has_ideal: bool,
}

pub struct Title {
    /// What was timed.
    pub what: String,
    pub processor: String,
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
    /// The same without a unit.
    Ratio,
    /// From 0.
    Linear,
}

impl Scale {
    fn height(self, value: f64) -> f64 {
        if self == Self::Linear { value } else { value.max(1e-6).log10() }
    }

    fn tick(self, height: f64) -> String {
        let units = [(0.0, "s"), (3.0, "ms"), (6.0, "µs")];
        match (self, units.into_iter().find(|(power, _)| height + power > -0.01)) {
            (Self::Linear, _) => ((height * 1e3).round() / 1e3).to_string(),
            _ if (height - height.round()).abs() > 0.01 => String::new(),
            (Self::Ratio, _) => {
                format!("{:.*}", (-height.round()).max(0.0) as usize, 10f64.powf(height.round()))
            }
            (_, Some((power, unit))) => format!("{:.0} {unit}", 10f64.powf(height + power)),
            (_, None) => String::new(),
        }
    }

    /// The ends of the axis, and its number of ticks. It holds every point with room to spare, and every
    /// bar but one so long that it would flatten all else.
    fn axis(self, points: &[Point], ideal: f64) -> (f64, f64, usize) {
        let (least, most) =
            points.iter().fold((f64::MAX, ideal), |(a, b), it| (it.y.min(a), it.y.max(b)));
        let ends = points.iter().flat_map(|point| point.interval).flatten();
        let ends = ends.map(|end| end.clamp(least / 3.0, 3.0 * most));
        let (least, most) = ends.fold((least, most), |(a, b), end| (end.min(a), end.max(b)));
        if self == Self::Linear {
            return (-0.04 * most, 1.1 * most, 10);
        }
        // A little room keeps the labels at the ends, which rounding would drop.
        let (low, high) = ((self.height(least) - 0.05).floor(), (self.height(most) + 0.05).ceil());
        (low - 0.05, high + 0.05, (high - low) as usize + 2)
    }
}

/// An axis with ticks at the given places, and room beyond them.
struct Ticked(Range<f64>, Vec<f64>);

impl Ranged for Ticked {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.1.clone()
    }

    fn range(&self) -> Range<f64> {
        self.0.clone()
    }
}

fn shortened(text: &str, most: usize) -> String {
    let (text, is_long) = (printable(text), text.chars().count() > most);
    if is_long { text.chars().take(most - 1).chain(['…']).collect() } else { text }
}

pub fn draw(title: &Title, plot: &Plot) -> Result<String> {
    const WIDTH: u32 = 800;
    const LEGEND_LINE: u32 = 22;
    let Plot { across, y_name, scale, points, has_ideal } = plot;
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
    let xs = || points.iter().map(|point| point.x);
    let (first, last) = match names.len() {
        0 => (xs().min().unwrap_or(0), xs().max().unwrap_or(0)),
        names => (0, names - 1),
    };
    let most_ticks = if names.is_empty() { 16 } else { 9 };
    let ticks =
        Vec::from_iter((first..=last).step_by((last - first) / most_ticks + 1).map(|x| x as f64));
    let letters = 72 / ticks.len();
    let tick =
        |&x: &f64| names.get(x as usize).map_or(x.to_string(), |name| shortened(name, letters));
    let (first, last) = (first as f64, last as f64);
    let margin = if names.is_empty() { 0.04 * (last - first) } else { 0.5 };
    let ideal = if *has_ideal { last / first } else { 0.0 };
    let (low, high, y_ticks) = scale.axis(points, ideal);
    let mut svg = String::new();
    // The legend stands below, where it hides no point.
    let height = 470 + LEGEND_LINE * (lines.len() as u32 + u32::from(*has_ideal)) + 10;
    let whole = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    whole.fill(&WHITE)?;
    let (top, legend) = whole.split_vertically(470);
    let area = top.margin(10, 0, 0, 0).titled(&shortened(&title.what, 75), ("sans-serif", 22))?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("on {}", shortened(&title.processor, 90)), ("sans-serif", 16))
        .margin(20)
        .margin_top(0)
        .x_label_area_size(45)
        .y_label_area_size(75)
        .build_cartesian_2d(Ticked(first - margin..last + margin, ticks), low..high)?;
    chart
        .configure_mesh()
        .x_desc(x_name)
        .y_desc(*y_name)
        .x_label_formatter(&tick)
        .y_labels(y_ticks)
        .y_label_formatter(&|&height| scale.tick(height))
        .label_style(("sans-serif", 16))
        .light_line_style(TRANSPARENT)
        .draw()?;
    let explain = |place: i32, label: &str, style: ShapeStyle| {
        let top = place * LEGEND_LINE as i32;
        legend.draw(&PathElement::new([(95, top + 7), (120, top + 7)], style))?;
        legend.draw(&Text::new(shortened(label, 90), (128, top), ("sans-serif", 16)))
    };
    if *has_ideal {
        let style = RGBColor(120, 120, 120).stroke_width(2);
        chart.draw_series(DashedLineSeries::new([(first, 1.0), (last, ideal)], 6, 6, style))?;
        explain(lines.len() as i32, "ideal scaling (dashed)", style)?;
    }
    for ((place, (label, mut points)), &color) in (0..).zip(lines).zip(COLORS.iter().cycle()) {
        points.sort_by_key(|point| point.x);
        let height = |value: f64| scale.height(value);
        let at = |point: &Point| {
            (if is_spread { f64::from(place) } else { point.x as f64 }, height(point.y))
        };
        let line =
            LineSeries::new(points.iter().map(|point| at(point)), color.filled().stroke_width(2));
        chart.draw_series(line.point_size(4))?;
        for (point, ends) in
            points.iter().filter_map(|point| Some((point, point.interval?.map(height))))
        {
            let x = at(point).0;
            chart.draw_series([PathElement::new(
                ends.map(|end| (x, end.clamp(low, high))),
                color,
            )])?;
            // A bar that runs off the frame has no cap there.
            let cap = |end| EmptyElement::at((x, end)) + PathElement::new([(-5, 0), (5, 0)], color);
            chart.draw_series(ends.into_iter().filter(|end| (low..high).contains(end)).map(cap))?;
        }
        let marked = points.iter().filter(|point| point.is_marked);
        chart.draw_series(marked.map(|point| Circle::new(at(point), 11, BLACK.stroke_width(2))))?;
        explain(place, label, color.stroke_width(3))?;
    }
    whole.present()?;
    drop(chart);
    drop((area, top, legend, whole));
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_point(line: &str, interval: Option<[f64; 2]>) -> Plot {
        let points = vec![Point { line: line.into(), x: 8, y: 0.002, interval, is_marked: false }];
        Plot {
            across: Across::Numbers("n"),
            y_name: "time",
            scale: Scale::Seconds,
            points,
            has_ideal: false,
        }
    }

    fn title(what: &str) -> Title {
        Title { what: what.into(), processor: String::new() }
    }

    #[test]
    fn markup_in_a_label_stays_text() {
        let svg = draw(&title("a & b"), &one_point("<script>\u{ffff}", None)).unwrap();
        assert!(svg.contains("&lt;script&gt;") && svg.contains("a &amp; b"));
        assert!(!svg.contains("<script") && !svg.contains('\u{ffff}'));
    }

    #[test]
    fn a_bar_has_a_cap_only_at_an_end_within_the_frame() {
        let strokes = |interval| {
            draw(&title(""), &one_point("", interval)).unwrap().matches("<polyline").count()
        };
        assert_eq!(strokes(Some([0.001, 0.003])), strokes(Some([0.001, 900.0])) + 1);
    }
}

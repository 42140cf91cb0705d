//! Line charts and histograms as SVG.

mod axis;

use axis::{Axis, tick};
use itertools::Itertools;
use plotters::{coord::Shift, prelude::*};

pub type Error = DrawingAreaErrorKind<std::io::Error>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
const FONT: (&str, u32) = ("sans-serif", 16);

pub struct Histogram {
    pub title: String,
    /// Of equal width, from 0 to `end`.
    pub bins: Vec<usize>,
    pub end: f64,
}

pub struct Chart {
    pub axes: [String; 2],
    /// The values on a logarithmic axis must be positive.
    pub logarithmic: [bool; 2],
    pub lines: Vec<Line>,
}

pub struct Line {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The ends of its error bar.
    pub range: [f64; 2],
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, range: [y, y] }
    }
}

/// A panel for each histogram, with a dashed line at `mark`.
pub fn histograms(panels: &[Histogram], [x, y]: [&str; 2], mark: f64) -> Result<String, Error> {
    let columns = panels.len().clamp(1, 3);
    let rows = panels.len().div_ceil(columns).max(1);
    render((400 * columns as u32, 280 * rows as u32), |sheet| {
        for (area, Histogram { title, bins, end }) in
            sheet.split_evenly((rows, columns)).iter().zip(panels)
        {
            let top = bins.iter().copied().fold(1, usize::max);
            let top = top + top.div_ceil(20);
            let mut chart = frame(area)
                .caption(printable(title), FONT)
                .build_cartesian_2d(0.0..*end, 0..top)?;
            let mut mesh = chart.configure_mesh();
            mesh.disable_mesh()
                .x_labels(6)
                .y_labels(6)
                .label_style(FONT)
                .x_desc(x)
                .y_desc(y)
                .draw()?;
            chart.draw_series(bins.iter().enumerate().map(|(bin, &height)| {
                let [from, to] =
                    [0.04, 0.96].map(|side| (bin as f64 + side) * end / bins.len() as f64);
                Rectangle::new([(from, 0), (to, height)], COLOURS[0].filled())
            }))?;
            chart.draw_series(DashedLineSeries::new(
                [(mark, 0), (mark, top)],
                5,
                4,
                BLACK.into(),
            ))?;
        }
        Ok(())
    })
}

/// A row for each line, with the range of its first point.
pub fn intervals(lines: &[Line], axis: &str) -> Result<String, Error> {
    let names =
        24 + 8 * lines.iter().map(|line| line.name.chars().count() as u32).fold(0, u32::max);
    render((names + 440, 30 * lines.len() as u32 + 70), |sheet| {
        let points = lines.iter().filter_map(|line| Some((&line.name, line.points.first()?)));
        let xs = Axis::over(points.clone().flat_map(|(_, point)| point.range), false);
        let mut chart = frame(sheet)
            .margin_left(names)
            .y_label_area_size(0)
            .build_cartesian_2d(xs, lines.len() as f64 - 0.5..-0.5)?;
        (chart.configure_mesh().disable_y_mesh().max_light_lines(0))
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(7)
            .x_label_formatter(&tick)
            .label_style(FONT)
            .x_desc(axis)
            .draw()?;
        for (row, (name, point)) in (0..).map(f64::from).zip(points) {
            chart.draw_series([PathElement::new(
                point.range.map(|end| (end, row)),
                COLOURS[0].stroke_width(2),
            )])?;
            let centre = chart.backend_coord(&(point.y, row));
            sheet.draw(&marker(0, centre, COLOURS[0]))?;
            sheet.draw(&Text::new(printable(name), (8, centre.1 - 6), FONT))?;
        }
        Ok(())
    })
}

impl Chart {
    /// The legend stands to the right, where it hides nothing.
    pub fn svg(&self) -> Result<String, Error> {
        const PLOT: u32 = 520;
        let longest = self.lines.iter().map(|line| line.name.chars().count()).fold(0, usize::max);
        let height = (24 * self.lines.len() as u32 + 40).max(360);
        render((PLOT + 56 + 8 * longest as u32, height), |sheet| {
            let (plot, legend) = sheet.split_horizontally(PLOT);
            let points = self.lines.iter().flat_map(|line| &line.points);
            let xs = Axis::over(points.clone().map(|p| p.x), self.logarithmic[0]);
            let has_bars = points.clone().any(|p| p.range[0] < p.range[1]);
            let spacing = if has_bars { (36 / self.lines.len() as i32).clamp(1, 5) } else { 0 };
            let ys = Axis::over(points.flat_map(|p| p.range), self.logarithmic[1]);
            let mut chart = frame(&plot).build_cartesian_2d(xs, ys)?;
            (chart.configure_mesh().disable_x_mesh().max_light_lines(0))
                .bold_line_style(BLACK.mix(0.1))
                .x_labels(7)
                .y_labels(7)
                .x_label_formatter(&tick)
                .y_label_formatter(&tick)
                .label_style(FONT)
                .x_desc(printable(&self.axes[0]))
                .y_desc(printable(&self.axes[1]))
                .draw()?;
            for (number, Line { name, points }) in self.lines.iter().enumerate() {
                let colour = COLOURS[number % COLOURS.len()];
                // The lines stand a little apart, so that no error bar hides another.
                let shift = spacing * (2 * number as i32 + 1 - self.lines.len() as i32) / 2;
                let place = |x, y| {
                    let (left, top) = chart.backend_coord(&(x, y));
                    (left + shift, top)
                };
                let places = points.iter().map(|p| place(p.x, p.y)).collect_vec();
                sheet.draw(&PathElement::new(places.clone(), colour.stroke_width(2)))?;
                for Point { x, range, .. } in points {
                    sheet.draw(&PathElement::new(range.map(|end| place(*x, end)), colour))?;
                }
                let row = 24 * number as i32 + 24;
                legend.draw(&PathElement::new([(4, row), (32, row)], colour.stroke_width(2)))?;
                legend.draw(&Text::new(printable(name), (40, row - 6), FONT))?;
                let (left, top) = legend.get_base_pixel();
                for centre in places.into_iter().chain([(left + 18, top + row)]) {
                    sheet.draw(&marker(number, centre, colour))?;
                }
            }
            Ok(())
        })
    }
}

/// Each line has its own shape, so that a chart reads in grey too.
fn marker(number: usize, (x, y): (i32, i32), colour: RGBColor) -> Polygon<(i32, i32)> {
    const SHAPES: [&[(i32, i32)]; 5] = [
        &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
        &[(0, -6), (5, 4), (-5, 4)],
        &[(0, -6), (5, 0), (0, 6), (-5, 0)],
        &[(0, 6), (5, -4), (-5, -4)],
        &[(-2, -4), (2, -4), (5, 0), (2, 4), (-2, 4), (-5, 0)],
    ];
    let corners = SHAPES[number % SHAPES.len()].iter().map(|(dx, dy)| (x + dx, y + dy));
    Polygon::new(corners.collect_vec(), colour.filled())
}

type Sheet<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn render(
    size: (u32, u32),
    draw: impl FnOnce(&Sheet) -> Result<(), Error>,
) -> Result<String, Error> {
    let mut svg = String::new();
    let sheet = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    sheet.fill(&WHITE).and_then(|()| draw(&sheet)).and_then(|()| sheet.present())?;
    drop(sheet);
    Ok(svg)
}

fn frame<'a, 'b>(area: &'a Sheet<'b>) -> ChartBuilder<'a, 'a, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(12).x_label_area_size(44).y_label_area_size(64);
    builder
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

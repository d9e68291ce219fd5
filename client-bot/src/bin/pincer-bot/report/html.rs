//! The report as one page, with no script and nothing to fetch.

use super::plot::Plot;
use super::{Percentiles, Report, Run, Sample, Search, text};

/// A line's name, and how to get its value from a point of the test.
type Line<T> = (&'static str, fn(&T) -> Option<f64>);

impl Report {
    pub(crate) fn html(&self) -> String {
        let (run, faults) = (&self.run, self.faults());
        let (class, verdict) =
            if faults.is_empty() { ("held", "Held") } else { ("failed", "Failed") };
        let mut body =
            format!("<h1>Pincer load test <span class=\"{class}\">{verdict}</span></h1>\n");
        body.extend(faults.iter().map(|fault| paragraph("fault", fault)));
        body.extend(run.warning().map(|warning| paragraph("warning", &warning)));
        body.extend(self.find_max.iter().map(search));
        body += &format!("<h2>{}</h2>\n<table>\n", escaped(&run.title()));
        for (name, value) in run.rows() {
            body += &format!("<tr><th>{name}<td>{}\n", escaped(&value));
        }
        body += "</table>\n";
        if !run.timeline.is_empty() {
            body += &timeline(run);
        }
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>Pincer load test: {verdict}</title>\n<style>\n{}</style>\n{body}",
            include_str!("report.css")
        )
    }
}

fn timeline(run: &Run) -> String {
    let mut samples = run.timeline.clone();
    let outages = fill_outages(&mut samples, run.input_ack_ms.max);
    let plot = |title, lines: &[Line<Sample>]| {
        let (lines, outages) = (points(&samples, |sample| sample.time, lines), outages.clone());
        Plot { title, x_label: "seconds", shaded: run.measured_from, outages, lines }.html()
    };
    let acks: [Line<Sample>; 3] = [
        ("p50", |it| it.input_ack_ms.p50),
        ("p99", |it| it.input_ack_ms.p99),
        ("max", |it| it.input_ack_ms.max),
    ];
    let lags: [Line<Sample>; 2] =
        [("p50", |it| it.send_lag_ms.p50), ("p99", |it| it.send_lag_ms.p99)];
    let plots = [
        plot("Input to ack, ms", &acks),
        plot("Snapshots a second, for each bot", &[("", |it| Some(it.snapshots_per_second))]),
        plot("Bots connected", &[("", |it| Some(it.online.into()))]),
        plot("kB a second, for each bot", &[("", |it| Some(it.bytes_per_second / 1000.0))]),
        plot("pincer-bot: CPU, % of a core", &[("", |it| Some(it.cpu_cores * 100.0))]),
        plot("pincer-bot: inputs sent late by, ms", &lags),
    ];
    let mut note = String::from(
        "The grey time is joining and warming up, which the rates and ack times leave out.",
    );
    if !outages.is_empty() {
        note += " In the red time no input was acked, and it is plotted at the run's worst.";
    }
    format!("<div class=\"plots\">\n{}</div>\n{}", plots.concat(), paragraph("note", &note))
}

/// Gives each sample with no ack the worst time of the run, and returns their stretches of time.
fn fill_outages(samples: &mut [Sample], worst_measured: Option<f64>) -> Vec<[f64; 2]> {
    let waits = samples.iter().flat_map(|it| [it.input_ack_ms.max, Some(it.longest_wait_ms)]);
    let worst = waits.chain([worst_measured]).flatten().reduce(f64::max);
    let (mut outages, mut from, mut has_begun) = (Vec::new(), 0.0, false);
    for sample in samples {
        // A bot that joins as a sample ends has had no time for an ack.
        if has_begun && sample.input_ack_ms.max.is_none() {
            sample.input_ack_ms = Percentiles { p50: worst, p90: worst, p99: worst, max: worst };
            outages.push([from, sample.time]);
        }
        (from, has_begun) = (sample.time, has_begun || sample.online > 0);
    }
    outages
}

fn search(search: &Search) -> String {
    let mut steps = search.steps.clone();
    steps.sort_by_key(|run| run.bots);
    let plot = |title, lines: &[Line<Run>]| {
        let lines = points(&steps, |run| run.bots.into(), lines);
        Plot { title, x_label: "bots", shaded: search.largest.into(), outages: Vec::new(), lines }
            .html()
    };
    let acks: [Line<Run>; 2] =
        [("p50", |it| it.input_ack_ms.p50), ("p99", |it| it.input_ack_ms.p99)];
    let mut html = format!("<h2>{}</h2>\n<table>\n", escaped(&search.conclusion()));
    html += "<tr><th>bots<th>snapshots a second<th>ack p99<th>pincer-bot's CPU<th>verdict\n";
    for run in &steps {
        let (bots, rate, cpu) = (run.bots, run.snapshots_per_second, run.cpu_cores * 100.0);
        let (ack, verdict) = (text::milliseconds(run.input_ack_ms.p99), escaped(&run.verdict()));
        html += &format!("<tr><td>{bots}<td>{rate:.2}<td>{ack}<td>{cpu:.0}%<td>{verdict}\n");
    }
    html += "</table>\n<div class=\"plots\">\n";
    html += &plot("Input to ack, ms", &acks);
    html += &plot("Snapshots a second, for each bot", &[("", |it| Some(it.snapshots_per_second))]);
    html + "</div>\n" + &paragraph("note", "The shaded loads held.")
}

fn points<T>(
    items: &[T],
    x: fn(&T) -> f64,
    lines: &[Line<T>],
) -> Vec<(&'static str, Vec<[f64; 2]>)> {
    let points = |y: fn(&T) -> _| items.iter().filter_map(|it| Some([x(it), y(it)?])).collect();
    lines.iter().map(|&(name, y)| (name, points(y))).collect()
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escaped(text))
}

/// For use between tags, and not in an attribute.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

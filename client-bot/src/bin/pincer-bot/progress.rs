//! What stderr shows during a run: a live bar on a terminal, and otherwise a line now and then.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::report::{Sample, text};

const SAMPLES_TO_A_LINE: u32 = 5;
const TEMPLATE: &str = "{prefix:>10.bold} [{wide_bar:.cyan}] {pos}/{len}\n{wide_msg}";

pub(crate) struct Progress {
    bar: ProgressBar,
    samples: u32,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is well formed");
        let bar = ProgressBar::new(0).with_style(style.progress_chars("=> "));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), samples: 0 }
    }

    pub(crate) fn begin(&self, phase: &'static str, length: u64) {
        self.bar.update(|state| {
            state.set_pos(0);
            state.set_len(length);
        });
        self.bar.set_prefix(phase);
    }

    pub(crate) fn advance(&self, position: u64) {
        self.bar.set_position(position);
    }

    pub(crate) fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }

    pub(crate) fn show(&mut self, sample: &Sample, ended: u32) {
        let status = format!(
            "{} bots, {ended} lost, {:.1} snapshots/s, {}, ack p99 {}, cpu {:.0}%",
            sample.online,
            sample.snapshots_per_second,
            text::bytes_per_second(sample.bytes_per_second),
            text::milliseconds(sample.input_ack_ms.p99),
            sample.cpu_cores * 100.0,
        );
        self.samples += 1;
        if self.bar.is_hidden() && self.samples.is_multiple_of(SAMPLES_TO_A_LINE) {
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
            eprintln!("{} {done}/{all}: {status}", self.bar.prefix());
        }
        self.bar.set_message(status);
    }
}

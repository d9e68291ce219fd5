//! A result in words, for the terminal and for the page.

use super::{Limit, Percentiles, Report, Run, Search};
use crate::connection_stats::Counters;
use crate::options::{Style, Thresholds};

impl Report {
    /// Why the exit status is not 0.
    pub(crate) fn faults(&self) -> Vec<String> {
        let mut faults = self.run.faults.clone();
        let cause = |(cause, &count): (&String, &u32)| format!("{cause} ({})", bots(count));
        faults.extend(self.run.count.errors.iter().map(cause));
        if self.find_max.as_ref().is_some_and(|search| search.limited_by == Limit::Interrupt) {
            faults.push("the search was interrupted".into());
        }
        faults
    }

    pub(crate) fn json(&self) -> String {
        serde_json::to_string(self).expect("a report has only strings as keys") + "\n"
    }

    pub(crate) fn summary(&self) -> String {
        let search = self.find_max.iter().map(Search::conclusion);
        let rows = self.run.rows().into_iter().map(|(name, value)| format!("  {name:<14}{value}"));
        let lines = search.chain([self.run.title()]).chain(rows).chain(self.run.warning());
        lines.map(|line| line + "\n").collect()
    }
}

impl Search {
    pub(super) fn conclusion(&self) -> String {
        let reason = match self.limited_by {
            _ if self.largest == 0 => return "No load held.".into(),
            Limit::Server => "",
            Limit::Bots => {
                " Above that pincer-bot was the bottleneck, so the server may hold more."
            }
            Limit::MaxBots => " That is --max-bots, so the server may hold more.",
            Limit::Interrupt => " The search was interrupted, so the server may hold more.",
        };
        format!("The largest load that held is {}.{reason}", bots(self.largest))
    }
}

impl Run {
    pub(super) fn title(&self) -> String {
        let style = match self.style {
            Style::Fight => "fighting",
            Style::Wander => "wandering",
        };
        format!("{} {style} for {:.1} s on {}", bots(self.bots), self.seconds, self.url)
    }

    pub(super) fn warning(&self) -> Option<String> {
        let reason = self.bottleneck.as_ref()?;
        Some(format!(
            "pincer-bot was itself a bottleneck: {reason}. The server may be better than it looks \
             here. Give the bots cores of their own, or use --decode."
        ))
    }

    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let count = &self.count;
        let (connected, failed, dropped) = (count.connected, count.failed, count.dropped);
        let mut rows = vec![
            ("started", self.started_at.clone()),
            ("bots", format!("{connected} connected, {failed} failed, {dropped} dropped")),
        ];
        let Some(tick_rate) = self.tick_rate else { return rows };
        let Self { rooms, snapshots_per_second: rate, skipped_ticks, checksums, decoding, .. } =
            self;
        let (desyncs, cpu) = (count.desyncs, self.cpu_cores * 100.0);
        rows.extend([
            ("rooms", rooms.to_string()),
            ("snapshots", format!("{rate:.2} a second of {tick_rate}, {skipped_ticks} skipped")),
            ("received", format!("{} for each bot", bytes_per_second(self.bytes_per_second))),
            ("input to ack", spread(self.input_ack_ms)),
            ("longest wait", milliseconds(Some(self.longest_wait_ms))),
            ("snapshot gap", spread(self.snapshot_gap_ms)),
            ("join", spread(self.join_ms)),
            (
                "sync",
                format!("{desyncs} desyncs, {checksums} checksums, {decoding} of the bots decode"),
            ),
        ]);
        if self.style == Style::Fight {
            let Self { hits, kills, deaths, .. } = self;
            rows.push(("combat", format!("{hits} hits, {kills} kills, {deaths} deaths")));
        }
        if count.spectators > 0 {
            rows.push(("spectators", count.spectators.to_string()));
        }
        if count.reconnects + count.redirects > 0 {
            let Counters { resumes, refused_resumes, rejoins, redirects, .. } = count;
            let resumes = format!("{resumes} resumes, {refused_resumes} refused");
            rows.push((
                "reconnects",
                format!("{resumes}, {rejoins} rejoins, {redirects} redirects"),
            ));
        }
        if self.pause_ms.p99.is_some() {
            rows.push(("pause", spread(self.pause_ms)));
        }
        if count.leaves + count.stalls > 0 {
            let Counters { leaves, stalls, stall_drops, .. } = count;
            let stalls = format!("{stalls} stalls, {stall_drops} of which ended in a drop");
            rows.push(("disruptions", format!("{leaves} leaves, {stalls}")));
        }
        rows.extend(self.added_faults().map(|faults| ("added", faults)));
        let lag = milliseconds(self.send_lag_ms.p99);
        rows.push(("pincer-bot", format!("{cpu:.0}% of a core, inputs late by p99 {lag}")));
        rows.push(("thresholds", self.thresholds()));
        rows
    }

    fn thresholds(&self) -> String {
        let Thresholds { min_snapshots, max_ack_p99, max_wait, max_bytes } = self.thresholds;
        let parts = [
            min_snapshots.map(|least| format!("at least {least} snapshots a second")),
            max_ack_p99.map(|most| format!("ack p99 within {most} ms")),
            max_wait.map(|most| format!("no wait over {most} ms")),
            max_bytes.map(|most| format!("at most {most} bytes a second")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    fn added_faults(&self) -> Option<String> {
        let network = &self.network;
        let parts = [
            (network.latency_ms > 0.0).then(|| format!("{} ms of latency", network.latency_ms)),
            (network.jitter_ms > 0.0).then(|| format!("{} ms of jitter", network.jitter_ms)),
            network
                .stall_every
                .map(|every| format!("{} ms stalls every {every} s", network.stall_ms)),
            network.churn.map(|every| format!("churn every {every} s")),
        ];
        Some(Vec::from_iter(parts.into_iter().flatten()).join(", ")).filter(|all| !all.is_empty())
    }

    pub(super) fn verdict(&self) -> String {
        if self.faults.is_empty() { "held".into() } else { self.faults.join("; ") }
    }
}

/// One run of a search.
pub(crate) fn step(run: &Run) -> String {
    let (rate, ack) = (run.snapshots_per_second, milliseconds(run.input_ack_ms.p99));
    format!("{}, {rate:.2} snapshots/s, ack p99 {ack}: {}", bots(run.bots), run.verdict())
}

pub(super) fn bots(count: u32) -> String {
    format!("{count} bot{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn bytes_per_second(bytes: f64) -> String {
    format!("{:.1} kB/s", bytes / 1000.0)
}

pub(crate) fn milliseconds(time: Option<f64>) -> String {
    time.map_or("none".into(), |time| format!("{time:.1} ms"))
}

fn spread(times: Percentiles) -> String {
    let [p50, p99, max] = [times.p50, times.p99, times.max].map(milliseconds);
    format!("p50 {p50}, p99 {p99}, max {max}")
}

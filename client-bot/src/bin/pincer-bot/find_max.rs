//! Finds the largest load that a server holds: doubles until a run fails, then halves the gap.

use std::time::Duration;

use crate::report::{Limit, Report, Run, Search, text};
use crate::runner::Runner;

/// Lets the server get over one run before the next.
const PAUSE: Duration = Duration::from_secs(1);

/// What is known of the largest load.
#[derive(Clone, Copy, Debug, Default)]
struct Bracket {
    held: u32,
    failed: Option<u32>,
}

impl Bracket {
    /// The load to try next, until the answer is known to within 5%.
    fn next(&mut self, tried: u32, held: bool, most: u32) -> Option<u32> {
        if held {
            self.held = tried;
        } else {
            self.failed = Some(tried);
        }
        match self.failed {
            None => (self.held < most).then(|| (2 * self.held).min(most)),
            Some(failed) => {
                (failed - self.held > (self.held / 20).max(1)).then(|| self.held.midpoint(failed))
            }
        }
    }
}

pub(crate) async fn find_max(runner: &Runner) -> Report {
    let Runner { options, interrupt, .. } = runner;
    let (mut bracket, mut bots, mut steps) = (Bracket::default(), options.bots, Vec::new());
    loop {
        let run = runner.run(bots).await;
        eprintln!("{}", text::step(&run));
        let next = bracket.next(bots, run.faults.is_empty(), options.max_bots);
        // With nobody let in, a smaller load would fare no better.
        let is_over = run.count.connected == 0 || interrupt.is_cancelled();
        steps.push(run);
        let Some(next) = next.filter(|_| !is_over) else { break };
        bots = next;
        tokio::time::sleep(PAUSE).await;
    }

    let step = |bots: u32| steps.iter().find(|run: &&Run| run.bots == bots);
    let limited_by = match bracket.failed.and_then(step) {
        _ if interrupt.is_cancelled() => Limit::Interrupt,
        Some(run) if run.bottleneck.is_some() => Limit::Bots,
        Some(_) => Limit::Server,
        None => Limit::MaxBots,
    };
    let run = step(bracket.held).unwrap_or(&steps[steps.len() - 1]).clone();
    Report { run, find_max: Some(Search { largest: bracket.held, limited_by, steps }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_within_a_twentieth_below_the_true_limit() {
        for (first, limit) in
            [1, 100, 5000].into_iter().flat_map(|n| (0..6000).map(move |m| (n, m)))
        {
            let (mut bracket, mut next, mut runs) = (Bracket::default(), Some(first), 0);
            while let Some(bots) = next {
                assert!((1..=5000).contains(&bots));
                next = bracket.next(bots, bots <= limit, 5000);
                runs += 1;
            }
            let best = limit.min(5000);
            assert!(
                bracket.held <= best && best - bracket.held <= best / 20,
                "{limit}: {bracket:?}"
            );
            assert!(runs <= 19, "{runs} runs from {first} to {limit}");
        }
    }
}

//! One run: the bots join, play while they are measured, and leave.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use crate::bot;
use crate::connection_stats::FailureKind;
use crate::metrics::ratio;
use crate::options::Options;
use crate::report::Run;
use crate::sampler::Sampler;
use crate::swarm::Swarm;
use crate::tokens::TokenStore;

pub(crate) struct Runner {
    pub(crate) options: Arc<Options>,
    pub(crate) tokens: Arc<TokenStore>,
    pub(crate) interrupt: CancellationToken,
}

impl Runner {
    pub(crate) async fn run(&self, size: u32) -> Run {
        let Self { options, tokens, interrupt } = self;
        let (start, date) = (Instant::now(), SystemTime::now());
        let swarm = Arc::new(Swarm::new(Arc::clone(options), Arc::clone(tokens), size, start));
        let mut bots = tokio::spawn(launch(Arc::clone(&swarm), start));
        let mut sampler = Sampler::new(&swarm, start, interrupt);

        sampler.until_all_have_joined().await;
        // Before the line below, on which a crash test may act.
        let saved_early = tokens.save();
        let connected = swarm.stats().count.connected;
        if connected > 0 {
            let seconds = start.elapsed().as_secs_f64();
            sampler.progress.say(&format!("joined: {connected} of {size} bots in {seconds:.1} s"));
        }
        sampler.for_time("warming up", options.warmup()).await;
        let measured_from = sampler.elapsed();
        let mut measured = sampler.for_time("measuring", options.duration).await;

        swarm.stop();
        if timeout(2 * bot::CLOSE_WAIT, &mut bots).await.is_err() {
            bots.abort();
        }
        swarm.stats().close();
        // What bots count as they leave is the waits that the end cut short.
        let cut_short = sampler.take_interval().metrics;
        measured.metrics.ack.add(&cut_short.ack);
        measured.metrics.gap.add(&cut_short.gap);

        let mut run = Run::new(options, date, size, swarm.tick_rate(), &swarm.stats(), &measured);
        run.judge(options, &measured);
        run.measured_from = ratio(measured_from.as_secs_f64(), 1.0);
        run.timeline = sampler.timeline;
        run.faults.extend(saved_early.and(tokens.save()).err());
        if interrupt.is_cancelled() {
            run.faults.push("the run was interrupted".into());
        }
        run
    }
}

/// Starts each bot at its time on the ramp, and waits for them all.
async fn launch(swarm: Arc<Swarm>, start: Instant) {
    let mut bots = JoinSet::new();
    for index in 0..swarm.size {
        let due = start + swarm.options.ramp.mul_f64(f64::from(index) / f64::from(swarm.size));
        if due > Instant::now() && swarm.unreachable.get().is_none() {
            sleep_until(due).await;
        }
        if swarm.is_over() {
            break;
        }
        bots.spawn(bot::run(Arc::clone(&swarm), index));
    }
    if swarm.options.spectators > 0 {
        // Only now are there rooms to watch.
        while swarm.stats().settled < swarm.size && !swarm.is_over() {
            sleep(Duration::from_millis(50)).await;
        }
        for spectator in 0..swarm.options.spectators {
            bots.spawn(bot::run(Arc::clone(&swarm), swarm.size + spectator));
        }
    }
    while let Some(outcome) = bots.join_next().await {
        if let Err(panic) = outcome {
            swarm.stats().ended(FailureKind::Failed, &format!("pincer-bot has a bug: {panic}"));
        }
    }
}

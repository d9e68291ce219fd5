//! One bot's life: it gets in, plays, and gets in again for as long as it should.

use std::sync::Arc;
use std::time::Duration;

use pincer_bot::{Connection, Endpoint, Error};
use pincer_protocol::message::{ErrorCode, Join};
use tokio::time::{Instant, timeout};

use crate::churn::Disconnect;
use crate::connection_stats::{FailureKind, JoinKind};
use crate::pause::Pause;
use crate::retry::{Failure, Retry};
use crate::rng::Rng;
use crate::session::{Resume, Seat, Session};
use crate::swarm::Swarm;

/// How long a bot that leaves waits for the server to close its side.
pub(crate) const CLOSE_WAIT: Duration = Duration::from_secs(2);
/// The mean pause between tries, which doubles from the first to the last.
const BACK_OFF: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(2)];
/// How many rooms a bot tries for one join, where the choice is its own.
const MAX_ROOMS_TRIED: u32 = 5;
/// The longest that churn stays away before it resumes.
const MAX_OFFLINE: Duration = Duration::from_secs(2);

/// Why a bot is not connected.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offline {
    NotYet,
    Chosen,
    Forced,
}

struct Bot<'a> {
    swarm: &'a Swarm,
    index: u32,
    rng: Rng,
    offline: Offline,
    /// The hero to take back, and when the server will have let it go, if that is known.
    held: Option<(String, Option<Instant>)>,
    /// The node that has taken its room over, for one try.
    successor: Option<Endpoint>,
    /// When it last saw its room run, if it has been forced out since.
    interrupted: Option<Instant>,
    /// With `--private`, the room in which it has a seat.
    room: Option<String>,
    /// A connection that it has let go silent, and drops once it has the next.
    stale: Option<Connection>,
}

/// Plays until the run is over or the bot fails. Those from `swarm.size` on are spectators.
pub(crate) async fn run(swarm: Arc<Swarm>, index: u32) {
    let (swarm, rng) = (&*swarm, Rng::new(swarm.options.seed, index));
    let (offline, (held, successor, interrupted, room, stale)) =
        (Offline::NotYet, Default::default());
    let mut bot = Bot { swarm, index, rng, offline, held, successor, interrupted, room, stale };
    while !swarm.is_over() {
        if let Err((kind, cause)) = bot.visit().await {
            return swarm.ended(index, kind, &cause);
        }
    }
}

impl Bot<'_> {
    /// One connection, from getting in to getting out.
    async fn visit(&mut self) -> Result<(), (FailureKind, String)> {
        let swarm = self.swarm;
        // Boxed, or the handshake's state would be part of the task for good.
        let (mut connection, seat) = match Box::pin(self.enter()).await {
            Ok(entered) => entered,
            Err(_) if swarm.is_over() => return Ok(()),
            Err(failure) => {
                let kind = match self.offline {
                    Offline::NotYet => FailureKind::Failed,
                    Offline::Chosen => FailureKind::FailedRejoin,
                    Offline::Forced => FailureKind::Dropped,
                };
                return Err((kind, failure.cause));
            }
        };
        self.stale = None;
        let mut session = Session::new(swarm, self.index, seat, &mut self.rng);
        session.pause = Pause::since(self.interrupted);
        let outcome = session.play(&mut connection).await;
        self.interrupted = session.pause.began().filter(|_| outcome.is_err());
        let has_just_stalled = session.has_just_stalled();
        let resume = session.finish();
        swarm.stats().left(Instant::now(), self.is_spectator());
        match outcome {
            Ok(how) => Box::pin(self.end(how, connection, resume)).await,
            Err(error @ Error::Decode(_)) => return Err((FailureKind::Desync, error.to_string())),
            Err(error) => {
                let outcome = self.lose(error.into(), resume, has_just_stalled);
                outcome.map_err(|cause| (FailureKind::Dropped, cause))?;
            }
        }
        Ok(())
    }

    async fn end(&mut self, how: Disconnect, connection: Connection, resume: Option<Resume>) {
        let longest = resume.as_ref().map_or(Duration::ZERO, |it| MAX_OFFLINE.min(it.grace / 2));
        self.offline = Offline::Chosen;
        self.hold(resume.filter(|_| matches!(how, Disconnect::Drop | Disconnect::TakeOver)));
        match how {
            Disconnect::Leave => {
                self.swarm.stats().count.leaves += u64::from(!self.swarm.is_over());
                let _ = timeout(CLOSE_WAIT, connection.leave()).await;
            }
            Disconnect::TakeOver => self.stale = Some(connection),
            Disconnect::Drop | Disconnect::Abandon => {
                drop(connection);
                self.swarm.sleep_until(Instant::now() + self.rng.time_up_to(longest)).await;
            }
        }
    }

    /// Gives the cause back if the bot should not try to get in again.
    fn lose(
        &mut self,
        Failure { cause, retry, code, url }: Failure,
        resume: Option<Resume>,
        has_just_stalled: bool,
    ) -> Result<(), String> {
        let mut stats = self.swarm.stats();
        self.offline = if has_just_stalled && retry == Retry::Later {
            stats.count.stall_drops += 1;
            Offline::Chosen
        } else if self.is_spectator() && code == Some(ErrorCode::RoomClosed) {
            // The room that it watches may well close when its bots have moved on.
            Offline::Chosen
        } else if self.swarm.options.reconnect && retry != Retry::Never {
            stats.reconnecting.insert(self.index, cause);
            Offline::Forced
        } else {
            return Err(cause);
        };
        self.interrupted.take_if(|_| self.offline != Offline::Forced);
        self.hold(resume.filter(|_| retry == Retry::Later));
        if let (Some((_, until)), Some(ErrorCode::ShuttingDown)) = (&mut self.held, code) {
            // Its grace begins only when a server has restored its room.
            *until = None;
            self.successor = url.and_then(|url| self.swarm.options.url.redirected(&url).ok());
        }
        Ok(())
    }

    fn hold(&mut self, resume: Option<Resume>) {
        self.held = resume.map(|resume| (resume.secret, Some(Instant::now() + resume.grace)));
    }

    /// Tries to get in until that works, or the flags allow no more tries.
    async fn enter(&mut self) -> Result<(Connection, Seat), Failure> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let is_patient = options.reconnect && self.offline != Offline::NotYet;
        let ([mut pause, longest_pause], mut rooms_tried) = (BACK_OFF, 1);
        if self.offline == Offline::Forced && self.successor.is_none() {
            // Or all who lost one node would be at the next in the same instant.
            swarm.sleep_until(Instant::now() + self.rng.time_up_to(pause)).await;
        }
        loop {
            let failure = match self.try_once().await {
                Ok(entered) => return Ok(entered),
                Err(failure) if failure.retry == Retry::Never => return Err(failure),
                Err(failure) => failure,
            };
            if failure.retry != Retry::Later && self.held.take().is_some() {
                swarm.stats().count.refused_resumes += 1;
                continue;
            }
            self.held.take_if(|(_, until)| until.is_some_and(|it| it <= Instant::now()));

            let tries_another =
                failure.retry == Retry::OtherRoom && (options.private || self.is_spectator());
            if tries_another {
                rooms_tried += 1;
                swarm.private_rooms.pass_over(self.room.take()).await;
            }
            let is_gone = failure.code == Some(ErrorCode::RoomNotFound) && options.room.is_some();
            let goes_on = is_patient || tries_another && rooms_tried <= MAX_ROOMS_TRIED;
            if is_gone || !goes_on {
                return Err(failure);
            }
            if self.offline != Offline::NotYet && !tries_another {
                swarm.stats().reconnecting.insert(self.index, failure.cause.clone());
            }
            swarm.sleep_until(Instant::now() + self.rng.time_about(pause)).await;
            pause = longest_pause.min(2 * pause);
            if swarm.is_over() {
                return Err(failure);
            }
        }
    }

    async fn try_once(&mut self) -> Result<(Connection, Seat), Failure> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let kind = match (self.offline, &self.held) {
            (Offline::NotYet, _) => JoinKind::First,
            (_, Some(_)) => JoinKind::Resume,
            (_, None) => JoinKind::Rejoin,
        };
        let _turn = swarm.joining.acquire().await;
        if let Some(cause) = swarm.unreachable.get().filter(|_| kind == JoinKind::First) {
            return Err(Failure::new(cause.clone(), Retry::Never));
        }
        let (asked, index, has_chosen) =
            (Instant::now(), self.index, self.offline == Offline::Chosen);
        let successor = self.successor.take();
        let url = successor.as_ref().unwrap_or(&options.url);
        let open = async { Ok(Connection::open(url, self.join().await?).await?) };
        let opened = tokio::select! {
            opened = timeout(options.timeout, open) => opened,
            // Or churn would hide a frozen server, which soon has no bot left to keep waiting.
            never = swarm.count_wait(index), if has_chosen => match never {},
        };
        let opened = opened.unwrap_or_else(|_| {
            let cause = format!("no welcome from {url} within {:?}", options.timeout);
            Err(Failure::new(cause, Retry::Later))
        });
        let (connection, welcome) = opened.inspect_err(|failure| {
            if failure.code.is_none() && swarm.stats().count.connected == 0 {
                swarm.unreachable.get_or_init(|| failure.cause.clone());
            }
        })?;
        let seat = Seat::new(swarm, self.index, &welcome)
            .map_err(|error| Failure::new(format!("bad welcome: {error}"), Retry::Never))?;
        swarm.joined(self.index, kind, asked, &welcome.room, connection.was_redirected());
        Ok((connection, seat))
    }

    async fn join(&mut self) -> Result<Join, Failure> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let mut join = Join::default();
        if let Some((secret, _)) = &self.held {
            join.resume = Some(secret.clone());
            return Ok(join);
        }
        let name = swarm.name_of(self.index);
        let token = swarm.tokens.token(&name);
        if self.is_spectator() {
            let nobody = || Failure::new("no bot is in a room to watch".into(), Retry::Never);
            let watched = swarm.some_room(&mut self.rng).ok_or_else(nobody)?;
            (join.spectate, join.room) = (true, Some(watched));
        } else if options.private {
            if self.room.is_none() {
                self.room = Some(swarm.private_rooms.seat(options, token.as_deref()).await?);
            }
            join.room.clone_from(&self.room);
        } else {
            (join.room, join.mode) = (options.room.clone(), options.mode.clone());
        }
        join.class = options.class.clone().filter(|_| !join.spectate);
        (join.name, join.token) = (name, token);
        Ok(join)
    }

    fn is_spectator(&self) -> bool {
        self.swarm.is_spectator(self.index)
    }
}

//! One bot's life: it gets in, plays, and gets in again for as long as it should.

use std::sync::Arc;
use std::time::Duration;

use pincer_bot::{Connection, Error};
use pincer_protocol::message::{ErrorCode, Join};
use tokio::time::{Instant, timeout};

use crate::churn::Parting;
use crate::dice::Dice;
use crate::roster::{Entrance, Mishap};
use crate::session::{Resume, Seat, Session};
use crate::setback::{Remedy, Setback};
use crate::swarm::Swarm;

/// How long a bot that leaves waits for the server to close its side.
pub(crate) const CLOSE_WAIT: Duration = Duration::from_secs(2);
/// The mean pause between tries, which doubles from the first to the last.
const BACK_OFF: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(2)];
/// How many rooms a bot tries for one join, where the choice is its own.
const MAX_ROOMS_TRIED: u32 = 5;
/// The longest that churn stays away before it resumes.
const MAX_ABSENCE: Duration = Duration::from_secs(2);

/// Why a bot is outside.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Absence {
    NotYetIn,
    Chosen,
    Forced,
}

struct Bot<'a> {
    swarm: &'a Swarm,
    index: u32,
    dice: Dice,
    absence: Absence,
    /// The hero to take back, and when the server will have let it go.
    held: Option<(String, Instant)>,
    /// With `--private`, the room in which it has a seat.
    room: Option<String>,
    /// A connection that it has let go silent, and drops once it has the next.
    stale: Option<Connection>,
}

/// Plays until the run is over or the bot fails. Those from `swarm.size` on are spectators.
pub(crate) async fn run(swarm: Arc<Swarm>, index: u32) {
    let (swarm, dice) = (&*swarm, Dice::new(swarm.options.seed, index));
    let mut bot =
        Bot { swarm, index, dice, absence: Absence::NotYetIn, held: None, room: None, stale: None };
    while !swarm.is_over() {
        if let Err((mishap, cause)) = bot.visit().await {
            return swarm.ended(index, mishap, &cause);
        }
    }
}

impl Bot<'_> {
    /// One connection, from getting in to getting out.
    async fn visit(&mut self) -> Result<(), (Mishap, String)> {
        let swarm = self.swarm;
        // Boxed, or the handshake's state would be part of the task for good.
        let (mut connection, seat) = match Box::pin(self.enter()).await {
            Ok(entered) => entered,
            Err(_) if swarm.is_over() => return Ok(()),
            Err(setback) => {
                let mishap = match self.absence {
                    Absence::NotYetIn => Mishap::Failed,
                    Absence::Chosen => Mishap::FailedAgain,
                    Absence::Forced => Mishap::Dropped,
                };
                return Err((mishap, setback.cause));
            }
        };
        self.stale = None;
        let mut session = Session::new(swarm, self.index, seat, &mut self.dice);
        let outcome = session.play(&mut connection).await;
        let has_just_stalled = session.has_just_stalled();
        let resume = session.finish();
        swarm.roster().left(Instant::now(), self.is_spectator());
        match outcome {
            Ok(parting) => Box::pin(self.part(parting, connection, resume)).await,
            Err(error @ Error::Decode(_)) => return Err((Mishap::Desync, error.to_string())),
            Err(error) => {
                let retry = self.lose(error.into(), resume, has_just_stalled);
                retry.map_err(|cause| (Mishap::Dropped, cause))?;
            }
        }
        Ok(())
    }

    async fn part(&mut self, parting: Parting, connection: Connection, resume: Option<Resume>) {
        let longest = resume.as_ref().map_or(Duration::ZERO, |it| MAX_ABSENCE.min(it.grace / 2));
        self.absence = Absence::Chosen;
        self.hold(resume.filter(|_| matches!(parting, Parting::Drop | Parting::TakeOver)));
        match parting {
            Parting::Leave => {
                self.swarm.roster().count.leaves += u64::from(!self.swarm.is_over());
                let _ = timeout(CLOSE_WAIT, connection.leave()).await;
            }
            Parting::TakeOver => self.stale = Some(connection),
            Parting::Drop | Parting::Abandon => {
                drop(connection);
                self.swarm.doze_until(Instant::now() + self.dice.time_up_to(longest)).await;
            }
        }
    }

    /// Gives the cause back if the bot should not try to get in again.
    fn lose(
        &mut self,
        Setback { cause, remedy, code }: Setback,
        resume: Option<Resume>,
        has_just_stalled: bool,
    ) -> Result<(), String> {
        let mut roster = self.swarm.roster();
        self.absence = if has_just_stalled && remedy == Remedy::Wait {
            roster.count.stall_drops += 1;
            Absence::Chosen
        } else if self.is_spectator() && code == Some(ErrorCode::RoomClosed) {
            // The room that it watches may well close when its bots have moved on.
            Absence::Chosen
        } else if self.swarm.options.reconnect && remedy != Remedy::None {
            roster.shut_out.insert(self.index, cause);
            Absence::Forced
        } else {
            return Err(cause);
        };
        self.hold(resume.filter(|_| remedy == Remedy::Wait));
        Ok(())
    }

    fn hold(&mut self, resume: Option<Resume>) {
        self.held = resume.map(|resume| (resume.secret, Instant::now() + resume.grace));
    }

    /// Tries to get in until that works, or the flags allow no more tries.
    async fn enter(&mut self) -> Result<(Connection, Seat), Setback> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let is_patient = options.reconnect && self.absence != Absence::NotYetIn;
        let ([mut pause, longest_pause], mut rooms_tried) = (BACK_OFF, 1);
        if self.absence == Absence::Forced {
            // Or all who lost one node would be at the next in the same instant.
            swarm.doze_until(Instant::now() + self.dice.time_up_to(pause)).await;
        }
        loop {
            let setback = match self.try_once().await {
                Ok(entered) => return Ok(entered),
                Err(setback) if setback.remedy == Remedy::None => return Err(setback),
                Err(setback) => setback,
            };
            if setback.remedy != Remedy::Wait && self.held.take().is_some() {
                swarm.roster().count.refused_resumes += 1;
                continue;
            }
            self.held.take_if(|(_, until)| *until <= Instant::now());

            let tries_another =
                setback.remedy == Remedy::OtherRoom && (options.private || self.is_spectator());
            if tries_another {
                rooms_tried += 1;
                swarm.private_rooms.pass_over(self.room.take()).await;
            }
            let is_gone = setback.code == Some(ErrorCode::RoomNotFound) && options.room.is_some();
            let goes_on = is_patient || tries_another && rooms_tried <= MAX_ROOMS_TRIED;
            if is_gone || !goes_on {
                return Err(setback);
            }
            if self.absence != Absence::NotYetIn && !tries_another {
                swarm.roster().shut_out.insert(self.index, setback.cause.clone());
            }
            swarm.doze_until(Instant::now() + self.dice.time_about(pause)).await;
            pause = longest_pause.min(2 * pause);
            if swarm.is_over() {
                return Err(setback);
            }
        }
    }

    async fn try_once(&mut self) -> Result<(Connection, Seat), Setback> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let entrance = match (self.absence, &self.held) {
            (Absence::NotYetIn, _) => Entrance::First,
            (_, Some(_)) => Entrance::Resume,
            (_, None) => Entrance::Rejoin,
        };
        let _turn = swarm.joining.acquire().await;
        if let Some(cause) = swarm.unreachable.get().filter(|_| entrance == Entrance::First) {
            return Err(Setback::new(cause.clone(), Remedy::None));
        }
        let (asked, index, has_chosen) =
            (Instant::now(), self.index, self.absence == Absence::Chosen);
        let open = async { Ok(Connection::open(&options.url, self.join().await?).await?) };
        let opened = tokio::select! {
            opened = timeout(options.timeout, open) => opened,
            // Or churn would hide a frozen server, which soon has no bot left to keep waiting.
            never = swarm.count_wait(index), if has_chosen => match never {},
        };
        let opened = opened.unwrap_or_else(|_| {
            let cause = format!("no welcome from {} within {:?}", options.url, options.timeout);
            Err(Setback::new(cause, Remedy::Wait))
        });
        let (connection, welcome) = opened.inspect_err(|setback| {
            if setback.code.is_none() && swarm.roster().count.connected == 0 {
                swarm.unreachable.get_or_init(|| setback.cause.clone());
            }
        })?;
        let seat = Seat::new(swarm, self.index, &welcome)
            .map_err(|error| Setback::new(format!("bad welcome: {error}"), Remedy::None))?;
        swarm.joined(self.index, entrance, asked, &welcome.room, connection.was_redirected());
        Ok((connection, seat))
    }

    async fn join(&mut self) -> Result<Join, Setback> {
        let (swarm, options) = (self.swarm, &self.swarm.options);
        let mut join = Join::default();
        if let Some((secret, _)) = &self.held {
            join.resume = Some(secret.clone());
            return Ok(join);
        }
        let name = swarm.name_of(self.index);
        let token = swarm.players.token(&name);
        if self.is_spectator() {
            let nobody = || Setback::new("no bot is in a room to watch".into(), Remedy::None);
            let watched = swarm.some_room(&mut self.dice).ok_or_else(nobody)?;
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

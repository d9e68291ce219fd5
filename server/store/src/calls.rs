//! Scripts' calls on what all rooms share: values by key, leaderboards and mail.
//!
//! A transaction loads all that its calls touch, runs them in memory and in order, and writes the
//! result. So it takes a few round trips, however many calls it has.

use std::collections::{BTreeMap, HashMap};

use pincer_records::{Call, Replied, Reply, Request, Sender, Subject};
use serde::{Deserialize, Serialize};
use sqlx::query;

use crate::database::{Session, now};
use crate::deliveries::name_of;
use crate::leaderboards::Leaderboards;
use crate::mail::{self, Outgoing};
use crate::values::Values;
use crate::{Error, text};

/// What is kept of a write's reply.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Receipt {
    Done,
    Sum(i64),
    Failed(String),
}

/// One run of a server, as a sender of calls.
#[derive(Default)]
pub(crate) struct Caller {
    pub(crate) run: String,
    /// The time given to its last score. Later ones get later times, so ties rank in order.
    pub(crate) scored_at: i64,
}

impl Caller {
    /// Runs calls in a transaction. Those numbered below `answered` will never be sent again.
    pub(crate) async fn call(
        &mut self,
        session: &mut Session,
        calls: &[&Call],
        answered: u64,
    ) -> Result<Vec<Replied>, Error> {
        if !calls.iter().any(|call| call.request.is_write()) {
            return run(session, calls, &mut BTreeMap::new(), self).await;
        }
        // The lock waits for an earlier try, if its commit is still on its way.
        let lock = query(
            "INSERT INTO pincer_receipts VALUES ($1, '{}') ON CONFLICT (run) \
             DO UPDATE SET outcomes = pincer_receipts.outcomes RETURNING outcomes",
        );
        let (json,): (String,) = session.row(lock.bind(&self.run)).await?;
        let damaged = |cause| Error::Corrupt(format!("the receipts cannot be read: {cause}"));
        let mut receipts: BTreeMap<u64, Receipt> = serde_json::from_str(&json).map_err(damaged)?;
        let mut receipts = receipts.split_off(&answered);
        let replies = run(session, calls, &mut receipts, self).await?;
        let update = query("UPDATE pincer_receipts SET outcomes = $1 WHERE run = $2");
        let json = serde_json::to_string(&receipts).map_err(damaged)?;
        session.run(update.bind(json).bind(&self.run)).await?;
        Ok(replies)
    }
}

/// Runs calls that write nothing.
pub(crate) async fn read(session: &mut Session, calls: &[Call]) -> Result<Vec<Replied>, Error> {
    run(session, &Vec::from_iter(calls), &mut BTreeMap::new(), &mut Caller::default()).await
}

async fn run(
    session: &mut Session,
    calls: &[&Call],
    receipts: &mut BTreeMap<u64, Receipt>,
    caller: &mut Caller,
) -> Result<Vec<Replied>, Error> {
    let done = calls.iter().filter(|call| receipts.contains_key(&call.number));
    let last_done: HashMap<_, _> = done.map(|call| (call.request.subject(), call.number)).collect();
    let known = |call: &Call| {
        let is_overtaken = last_done.get(&call.request.subject()) > Some(&call.number);
        match receipts.get(&call.number) {
            Some(receipt) => Some(receipt.clone().reply_to(&call.request)),
            // It would see a write that was made after it.
            None if is_overtaken && !call.request.is_write() => {
                Some(Err("the database's answer was lost".into()))
            }
            None => check(&call.request).err().map(|error| Err(error.to_string())),
        }
    };
    let known = Vec::from_iter(calls.iter().map(|call| known(call)));
    let fresh = calls.iter().zip(&known).filter(|(_, reply)| reply.is_none());
    let fresh = Vec::from_iter(fresh.map(|(call, _)| &*call.request));

    let mut values = Values::load(session, &fresh).await?;
    let mut boards = Leaderboards::load(session, &fresh).await?;
    let sent = fresh.iter().filter_map(|request| match request {
        Request::SendMail(mail) => Some(mail),
        _ => None,
    });
    let sent = Vec::from_iter(sent);
    let mut outgoing = Outgoing::load(session, &sent, Sender::Script).await?;
    let mut replies = Vec::new();
    for (call, known) in calls.iter().zip(known) {
        if let Some(reply) = known {
            replies.push(reply);
            continue;
        }
        let reply = match &*call.request {
            Request::Get { key } => values.get(key).map(Reply::Json),
            Request::Set { key, json } => {
                values.set(key, json.clone());
                Ok(Reply::Json(json.clone()))
            }
            Request::Add { key, amount } => values.add(key, *amount).map(Reply::Sum),
            Request::Submit { board, score } => {
                boards.submit(board, score);
                Ok(Reply::Json("null".into()))
            }
            Request::Top { board, count } => Ok(Reply::Scores(boards.top(board, *count))),
            Request::SendMail(mail) => {
                outgoing.send(name_of(&caller.run, call), mail).map(|_| Reply::Json("null".into()))
            }
            Request::ReadMail(mailboxes) => Ok(Reply::Mail(mail::read(session, mailboxes).await?)),
            // The writer has seen to it, since it decides whether its batch is written at all.
            Request::TakeMail { .. } => Ok(Reply::Json("null".into())),
        };
        if call.request.is_write() {
            receipts.insert(call.number, Receipt::of(&reply));
        }
        replies.push(reply);
    }
    values.write(session).await?;
    boards.write(session, &mut caller.scored_at).await?;
    outgoing.write(session, now()).await?;
    Ok(replies)
}

impl Receipt {
    fn of(reply: &Replied) -> Self {
        match reply {
            Ok(Reply::Sum(sum)) => Self::Sum(*sum),
            Ok(_) => Self::Done,
            Err(error) => Self::Failed(error.clone()),
        }
    }

    fn reply_to(self, request: &Request) -> Replied {
        match (self, request) {
            (Self::Failed(error), _) => Err(error),
            (Self::Sum(sum), _) => Ok(Reply::Sum(sum)),
            (Self::Done, Request::Set { json, .. }) => Ok(Reply::Json(json.clone())),
            (Self::Done, _) => Ok(Reply::Json("null".into())),
        }
    }
}

fn check(request: &Request) -> Result<(), Error> {
    match request.subject() {
        Subject::Value(key) => text::key("a key", key)?,
        Subject::Board(board) => text::key("a board's name", board)?,
        Subject::Mail => String::new(),
    };
    match request {
        Request::Set { json, .. } => text::check_json("a value", json),
        Request::Submit { score, .. } => {
            text::player(&score.player).and(text::key("a hero's name", &score.name)).map(drop)
        }
        Request::SendMail(mail) => mail::check(mail),
        _ => Ok(()),
    }
}

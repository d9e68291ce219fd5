//! A stand-in for the database's values, leaderboards and mail.

use std::collections::{BTreeMap, BTreeSet};

use pincer_records::{Letter, MAIL_PAGE, MAX_WAITING_MAIL, Mail, Request, Score, Sender};
use serde_json::Value;

use crate::StoreAnswer;

const MAX_SUM: u64 = 1 << 53;

#[derive(Default)]
pub(super) struct Store {
    pub(super) values: BTreeMap<String, Value>,
    /// Each has its best first.
    pub(super) boards: BTreeMap<String, Vec<Score>>,
    /// Those that wait, oldest first.
    pub(super) letters: Vec<Letter>,
    keys: BTreeSet<(String, String)>,
    last_letter: u64,
}

impl Store {
    /// `date` is in seconds since 1970.
    pub(super) fn answer(&mut self, request: Request, date: i64) -> Result<StoreAnswer, String> {
        let mut value = Value::Null;
        match request {
            Request::Get { key } => value = self.values.get(&key).cloned().unwrap_or_default(),
            Request::Set { key, json } => {
                value = json.parse().unwrap_or_default();
                self.values.insert(key, value.clone());
            }
            Request::Add { key, amount } => value = self.add(key, amount)?.into(),
            Request::Submit { board, score } => self.submit(board, score),
            Request::Top { board, count } => {
                let best = self.boards.get(&board).into_iter().flatten().take(count as usize);
                return Ok(StoreAnswer::Scores(best.cloned().collect()));
            }
            Request::SendMail(mail) => _ = self.post(mail, Sender::Script, date)?,
            Request::TakeMail { id, .. } => self.letters.retain(|letter| letter.id != id),
            Request::ReadMail(boxes) => {
                let is_wanted = |letter: &&Letter| {
                    boxes
                        .iter()
                        .any(|it| it.player == letter.mail.player && !it.skip.contains(&letter.id))
                };
                let page = self.letters.iter().filter(is_wanted).take(MAIL_PAGE);
                return Ok(StoreAnswer::Mail(page.cloned().collect()));
            }
        }
        Ok(StoreAnswer::Value(value))
    }

    /// Says whether it was new.
    pub(super) fn post(
        &mut self,
        mail: Mail,
        sender: Sender,
        sent_at: i64,
    ) -> Result<bool, String> {
        let key = mail.key.clone().map(|key| (mail.player.clone(), key));
        if key.as_ref().is_some_and(|key| self.keys.contains(key)) {
            return Ok(false);
        }
        let alike =
            self.letters.iter().filter(|it| it.mail.player == mail.player && it.sender == sender);
        if alike.count() >= MAX_WAITING_MAIL {
            return Err("the player's mailbox is full".into());
        }
        self.keys.extend(key);
        self.last_letter += 1;
        self.letters.push(Letter { id: self.last_letter.to_string(), mail, sender, sent_at });
        Ok(true)
    }

    fn add(&mut self, key: String, amount: i64) -> Result<i64, String> {
        let old = self.values.get(&key).filter(|it| !it.is_null()).map_or(Some(0), Value::as_i64);
        let sum = old.ok_or(format!("{key:?} is not a whole number"))?.saturating_add(amount);
        if sum.unsigned_abs() > MAX_SUM {
            return Err(format!("{key:?} would pass 2^53, beyond which sums are not exact"));
        }
        self.values.insert(key, sum.into());
        Ok(sum)
    }

    fn submit(&mut self, board: String, new: Score) {
        let board = self.boards.entry(board).or_default();
        if board.iter().all(|old| old.player != new.player || old.score < new.score) {
            board.retain(|old| old.player != new.player);
            board.insert(board.partition_point(|old| old.score >= new.score), new);
        }
    }
}

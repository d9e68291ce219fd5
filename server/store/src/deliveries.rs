//! Marking letters as taken, in the transaction of the saves that they have changed.
//!
//! A letter's row then stays, without its content, so that its key is not accepted again.

use std::collections::{BTreeMap, HashMap, HashSet};

use pincer_records::{Call, Saved};

use crate::database::{Database, Session, now, runs, with_rows};
use crate::tombstones::deleted_among;
use crate::{Error, text};

/// The letters that the batches of one transaction want to take.
pub(crate) struct Deliveries<'a> {
    run: &'a str,
    /// By id: the escaped addressee, and the call that has taken it, if one has.
    letters: HashMap<String, (String, String)>,
    /// Players who were once deleted, among those whose letters are gone.
    deleted: HashSet<String>,
    accepted: BTreeMap<String, String>,
}

impl<'a> Deliveries<'a> {
    /// Reads the letters, and holds off other takers until the transaction ends.
    pub(crate) async fn lock(
        database: &Database,
        session: &mut Session,
        run: &'a str,
        calls: &[&Call],
    ) -> Result<Self, Error> {
        let wanted = calls.iter().filter_map(|call| call.request.taken_mail());
        let wanted = BTreeMap::from_iter(wanted.map(|(player, id)| (id, text::escape(player))));
        let select = "SELECT id, player, taken_by FROM pincer_mail WHERE id IN";
        let lock = if database.is_postgres { "ORDER BY id FOR UPDATE" } else { "" };
        let mut letters = HashMap::new();
        for ids in runs(&Vec::from_iter(wanted.keys().copied())) {
            let select = with_rows(select, 1, ids.len(), lock);
            let select = ids.iter().fold(select, |select, id| select.bind(*id));
            for (id, player, taken_by) in session.rows(select).await? {
                letters.insert(id, (player, taken_by));
            }
        }
        let gone = wanted.iter().filter(|(id, _)| !letters.contains_key(**id));
        let gone = Vec::from_iter(gone.map(|(_, player)| player));
        let deleted = deleted_among(session, &gone).await?;
        Ok(Self { run, letters, deleted, accepted: BTreeMap::new() })
    }

    /// Decides a batch. It is stale if someone else has taken one of its letters, and otherwise as
    /// `judge_the_rest` says.
    pub(crate) fn judge(
        &mut self,
        calls: &[Call],
        judge_the_rest: impl FnOnce() -> Saved,
    ) -> Saved {
        let takes = calls.iter().filter_map(|call| Some((call, call.request.taken_mail()?)));
        let takes = Vec::from_iter(takes.map(|(call, it)| (name_of(self.run, call), it)));
        let lost = takes.iter().filter(|(taker, (player, id))| !self.may_take(taker, player, id));
        let players = Vec::from_iter(lost.map(|(_, (player, _))| (*player).to_owned()));
        let outcome = if players.is_empty() { judge_the_rest() } else { Saved::Stale { players } };
        if let Saved::Written { deleted, .. } = &outcome {
            for (taker, (player, id)) in takes {
                // A deleted hero's save is dropped, so its letter waits for the next.
                if !deleted.iter().any(|it| it == player)
                    && let Some((_, taken_by)) = self.letters.get_mut(id)
                {
                    taken_by.clone_from(&taker);
                    self.accepted.insert(id.into(), taker);
                }
            }
        }
        outcome
    }

    pub(crate) async fn write(self, session: &mut Session) -> Result<(), Error> {
        for run in runs(&Vec::from_iter(self.accepted)) {
            let update = with_rows(
                "WITH taken (id, taker, taken_at) AS (VALUES",
                run.len(),
                3,
                ") UPDATE pincer_mail \
                 SET taken_by = taken.taker, taken_at = taken.taken_at, name = '', data = '' \
                 FROM taken WHERE pincer_mail.id = taken.id",
            );
            let update = run.iter().fold(update, |it, (id, by)| it.bind(id).bind(by).bind(now()));
            session.run(update).await?;
        }
        Ok(())
    }

    fn may_take(&self, taker: &str, player: &str, id: &str) -> bool {
        let player = text::escape(player);
        self.letters.get(id).map_or(self.deleted.contains(&player), |(addressee, taken_by)| {
            *addressee == player && (taken_by.is_empty() || taken_by == taker)
        })
    }
}

/// No other call of any server has this name, and a run's later calls sort later.
pub(crate) fn name_of(run: &str, call: &Call) -> String {
    format!("{run}:{:016x}", call.number)
}

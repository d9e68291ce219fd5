//! The leaderboards that one transaction touches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use pincer_records::{Request, Score};
use sqlx::query;

use crate::database::{Session, now, runs, with_rows};
use crate::tombstones::deleted_among;
use crate::{Error, MAX_ROWS, text};

#[derive(Default)]
pub(crate) struct Leaderboards<'a> {
    /// The head of each board that is read, and how long a head is wanted.
    tops: HashMap<&'a str, (Vec<Score>, usize)>,
    /// The best that each player has submitted to each board, and how many equal it came before.
    entered: BTreeMap<(&'a str, &'a str), (&'a Score, i64)>,
    ties: HashMap<(&'a str, i64), i64>,
    /// Escaped ids of players who were deleted, and have not joined since.
    barred: HashSet<String>,
}

impl<'a> Leaderboards<'a> {
    pub(crate) async fn load(
        session: &mut Session,
        requests: &[&'a Request],
    ) -> Result<Self, Error> {
        let (mut boards, mut players) = (Self::default(), BTreeSet::new());
        for request in requests {
            match request {
                Request::Submit { score, .. } => {
                    players.insert(text::escape(&score.player));
                }
                Request::Top { board, count } => {
                    let (_, length) = boards.tops.entry(board).or_default();
                    *length = (*count.min(&MAX_ROWS) as usize).max(*length);
                }
                _ => {}
            }
        }
        boards.barred = deleted_among(session, &Vec::from_iter(&players)).await?;
        let select = "SELECT player FROM pincer_characters WHERE player IN";
        let back = session.rows_among::<(String,)>(select, &Vec::from_iter(&boards.barred)).await?;
        for (player,) in back {
            boards.barred.remove(&player);
        }
        for (board, (top, length)) in &mut boards.tops {
            let select = query(
                "SELECT player, name, score FROM pincer_scores WHERE board = $1 \
                 ORDER BY score DESC, scored_at LIMIT $2",
            );
            let rows = session.rows(select.bind(text::escape(board)).bind(*length as i64)).await?;
            top.extend(rows.into_iter().map(|(player, name, score): (String, String, i64)| {
                Score { player: text::unescape(&player), name: text::unescape(&name), score }
            }));
        }
        Ok(boards)
    }

    pub(crate) fn submit(&mut self, board: &'a str, new: &'a Score) {
        let best = self.entered.get(&(new.player.as_str(), board)).map(|(best, _)| best.score);
        if best >= Some(new.score) || self.barred.contains(&text::escape(&new.player)) {
            return;
        }
        let ties = self.ties.entry((board, new.score)).or_default();
        self.entered.insert((&new.player, board), (new, *ties));
        *ties += 1;
        // A player whose best lies below the head cannot enter it with less.
        if let Some((top, length)) = self.tops.get_mut(board)
            && !top.iter().any(|row| row.player == new.player && row.score >= new.score)
        {
            top.retain(|row| row.player != new.player);
            top.insert(top.partition_point(|row| row.score >= new.score), new.clone());
            top.truncate(*length);
        }
    }

    pub(crate) fn top(&self, board: &str, count: u32) -> Vec<Score> {
        let rows = self.tops.get(board).into_iter().flat_map(|(top, _)| top);
        rows.take(count as usize).cloned().collect()
    }

    /// Dates the scores after `latest`, which it moves on.
    pub(crate) async fn write(self, session: &mut Session, latest: &mut i64) -> Result<(), Error> {
        let first = now().max(*latest + 1);
        for run in runs(&Vec::from_iter(self.entered)) {
            let mut upsert = with_rows(
                "INSERT INTO pincer_scores VALUES",
                run.len(),
                5,
                "ON CONFLICT (player, board) DO UPDATE \
                 SET name = excluded.name, score = excluded.score, scored_at = excluded.scored_at \
                 WHERE excluded.score > pincer_scores.score",
            );
            for ((player, board), (Score { name, score, .. }, ties)) in run {
                upsert = upsert.bind(text::escape(player)).bind(text::escape(board));
                upsert = upsert.bind(text::escape(name)).bind(score).bind(first + ties);
                *latest = (first + ties).max(*latest);
            }
            session.run(upsert).await?;
        }
        Ok(())
    }
}

//! Sending and reading mail to players.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use pincer_records::{Letter, MAIL_PAGE, MAX_WAITING_MAIL, Mail, Mailbox, Sender};
use sqlx::query;

use crate::database::{Session, in_seconds, now, runs, with_rows};
use crate::random::random;
use crate::tombstones::accounts_of;
use crate::{Error, text};

/// What has become of mail from the admin API.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Posted {
    /// Who has it: the account, if it was addressed to a guest who has signed in since.
    pub player: String,
    /// Whether that player had been sent this key before, so that nothing has changed.
    pub is_duplicate: bool,
    /// Whether a room has acted on it, and saved that.
    pub is_delivered: bool,
}

/// Sends one letter that is no script's call.
pub(crate) async fn post(
    session: &mut Session,
    mail: &Mail,
    sender: Sender,
) -> Result<Posted, Error> {
    check(mail)?;
    let mut outgoing = Outgoing::load(session, &[mail], sender).await?;
    let id = hex::encode(random::<16>()?);
    let (player, key) = outgoing.send(id.clone(), mail).map_err(Error::Refused)?;
    // After the others, even within a millisecond.
    let latest = "SELECT coalesce(max(sent_at), 0) FROM pincer_mail \
                  WHERE taken_by = '' AND player = $1";
    let (latest,): (i64,) = session.row(query(latest).bind(&player)).await?;
    outgoing.write(session, now().max(latest + 1)).await?;
    // Another server may have been given the same key just now.
    let find = query("SELECT id, taken_by FROM pincer_mail WHERE player = $1 AND mail_key = $2");
    let (found, taken_by): (String, String) = session.row(find.bind(&player).bind(key)).await?;
    let player = text::unescape(&player);
    Ok(Posted { player, is_duplicate: found != id, is_delivered: !taken_by.is_empty() })
}

pub(crate) fn check(mail: &Mail) -> Result<(), Error> {
    text::player(&mail.player)?;
    text::key("a mail's key", mail.key.as_deref().unwrap_or_default())?;
    text::check_json("a mail's data", &mail.json)
}

/// An escaped player id and key, which only one letter can have.
type Address = (String, String);

/// The mail that one transaction sends. Its ids and keys are escaped.
pub(crate) struct Outgoing<'a> {
    sender: Sender,
    /// Of the addressees who are guests that have signed in.
    accounts: HashMap<String, String>,
    waiting: HashMap<String, i64>,
    used: HashSet<Address>,
    /// With their ids. In order, so that two servers never wait for each other.
    letters: BTreeMap<Address, (String, &'a Mail)>,
}

impl<'a> Outgoing<'a> {
    pub(crate) async fn load(
        session: &mut Session,
        mail: &[&Mail],
        sender: Sender,
    ) -> Result<Self, Error> {
        let addressees = BTreeSet::from_iter(mail.iter().map(|it| text::escape(&it.player)));
        let accounts = accounts_of(session, &Vec::from_iter(&addressees)).await?;
        let players = Vec::from_iter(addressees.iter().chain(accounts.values()));
        let count = format!(
            "SELECT * FROM (SELECT player, count(*) FROM pincer_mail \
             WHERE taken_by = '' AND sender = '{}' GROUP BY player) AS waiting WHERE player IN",
            sender.name()
        );
        let waiting = session.rows_among(&count, &players).await?.into_iter().collect();
        let (used, letters) = Default::default();
        let mut outgoing = Self { sender, accounts, waiting, used, letters };

        let keyed = mail.iter().filter(|it| it.key.is_some());
        let keyed = Vec::from_iter(keyed.map(|it| outgoing.address("", it)));
        for run in runs(&keyed) {
            let select =
                "SELECT player, mail_key FROM pincer_mail WHERE (player, mail_key) IN (VALUES";
            let select = with_rows(select, run.len(), 2, ")");
            let select = run.iter().fold(select, |it, (player, key)| it.bind(player).bind(key));
            outgoing.used.extend(session.rows::<Address>(select).await?);
        }
        Ok(outgoing)
    }

    /// Does nothing if the key has been used.
    pub(crate) fn send(&mut self, id: String, mail: &'a Mail) -> Result<Address, String> {
        let address = self.address(&id, mail);
        if !self.used.contains(&address) && !self.letters.contains_key(&address) {
            let waiting = self.waiting.entry(address.0.clone()).or_default();
            if *waiting >= MAX_WAITING_MAIL as i64 {
                return Err(format!("{MAX_WAITING_MAIL} letters are waiting for that player"));
            }
            *waiting += 1;
            self.letters.insert(address.clone(), (id, mail));
        }
        Ok(address)
    }

    pub(crate) async fn write(self, session: &mut Session, sent_at: i64) -> Result<(), Error> {
        for run in runs(&Vec::from_iter(self.letters)) {
            let mut insert = with_rows(
                "INSERT INTO pincer_mail (id, player, mail_key, name, data, sender, sent_at) VALUES",
                run.len(),
                7,
                "ON CONFLICT DO NOTHING",
            );
            for ((player, key), (id, mail)) in run {
                insert = insert.bind(id).bind(player).bind(key).bind(text::escape(&mail.name));
                insert = insert.bind(&*mail.json).bind(self.sender.name()).bind(sent_at);
            }
            session.run(insert).await?;
        }
        Ok(())
    }

    fn address(&self, id: &str, mail: &Mail) -> Address {
        let player = text::escape(&mail.player);
        let key = text::escape(mail.key.as_deref().unwrap_or(id));
        (self.accounts.get(&player).cloned().unwrap_or(player), key)
    }
}

/// A page of the letters that wait, the oldest first.
pub(crate) async fn read(
    session: &mut Session,
    mailboxes: &[Mailbox],
) -> Result<Vec<Letter>, Error> {
    let players = Vec::from_iter(mailboxes.iter().map(|it| text::escape(&it.player)));
    let select = "SELECT sent_at, id FROM pincer_mail WHERE taken_by = '' AND player IN";
    let mut waiting: Vec<(i64, String)> =
        session.rows_among(select, &Vec::from_iter(&players)).await?;
    waiting.sort_unstable();
    let skip: HashSet<_> = mailboxes.iter().flat_map(|it| &it.skip).collect();
    let page = waiting.iter().map(|(_, id)| id).filter(|id| !skip.contains(id)).take(MAIL_PAGE);
    let page = Vec::from_iter(page);

    let select = "SELECT sent_at, id, player, mail_key, name, data, sender FROM pincer_mail \
                  WHERE taken_by = '' AND id IN";
    let mut rows: Vec<(i64, String, String, String, String, String, String)> =
        session.rows_among(select, &page).await?;
    rows.sort_unstable();
    let letters = rows.into_iter().map(|(sent_at, id, player, key, name, json, sender)| {
        let mail = Mail {
            player: text::unescape(&player),
            name: text::unescape(&name),
            json: json.into(),
            key: (key != id).then(|| text::unescape(&key)),
        };
        let sender = Sender::named(&sender).unwrap_or(Sender::Admin);
        Letter { id, mail, sender, sent_at: in_seconds(sent_at) }
    });
    Ok(letters.collect())
}

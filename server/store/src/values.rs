//! The shared values that one transaction touches.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use pincer_records::Request;
use serde_json::Number;

use crate::database::{Session, runs, with_rows};
use crate::{Error, text};

/// Scripts' numbers are doubles, which hold every whole number up to here.
const MAX_SUM: u64 = 1 << 53;
const NULL: &str = "null";

pub(crate) struct Values {
    /// JSON, by escaped key.
    values: HashMap<String, Arc<str>>,
    /// Those that may change, each of which has a row until they are written.
    locked: BTreeSet<String>,
}

impl Values {
    /// Locks in order of key, so that two servers never wait for each other.
    pub(crate) async fn load(session: &mut Session, requests: &[&Request]) -> Result<Self, Error> {
        let (mut locked, mut read) = (BTreeSet::new(), BTreeSet::new());
        for request in requests {
            match request {
                Request::Get { key } => read.insert(text::escape(key)),
                Request::Set { key, .. } | Request::Add { key, .. } => {
                    locked.insert(text::escape(key))
                }
                _ => continue,
            };
        }
        let mut rows: Vec<(String, String)> = Vec::new();
        for run in runs(&Vec::from_iter(&locked)) {
            let keep = "ON CONFLICT (name) DO UPDATE SET value = pincer_values.value \
                        RETURNING name, value";
            let lock = with_rows("INSERT INTO pincer_values VALUES", run.len(), 2, keep);
            let lock = run.iter().fold(lock, |lock, name| lock.bind(*name).bind(NULL));
            rows.extend(session.rows(lock).await?);
        }
        let select = "SELECT name, value FROM pincer_values WHERE name IN";
        rows.extend(session.rows_among(select, &Vec::from_iter(read.difference(&locked))).await?);
        let values = rows.into_iter().map(|(name, json)| (name, json.into())).collect();
        Ok(Self { values, locked })
    }

    pub(crate) fn get(&self, key: &str) -> Result<Arc<str>, String> {
        let json = self.json(key);
        match json.parse::<i64>() {
            Ok(whole) if whole as f64 as i128 != i128::from(whole) => {
                Err(format!("{key:?} is {whole}, which a script's numbers cannot hold exactly"))
            }
            _ => Ok(json),
        }
    }

    pub(crate) fn set(&mut self, key: &str, json: Arc<str>) {
        self.values.insert(text::escape(key), json);
    }

    pub(crate) fn add(&mut self, key: &str, amount: i64) -> Result<i64, String> {
        let whole = whole(&self.json(key)).ok_or(format!("{key:?} is not a whole number"))?;
        let sum = whole.checked_add(amount).filter(|sum| sum.unsigned_abs() <= MAX_SUM);
        let sum = sum.ok_or(format!("{key:?} would pass 2^53, beyond which sums are not exact"))?;
        self.set(key, sum.to_string().into());
        Ok(sum)
    }

    pub(crate) async fn write(self, session: &mut Session) -> Result<(), Error> {
        let changed = self.values.iter().filter(|(name, _)| self.locked.contains(*name));
        let (gone, kept): (BTreeMap<_, _>, _) = changed.partition(|(_, json)| &***json == NULL);
        let delete = "DELETE FROM pincer_values WHERE name IN";
        session.rows_among::<()>(delete, &Vec::from_iter(gone.into_keys())).await?;
        for run in runs(&Vec::from_iter(kept)) {
            let replace = "ON CONFLICT (name) DO UPDATE SET value = excluded.value";
            let upsert = with_rows("INSERT INTO pincer_values VALUES", run.len(), 2, replace);
            let upsert = run.iter().fold(upsert, |it, &(name, json)| it.bind(name).bind(&**json));
            session.run(upsert).await?;
        }
        Ok(())
    }

    fn json(&self, key: &str) -> Arc<str> {
        self.values.get(&text::escape(key)).cloned().unwrap_or_else(|| NULL.into())
    }
}

fn whole(json: &str) -> Option<i64> {
    let Some(number) = serde_json::from_str::<Option<Number>>(json).ok()? else { return Some(0) };
    // Scripts have one type of number, so 5 may have been stored as 5.0.
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    number.as_i64().or_else(|| number.as_f64().filter(is_whole).map(|number| number as i64))
}

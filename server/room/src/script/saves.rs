//! The heroes' saved tables, which are never left in a state that cannot be saved.
//!
//! Each has a [`Snapshot`] of its last good state. A call that takes a table with `pincer.saved`
//! either [commits](Saves::commit), which needs all that it took to be fit for saving, or is
//! [rolled back](Saves::roll_back). A script may also change a table through a reference that it
//! kept from an earlier call, so a table is [checked](Saves::check) when it is taken or saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mlua::{Lua, Table};
use pincer_protocol::EntityId;

use super::budget::Budget;
use super::sandbox::NO_LIMIT;
use super::snapshot::{Snapshot, Snapshots, to_save};
use crate::limits::MAX_SCRIPT_MEMORY;
use crate::state::NO_DATA;

pub(super) struct Saves {
    snapshots: Snapshots,
    budget: Arc<Budget>,
    by_hero: BTreeMap<EntityId, Save>,
    /// Those that the running call has taken.
    taken: BTreeSet<EntityId>,
    /// What they all add to the script's allowance of memory.
    memory: usize,
    /// What tables that have been closed add to it, until they have been collected.
    garbage: usize,
    pub(super) failures: Vec<SaveFailure>,
}

struct Save {
    table: Table,
    snapshot: Snapshot,
    /// Whether it has changed since it was last serialised.
    is_dirty: bool,
}

/// A saved table that became unfit to save, and has been put back.
pub(crate) struct SaveFailure {
    pub(crate) hero: EntityId,
    pub(crate) cause: String,
    pub(crate) blame: Blame,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The call that took it, all of which has been undone.
    Call,
    /// Some call that had kept a reference, and only added to it.
    Addition,
    /// Some such call, and what has come back may have been given to another hero.
    Exchange,
}

impl Saves {
    pub(super) fn new(snapshots: Snapshots, budget: Arc<Budget>) -> Self {
        let (by_hero, taken, failures) = Default::default();
        Self { snapshots, budget, by_hero, taken, memory: 0, garbage: 0, failures }
    }

    /// Adds the table that `make` gives, which the hero's JSON describes already.
    pub(super) fn open(
        &mut self,
        lua: &Lua,
        hero: EntityId,
        make: impl FnOnce() -> Result<Table, String>,
    ) -> Result<(), String> {
        self.unlimited(lua, |saves| {
            let table = make()?;
            let snapshot = saves.snapshots.take(&table)?;
            saves.memory += snapshot.memory();
            saves.by_hero.insert(hero, Save { table, snapshot, is_dirty: false });
            Ok(())
        })
    }

    pub(super) fn close(&mut self, lua: &Lua, hero: EntityId) {
        let Some(memory) = self.by_hero.remove(&hero).map(|it| it.snapshot.memory()) else {
            return;
        };
        (self.memory, self.garbage) = (self.memory - memory, self.garbage + memory);
        if self.garbage > self.memory.max(MAX_SCRIPT_MEMORY / 4) {
            self.garbage = 0;
            let _ = self.unlimited(lua, |_| lua.gc_collect());
        }
    }

    /// How much memory the script may use, with its saved tables.
    pub(super) fn memory_limit(&self) -> usize {
        MAX_SCRIPT_MEMORY + self.memory + self.garbage
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = (EntityId, &Table)> {
        self.by_hero.iter().map(|(&hero, save)| (hero, &save.table))
    }

    pub(super) fn has(&self, hero: EntityId) -> bool {
        self.by_hero.contains_key(&hero)
    }

    /// Gives the running call a hero's table.
    pub(super) fn take(&mut self, lua: &Lua, hero: EntityId) -> Option<Table> {
        let table = self.by_hero.get(&hero)?.table.clone();
        if self.taken.insert(hero) {
            self.check(lua, [hero]);
            self.budget.add_overhead(self.by_hero[&hero].snapshot.steps());
        }
        Some(table)
    }

    /// Keeps the changes to the tables that were taken, or if one is unfit to save, says why and
    /// keeps none. Then the caller must roll back.
    pub(super) fn commit(&mut self, lua: &Lua) -> Result<(), String> {
        if self.taken.is_empty() {
            return Ok(());
        }
        self.unlimited(lua, |saves| {
            let mut changed = Vec::new();
            for &hero in &saves.taken {
                match saves.new_snapshot(hero) {
                    Ok(snapshot) => changed.extend(snapshot.map(|snapshot| (hero, snapshot))),
                    Err(cause) => {
                        let blame = Blame::Call;
                        saves.failures.push(SaveFailure { hero, cause: cause.clone(), blame });
                        return Err(cause);
                    }
                }
            }
            changed.into_iter().for_each(|(hero, snapshot)| saves.keep(hero, snapshot));
            saves.taken.clear();
            Ok(())
        })
    }

    /// Puts the tables that were taken back as they were then.
    pub(super) fn roll_back(&mut self, lua: &Lua) {
        self.unlimited(lua, |saves| {
            for hero in std::mem::take(&mut saves.taken) {
                saves.restore(hero);
            }
        });
    }

    /// Takes in the changes that were made to these heroes' tables through kept references.
    pub(super) fn check(&mut self, lua: &Lua, heroes: impl IntoIterator<Item = EntityId>) {
        self.unlimited(lua, |saves| {
            for hero in heroes {
                match saves.new_snapshot(hero) {
                    Ok(None) => {}
                    Ok(Some(snapshot)) => saves.keep(hero, snapshot),
                    Err(cause) => {
                        let has_grown =
                            saves.snapshots.has_only_grown(&saves.by_hero[&hero].snapshot);
                        let blame = if has_grown { Blame::Addition } else { Blame::Exchange };
                        saves.failures.push(SaveFailure { hero, cause, blame });
                        saves.restore(hero);
                    }
                }
            }
        });
    }

    /// A hero's table as JSON, if it has changed since this last gave it. It must have been
    /// checked since the script last ran.
    pub(super) fn serialise(&mut self, hero: EntityId) -> Option<String> {
        let save = self.by_hero.get_mut(&hero).filter(|save| save.is_dirty)?;
        save.is_dirty = false;
        if save.table.is_empty() {
            return Some(NO_DATA.into());
        }
        Some(to_save(&save.table).expect("a table that is as its snapshot has it can be saved"))
    }

    /// `None` if nothing has changed.
    fn new_snapshot(&self, hero: EntityId) -> Result<Option<Snapshot>, String> {
        let save = self.by_hero.get(&hero).filter(|it| self.snapshots.has_changed(&it.snapshot));
        save.map(|save| self.snapshots.take(&save.table)).transpose()
    }

    fn keep(&mut self, hero: EntityId, snapshot: Snapshot) {
        let Some(save) = self.by_hero.get_mut(&hero) else { return };
        self.memory = self.memory + snapshot.memory() - save.snapshot.memory();
        (save.snapshot, save.is_dirty) = (snapshot, true);
    }

    fn restore(&self, hero: EntityId) {
        let save = self.by_hero.get(&hero).filter(|it| self.snapshots.has_changed(&it.snapshot));
        if let Some(save) = save {
            save.snapshot.restore().expect("only a lack of memory could stop it, and has no limit");
        }
    }

    /// Does the server's own work, which a script's limits must not cut short.
    fn unlimited<T>(&mut self, lua: &Lua, work: impl FnOnce(&mut Self) -> T) -> T {
        let limit_memory = |bytes| lua.set_memory_limit(bytes).expect("the state is our own");
        lua.remove_interrupt();
        limit_memory(NO_LIMIT);
        let outcome = work(self);
        limit_memory(self.memory_limit());
        self.budget.meter(lua);
        outcome
    }
}

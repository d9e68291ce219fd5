//! `[teams.NAME]`.

use pincer_protocol::limits::MAX_TEAMS;
use pincer_sim::rules::{Team, TeamId};

use super::with_built_in;
use crate::reader::Table;

pub(super) const HEROES: TeamId = 0;
pub(super) const MONSTERS: TeamId = 1;

pub(super) fn read(top: &mut Table<'_>) -> Vec<Team> {
    let field = top.get("teams", "Sides in the fight, by name. `heroes` and `monsters` exist.");
    let tables = with_built_in(field, &["heroes", "monsters"], MAX_TEAMS);
    let names: Vec<_> = tables.iter().map(|&(name, _)| name).collect();
    let read_list = |table: &mut Table<'_>| {
        let listed =
            table.get("hostile", "The teams that it hunts and can hurt.").list(MAX_TEAMS)?;
        Some(mask(listed.into_iter().filter_map(|team| team.index_in("team", &names))))
    };
    let lists: Vec<Option<u64>> = tables.iter().map(|(_, field)| field.table(read_list)).collect();

    let unlisted = |team: usize| {
        let lists_it = |&other: &usize| lists[other].is_some_and(|list| list >> team & 1 == 1);
        let rival = match team as TeamId {
            HEROES => 1 << MONSTERS,
            MONSTERS => 1 << HEROES,
            _ => 0,
        };
        rival | mask((0..lists.len()).filter(lists_it))
    };
    let team = |(index, name): (usize, &&str)| Team {
        name: name.to_string(),
        hostile: lists[index].unwrap_or_else(|| unlisted(index)),
    };
    names.iter().enumerate().map(team).collect()
}

fn mask(teams: impl Iterator<Item = usize>) -> u64 {
    teams.fold(0, |mask, team| mask | 1 << team)
}

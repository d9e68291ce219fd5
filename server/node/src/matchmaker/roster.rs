//! This node's side of parties: who is connected, and bringing them the coordinator's news.

use pincer_room::PartyNews;

use super::{Effect, Matchmaker, PlayerSummary};
use crate::messages::ToRoom;
use crate::parties::{Online, Report, digest};

impl Matchmaker {
    /// All who are connected here.
    pub fn roster(&self) -> Report {
        Report::Roster(self.players("").filter_map(|player| self.online(player)).collect())
    }

    /// Says whether the player is here.
    pub(super) fn give_party_news(&mut self, player: &str, news: &PartyNews) -> bool {
        if let PartyNews::Travel(code) = news {
            return self.travel(player, code);
        }
        let Some((room, occupant)) = self.whereabouts(player) else { return false };
        if let PartyNews::View(view) = news {
            self.party_digests.insert(occupant.player, digest(view));
        }
        self.send(room, ToRoom::Party(occupant.seat, news.clone()));
        true
    }

    /// A player has a new room or a new connection, or has lost one. Either may have missed news.
    pub(super) fn report_presence(&mut self, player: &str) {
        self.party_digests.remove(player);
        if self.blueprint.game().has_parties() {
            let online = self.player(player).and_then(|player| self.online(player));
            let report = online.map_or_else(|| Report::Offline(player.into()), Report::Online);
            self.effects.push(Effect::Party(report));
        }
    }

    fn online(&self, summary: PlayerSummary) -> Option<Online> {
        let PlayerSummary { player, name, room, away, .. } = summary;
        let heard = self.party_digests.get(player.as_str()).copied();
        (!away).then_some(Online { player, name, room, heard })
    }
}

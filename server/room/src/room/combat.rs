//! The script's say in a fight: uses as they begin, hits as they land, and bolts as they end.

use pincer_content::MapId;
use pincer_protocol::limits::MAX_HEALTH;
use pincer_sim::{BoltEnd, Hit, HitReport, Stop};

use super::Room;
use crate::describe;
use crate::game_info::GameInfo;
use crate::script::{Hook, Response, ScriptValue};

impl Room {
    pub(super) fn vet_uses(&mut self, info: &GameInfo, map: MapId) {
        if !self.listens_to(Hook::BeforeUse) {
            return;
        }
        for begun in self.state.world(map).take_uses() {
            let ability = info.ability_names[usize::from(begun.ability)].as_str();
            let at = begun.at.to_tiles();
            let fields = [
                ("by", begun.by.into()),
                ("ability", ability.into()),
                ("target", begun.target.into()),
                ("at", ScriptValue::Numbers(&at)),
                ("aim", begun.aim.to_degrees().into()),
            ];
            if !self.fire(Hook::BeforeUse, ability, &fields).allows() {
                self.state.world(map).cancel_use(&begun);
            }
        }
    }

    /// Lands a hit, as the script changes it, unless the script cancels it.
    pub(super) fn land(&mut self, info: &GameInfo, map: MapId, mut hit: Hit) {
        let response = self.fire_for_hit(Hook::BeforeHit, info, hit.report());
        let changed = response.number("damage").map(|it| it.round().clamp(0.0, MAX_HEALTH.into()));
        hit.damage = changed.map_or(hit.damage, |changed| changed as u32);
        hit.staggers = !response.is_false("stagger");
        if response.allows() {
            self.state.world(map).land(hit);
        }
    }

    /// Lands a hit that the script asked for, on whichever map its target now is.
    pub(super) fn land_dealt(&mut self, info: &GameInfo, dealt: HitReport) {
        if let Some((map, _)) = self.state.maps.find(dealt.target)
            && let Some(hit) = self.state.world(map).hit_for(dealt)
        {
            self.land(info, map, hit);
        }
    }

    pub(super) fn fire_for_hit(&mut self, hook: Hook, info: &GameInfo, hit: HitReport) -> Response {
        if !self.listens_to(hook) {
            return Response::default();
        }
        let kind = info.kind_name(hit.kind);
        let ability = hit.ability.map(|id| info.ability_names[usize::from(id)].as_str());
        let effect = hit.effect.map(|id| info.game.rules.effects[usize::from(id)].name.as_str());
        let fields = [
            ("by", hit.by.into()),
            ("target", hit.target.into()),
            ("kind", kind.into()),
            ("ability", ability.into()),
            ("effect", effect.into()),
            ("damage", hit.damage.into()),
            ("over_time", hit.over_time.into()),
        ];
        self.fire(hook, kind, &fields)
    }

    pub(super) fn fire_for_bolt(&mut self, info: &GameInfo, map: MapId, end: BoltEnd) {
        if !self.listens_to(Hook::BoltEnd) {
            return;
        }
        let ability = info.ability_names[usize::from(end.ability)].as_str();
        let (reason, target) = match end.stop {
            Stop::Body(target) => ("hit", Some(target)),
            Stop::Wall => ("wall", None),
            Stop::Range => ("range", None),
        };
        let at = end.at.to_tiles();
        let fields = [
            ("by", end.by.into()),
            ("ability", ability.into()),
            ("reason", reason.into()),
            ("target", target.into()),
            ("map", describe::map_name(&info.game, map).into()),
            ("at", ScriptValue::Numbers(&at)),
            ("aim", end.aim.angle().to_degrees().into()),
        ];
        self.fire(Hook::BoltEnd, ability, &fields);
    }
}

//! The undo log: how to take back what the running listener has done, if it fails.

use bytes::Bytes;
use pincer_protocol::EntityId;
use pincer_sim::{Condition, Removed, VisibleTo};

use super::ground::GroundUndo;
use super::pending::Request;
use super::timers::Timer;
use super::{Audience, JsonText, MapId, RoomState, Seat};
use crate::{Output, SeatId};

/// One change, with what it replaced.
pub(crate) enum UndoEntry {
    Spawn(MapId, EntityId),
    Removal(MapId, EntityId, Removed),
    Condition(EntityId, Condition),
    /// The last landing, and the last hit, that were asked of a map.
    Landing(MapId),
    Hit(MapId),
    Field(EntityId, String, Option<(JsonText, Audience)>),
    RoomField(String, Option<JsonText>),
    Ground(GroundUndo),
    Visibility(EntityId, VisibleTo),
    TimerSet(u64),
    TimerCancelled(Timer),
    Message(SeatId, Bytes),
    Reply(u64, Request),
    /// The last [`Output::Store`].
    StoreCall,
    /// The last [`Output::Http`], [`Output::Publish`] or [`Output::Tell`].
    BackendCall,
    /// The last [`Output::Party`].
    Party,
    /// The last [`Output::PartyCall`].
    PartyCall,
}

impl RoomState {
    /// Starts a log, in place of any that is open.
    pub(crate) fn begin(&mut self) {
        self.undo_log = Some(Vec::new());
    }

    pub(crate) fn commit(&mut self) {
        self.undo_log = None;
    }

    pub(crate) fn roll_back(&mut self) {
        for change in self.undo_log.take().into_iter().flatten().rev() {
            self.undo(change);
        }
    }

    pub(crate) fn log_change(&mut self, change: UndoEntry) {
        if let Some(log) = &mut self.undo_log {
            log.push(change);
        }
    }

    fn undo(&mut self, change: UndoEntry) {
        match change {
            UndoEntry::Spawn(map, id) => {
                self.world(map).retract_appearance(id);
                self.world_of(id).map(|world| world.remove(id));
            }
            UndoEntry::Removal(map, id, removed) => {
                self.world(map).restore(removed);
                if let Some(order) = self.metadata.get(id).and_then(|meta| meta.order) {
                    self.order(id, Some(order));
                }
            }
            UndoEntry::Condition(id, before) => {
                if let Some(world) = self.world_of(id) {
                    world.restore_condition(id, before);
                }
            }
            UndoEntry::Landing(map) => self.world(map).retract_landing(),
            UndoEntry::Hit(map) => self.world(map).retract_deal(),
            // These fitted before, and so do again.
            UndoEntry::Field(id, key, old) => {
                let (value, to) = old.unzip();
                let _ = self.set_field(id, &key, value, to.unwrap_or(Audience::All));
            }
            UndoEntry::RoomField(key, old) => drop(self.set_room_field(&key, old)),
            UndoEntry::Ground(undo) => self.undo_ground(undo),
            UndoEntry::Visibility(id, old) => self.set_visible_to(id, old),
            UndoEntry::TimerSet(id) => drop(self.timers.cancel(id)),
            UndoEntry::TimerCancelled(timer) => self.timers.insert(timer),
            UndoEntry::Message(seat, message) => {
                let Some(Seat { mail, .. }) = self.seats.get_mut(seat) else { return };
                mail.iter().rposition(|it| *it == message).map(|index| mail.remove(index));
            }
            UndoEntry::Reply(number, request) => self.reopen_request(number, request),
            UndoEntry::StoreCall => {
                let output = self.retract(|it| matches!(it, Output::Store { .. }));
                if let Some(Output::Store { ticket, .. }) = output {
                    self.take_callback(ticket);
                    self.backend.outgoing.remove(&ticket);
                }
            }
            UndoEntry::BackendCall => self.retract_backend_call(),
            UndoEntry::PartyCall => drop(self.retract(|it| matches!(it, Output::PartyCall { .. }))),
            UndoEntry::Party => {
                let output = self.retract(|it| matches!(it, Output::Party { .. }));
                if let Some(Output::Party { seats, .. }) = output {
                    self.seats.departing.retain(|seat| !seats.contains(seat));
                    self.seats.mark_sent_on(&seats, 0);
                }
            }
        }
    }

    pub(super) fn retract(&mut self, matches: impl Fn(&Output) -> bool) -> Option<Output> {
        let index = self.outputs.iter().rposition(matches)?;
        Some(self.outputs.remove(index))
    }
}

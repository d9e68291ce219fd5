//! Someone who comes and goes, with what their browser would remember.

use pincer_protocol::message::Join;

use super::client::Client;
use super::fate::{Fate, Fault};
use super::node::Node;

#[derive(Default)]
pub(super) struct Person {
    /// In the simulation, a token is the player's id.
    pub(super) token: Option<String>,
    resume: Option<String>,
    /// The newest is last.
    tabs: Vec<Client>,
}

impl Person {
    pub(super) fn step(&mut self, node: &mut Node, fate: &mut Fate) {
        for tab in &mut self.tabs {
            tab.wire.carry(fate);
            tab.step(fate);
            if fate.strikes_every(Fault::Disconnect, 15.0) {
                tab.wire.cut();
            } else if fate.strikes_every(Fault::BlackHole, 40.0) {
                tab.wire.swallow_everything();
            } else if fate.every(25.0) {
                tab.leave();
            }
        }
        let welcome = self.tabs.last().and_then(|tab| tab.welcome.as_ref());
        if let Some(welcome) = welcome.filter(|it| it.hero.is_some() && it.resume != self.resume) {
            (self.token, self.resume) = (welcome.token.clone(), welcome.resume.clone());
        }
        self.tabs.retain(|tab| !tab.is_over);

        let is_out = self.tabs.iter().all(|tab| tab.wire.is_black_hole());
        let connects = match is_out {
            true => !fate.is_calm && fate.every(0.4),
            false => fate.strikes_every(Fault::SecondTab, 10.0),
        };
        if connects {
            let (tab, peer) = Client::connect(self.join(node, fate), fate);
            self.tabs.push(tab);
            node.accept(peer);
        }
    }

    pub(super) fn cut_every_wire(&self) {
        self.tabs.iter().for_each(|tab| tab.wire.cut());
    }

    fn join(&mut self, node: &Node, fate: &mut Fate) -> Join {
        let mut join = Join::new("someone");
        if let Some(resume) = self.resume.take().filter(|_| fate.chance(0.6)) {
            join.resume = Some(resume);
            return join;
        }
        join.token = self.token.clone();
        join.room = fate.pick(&node.codes()).filter(|_| fate.chance(0.2));
        join.mode = fate.chance(0.15).then(|| "cell".into());
        join.class =
            fate.pick(&["hero", "archer", "rogue"]).filter(|_| fate.chance(0.6)).map(From::from);
        join.slot = fate.chance(0.15).into();
        join.spectate = fate.chance(0.08);
        join
    }
}

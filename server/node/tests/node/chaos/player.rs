//! Someone who comes and goes, with what their browser would remember.

use pincer_protocol::message::Join;

use super::client::Client;
use super::faults::{Fate, Fault};
use super::server::Server;

#[derive(Default)]
pub(super) struct Player {
    /// In the simulation, a token is the player's id.
    pub(super) token: Option<String>,
    resume: Option<String>,
    /// The newest is last.
    tabs: Vec<Client>,
}

impl Player {
    pub(super) fn step(&mut self, server: &mut Server, fate: &mut Fate) {
        for tab in &mut self.tabs {
            tab.link.carry(fate);
            tab.step(fate);
            if fate.strikes_every(Fault::Disconnect, 15.0) {
                tab.link.cut();
            } else if fate.strikes_every(Fault::BlackHole, 40.0) {
                tab.link.is_black_hole = true;
            } else if fate.every(25.0) {
                tab.leave();
            }
        }
        let welcome = self.tabs.last().and_then(|tab| tab.welcome.as_ref());
        if let Some(welcome) = welcome.filter(|it| it.hero.is_some() && it.resume != self.resume) {
            (self.token, self.resume) = (welcome.token.clone(), welcome.resume.clone());
        }
        self.tabs.retain(|tab| !tab.is_over);

        let is_out = self.tabs.iter().all(|tab| tab.link.is_black_hole);
        let connects = match is_out {
            true => !fate.is_calm && fate.every(0.4),
            false => fate.strikes_every(Fault::SecondTab, 10.0),
        };
        if connects {
            let (tab, connection, promises) = Client::connect(self.join(server, fate), fate);
            self.tabs.push(tab);
            server.accept(connection, promises);
        }
    }

    pub(super) fn cut_every_link(&self) {
        self.tabs.iter().for_each(|tab| tab.link.cut());
    }

    fn join(&mut self, server: &Server, fate: &mut Fate) -> Join {
        let mut join = Join::new("someone");
        if let Some(resume) = self.resume.take().filter(|_| fate.chance(0.6)) {
            join.resume = Some(resume);
            return join;
        }
        join.token = self.token.clone();
        join.room = fate.pick(&server.codes()).filter(|_| fate.chance(0.2));
        join.mode = fate.chance(0.15).then(|| "cell".into());
        join.class =
            fate.pick(&["hero", "archer", "rogue"]).filter(|_| fate.chance(0.6)).map(From::from);
        join.slot = fate.chance(0.15).into();
        join.spectate = fate.chance(0.08);
        join
    }
}

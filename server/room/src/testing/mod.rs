//! Running a game's tests: each against a real room, in virtual time, with a stand-in for the rest
//! of the server.

mod action;
mod player;
mod server;
mod store;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use pincer_content::{Game, Scripts};

pub use self::server::Outcome;
use self::server::Server;
use crate::script::{Program, Tester, lock};
use crate::{Blueprint, ScriptError};

/// A game with its test files.
pub struct Suite {
    blueprint: Arc<Blueprint>,
    /// The test files, and the game's modules for them to require.
    modules: Program,
    seed: u64,
}

impl Suite {
    /// `files` holds each test file's source by its path. `seed` decides all luck.
    pub fn new(
        mut game: Game,
        files: &BTreeMap<String, String>,
        seed: u64,
    ) -> Result<Self, ScriptError> {
        // A test's calls of `pincer` are made by the room's script, so there must be one.
        let blank = || Scripts { main: String::new(), sources: [Default::default()].into() };
        let mut scripts = game.script.get_or_insert_with(blank).clone();
        scripts.sources.extend(files.clone());
        let blueprint = Blueprint::for_tests(game.into())?.into();
        Ok(Self { blueprint, modules: Program::compile(&scripts), seed })
    }

    /// What its rooms are made from.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// The tests that one of the files declares, in order.
    pub fn names(&self, file: &str) -> Result<Vec<String>, ScriptError> {
        self.load(file, &self.server()).map(|tester| tester.names())
    }

    /// Runs one test. Its file is loaded afresh, so no test can affect another.
    pub fn run(&self, file: &str, name: &str) -> Outcome {
        let server = self.server();
        let error = self.load(file, &server).and_then(|tester| tester.run(name)).err();
        let mut outcome = lock(&server).finish();
        outcome.failures.splice(..0, error.map(|error| error.to_string()));
        outcome
    }

    fn server(&self) -> Arc<Mutex<Server>> {
        Arc::new(Mutex::new(Server::new(self.blueprint.clone(), self.seed)))
    }

    fn load(&self, file: &str, server: &Arc<Mutex<Server>>) -> Result<Tester, ScriptError> {
        let program = self.modules.starting_at(file).into();
        Tester::load(&program, self.blueprint.game(), self.seed, server)
    }
}

//! What rooms are made from.

use std::sync::Arc;

use pincer_content::Game;

use crate::game_info::{GameInfo, Options};
use crate::script::{Program, Script, ScriptError, ScriptImage};

/// A game with its scripts compiled, and all else that can be worked out before a room opens.
pub struct Blueprint {
    pub(crate) info: Arc<GameInfo>,
    program: Option<Arc<Program>>,
    unmatched_listeners: Vec<ScriptError>,
}

impl Blueprint {
    /// Compiles the game's scripts, and loads them once to see that they do.
    pub fn new(game: Arc<Game>, options: Options) -> Result<Self, ScriptError> {
        Self::of(GameInfo::new(game, options))
    }

    pub(crate) fn for_tests(game: Arc<Game>) -> Result<Self, ScriptError> {
        let mut info = GameInfo::new(game, Options::default());
        info.is_under_test = true;
        Self::of(info)
    }

    fn of(info: GameInfo) -> Result<Self, ScriptError> {
        let program = info.game.script.as_ref().map(|it| Arc::new(Program::compile(it)));
        let mut blueprint = Self { info: info.into(), program, unmatched_listeners: Vec::new() };
        if let Some(script) = blueprint.load_script(None)? {
            blueprint.unmatched_listeners = script.unmatched_listeners(blueprint.game());
        }
        Ok(blueprint)
    }

    /// Listeners for a kind, a zone or the like that the game lacks. The game runs without them.
    pub fn unmatched_listeners(&self) -> &[ScriptError] {
        &self.unmatched_listeners
    }

    /// The game.
    pub fn game(&self) -> &Arc<Game> {
        &self.info.game
    }

    /// What the operator allows.
    pub fn options(&self) -> Options {
        self.info.options
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.info.tick_rate()
    }

    /// The abilities in order, for reading inputs.
    pub fn ability_names(&self) -> &[String] {
        &self.info.ability_names
    }

    pub(crate) fn load_script(
        &self,
        old: Option<&ScriptImage>,
    ) -> Result<Option<Script>, ScriptError> {
        self.program.as_ref().map(|it| Script::load(it, self.game(), old)).transpose()
    }
}

//! The examples at the end of each command's help. A test parses every one.

pub(super) const PINCER: &str = "\
Examples:
  pincer                                      Play the built-in game
  pincer new mygame                           Start a game of your own
  pincer serve mygame --watch                 Play it, and reload it as you edit
  pincer serve mygame --listen 0.0.0.0:7777   Let other machines in
  pincer check level.tmx --svg level.svg      See what is taken from a map
  pincer help serve                           Show a command's flags and examples";

pub(super) const SERVE: &str = "\
Examples:
  pincer serve classics                       Play the other built-in game
  pincer serve level.tmx                      Play a bare map, with the built-in monsters
  pincer serve mygame --watch                 Reload the running game as you edit it
  pincer serve mygame --record recordings     Keep each room, for `pincer replay`
  pincer serve mygame --trusted-proxies 127.0.0.1
                                              Serve behind a proxy on this machine
  pincer serve mygame --listen 0.0.0.0:443 --tls-cert fullchain.pem --tls-key privkey.pem
                                              Serve the internet, with no proxy

Ctrl-C or SIGTERM saves every character and stops. SIGHUP reads the game's files again.";

pub(super) const NEW: &str = "\
Examples:
  pincer new mygame             Write a map, a game file, a script and editor settings
  pincer serve mygame --watch   Then play it, and reload it as you edit";

pub(super) const CHECK: &str = "\
Examples:
  pincer check mygame                      Find the errors in its files and scripts
  pincer check level.tmx --svg level.svg   See which walls and spawns are taken from a map
  pincer check level.ldtk --json           Give the same to a program

The exit status is 0 if it would load, and 2 if not.";

pub(super) const TEST: &str = "\
Examples:
  pincer test mygame                        Run each test in its *.test.luau files
  pincer test mygame --only shop --seed 7   Run some of them, with other random numbers

The exit status is 0 if all pass, 1 if one fails, and 2 if the game does not load or has none.";

pub(super) const SCHEMA: &str = "\
Examples:
  pincer schema > game.schema.json       Renew a game's schema after an upgrade
  pincer schema --luau > pincer.d.luau   Renew the types of its scripts";

pub(super) const SIM: &str = "\
Examples:
  pincer sim hunt.toml                      Print who was hit, and when
  pincer sim hunt.toml --svg hunt.svg       Draw where everyone went
  pincer sim hunt.toml --seed 7 --trace -   Print every tick, with other random numbers";

pub(super) const PATH: &str = "\
Examples:
  pincer path arena.map --scen arena.map.scen
  pincer path mygame --scen trips.scen --kind bat   Over a game's terrain, as a bat finds it

Each row gives one line, {\"length\": 12.243, \"path\": [[column, row], …]}, with the route's turning
points. The length is null where there is no route.";

pub(super) const REPLAY: &str = "\
Examples:
  pincer replay recordings/1798210800-K7QF2M.pincerec            Print an address to watch it at
  pincer replay recordings/1798210800-K7QF2M.pincerec --verify   Exit with 1 if a tick differs";

pub(super) const DATA: &str = "\
Examples:
  pincer data export user:ada > ada.json     Give a player their data
  pincer data delete user:ada                Forget a player
  pincer data backup monday.db               Back up ./pincer-data
  pincer data restore monday.db --data new   Restore into a new folder

A player's id is in the console, in the welcome, and in `pincer.player(hero)`.";

pub(super) const EXPORT: &str = "\
Examples:
  pincer data export user:ada > ada.json
  pincer data export user:ada --data /var/lib/pincer";

pub(super) const DELETE: &str = "\
Examples:
  pincer data delete user:ada

A ban stays, and so does whatever is in shared values, backups and recordings.";

pub(super) const BACKUP: &str = "\
Examples:
  pincer data backup monday.db
  pincer data backup monday.db --database postgres://pincer@db/pincer

The file has the key that signs guests' tokens, so keep it secret.";

pub(super) const RESTORE: &str = "\
Examples:
  pincer data restore monday.db --data new
  pincer data restore monday.db --database postgres://pincer@db/pincer";

pub(super) const COMPLETIONS: &str = "\
Examples:
  pincer completions bash > ~/.local/share/bash-completion/completions/pincer
  pincer completions fish > ~/.config/fish/completions/pincer.fish
  pincer completions zsh > ~/.zfunc/_pincer";

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use clap::CommandFactory;

    use crate::cli::{Command, with_default_command};

    /// Checks the examples of a command and of all below it.
    fn check(command: &clap::Command, name: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples = Vec::from_iter(help.lines().filter(|line| line.starts_with("  pincer")));
        assert!(examples.iter().any(|line| line.contains(name)), "`{name}` has no example");
        for example in examples {
            let typed = example.trim().split("  ").next().unwrap();
            let words = typed.split(' ').take_while(|&word| word != ">").map(OsString::from);
            let parsed =
                Command::command().try_get_matches_from(with_default_command(words.collect()));
            // Asking for help is an error too, but one that goes to stdout.
            if let Some(error) = parsed.err().filter(clap::Error::use_stderr) {
                panic!("{typed}: {error}");
            }
        }
        for below in command.get_subcommands() {
            check(below, &format!("{name} {}", below.get_name()));
        }
    }

    #[test]
    fn every_command_has_examples_and_each_is_good_usage() {
        check(&Command::command(), "pincer");
    }
}

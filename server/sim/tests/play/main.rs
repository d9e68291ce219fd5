//! Plays game files and checks what happens, as a designer would with `pincer sim`.

mod abilities;
mod classics;
mod combinations;
mod crowds;
mod cutting_off;
mod doors;
mod exploits;
mod ground;
mod heroes;
mod hunts;
mod packs;
mod random_ground;
mod roles;
mod senses;
mod stealth;
mod teams;
mod threads;
mod trace;

//! Rooms as their hosts, clients and scripts see them, in virtual time.

mod brains;
mod budgets;
mod calls;
mod examples;
mod floor;
mod fog;
mod ground;
mod hooks;
mod listeners;
mod maps;
mod memory;
mod messages;
mod prediction;
mod rejoins;
mod reload;
mod runaways;
mod saves;
mod seats;
mod secrecy;
mod senses;
mod size;
mod spells;
mod table;
mod undo;
mod visible_to;
mod welcome;

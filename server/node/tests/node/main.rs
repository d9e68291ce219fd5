//! A whole node in virtual time. [`driver`] stands in for the binary's tasks. [`chaos`] runs it from
//! a seed with everything going wrong, and the other tests run it step by step.

mod chaos;
mod driver;
mod parking;
mod parties;
mod rooms;
mod saves;
mod scripted;
mod seats;

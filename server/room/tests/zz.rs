#![allow(dead_code, missing_docs)]
#[path = "room/backend.rs"] mod backend;
#[path = "room/mail.rs"] mod mail;
#[path = "room/table.rs"] mod table;

//! Mail, against a stand-in for the store.

use pincer_records::{Letter, MAIL_PAGE, Mail, Sender};
use pincer_room::limits::MAIL_POLL_SECONDS;
use pincer_room::{Command, Output, StoreAnswer, StoreRequest};
use serde_json::Value;

use crate::table::{ADA, FIELD, Table, blueprint};

const POLL: u32 = MAIL_POLL_SECONDS * 20;
/// It changes the save through a reference that it has kept, which is the hardest to undo.
const SCRIPT: &str = r#"
    local purse, mood = nil, "fine"
    pincer.on.join(function(event) purse = pincer.saved(event.hero) end)
    pincer.on.message(function(event) mood = event.name end)
    pincer.on.mail("gold", function(event) purse.gold = (purse.gold or 0) + event.data end)
    pincer.on.mail("gold", function(event) assert(mood ~= "broken") end)
    pincer.on.mail("pet", function(event) event.defer = mood == "full" end)
"#;

struct Office {
    table: Table,
    waiting: Vec<Letter>,
    is_down: bool,
}

impl Office {
    fn new(names: &[&str]) -> Self {
        let letter = |(id, name): (usize, &&str)| {
            let (player, name) = ("id:ada".into(), name.to_string());
            let mail = Mail { player, name, json: "5".into(), key: None };
            Letter { id: id.to_string(), mail, sender: Sender::Admin, sent_at: 0 }
        };
        let waiting = names.iter().enumerate().map(letter).collect();
        Self { table: Table::with_ada(FIELD, SCRIPT), waiting, is_down: false }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            for output in self.table.outputs() {
                let Output::Store { ticket, request } = output else { panic!("{output:?}") };
                let answer = if self.is_down { Err("down".into()) } else { Ok(self.ask(request)) };
                self.table.room.apply(Command::Answer { ticket, answer });
            }
            self.table.run(1);
        }
    }

    fn ask(&mut self, request: StoreRequest) -> StoreAnswer {
        match request {
            StoreRequest::ReadMail(mailboxes) => {
                let wanted = self.waiting.iter().filter(|it| !mailboxes[0].skip.contains(&it.id));
                StoreAnswer::Mail(wanted.take(MAIL_PAGE).cloned().collect())
            }
            StoreRequest::TakeMail { id, .. } => {
                let index = self.waiting.iter().position(|it| it.id == id);
                self.waiting.remove(index.expect("a letter is taken once"));
                StoreAnswer::Value(Value::Null)
            }
            other => panic!("{other:?}"),
        }
    }

    /// Ada's saved table, and how many letters wait.
    fn outcome(&mut self) -> (String, usize) {
        (self.table.room.characters().remove(0).1.data, self.waiting.len())
    }
}

#[test]
fn pages_of_mail_are_each_taken_once_past_letters_that_nobody_listens_for() {
    let mut office = Office::new(&[["unheard"; 100], ["gold"; 100]].concat());
    office.run(10);
    assert_eq!(office.outcome(), (r#"{"gold":500}"#.into(), 100));
    office.run(POLL);
    assert_eq!(office.outcome(), (r#"{"gold":500}"#.into(), 100));

    office.table.room.reload(blueprint(FIELD, "pincer.on.mail(function() end)")).unwrap();
    office.run(10);
    assert_eq!(office.outcome().1, 0);
}

#[test]
fn a_letter_whose_listener_fails_changes_nothing_and_comes_again() {
    let mut office = Office::new(&["gold"]);
    office.table.send(ADA, "broken");
    office.run(2 * POLL);
    assert_eq!((office.outcome(), office.table.errors().len()), (("{}".into(), 1), 2));
    office.table.send(ADA, "fine");
    office.run(POLL);
    assert_eq!(office.outcome(), (r#"{"gold":5}"#.into(), 0));
}

#[test]
fn a_letter_that_is_put_off_holds_up_no_other() {
    let mut office = Office::new(&["pet", "gold"]);
    office.table.send(ADA, "full");
    office.run(10);
    assert_eq!(office.outcome(), (r#"{"gold":5}"#.into(), 1));
    office.table.send(ADA, "fine");
    office.run(POLL);
    assert_eq!(office.outcome().1, 0);
}

#[test]
fn a_read_that_fails_is_made_again_soon() {
    let mut office = Office::new(&["gold"]);
    office.is_down = true;
    office.run(50);
    office.is_down = false;
    office.run(25);
    assert_eq!(office.outcome(), (r#"{"gold":5}"#.into(), 0));
}

#[test]
fn a_game_with_no_listener_reads_no_mail_and_hears_of_its_own_that_is_refused() {
    let script = r#"
        pincer.on.message(function() pincer.mail("id:bob", "gift", { [7] = "ring" }, "k") end)
        pincer.on.mail_failed("gift", function(it) print(it.player, it.data[7], it.key, it.error) end)
    "#;
    let mut table = Table::with_ada(FIELD, script);
    table.apply(Command::CheckMail { seat: ADA });
    table.send(ADA, "give");
    let [Output::Store { ticket, request: StoreRequest::SendMail(_) }] = table.outputs()[..] else {
        panic!("it did not only send");
    };
    table.apply(Command::Answer { ticket, answer: Err("full".into()) });
    assert_eq!(table.printed(), ["id:bob ring k full"]);
}

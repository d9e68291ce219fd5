//! The stored parties, and the other tables that a backup must not leave out.

use pincer_store::{backup, restore};
use serde_json::{Value, json};

use crate::mail::{mail, waiting};
use crate::{Fixture, ODD_TEXT, on_both};

on_both!(export_and_deletion_cover_parties, a_backup_has_the_parties_mail_and_guests);

/// The first party queues, and has invited Cy. So has Dee, who is alone.
fn parties(leader: &str) -> Value {
    let invitations = json!([{"to": "cy", "expires": 60, "is_open": true}]);
    let ticket = json!({"id": 1, "mode": "raid", "since": 0, "ratings": {leader: 900.0}});
    json!({
        "version": 1,
        "names": {leader: "Ada", "bob": "Bob", "cy": "Cy", "dee": "Dee"},
        "parties": [
            {"members": [leader, "bob"], "invitations": invitations, "ticket": ticket},
            {"members": ["dee"], "invitations": invitations, "ticket": null},
        ],
    })
}

async fn export_and_deletion_cover_parties(fixture: &Fixture) {
    let store = fixture.open().await;
    store.keep_parties(parties(ODD_TEXT).to_string()).await.unwrap();
    let party = async |player| json!(store.export(player).await.unwrap().party);
    assert_eq!(
        party(ODD_TEXT).await,
        json!({"name": "Ada", "members": 2, "leader": true, "queue": "raid", "rating": 900.0})
    );
    assert_eq!(party("bob").await["leader"], false);
    assert_eq!(party("cy").await["members"], 1);

    assert!(!store.delete("eve").await.unwrap());
    for player in [ODD_TEXT, "dee", "cy"] {
        assert!(store.delete(player).await.unwrap());
        assert!(store.export(player).await.unwrap().is_empty());
    }
    let rest = json!([{"members": ["bob"], "invitations": [], "ticket": null}]);
    assert_eq!(
        store.parties().await.unwrap().unwrap().parse::<Value>().unwrap(),
        json!({"version": 1, "names": {"bob": "Bob"}, "parties": rest})
    );
}

async fn a_backup_has_the_parties_mail_and_guests(fixture: &Fixture) {
    let store = fixture.open().await;
    store.keep_parties(parties("ada").to_string()).await.unwrap();
    store.post(&mail("guest", Some("order"))).await.unwrap();
    store.sign_in("guest", "ada", 1).await.unwrap();

    let (file, target) = (fixture.scratch.path().join("backup.db"), fixture.sibling().await);
    backup(&fixture.location, &file).await.unwrap();
    restore(&file, &target.location).await.unwrap();
    let restored = target.open().await;
    let export = restored.export("ada").await.unwrap();
    assert!(export.party.is_some() && export.guests == ["guest"]);
    assert_eq!(export, store.export("ada").await.unwrap());
    assert_eq!(waiting(&restored, "ada").await.len(), 2);
    assert!(restored.post(&mail("guest", Some("order"))).await.unwrap().is_duplicate);
}

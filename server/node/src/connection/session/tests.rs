use pincer_protocol::{Input, Vec2};

use super::*;

const TICK: Duration = Duration::from_millis(50);
const JOIN: &str = r#"{"type":"join","name":"ada"}"#;
const INPUT: &str = r#"{"type":"input","seq":1,"move":[1,0]}"#;

fn joined(now: Instant) -> Session {
    let mut session = Session::new(Encoding::Json, now);
    say(&mut session, JOIN, now).unwrap();
    session.adopt(&InputSchema::new(20, &["strike".into()]));
    session
}

fn code(reason: CloseReason) -> ErrorCode {
    let CloseReason::Refused(refusal) = reason else {
        panic!("{reason:?} tells the client nothing")
    };
    refusal.code
}

fn say(session: &mut Session, text: &str, now: Instant) -> Result<(), ErrorCode> {
    session.on_bytes(text.len(), now).map_err(code)?;
    session.on_message(&Message::text(text), now).map(drop).map_err(code)
}

#[test]
fn a_join_comes_first_and_once() {
    let now = Instant::now();
    assert_eq!(say(&mut Session::new(Encoding::Json, now), INPUT, now), Err(ErrorCode::BadMessage));
    assert_eq!(say(&mut joined(now), INPUT, now), Ok(()));
    assert_eq!(say(&mut joined(now), JOIN, now), Err(ErrorCode::BadMessage));
}

#[test]
fn each_form_has_its_own_kind_of_frame() {
    let now = Instant::now();
    assert_eq!(
        say(&mut Session::new(Encoding::Binary, now), JOIN, now),
        Err(ErrorCode::BadMessage)
    );
    let input = Message::binary(ClientMessage::Input(Input::new(1, Vec2::ZERO)).to_binary());
    assert_eq!(joined(now).on_message(&input, now).map_err(code), Err(ErrorCode::BadMessage));
}

#[test]
fn pings_do_not_put_off_the_deadline_for_a_join() {
    let start = Instant::now();
    let mut session = Session::new(Encoding::Json, start);
    let just_before = start + JOIN_TIMEOUT - TICK;
    session.on_message(&Message::Ping("".into()), just_before).unwrap();
    assert_eq!(session.is_ping_due(just_before), Ok(false));
    assert_eq!(session.is_ping_due(start + JOIN_TIMEOUT).map_err(code), Err(ErrorCode::Timeout));
}

#[test]
fn a_hidden_tab_that_only_answers_pings_stays() {
    let start = Instant::now();
    let (mut session, mut pings) = (joined(start), 0);
    for now in (1..=3600).map(|tick| start + TICK * tick) {
        if session.is_ping_due(now).unwrap() {
            session.on_message(&Message::Pong("".into()), now).unwrap();
            pings += 1;
        }
    }
    assert_eq!(pings, 18);
}

#[test]
fn a_peer_that_never_answers_is_dropped_after_thirty_seconds() {
    let start = Instant::now();
    let mut session = joined(start);
    let dropped = (1..3600).find_map(|tick| {
        session.is_ping_due(start + TICK * tick).err().map(|reason| (TICK * tick, code(reason)))
    });
    assert_eq!(dropped, Some((Duration::from_secs(30), ErrorCode::Timeout)));
}

#[test]
fn a_stall_of_the_server_drops_nobody() {
    let start = Instant::now();
    let (mut session, later) = (joined(start), start + Duration::from_secs(600));
    assert_eq!(session.is_ping_due(later), Ok(true));
    assert_eq!(session.is_ping_due(later + TICK), Ok(false));
}

#[test]
fn ten_times_the_tick_rate_with_bursts_on_top_is_allowed() {
    let start = Instant::now();
    let mut session = joined(start);
    for tick in 0..600 {
        for _ in 0..if tick % 100 == 0 { 1000 } else { 10 } {
            assert_eq!(say(&mut session, INPUT, start + TICK * tick), Ok(()));
        }
    }
}

#[test]
fn a_flood_is_cut_off_however_long_the_client_was_quiet() {
    let start = Instant::now();
    let (mut session, later) = (joined(start), start + Duration::from_secs(3600));
    let refused = (0..BURST).find_map(|_| say(&mut session, INPUT, later).err());
    assert_eq!(refused, Some(ErrorCode::RateLimited));
}

#[test]
fn bytes_that_never_make_a_message_are_a_flood_too() {
    let now = Instant::now();
    let mut session = joined(now);
    let refused = (0..20).find_map(|_| session.on_bytes(32 << 10, now).err());
    assert_eq!(refused.map(code), Some(ErrorCode::RateLimited));
}

#[test]
fn an_input_for_the_game_before_a_reload_loses_only_its_ability() {
    let now = Instant::now();
    let mut session = joined(now);
    session.adopt(&InputSchema::new(20, &["bolt".into()]));
    session.adopt(&InputSchema::new(20, &["dash".into(), "bolt".into()]));
    let mut ability = |name: &str| {
        let text = format!(r#"{{"type":"input","seq":1,"use":"{name}"}}"#);
        session.on_message(&Message::text(text), now).map_err(code).map(|message| match message {
            Received::Message(ClientMessage::Input(input)) => input.ability,
            other => panic!("{other:?}"),
        })
    };
    assert_eq!(ability("bolt"), Ok(Some(1)));
    assert_eq!(ability("strike"), Ok(None));
    assert_eq!(ability("never"), Err(ErrorCode::BadMessage));
}

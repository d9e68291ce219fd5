//! Names and chat lines with markup, line breaks and control characters stay text.
//!
//! The pages that show them are tested in a browser, under `web/test/browser`.

use pincer_tests::{Client, Folder, Form, Server, binary};
use serde_json::{Value, json};

use crate::http::{body, header};
use crate::{FIELD, in_both_forms};

const NAME: &str = r#"<b>"é"</b> \n {x="1"} 1"#;
const LINE: &str = "<img src=x>\r\nFORGED\u{1b}[2J\0\u{2028}\u{202e}end";
/// What is left of `LINE` on one line.
const PLAIN_LINE: &str = "<img src=x>  FORGED [2J  end";
const ADMIN_TOKEN: &str = "the-token-of-the-text-tests";

/// Repeats what players say wherever a script can.
const SCRIPT: &str = r#"
    pincer.on.join(function(event)
        print(event.name)
        if event.name == "bot-1" then
            event.refuse = pincer.state.last_line
        end
    end)
    pincer.on.chat(function(event)
        print(event.text)
    end)
    pincer.on.request("repeat", function(event)
        pincer.state.last_line = event.data
        print(event.data)
    end)
    pincer.on.request("echo", function(event)
        event.reply = event.data
    end)
    pincer.on.message("fail", function(event)
        error(event.data)
    end)
"#;

fn serve(flags: &[&str]) -> Server {
    let game = format!("script = 'main.luau'\n{FIELD}");
    Folder::with(&[("game.toml", &game), ("main.luau", SCRIPT)]).serve(flags)
}

fn join(server: &Server, form: Form) -> Client {
    Client::try_join(server, form, json!({"name": NAME})).unwrap()
}

fn chat(client: &mut Client) {
    client.say(&json!({"type": "chat", "text": LINE}).to_string());
}

#[test]
fn other_players_get_markup_as_it_was_written_and_no_control_character() {
    in_both_forms(|form| {
        let server = serve(&[]);
        let (mut speaker, mut hearer) = (join(&server, form), Client::join(&server, form));
        assert_eq!(hearer.view.entities[&speaker.hero().id].name.as_deref(), Some(NAME));
        chat(&mut speaker);
        let heard = hearer.expect("chat");
        assert_eq!([&heard["name"], &heard["text"]], [NAME, PLAIN_LINE]);

        for bad in ["", "a\nb", "\u{1b}[2J", "a\0", "a\u{2028}b", "\u{202e}ada", &"a".repeat(33)] {
            let refused = Client::try_join(&server, form, json!({"name": bad})).err();
            assert_eq!(refused.as_deref(), Some("bad_name"), "{bad:?}");
        }
    });
}

#[test]
fn a_name_that_shows_nothing_is_refused_and_joiners_within_one_stay() {
    let server = serve(&[]);
    let join = |name| Client::try_join(&server, Form::Json, json!({"name": name}));
    for blank in ["\u{200b}", "\u{3164}", "\u{2800}", "\u{feff}", "\u{200d} \u{fe0f}"] {
        assert_eq!(join(blank).err().as_deref(), Some("bad_name"), "{blank:?}");
    }
    let astronaut = "👩\u{200d}🚀";
    assert_eq!(join(astronaut).unwrap().hero().name.as_deref(), Some(astronaut));
}

#[test]
fn half_an_emoji_is_mended_and_the_connection_lives() {
    in_both_forms(|form| {
        let server = serve(&[]);
        let mut client = join(&server, form);
        client.say(r#"{"type":"chat","text":"hi \ud83d"}"#);
        assert_eq!(client.expect("chat")["text"], "hi \u{fffd}");
        client.say(r#"{"type":"request","id":1,"name":"echo","data":{"\ude00":"\ud83d"}}"#);
        assert_eq!(client.expect("reply")["data"], json!({"\u{fffd}": "\u{fffd}"}));
    });
}

#[test]
fn an_integer_that_a_script_would_get_rounded_is_an_error() {
    in_both_forms(|form| {
        let server = serve(&[]);
        let data = json!({"steam": 76561190000000001_u64});
        let names_the_cause = |error: &Value| {
            let error = error.as_str().unwrap();
            error.contains("76561190000000001") && error.contains("as a string")
        };
        let refusal = Client::connect(&server, form).send_join(&json!({"data": data}));
        assert!(refusal["code"] == "bad_message" && names_the_cause(&refusal["message"]));

        let mut client = join(&server, form);
        client.say(&json!({"type": "request", "id": 7, "name": "echo", "data": data}).to_string());
        let reply = client.expect("reply");
        assert!(reply["id"] == 7 && names_the_cause(&reply["error"]), "{reply}");
        // As JavaScript writes them.
        client.say(r#"{"type":"request","id":8,"name":"echo","data":[1e+21,1152921504606847000]}"#);
        let echoed: [f64; 2] =
            serde_json::from_value(client.expect("reply")["data"].take()).unwrap();
        assert_eq!(echoed, [1e21, (1_u64 << 60) as f64]);

        client.tell("anything", data);
        assert!(names_the_cause(&client.expect("error")["message"]));
    });
}

#[test]
fn no_line_is_forged_in_a_log_of_either_format_or_in_the_metrics() {
    for format in ["text", "json"] {
        let server = serve(&["--log", "debug", "--log-format", format]);
        let mut client = join(&server, Form::Json);
        chat(&mut client);
        client.tell("fail", LINE.into());
        client.tell(NAME, LINE.into());
        client.ask("repeat", LINE.into());
        for field in ["room", "mode", "class"] {
            assert!(Client::try_join(&server, Form::Json, json!({field: LINE})).is_err());
        }
        client.say(&json!({"type": format!("last{LINE}")}).to_string());
        client.ending();
        server.await_log("last<img");

        let log = server.log();
        assert!(log.matches("FORGED").count() >= 4, "{log}");
        assert!(!log.contains(|it: char| it.is_control() && it != '\n'), "{log:?}");
        for line in log.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            let is_the_servers = match format {
                "json" => serde_json::from_str::<Value>(line).is_ok_and(|it| it.is_object()),
                _ => line.starts_with(|first: char| first.is_ascii_digit()),
            };
            assert!(is_the_servers, "{line}");
        }
        let metrics = server.get("/metrics", "");
        assert!(metrics.contains("bad_message"), "{metrics}");
        assert!(!metrics.contains('<') && !metrics.contains("FORGED"), "{metrics}");
    }
}

#[test]
fn the_console_is_given_names_as_json_that_no_browser_takes_for_a_page() {
    let server = serve(&["--admin-token", ADMIN_TOKEN]);
    let _client = join(&server, Form::Json);
    let answer =
        server.get("/admin/api/players", &format!("Authorization: Bearer {ADMIN_TOKEN}\r\n"));
    assert_eq!(header(&answer, "content-type"), "application/json");
    assert_eq!(header(&answer, "x-content-type-options"), "nosniff");
    assert_eq!(serde_json::from_str::<Value>(body(&answer)).unwrap()["players"][0]["name"], NAME);
}

#[test]
fn a_players_line_that_reaches_the_bots_report_is_text_there() {
    let (server, folder) = (serve(&[]), Folder::with(&[]));
    let mut client = join(&server, Form::Json);
    client.ask("repeat", LINE.into());

    let path = folder.path().join("report.html");
    let mut bots = binary("pincer-bot");
    let output = bots.args([&server.url(), "--bots", "1", "--html"]).arg(&path).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains(PLAIN_LINE));
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"), "{page}");
}

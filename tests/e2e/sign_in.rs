//! Tokens as rented logins shape them, and key sets over https.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};
use pincer_tests::{Client, Database, Folder, Form, Server, binary, market};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::{FIELD, refusal};

const RS256: &str = include_str!("../../server/src/identity/rs256.json");
const SECRET: &str = "the-first-secret-of-thirty-two-bytes";
const OTHER_SECRET: &str = "the-other-secret-of-thirty-two-bytes";
const LOGIN: [&str; 6] =
    ["--jwt-secret", SECRET, "--jwt-issuer", "clerk", "--jwt-audience", "https://game.example"];

/// The fields of a join with a token for the subject `ada`.
fn signed(secret: &str, mut claims: Value) -> Value {
    (claims["sub"], claims["exp"]) = ("ada".into(), (get_current_timestamp() + 600).into());
    let key = EncodingKey::from_secret(secret.as_bytes()).unwrap();
    json!({"token": jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()})
}

/// Serves the sample key set on loopback. Gives its URL, and its authority as PEM.
fn private_key_set() -> (String, String) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &authority);
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![leaf.unwrap().into()], key.serialize_der().try_into().unwrap());
    let config = Arc::new(config.unwrap());

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/keys", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ =
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{RS256}", RS256.len());
        }
    });
    (url, authority.pem())
}

#[test]
fn tokens_like_clerks_and_cognitos_work_and_a_second_issuer_takes_nobodys_character() {
    let clerk = json!({"iss": "clerk", "azp": "https://game.example", "sid": "sess_1"});
    let cognito = json!({"iss": "cognito", "client_id": "app1", "token_use": "access"});
    let database = Database::default();
    let first = [&LOGIN[..], &["--data", database.path(), "--save-interval", "0.1"]].concat();
    let earn = |server: &Server, fields, coins: u32| {
        let mut client = Client::try_join(server, Form::Json, fields).unwrap();
        (client.ask("earn", coins.into()), client.welcome.player.unwrap())
    };
    let server = market().serve(&first);
    assert_eq!(earn(&server, signed(SECRET, clerk.clone()), 7), (7.into(), "user:ada".into()));
    pincer_tests::eventually("the save", || {
        (database.saved("user:ada")["coins"] == 7).then_some(())
    });
    drop(server);

    let second = format!("name=aws,issuer=cognito,audience=app1,secret={OTHER_SECRET}");
    let server = market().serve(&[&first[..], &["--login", &second]].concat());
    let newcomer = earn(&server, signed(OTHER_SECRET, cognito.clone()), 1);
    assert_eq!(newcomer, (1.into(), "user@aws:ada".into()));
    assert_eq!(earn(&server, signed(SECRET, clerk.clone()), 0), (7.into(), "user:ada".into()));
    for bad in [
        signed(OTHER_SECRET, clerk),
        signed(SECRET, cognito),
        signed(SECRET, json!({"iss": "clerk"})),
        signed(SECRET, json!({"iss": "clerk", "azp": "https://forum.example"})),
        signed(OTHER_SECRET, json!({"iss": "cognito", "client_id": "app2"})),
    ] {
        assert_eq!(refusal(&server, Form::Json, bad), "bad_token");
    }
}

#[test]
fn a_large_integer_in_a_claim_reaches_the_script_with_every_digit() {
    let script = r#"pincer.on.request("claims", function(event)
        event.reply = pincer.player(event.hero).claims
    end)"#;
    let game = format!("script = 'main.luau'\n{FIELD}");
    let server = Folder::with(&[("game.toml", &game), ("main.luau", script)]).serve(&LOGIN);
    let ids = [76561190000000001_u64, 76561190000000000];
    let claims = json!({"iss": "clerk", "aud": "https://game.example", "ids": ids, "level": 3});
    let mut client = Client::try_join(&server, Form::Json, signed(SECRET, claims)).unwrap();
    let seen = client.ask("claims", Value::Null);
    assert_eq!((&seen["ids"], &seen["level"]), (&json!(ids.map(|id| id.to_string())), &json!(3)));
}

#[test]
fn a_key_set_behind_a_private_authority_is_trusted_through_ssl_cert_file() {
    let ((url, authority), (_, stranger)) = (private_key_set(), private_key_set());
    let token = serde_json::from_str::<Value>(RS256).unwrap()["token"].take();
    for (trusted, expected) in [(authority, Ok("user:ada")), (stranger, Err("internal"))] {
        let folder = Folder::with(&[("game.toml", FIELD), ("authority.pem", &trusted)]);
        let mut command = binary("pincer");
        command.env("SSL_CERT_FILE", folder.path().join("authority.pem"));
        command.arg("serve").arg(folder.path()).args(["--listen", "127.0.0.1:0", "--jwks", &url]);
        let server = Server::run(command.args(["--jwt-issuer", "login", "--jwt-audience", "game"]));
        let client = Client::try_join(&server, Form::Json, json!({"token": token}));
        let player = client.map(|it| it.welcome.player.unwrap());
        assert_eq!(player.as_deref().map_err(String::as_str), expected);
    }
}

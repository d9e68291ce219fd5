//! `/api`. Every answer is checked against the server's own description of it.

use pincer_tests::{Client, Form, Server};
use serde_json::{Value, json};

use crate::http::{body, header, status};
use crate::{market, refusal};

/// The status and the body.
#[track_caller]
fn call(server: &Server, method: &str, path: &str, headers: &str, sent: &str) -> (u16, Value) {
    let response = server.request(method, path, headers, sent);
    assert_eq!(header(&response, "access-control-allow-origin"), "*");
    let answer = serde_json::from_str(body(&response)).unwrap();

    let api: Value = serde_json::from_str(body(&server.get("/api/openapi.json", ""))).unwrap();
    let route = path.split('?').next().unwrap();
    let route = if route.starts_with("/api/rooms/") { "/api/rooms/{code}" } else { route };
    let described = &api["paths"][route][method.to_lowercase()]["responses"][status(&response)];
    check(&api, &described["content"]["application/json"]["schema"], &answer);
    (status(&response).parse().unwrap(), answer)
}

/// Panics unless the value has the types and exactly the members that the schema gives.
fn check(api: &Value, schema: &Value, value: &Value) {
    let resolve = |schema: &'_ Value| match schema["$ref"].as_str() {
        Some(pointer) => api.pointer(&pointer[1..]).unwrap().clone(),
        None => schema.clone(),
    };
    let parts = schema["allOf"].as_array().cloned().unwrap_or(vec![schema.clone()]);
    let parts = Vec::from_iter(parts.iter().map(resolve));
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    for part in &parts {
        assert!(part["type"].to_string().contains(kind), "{value} is not {part}");
        let mut required = part["required"].as_array().into_iter().flatten();
        assert!(required.all(|key| value.get(key.as_str().unwrap()).is_some()), "{value} {part}");
    }
    value.as_array().into_iter().flatten().for_each(|item| check(api, &parts[0]["items"], item));
    for (key, member) in value.as_object().into_iter().flatten() {
        let described = parts.iter().find_map(|part| part["properties"].get(key));
        check(api, described.unwrap_or(&parts[0]["additionalProperties"]), member);
    }
}

fn get(server: &Server, path: &str) -> (u16, Value) {
    call(server, "GET", path, "", "")
}

fn create(server: &Server, sent: Value) -> Value {
    let (status, room) = call(server, "POST", "/api/rooms", "", &sent.to_string());
    assert_eq!(status, 201, "{room}");
    room
}

#[test]
fn the_game_is_described() {
    let (_, game) = get(&market().serve(&[]), "/api/game");
    assert_eq!(
        game["modes"][0],
        json!({"name": "town", "max_heroes": 4, "spectators": true, "look": {}})
    );
    assert_eq!(game["classes"], json!([{"name": "mage", "look": {"color": "blue"}}]));
    assert_eq!((&game["look"]["title"], &game["guests"]), (&json!("The market"), &json!(true)));
}

#[test]
fn a_private_room_is_reached_only_by_its_code() {
    let server = market().serve(&[]);
    let room = create(&server, json!({"key": "once"}));
    let code = room["code"].as_str().unwrap();
    assert_eq!(room["invite"], format!("http://test/?room={code}"));
    assert_eq!(create(&server, json!({"key": "once"})), room);

    let stranger = Client::join(&server, Form::Json);
    let _guest =
        Client::try_join(&server, Form::Json, json!({"room": code.to_lowercase()})).unwrap();
    let listed = &get(&server, "/api/rooms").1["rooms"];
    assert_eq!((&listed[0]["code"], &listed[1]), (&json!(stranger.welcome.room), &Value::Null));
    let (_, room) = get(&server, &format!("/api/rooms/{code}"));
    assert_eq!((&room["heroes"], &room["private"]), (&json!(1), &json!(true)));
}

#[test]
fn a_room_that_nobody_joins_closes() {
    let server = market().serve(&["--new-room-timeout", "0.1"]);
    let code = create(&server, json!({}))["code"].take();
    server.await_log("room closed");
    assert_eq!(get(&server, &format!("/api/rooms/{}", code.as_str().unwrap())).0, 404);
    assert_eq!(refusal(&server, Form::Json, json!({"room": code})), "room_not_found");
}

#[test]
fn pages_list_each_public_room_of_a_mode_once() {
    let server = market().serve(&[]);
    let open = |mode| create(&server, json!({"mode": mode, "private": false}))["code"].take();
    let mut cells = Vec::from_iter((0..6).map(|_| (open("town"), open("cell")).1));
    cells.sort_by_key(Value::to_string);

    let (mut listed, mut after) = (Vec::new(), Some(String::new()));
    while let Some(code) = after {
        let (_, page) = get(&server, &format!("/api/rooms?mode=cell&limit=3&after={code}"));
        let codes = page["rooms"].as_array().unwrap().iter().map(|room| room["code"].clone());
        listed.push(Vec::from_iter(codes));
        after = page["next"].as_str().map(String::from);
    }
    assert_eq!(listed, [&cells[..3], &cells[3..]]);
}

#[test]
fn a_bad_call_gets_a_code_and_opens_no_room() {
    let server = market().serve(&["--max-rooms", "1"]);
    let error =
        |(status, error): (u16, Value)| format!("{status} {}", error["code"].as_str().unwrap());
    let post = |headers, sent: &str| error(call(&server, "POST", "/api/rooms", headers, sent));
    for sent in ["{", "[]", r#"{"privat":true}"#, r#"{"private":1}"#, r#"{"key":""}"#] {
        assert_eq!(post("", sent), "400 bad_message");
    }
    assert_eq!(post("", r#"{"mode":"nope"}"#), "400 unknown_mode");
    assert_eq!(post("", &" ".repeat(5000)), "413 too_large");
    assert_eq!(post("Authorization: Bearer nope\r\n", ""), "401 bad_token");
    assert_eq!(error(get(&server, "/api/rooms?limit=0")), "400 bad_message");
    assert_eq!(error(get(&server, "/api/rooms?limit=many")), "400 bad_message");
    assert_eq!(error(get(&server, "/api/rooms?mode=nope")), "400 unknown_mode");
    assert_eq!(error(get(&server, "/api/rooms/%ff")), "404 room_not_found");

    assert_eq!(call(&server, "POST", "/api/rooms", "", "").0, 201);
    assert_eq!(post("", ""), "503 server_full");
    for (method, path, expected) in
        [("OPTIONS", "/api/rooms", "200"), ("PUT", "/api/rooms", "405"), ("GET", "/api/no", "404")]
    {
        let response = server.request(method, path, "", "");
        assert_eq!(
            (status(&response), header(&response, "access-control-allow-origin")),
            (expected, "*")
        );
    }
    let preflight = server.request("OPTIONS", "/api/rooms", "", "");
    assert_eq!(header(&preflight, "access-control-allow-headers"), "authorization,content-type");
}

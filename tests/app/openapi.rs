//! The OpenAPI document agrees with what the API takes and gives.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::server::{PASSWORD, Reply, Server};

struct Api {
    server: Server,
    document: Value,
    token: String,
}

impl Api {
    fn start() -> Self {
        let server = Server::start();
        Self {
            document: server.get("/api/v1/openapi.json", "").json(),
            token: server.account("learner"),
            server,
        }
    }

    /// Checks a value against the JSON schema of a request or a response in the document.
    fn validate(&self, described: &Value, value: &Value) -> Result<(), String> {
        let schema = &described["content"]["application/json"]["schema"];
        assert!(schema.is_object(), "{described}");
        let root = json!({ "allOf": [schema], "components": self.document["components"] });
        let mut compiler = boon::Compiler::new();
        let mut schemas = boon::Schemas::new();
        compiler.add_resource("urn:schema", root).unwrap();
        let index = compiler.compile("urn:schema", &mut schemas).unwrap();
        schemas
            .validate(value, index)
            .map_err(|error| format!("{error:#}"))
    }

    #[track_caller]
    fn check_reply(&self, method: &str, route: &str, reply: Reply) -> Reply {
        let responses = &self.document["paths"][route][method]["responses"];
        let described = responses.get(reply.status.to_string());
        let result = self.validate(described.unwrap_or(&responses["default"]), &reply.json());
        assert_eq!(result, Ok(()), "{method} {route}: {}", reply.text);
        reply
    }

    fn get(&self, route: &str, id: &str) -> Reply {
        let path = format!("/api/v1{}", route.replace("{id}", id));
        self.check_reply("get", route, self.server.get(&path, &self.token))
    }

    /// The server must take as well-formed exactly the bodies that the document allows.
    #[track_caller]
    fn post(&self, route: &str, id: &str, body: Value) -> Reply {
        let described = &self.document["paths"][route]["post"]["requestBody"];
        let is_allowed = self.validate(described, &body).is_ok();
        let path = route.replace("{id}", id);
        let reply = self.server.post(&path, &self.token, body.clone());
        assert_eq!(reply.status != 400, is_allowed, "{body}: {}", reply.text);
        self.check_reply("post", route, reply)
    }
}

#[test]
fn the_document_has_every_call_and_no_other() {
    let mut described = BTreeSet::new();
    for (path, methods) in Api::start().document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            described.insert(format!("{} /api/v1{path}", method.to_uppercase()));
        }
    }
    let routes = loopquiz::web::route_list().into_iter();
    assert_eq!(
        described,
        routes.filter(|route| route.contains(" /api/")).collect()
    );
}

#[test]
fn replies_match_the_document() {
    let api = Api::start();
    api.get("/progress", "").expect(200);
    let mut kinds = BTreeSet::new();
    for exercise in api.get("/exercises", "").json().as_array().unwrap() {
        if kinds.insert(exercise["kind"].to_string()) {
            let id = exercise["id"].as_str().unwrap();
            api.get("/exercises/{id}", id).expect(200);
            let answer = json!({ "lines": ["?"], "choices": [0], "time": 1 });
            api.post("/exercises/{id}/attempts", id, answer);
        }
    }
    let lines = &api.get("/exercises/{id}", "top-level-pair").json()["lines"];
    api.post(
        "/exercises/{id}/attempts",
        "top-level-pair",
        json!({ "lines": lines }),
    )
    .showing("\"correct\":true");
    for route in ["/lessons", "/attempts", "/progress"] {
        api.get(route, "").expect(200);
    }
    api.get("/exercises/{id}", "none").expect(404);
    let credentials = json!({ "login": "second", "password": PASSWORD });
    api.post("/accounts", "", credentials.clone()).expect(200);
    api.post("/accounts", "", credentials.clone()).expect(409);
    api.post("/tokens", "", credentials).expect(200);
}

#[test]
fn what_the_document_rules_out_is_refused() {
    let api = Api::start();
    for (body, status) in [
        (json!({ "concept": "timers" }), 200),
        (json!({ "concept": "timers", "difficulty": null }), 200),
        (json!({ "concept": "timers", "difficulty": 1 }), 200),
        (json!({ "concept": "timers", "difficulty": 3 }), 200),
        (json!({ "concept": "timers", "difficulty": 0 }), 400),
        (json!({ "concept": "timers", "difficulty": 9 }), 400),
        (json!({ "concept": "timers", "level": 1 }), 400),
        (json!({ "concept": "cooking" }), 400),
        (json!({}), 400),
    ] {
        api.post("/practice", "", body).expect(status);
    }
    for (body, status) in [
        (json!({ "lines": ["a"], "exit_code": 255 }), 200),
        (json!({ "lines": ["a"], "exit_code": 256 }), 400),
        (json!({ "lines": ["a"], "exit_code": -1 }), 400),
        (json!({ "lines": [1] }), 400),
        (json!({ "choices": [true] }), 400),
        (json!({ "line": ["a"] }), 400),
    ] {
        api.post("/exercises/{id}/attempts", "top-level-pair", body)
            .expect(status);
    }
    api.post("/tokens", "", json!({ "login": "learner" }))
        .expect(400);
}

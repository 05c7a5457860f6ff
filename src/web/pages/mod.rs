//! The pages. Each works without JavaScript.

mod account;
mod attempt;
mod course;
mod exercise;
mod playground;
mod steps;

use actix_web::{
    HttpResponse,
    web::{ServiceConfig, get, head, post, resource, to},
};

use super::error::Error;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource("/").route(get().to(course::overview)).route(head().to(course::overview)))
        .service(resource("/lessons/{id}").route(get().to(course::lesson)))
        .service(resource("/lessons/{id}/examples/{name}/steps").route(get().to(steps::of_example)))
        .service(resource("/progress").route(get().to(course::progress)))
        .service(resource("/exercises/{id}").route(get().to(exercise::show)).route(post().to(exercise::submit)))
        .service(resource("/attempts/{id}").route(get().to(attempt::show)))
        .service(resource("/attempts/{id}/steps").route(get().to(steps::of_attempt)))
        .service(resource("/playground").route(get().to(playground::blank)).route(post().to(playground::submit)))
        .service(resource("/playground/{id}").route(get().to(playground::show)))
        .service(resource("/playground/{id}/steps").route(get().to(steps::of_playground)))
        .service(resource("/{door:sign-up|sign-in}").route(get().to(account::form)).route(post().to(account::enter)))
        .service(resource("/sign-out").route(post().to(account::leave)))
        .default_service(to(async || Err::<HttpResponse, _>(Error::NOT_FOUND)));
}

//! HTTP. Handlers parse, authorise, call the rules and render; they hold no rules and no SQL.

mod api;
mod app;
mod assets;
mod error;
mod forms;
mod language;
mod local_address;
mod markup;
mod pages;
mod public_address;
mod roles;
mod routes;
mod server;
mod templates;
mod views;
mod visitor;

pub use error::message_ids;
pub use forms::csrf::new_token as form_token;
pub use public_address::{PublicAddress, parse_public_url};
pub use routes::route_list;
pub use server::{listen, serve};

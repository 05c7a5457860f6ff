//! HTTP: handlers parse, authorise, call the rules and render. They hold no rules and no SQL.

mod access;
mod address;
mod api;
mod assets;
mod error;
mod forms;
mod limits;
mod markup;
mod pages;
mod routes;
mod server;
mod site;
mod templates;
mod views;
mod visitor;

pub use address::{PublicAddress, parse_public_url};
pub use routes::route_list;
pub use server::serve;

use site::Site;

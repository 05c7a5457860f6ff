//! The pages. Each works without JavaScript.
//!
//! A page's handler fills a struct and renders it. A form's handler only acts; see `forms`.

pub mod account;
pub mod admin;
pub mod assignment;
pub mod attempt;
pub mod confirmation;
pub mod course;
pub mod exercise;
pub mod joining;
pub mod playground;
pub mod practice;
pub mod progress;
pub mod question;
pub mod quiz;
pub mod search;
pub mod signing_in;
pub mod steps;
pub mod teach;
pub mod vote;

mod answer_form;
mod downloads;
mod reset_links;

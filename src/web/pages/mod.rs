//! The pages. Each works without JavaScript.

pub mod account;
pub mod admin;
pub mod assignment;
pub mod attempt;
pub mod course;
pub mod entrance;
pub mod exercise;
pub mod joining;
pub mod playground;
pub mod practice;
pub mod progress;
pub mod question;
pub mod quiz;
pub mod search;
pub mod steps;
pub mod teach;
pub mod vote;

mod answer_form;
mod reopened;

//! A page's handler names the role that it needs by the type of its first argument.

use std::{
    future::{Ready, ready},
    ops::Deref,
    rc::Rc,
};

use actix_web::{FromRequest, HttpRequest, dev::Payload};

use super::{
    error::{Error, Fault, Result},
    visitor::Visitor,
};
use crate::{
    accounts::{Role, User},
    error::Forbidden,
};

/// Any visitor at all.
pub struct Anyone(Rc<Visitor>);

/// A visitor with an account whose role is at least `ROLE`.
pub struct WithRole<const ROLE: u8> {
    visitor: Rc<Visitor>,
    pub account: User,
}

pub type SignedIn = WithRole<{ Role::Learner as u8 }>;
pub type Instructor = WithRole<{ Role::Instructor as u8 }>;
pub type Admin = WithRole<{ Role::Admin as u8 }>;

impl FromRequest for Anyone {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self(Visitor::of(request))))
    }
}

impl<const ROLE: u8> FromRequest for WithRole<ROLE> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let visitor = Visitor::of(request);
        ready(match visitor.caller.account().cloned() {
            None => Err(Fault::SignInNeeded.into()),
            Some(account) if (account.role as u8) < ROLE => Err(Forbidden::Role.into()),
            Some(account) => Ok(Self { visitor, account }),
        })
    }
}

impl Deref for Anyone {
    type Target = Visitor;

    fn deref(&self) -> &Visitor {
        &self.0
    }
}

impl<const ROLE: u8> Deref for WithRole<ROLE> {
    type Target = Visitor;

    fn deref(&self) -> &Visitor {
        &self.visitor
    }
}

//! A handler names the role that it needs by the type of its first argument.

use std::{
    future::{Ready, ready},
    ops::Deref,
    rc::Rc,
};

use actix_web::{FromRequest, HttpMessage, HttpRequest, dev::Payload};

use super::{
    error::{Error, Result},
    visitor::Visitor,
};
use crate::accounts::{Role, User};

/// Anyone at all.
pub struct Visit(Rc<Visitor>);

/// Someone with an account whose role is at least `ROLE`.
pub struct Holder<const ROLE: u8> {
    visitor: Rc<Visitor>,
    pub me: User,
}

pub type SignedIn = Holder<{ Role::Learner as u8 }>;
pub type Instructor = Holder<{ Role::Instructor as u8 }>;
pub type Admin = Holder<{ Role::Admin as u8 }>;

pub fn visitor_of(request: &HttpRequest) -> Rc<Visitor> {
    request
        .extensions()
        .get::<Rc<Visitor>>()
        .expect("`welcome` stands before every page")
        .clone()
}

impl FromRequest for Visit {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self(visitor_of(request))))
    }
}

impl<const ROLE: u8> FromRequest for Holder<ROLE> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let visitor = visitor_of(request);
        ready(match visitor.account().cloned() {
            None => Err(Error::SIGN_IN),
            Some(me) if (me.role as u8) < ROLE => {
                Err(crate::error::Error::Forbidden("role").into())
            }
            Some(me) => Ok(Self { visitor, me }),
        })
    }
}

impl Deref for Visit {
    type Target = Visitor;

    fn deref(&self) -> &Visitor {
        &self.0
    }
}

impl<const ROLE: u8> Deref for Holder<ROLE> {
    type Target = Visitor;

    fn deref(&self) -> &Visitor {
        &self.visitor
    }
}

//! Kept forms: what was typed, held in memory so that a page can show it again.
//!
//! A form is kept after an error, until it is confirmed, and while its sender switches language or
//! signs in. It is never kept with its passwords. It returns only to the browser that sent it and,
//! if it was an account's, only to that account.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{Confirmation, Form, expiring::Expiring};
use crate::{
    clock::HOUR,
    ids::UserId,
    web::{error::Error, local_address::LocalAddress, visitor::Visitor},
};

const MEGABYTE: usize = 1024 * 1024;

pub struct KeptForm {
    pub form: Form,
    /// Where it was sent.
    pub target: LocalAddress,
    /// The page that it was on.
    pub from: LocalAddress,
    /// Why it was not carried out, if it was meant to be.
    pub(super) failure: Option<Error>,
    pub(super) browser_hash: [u8; 32],
    pub(super) owner: Option<UserId>,
}

/// Those of instructors are apart, so that a flood of visitors' forms cannot crowd out an upload.
pub struct KeptForms {
    of_instructors: Expiring<KeptForm>,
    of_others: Expiring<KeptForm>,
}

impl Default for KeptForms {
    fn default() -> Self {
        Self {
            of_instructors: Expiring::new(HOUR, 32 * MEGABYTE),
            of_others: Expiring::new(HOUR, 16 * MEGABYTE),
        }
    }
}

impl KeptForms {
    /// Returns the form's id.
    pub(super) fn keep(&self, mut kept: KeptForm, is_instructors: bool) -> String {
        kept.form = kept.form.without_passwords();
        // No page can put a file back in its field, and only instructors' forms take any.
        if kept.error().is_some() || !is_instructors {
            kept.form.files.clear();
        }
        let store = if is_instructors {
            &self.of_instructors
        } else {
            &self.of_others
        };
        let bytes = kept.form.size() + kept.from.size() + kept.target.size();
        store.insert(kept, bytes)
    }

    pub(super) fn remove(&self, id: &str) {
        self.of_instructors.remove(id);
        self.of_others.remove(id);
    }

    pub fn forget_expired(&self) {
        self.of_instructors.forget_expired();
        self.of_others.forget_expired();
    }
}

impl KeptForm {
    /// What went wrong with it.
    pub fn error(&self) -> Option<&Error> {
        self.failure
            .as_ref()
            .filter(|failure| !matches!(failure, Error::Unconfirmed(_)))
    }

    /// The question that it is waiting on.
    pub fn confirmation(&self) -> Option<&Confirmation> {
        match &self.failure {
            Some(Error::Unconfirmed(question)) => Some(question),
            _ => None,
        }
    }
}

impl Visitor {
    /// The kept form with this id, if it is this visitor's.
    pub fn find_kept_form(&self, id: &str) -> Option<Arc<KeptForm>> {
        let forms = &self.app.kept_forms;
        let kept = forms
            .of_instructors
            .get(id)
            .or_else(|| forms.of_others.get(id))?;
        let is_same_browser = self.caller.browser.hash() == kept.browser_hash;
        let is_owner = kept.owner.is_none() || kept.owner == self.caller.account_id();
        (is_same_browser && is_owner).then_some(kept)
    }

    /// The form that has come back to this page, if it was sent to this path.
    pub fn returned_form(&self, target: &str) -> Option<&Form> {
        let kept = self
            .kept_form
            .as_deref()
            .filter(|kept| kept.target.path() == target)?;
        // A "yes" that failed holds none of the fields of the form that it was about.
        kept.form.value("confirms").is_none().then_some(&kept.form)
    }

    /// The fields of that form.
    pub fn typed<T: DeserializeOwned>(&self, target: &str) -> Option<T> {
        self.returned_form(target)?.fields().ok()
    }

    /// Why the form that led to this page failed.
    pub fn form_error(&self) -> Option<&Error> {
        self.kept_form.as_ref()?.error()
    }
}

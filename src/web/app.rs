//! What every request can reach.

use std::{sync::Arc, time::Duration};

use super::{
    PublicAddress,
    forms::{KeptForms, Receipts, Repeats},
    templates,
};
use crate::site::Site;

pub struct App {
    pub site: Arc<Site>,
    pub templates: tera::Tera,
    pub address: PublicAddress,
    pub repeats: Repeats,
    pub kept_forms: KeptForms,
    pub receipts: Receipts,
}

impl App {
    pub fn new(site: Arc<Site>, address: PublicAddress) -> anyhow::Result<Self> {
        Ok(Self {
            site,
            templates: templates::load()?,
            address,
            repeats: Repeats::default(),
            kept_forms: KeptForms::default(),
            receipts: Receipts::default(),
        })
    }

    /// Frees what forms have left in memory once it has expired. Never returns.
    pub async fn forget_expired(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.repeats.forget_expired();
            self.kept_forms.forget_expired();
            self.receipts.forget_expired();
        }
    }
}

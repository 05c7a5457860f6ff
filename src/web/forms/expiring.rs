//! A store in memory whose entries have random ids, and expire.

use std::sync::Arc;

use jiff::SignedDuration;
use quick_cache::{
    DefaultHashBuilder, OptionsBuilder, Weighter,
    sync::{Cache, DefaultLifecycle},
};

use crate::{
    clock::{self, Time},
    codes,
};

/// What an entry costs besides its value.
const OVERHEAD_BYTES: usize = 512;

struct Entry<T> {
    value: Arc<T>,
    bytes: usize,
    expires_at: Time,
}

#[derive(Clone)]
struct BySize;

/// When it is full, entries make way before their time.
pub struct Expiring<T> {
    entries: Cache<String, Arc<Entry<T>>, BySize>,
    lifetime: SignedDuration,
}

impl<T> Weighter<String, Arc<Entry<T>>> for BySize {
    fn weight(&self, _: &String, entry: &Arc<Entry<T>>) -> u64 {
        (entry.bytes + OVERHEAD_BYTES) as u64
    }
}

impl<T> Expiring<T> {
    pub fn new(lifetime: SignedDuration, most_bytes: usize) -> Self {
        // With one shard, a single large entry can use all of the space.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(1_000)
            .weight_capacity(most_bytes as u64)
            .build()
            .expect("valid options");
        let entries = Cache::with_options(
            options,
            BySize,
            DefaultHashBuilder::default(),
            DefaultLifecycle::default(),
        );
        Self { entries, lifetime }
    }

    /// Stores a value of about this size, and returns its id.
    pub fn insert(&self, value: T, bytes: usize) -> String {
        let id = hex::encode(codes::random_bytes::<12>());
        let entry = Entry {
            value: Arc::new(value),
            bytes,
            expires_at: clock::now() + self.lifetime,
        };
        self.entries.insert(id.clone(), Arc::new(entry));
        id
    }

    pub fn get(&self, id: &str) -> Option<Arc<T>> {
        let entry = self.entries.get(id)?;
        (clock::now() < entry.expires_at).then(|| entry.value.clone())
    }

    pub fn remove(&self, id: &str) {
        self.entries.remove(id);
    }

    pub fn forget_expired(&self) {
        let now = clock::now();
        self.entries.retain(|_, entry| now < entry.expires_at);
    }
}

//! A change made in a form that may have been open for a while.
//!
//! Only the fields that its author changed are applied, so it cannot undo what someone else has
//! saved since. This is a three-way merge, as in version control.

use std::collections::BTreeSet;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::error::{Conflict, Result};

pub struct Edit<T> {
    /// The values that the form was opened with.
    pub seen: T,
    /// The values that it was sent with.
    pub wanted: T,
    /// A newer state that the author was warned of, and chose to write over.
    pub overruled: Option<T>,
}

/// One field in each version. `None` where a map has no such key.
#[derive(Clone, Copy)]
struct Versions<'a> {
    seen: Option<&'a Value>,
    wanted: Option<&'a Value>,
    overruled: Option<&'a Value>,
    current: Option<&'a Value>,
}

impl<T: Serialize + DeserializeOwned> Edit<T> {
    /// What to store in place of `current`. Fails if both sides changed one field differently.
    pub fn apply_to(&self, current: &T) -> Result<T> {
        let tree = |value: &T| serde_json::to_value(value).map_err(anyhow::Error::from);
        let merged = merge(Versions {
            seen: Some(&tree(&self.seen)?),
            wanted: Some(&tree(&self.wanted)?),
            overruled: Some(&tree(self.overruled.as_ref().unwrap_or(&self.seen))?),
            current: Some(&tree(current)?),
        })?;
        Ok(serde_json::from_value(merged.unwrap_or_default()).map_err(anyhow::Error::from)?)
    }
}

impl<'a> Versions<'a> {
    fn field(self, name: &str) -> Self {
        let of = |version: Option<&'a Value>| version?.get(name);
        Self {
            seen: of(self.seen),
            wanted: of(self.wanted),
            overruled: of(self.overruled),
            current: of(self.current),
        }
    }
}

fn merge(versions: Versions) -> Result<Option<Value>, Conflict> {
    let Versions {
        seen,
        wanted,
        overruled,
        current,
    } = versions;
    if wanted == seen || wanted == current {
        return Ok(current.cloned());
    }
    if let Some(Value::Object(wanted)) = wanted
        && let Some(Value::Object(current)) = current
    {
        let names: BTreeSet<&String> = wanted.keys().chain(current.keys()).collect();
        let mut merged = Map::new();
        for name in names {
            if let Some(value) = merge(versions.field(name))? {
                merged.insert(name.clone(), value);
            }
        }
        return Ok(Some(Value::Object(merged)));
    }
    if current == seen || current == overruled {
        Ok(wanted.cloned())
    } else {
        Err(Conflict::ChangedMeanwhile)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Edit;

    fn applied(wanted: Value, overruled: Option<Value>, current: Value) -> Option<Value> {
        let seen = json!({ "title": "a", "points": { "1": 1, "2": 2 } });
        Edit {
            seen,
            wanted,
            overruled,
        }
        .apply_to(&current)
        .ok()
    }

    #[test]
    fn changes_to_different_fields_are_both_kept() {
        let wanted = json!({ "title": "b", "points": { "1": 1 } });
        let current = json!({ "title": "a", "points": { "1": 5, "2": 2, "3": 3 } });
        let merged = json!({ "title": "b", "points": { "1": 5, "3": 3 } });
        assert_eq!(applied(wanted, None, current), Some(merged));
    }

    #[test]
    fn a_field_changed_on_both_sides_is_overwritten_only_knowingly() {
        let titled = |title: &str| json!({ "title": title, "points": { "1": 1, "2": 2 } });
        assert_eq!(applied(titled("b"), None, titled("b")), Some(titled("b")));
        assert_eq!(applied(titled("b"), None, titled("c")), None);
        assert_eq!(
            applied(titled("b"), Some(titled("c")), titled("c")),
            Some(titled("b"))
        );
        assert_eq!(applied(titled("b"), Some(titled("c")), titled("d")), None);
    }
}

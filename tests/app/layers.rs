//! Imports go only down the layers that `src/lib.rs` lists.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    ItemMod, ItemUse, Macro, UseTree,
    visit::{self, Visit},
};

use crate::sources::{Source, sources};

/// A module's use of a name. Both are paths from the crate's root.
#[derive(Debug)]
struct Import {
    by: String,
    of: String,
}

struct ImportFinder {
    module: Vec<String>,
    found: Vec<Import>,
}

impl ImportFinder {
    fn note(&mut self, path: &[String]) {
        let (mut whole, rest) = match path.first().map(String::as_str) {
            Some("crate") => (Vec::new(), &path[1..]),
            Some("self" | "super") => (self.module.clone(), path),
            // As after `use crate::classes;`. These hold verdicts, and no inner module has their names.
            Some("classes" | "grading" | "lectures") if path.len() > 1 => (Vec::new(), path),
            _ => return,
        };
        for segment in rest {
            match segment.as_str() {
                "self" => {}
                "super" => drop(whole.pop()),
                _ => whole.push(segment.clone()),
            }
        }
        self.found.push(Import {
            by: self.module.join("::"),
            of: whole.join("::"),
        });
    }

    fn note_tree(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.note(&with(&name.ident)),
            UseTree::Rename(rename) => self.note(&with(&rename.ident)),
            UseTree::Glob(_) => self.note(start),
            UseTree::Group(group) => {
                for item in &group.items {
                    self.note_tree(start, item);
                }
            }
        }
    }

    /// A macro's arguments are not parsed, so their paths are picked out of the tokens.
    fn note_tokens(&mut self, tokens: TokenStream) {
        let mut path = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Ident(name) if name == "crate" => path = vec![name.to_string()],
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Punct(mark) if mark.as_char() == ':' => {}
                other => {
                    self.note(&std::mem::take(&mut path));
                    if let TokenTree::Group(group) = other {
                        self.note_tokens(group.stream());
                    }
                }
            }
        }
        self.note(&path);
    }
}

impl Visit<'_> for ImportFinder {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.note_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|part| part.ident.to_string());
        self.note(&names.collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.note_tokens(call.tokens.clone());
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn imports_in(source: &Source) -> Vec<Import> {
    let module = source.path["src/".len()..]
        .trim_end_matches(".rs")
        .trim_end_matches("/mod");
    let mut finder = ImportFinder {
        module: module.split('/').map(str::to_owned).collect(),
        found: Vec::new(),
    };
    finder.visit_file(&syn::parse_file(&source.text).unwrap());
    finder.found
}

fn all_imports() -> Vec<Import> {
    sources("src", ".rs").iter().flat_map(imports_in).collect()
}

/// Each top module's layer, counted from the top. A blank line in `lib.rs` begins the next.
fn layers() -> BTreeMap<&'static str, usize> {
    let mut layers = BTreeMap::new();
    let mut layer = 0;
    for line in include_str!("../../src/lib.rs").lines() {
        match line.trim_start_matches("pub ").strip_prefix("mod ") {
            Some(name) => drop(layers.insert(name.trim_end_matches(';'), layer)),
            None => layer += 1,
        }
    }
    layers
}

fn top_module(path: &str) -> &str {
    path.split("::").next().unwrap()
}

fn against_the_order(imports: &[Import]) -> Vec<String> {
    let layers = layers();
    let is_allowed = |import: &Import| {
        let by = top_module(&import.by);
        let of = top_module(&import.of);
        by == of || layers[by] < layers[of]
    };
    let wrong = imports.iter().filter(|import| !is_allowed(import));
    wrong
        .map(|import| format!("{} uses {}", import.by, import.of))
        .collect()
}

#[test]
fn no_module_imports_from_its_own_layer_or_one_above() {
    assert_eq!(against_the_order(&all_imports()), [""; 0]);
}

#[test]
fn an_import_against_the_order_is_found_however_it_is_written() {
    for text in [
        "use crate::{ids::UserId, classes::Class};",
        "use super::super::classes as groups;",
        "fn f(_: Vec<crate::classes::Class>) {}",
        "fn f() { println!(\"{}\", [crate::classes::JOIN_CODE_LENGTH][0]); }",
        "fn f() { classes::work::store::find(); }",
        "mod inner { use super::super::super::classes::*; }",
    ] {
        let source = Source {
            path: "src/grading/keys.rs".to_owned(),
            text: text.to_owned(),
        };
        assert_eq!(against_the_order(&imports_in(&source)).len(), 1, "{text}");
    }
}

#[test]
fn the_api_imports_no_page() {
    let imports = all_imports();
    let mut of_api = imports
        .iter()
        .filter(|import| import.by.starts_with("web::api"));
    let is_for_pages = |import: &&Import| {
        let modules = ["web::pages", "web::visitor", "web::forms", "web::roles"];
        modules.iter().any(|module| import.of.starts_with(module))
    };
    assert_eq!(of_api.find(is_for_pages).map(|import| &import.of), None);
}

#[test]
fn the_web_reaches_stored_verdicts_only_through_answering() {
    let stores = [
        "classes::work",
        "classes::sittings",
        "lectures::votes",
        "progress",
    ];
    for Import { by, of } in all_imports() {
        if top_module(&by) != "web" {
            continue;
        }
        assert!(!of.starts_with("grading::attempts"), "{by} uses {of}");
        // It may name their types, but not the modules or their functions.
        for rest in stores.iter().filter_map(|store| of.strip_prefix(store)) {
            let name = rest.trim_start_matches("::");
            assert!(name.starts_with(char::is_uppercase), "{by} uses {of}");
        }
    }
    for Source { path, text } in sources("src/web", ".rs") {
        assert!(
            !text.contains("sqlx::query") && !text.contains(".grader"),
            "{path}"
        );
    }
}

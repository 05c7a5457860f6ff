//! Loads the simulated Node's modules from the bytecode that `build.rs` made.

use std::{cell::RefCell, rc::Rc};

use rquickjs::{
    Ctx, Error, Module, Object, Result,
    loader::{ImportAttributes, Loader, Resolver},
};

use super::recorder::Recorder;
use crate::engine::refusal::{Cause, Refusal};

/// The bytecode of each module by its file name, which is unique across folders.
const BYTECODE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/node_modules.rs"));
/// The name of the one-line module through which `load` imports another.
const IMPORTER: &str = "importer";

fn bytecode(name: &str) -> Option<&'static [u8]> {
    BYTECODE
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, bytes)| *bytes)
}

/// Runs a module, unless it has run, and returns its exports.
pub fn load<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Object<'js>> {
    let source = format!("export * as exports from '{path}'");
    let importer = Module::declare(ctx.clone(), IMPORTER, source)?;
    let (importer, evaluated) = importer.eval()?;
    evaluated.result::<()>().transpose()?;
    importer.get("exports")
}

/// Resolves the imports of the simulated Node, and refuses those of a program.
pub struct OwnImportsOnly(pub Rc<RefCell<Recorder>>);

impl Resolver for OwnImportsOnly {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        base: &str,
        path: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        if base != IMPORTER && bytecode(base).is_none() {
            // A program's static imports were rewritten, so this is a re-export or an `import()` inside `eval`.
            let refusal = Refusal::new(Cause::OtherModule, path, 0);
            self.0.borrow_mut().refuse(refusal);
            return Err(Error::new_resolving(base, path));
        }
        let file_name = path.rsplit('/').next().unwrap_or(path);
        Ok(file_name.trim_end_matches(".js").to_owned())
    }
}

/// Loads a module from `BYTECODE`.
pub struct Bytecode;

impl Loader for Bytecode {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js>> {
        let bytes = bytecode(name).ok_or_else(|| Error::new_loading(name))?;
        // SAFETY: `build.rs` wrote these bytes with the same QuickJS.
        unsafe { Module::load(ctx.clone(), bytes) }
    }
}

//! Compiles the simulated Node to QuickJS bytecode, so that starting the engine parses nothing.

use std::{env, fmt::Write, fs, path::PathBuf};

use rquickjs::{
    CatchResultExt, Context, Ctx, Module, Runtime, WriteOptions,
    loader::{ImportAttributes, Loader, Resolver},
};

const SOURCES: &str = "src/engine/node";

/// Compiling a module loads its imports, but the bytecode keeps only their names.
struct EmptyImports;

impl Resolver for EmptyImports {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        _: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        Ok(name.to_owned())
    }
}

impl Loader for EmptyImports {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        Module::declare(ctx.clone(), name, "")
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for embedded in [
        SOURCES,
        "migrations",
        "templates",
        "static",
        "locales",
        "exercises",
    ] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let runtime = Runtime::new()?;
    runtime.set_loader(EmptyImports, EmptyImports);
    let context = Context::full(&runtime)?;

    let mut table = String::new();
    for entry in walkdir::WalkDir::new(SOURCES).sort_by_file_name() {
        let entry = entry?;
        let Some(name) = entry
            .file_name()
            .to_str()
            .and_then(|file| file.strip_suffix(".js"))
        else {
            continue;
        };
        let source = fs::read(entry.path())?;
        let options = WriteOptions {
            strip_source: true,
            strip_debug: true,
            ..WriteOptions::default()
        };
        let bytecode = context.with(|ctx| {
            let compiled =
                Module::declare(ctx.clone(), name, source).and_then(|module| module.write(options));
            compiled.catch(&ctx).map_err(|error| error.to_string())
        })?;
        let path = out.join(format!("{name}.bytecode"));
        fs::write(&path, bytecode)?;
        writeln!(table, "({name:?}, include_bytes!({path:?})),")?;
    }
    Ok(fs::write(
        out.join("node_modules.rs"),
        format!("&[{table}]"),
    )?)
}

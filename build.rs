//! Compiles the simulated Node to QuickJS bytecode, so that starting the engine parses nothing.

use std::{env, fmt::Write, fs, path::PathBuf};

use rquickjs::{
    CatchResultExt, Context, Ctx, Module, Runtime, WriteOptions,
    loader::{ImportAttributes, Loader, Resolver},
};

const SOURCES: &str = "src/engine/node";
/// The other folders that the binary embeds.
const EMBEDDED: [&str; 5] = ["migrations", "templates", "static", "locales", "exercises"];

/// A loader that gives an empty module for every import. Compiling a module loads its imports, but
/// the bytecode keeps only their names.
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

fn compile(context: &Context, name: &str, source: Vec<u8>) -> Result<Vec<u8>, String> {
    let options = WriteOptions {
        strip_source: true,
        strip_debug: true,
        ..WriteOptions::default()
    };
    context.with(|ctx| {
        let module = Module::declare(ctx.clone(), name, source);
        let bytecode = module.and_then(|module| module.write(options));
        bytecode.catch(&ctx).map_err(|error| error.to_string())
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={SOURCES}");
    for folder in EMBEDDED {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let runtime = Runtime::new()?;
    runtime.set_loader(EmptyImports, EmptyImports);
    let context = Context::full(&runtime)?;

    let mut table = String::new();
    for entry in walkdir::WalkDir::new(SOURCES).sort_by_file_name() {
        let entry = entry?;
        let file_name = entry.file_name().to_string_lossy();
        let Some(name) = file_name.strip_suffix(".js") else {
            continue;
        };
        let bytecode = compile(&context, name, fs::read(entry.path())?)?;
        let path = out.join(format!("{name}.bytecode"));
        fs::write(&path, bytecode)?;
        writeln!(table, "({name:?}, include_bytes!({path:?})),")?;
    }
    // `script/modules.rs` includes this.
    fs::write(out.join("node_modules.rs"), format!("&[{table}]"))?;
    Ok(())
}

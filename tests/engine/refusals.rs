//! What the engine does not model is refused, by name and line.

use loopquiz::{
    engine::{Cause, Program},
    i18n::Locale,
};

use crate::{list, refusal_of};

#[test]
fn what_is_not_modelled_is_refused_by_name_and_line() {
    for (source, cause, subject) in [
        ("alert('hi')", Cause::Dialog, "alert"),
        (
            "requestAnimationFrame(log)",
            Cause::Browser,
            "requestAnimationFrame",
        ),
        (
            "try { fetch('x') } catch {} finally { log('on') }",
            Cause::Network,
            "fetch",
        ),
        (
            "Promise.resolve().then(() => Math.random()).catch(() => {})",
            Cause::Random,
            "Math.random",
        ),
        (
            "require('dns').lookup('example.com', log)",
            Cause::Network,
            "dns.lookup('example.com')",
        ),
        ("require('stream')", Cause::Stream, "stream"),
        (
            "require('child_process')",
            Cause::OtherProcess,
            "child_process",
        ),
        (
            "new (require('worker_threads').Worker)('x')",
            Cause::OtherProcess,
            "worker_threads.Worker",
        ),
        ("require('express')", Cause::OtherModule, "express"),
        ("require('fs').watch('.')", Cause::Unsupported, "fs.watch"),
        (
            "import { watch } from 'node:fs'",
            Cause::Unsupported,
            "fs.watch",
        ),
        ("import('fs')", Cause::DynamicImport, "import()"),
        (
            "Array.prototype.map = () => []",
            Cause::Unsupported,
            "Array.prototype.map = …",
        ),
        (
            "[3, 2, 1, 4].sort((a, b) => (log(a, b), a - b))",
            Cause::Unsupported,
            "sort(comparator)",
        ),
        ("Array.fromAsync([])", Cause::Unsupported, "Array.fromAsync"),
        (
            "(async function* () { yield* [1] })().return()",
            Cause::Unsupported,
            "yield* with return()",
        ),
        (
            "log({ timer: setTimeout(log) })",
            Cause::Unprintable,
            "Timeout",
        ),
        (
            "try { JSON.parse('{') } catch (error) { log(error.message) }",
            Cause::ErrorWording,
            "SyntaxError",
        ),
        (
            "require('fs').readFileSync('/etc/hosts')",
            Cause::OutsideFile,
            "/etc/hosts",
        ),
        (
            "const s = Date.now(); setTimeout(() => log(Date.now() - s > 100 ? 'late' : 'on time'), 100)",
            Cause::Unpredictable,
            "",
        ),
        (
            "log(require('crypto').randomBytes(4).toString('hex'))",
            Cause::Unpredictable,
            "",
        ),
        (
            "let n = 0, done; setTimeout(() => (done = true), 50); \
                (function turn() { n++; done ? log(n) : setImmediate(turn) })()",
            Cause::MachineSpeed,
            "setImmediate",
        ),
    ] {
        let refusal = refusal_of(&format!("\n\n{source}"));
        assert_eq!(
            (refusal.cause, refusal.subject.as_str(), refusal.line),
            (cause, subject, Some(3)),
            "{source}"
        );
        for locale in [Locale::En, Locale::Ru, Locale::Uk] {
            let message = locale.refusal(&refusal).to_string();
            assert!(
                message.contains(subject) && message.contains('3'),
                "{message}"
            );
        }
    }
}

#[test]
fn a_syntax_error_gives_its_line() {
    for name in ["main.js", "main.mjs"] {
        let refusal = list(&Program::new(name, "let a;\n\nlet b = (;\nlet c;")).unwrap_err();
        assert_eq!((refusal.cause, refusal.line), (Cause::Syntax, Some(3)));
    }
}

#[test]
fn overlapping_file_operations_name_both_lines() {
    let refusal = refusal_of(
        "const fs = require('fs');\nfs.writeFile('a', 'x', () => {});\nfs.readFile('a', log)",
    );
    assert_eq!(
        (refusal.cause, refusal.line, refusal.other_line),
        (Cause::FileConflict, Some(3), Some(2))
    );
}

#[test]
fn a_process_that_stays_open_is_refused() {
    for source in [
        "require('net').createServer().listen(0)",
        "new MessageChannel().port1.on('message', log)",
    ] {
        assert_eq!(refusal_of(source).cause, Cause::NeverExits);
    }
}

#[test]
fn sizes_are_bounded() {
    let long_source = " ".repeat(Program::MAX_SOURCE_BYTES);
    assert_eq!(refusal_of(&long_source).cause, Cause::SourceSize);
    assert_eq!(refusal_of("log('x\\n'.repeat(30000))").cause, Cause::Output);
}

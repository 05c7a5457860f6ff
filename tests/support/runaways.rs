//! Programs that the engine has to stop.

/// Programs that would never finish, each with the start of what the command line says about it.
pub const RUNAWAYS: [(&str, &str); 13] = [
    ("while (true);", "The code ran for over two seconds"),
    (
        "while (true) try { console.log('again'); } catch {}",
        "The code ran for over two seconds",
    ),
    (
        "(function again() { process.nextTick(again); })();",
        "`process.nextTick` callbacks keep queueing",
    ),
    (
        "(function again() { Promise.resolve().then(again); })();",
        "Microtasks keep queueing",
    ),
    (
        "setInterval(() => console.log('again'), 1000);",
        "This `setInterval` is never cleared",
    ),
    (
        "(function again() { setImmediate(again); })();",
        "`setImmediate` callbacks keep scheduling",
    ),
    (
        "process.on('uncaughtException', () => {}); (function again() { setImmediate(again); throw 1; })();",
        "`setImmediate` callbacks keep scheduling",
    ),
    (
        "(function again() { again(); })();",
        "The recursion is too deep",
    ),
    (
        "const all = []; while (true) all.push(new Array(1000).fill(0));",
        "The program needs more than 64 MB",
    ),
    (
        "let text = 'a'; while (true) text += text;",
        "The program needs more than 64 MB",
    ),
    (
        "let power = 2n; while (true) power *= power;",
        "The program needs more than 64 MB",
    ),
    (
        "/^(a+)+$/.test('a'.repeat(50) + '!');",
        "A regular expression backtracked",
    ),
    (
        "Array.prototype.indexOf.call({ length: 2 ** 50 }, 1);",
        "The ",
    ),
];

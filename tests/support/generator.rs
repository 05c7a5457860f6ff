//! Seeded random programs for testing the engine. They use all that it models apart from heavy work,
//! to which the sampler gives no time. The order of the random draws decides each seed's program.

use std::collections::BTreeSet;

use fastrand::Rng;

/// Ways to run a callback later. All but the last are plain functions.
const SCHEDULERS: [&str; 5] = [
    "process.nextTick",
    "setImmediate",
    "queueMicrotask",
    "setTimeout",
    "Promise.resolve().then",
];

pub struct Generated {
    pub name: &'static str,
    pub source: String,
}

/// Writes a statement that uses one area of Node.
type Area = fn(&mut Writer) -> String;

/// A program that is being written.
struct Writer {
    random: Rng,
    /// Scheduling statements that may still be written.
    statements_left: u32,
    names_made: u32,
    /// The variable and the name of each module that is used.
    modules: BTreeSet<(&'static str, &'static str)>,
    /// Variables that hold a timer or an immediate, with the function that clears each.
    handles: Vec<(String, &'static str)>,
    spins: bool,
    throws: bool,
    /// The few areas that this program draws on, so that their features meet often.
    areas: Vec<Area>,
}

pub fn generate(seed: u64) -> Generated {
    let mut random = Rng::with_seed(seed);
    let is_module = random.u8(..5) == 0;
    let mut writer = Writer::new(random);
    let mut body = String::new();
    while writer.statements_left > 0 {
        body += &writer.statement();
        if is_module && writer.chance(20) {
            body += &format!("await {};\n{}", writer.awaited(), writer.log());
        }
    }
    let source = writer.preamble(is_module) + &body;
    if is_module {
        Generated {
            name: "main.mjs",
            source: source.replace("__filename", "import.meta.filename"),
        }
    } else {
        Generated {
            name: "main.js",
            source,
        }
    }
}

impl Writer {
    fn new(mut random: Rng) -> Self {
        let extras: [Area; 12] = [
            Self::timer,
            Self::control,
            Self::asynchronous,
            Self::asynchronous,
            Self::file,
            Self::file,
            Self::pool,
            Self::stream,
            Self::handle,
            Self::events,
            Self::failure,
            Self::spin,
        ];
        let mut areas: Vec<Area> = vec![Self::timer, Self::immediate, Self::microtask];
        for _ in 0..3 {
            areas.push(extras[random.usize(..extras.len())]);
        }
        Self {
            statements_left: random.u32(3..=8),
            random,
            names_made: 0,
            modules: BTreeSet::new(),
            handles: Vec::new(),
            spins: false,
            throws: false,
            areas,
        }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made)
    }

    fn import(&mut self, name: &'static str, module: &'static str) -> &'static str {
        self.modules.insert((name, module));
        name
    }

    /// What goes before the statements: imports, variables, helpers and listeners on `process`.
    fn preamble(&mut self, is_module: bool) -> String {
        let mut text = String::new();
        for (name, module) in &self.modules {
            text += &if is_module {
                format!("import {name} from 'node:{module}';\n")
            } else {
                format!("const {name} = require('{module}');\n")
            };
        }
        for (name, _) in &self.handles {
            text += &format!("let {name};\n");
        }
        if self.spins {
            text +=
                "function spin(ms) { const end = Date.now() + ms; while (Date.now() < end); }\n";
        }
        let likelihood = if self.throws { 60 } else { 3 };
        let events = [
            ("uncaughtException", likelihood),
            ("unhandledRejection", likelihood / 2),
            ("exit", 15),
            ("beforeExit", 8),
        ];
        for (event, percent) in events {
            if self.chance(percent) {
                text += &format!("process.on('{event}', () => console.log('{event}'));\n");
            }
        }
        text
    }

    fn log(&mut self) -> String {
        format!("console.log('{}');\n", self.name("L"))
    }

    fn statement(&mut self) -> String {
        if self.chance(12) {
            return self.log();
        }
        self.statements_left = self.statements_left.saturating_sub(1);
        let area = self.areas[self.random.usize(..self.areas.len())];
        area(self)
    }

    fn body(&mut self) -> String {
        let mut text = self.log();
        while self.statements_left > 0 && self.chance(40) {
            text += &self.statement();
        }
        text
    }

    fn callback(&mut self) -> String {
        format!("() => {{\n{}}}", self.body())
    }

    fn delay(&mut self) -> u32 {
        self.pick(&[0, 0, 0, 0, 1, 1, 2, 3, 5, 10, 20, 50, 100])
    }

    /// A statement that keeps the result of a call in a variable, for `control` to use.
    fn keep_handle(&mut self, call: String, clear: &'static str) -> String {
        let name = self.name("handle");
        let unref = if self.chance(8) { ".unref()" } else { "" };
        self.handles.push((name.clone(), clear));
        format!("{name} = {call}{unref};\n")
    }

    fn timer(&mut self) -> String {
        if self.chance(15) {
            let turns = self.name("turns");
            let log = self.log();
            let limit = self.pick(&[1, 2, 2, 3]);
            let delay = self.delay();
            let stop = format!("if (++{turns} === {limit}) clearInterval(this);");
            let interval = format!("setInterval(function () {{\n{stop}\n{log}}}, {delay});");
            return format!("let {turns} = 0;\n{interval}\n");
        }
        let call = format!("setTimeout({}, {})", self.callback(), self.delay());
        self.keep_handle(call, "clearTimeout")
    }

    fn immediate(&mut self) -> String {
        let call = format!("setImmediate({})", self.callback());
        self.keep_handle(call, "clearImmediate")
    }

    /// A statement that clears, refreshes or unreferences an earlier timer or immediate.
    fn control(&mut self) -> String {
        let Some((name, clear)) = self.random.choice(&self.handles).cloned() else {
            return self.timer();
        };
        match self.random.u8(..4) {
            0 if clear == "clearTimeout" => format!("{name}?.refresh();\n"),
            1 => format!("{name}?.{}();\n", self.pick(&["unref", "unref", "ref"])),
            _ => format!("{clear}({name});\n"),
        }
    }

    fn microtask(&mut self) -> String {
        let callback = self.callback();
        match self.random.u8(..7) {
            0..=2 => format!("process.nextTick({callback});\n"),
            3 => format!("queueMicrotask({callback});\n"),
            4 => format!("Promise.resolve().then({callback});\n"),
            _ => {
                let link = self.pick(&[
                    "then(() => Promise.resolve())",
                    "finally(() => {})",
                    "catch(() => {})",
                    "then(async () => {})",
                ]);
                let last = self.callback();
                format!("Promise.resolve().then({callback}).{link}.then({last});\n")
            }
        }
    }

    /// An expression to await.
    fn awaited(&mut self) -> String {
        match self.random.u8(..10) {
            0 => "null".to_owned(),
            1 => "(async () => Promise.resolve())()".to_owned(),
            2 => "{ then(resolve) { resolve(); } }".to_owned(),
            3 => format!(
                "new Promise((resolve) => {}(resolve))",
                self.pick(&["setImmediate", "process.nextTick", "setTimeout"])
            ),
            4 => format!(
                "{}.setTimeout({})",
                self.import("timers", "timers/promises"),
                self.delay()
            ),
            5 => format!(
                "{}.setImmediate()",
                self.import("timers", "timers/promises")
            ),
            6 => format!(
                "{}.promises.{}(__filename)",
                self.import("fs", "fs"),
                self.pick(&["readFile", "stat"])
            ),
            7 => format!(
                "{}.promisify(setTimeout)({})",
                self.import("util", "util"),
                self.delay()
            ),
            _ => format!(
                "Promise.{}([{}, Promise.resolve()])",
                self.pick(&["all", "race", "allSettled", "any"]),
                self.awaited()
            ),
        }
    }

    fn asynchronous(&mut self) -> String {
        let mut text = "(async () => {\n".to_owned();
        if self.chance(50) {
            text += &self.log();
        }
        for _ in 0..self.random.u8(1..=2) {
            text += &format!("await {};\n{}", self.awaited(), self.body());
        }
        text + "})();\n"
    }

    fn file(&mut self) -> String {
        let fs = self.import("fs", "fs");
        let callback = self.callback();
        match self.random.u8(..7) {
            0..=2 => format!("{fs}.readFile(__filename, {callback});\n"),
            3 => format!("{fs}.readFile('missing.txt', {callback});\n"),
            4 => format!(
                "{fs}.{}('{}.txt', 'x', {callback});\n",
                self.pick(&["writeFile", "appendFile"]),
                self.name("out")
            ),
            _ => format!(
                "{fs}.{}(__filename, {callback});\n",
                self.pick(&["stat", "access", "open"])
            ),
        }
    }

    fn pool(&mut self) -> String {
        let callback = self.callback();
        match self.random.u8(..3) {
            0 => format!(
                "{}.pbkdf2('a', 'b', 1, 8, 'sha256', {callback});\n",
                self.import("crypto", "crypto")
            ),
            1 => format!(
                "{}.randomBytes({}, {callback});\n",
                self.import("crypto", "crypto"),
                self.pick(&[0, 8, 8])
            ),
            _ => format!(
                "{}.lookup('localhost', {callback});\n",
                self.import("dns", "dns")
            ),
        }
    }

    fn stream(&mut self) -> String {
        let fs = self.import("fs", "fs");
        let stream = self.name("stream");
        let path = self.pick(&["__filename", "__filename", "__filename", "'missing.txt'"]);
        let on_error = format!("() => {{ {} }}", self.log().trim());
        let mut text =
            format!("const {stream} = {fs}.createReadStream({path}).on('error', {on_error});\n");
        for event in ["open", "data", "end", "close"] {
            if self.chance(55) {
                text += &format!("{stream}.on('{event}', () => {{\n");
                if self.chance(15) {
                    text += &format!("{stream}.destroy();\n");
                }
                text += &format!("{}}});\n", self.body());
            }
        }
        if self.chance(25) {
            text += &format!("{stream}.{}();\n", self.pick(&["close", "destroy"]));
        }
        text
    }

    fn handle(&mut self) -> String {
        if self.chance(25) {
            self.server()
        } else {
            self.channel()
        }
    }

    fn server(&mut self) -> String {
        let net = self.import("net", "net");
        let server = self.name("server");
        let host = self.pick(&["", "'127.0.0.1', "]);
        let on_close = self.callback();
        let on_listening = format!("() => {{\n{server}.close({on_close});\n{}}}", self.body());
        format!("const {server} = {net}.createServer().listen(0, {host}{on_listening});\n")
    }

    fn channel(&mut self) -> String {
        let channel = self.name("channel");
        let (sender, receiver) = self.pick(&[("port1", "port2"), ("port2", "port1")]);
        let mut text = format!("const {channel} = new MessageChannel();\n");
        let closer = self.pick(&[sender, receiver]);
        let watched = self.pick(&[sender, receiver]);
        text += &format!(
            "{channel}.{receiver}.on('message', () => {{\n{channel}.{closer}.close();\n{}}});\n",
            self.body()
        );
        if self.chance(60) {
            text += &format!("{channel}.{watched}.on('close', {});\n", self.callback());
        }
        text + &format!("{channel}.{sender}.postMessage(1);\n").repeat(self.pick(&[1, 1, 2]))
    }

    fn events(&mut self) -> String {
        let name = self.name("source");
        let later = self.pick(&SCHEDULERS[..4]);
        let callback = self.callback();
        let delay = self.delay();
        let lines = match self.random.u8(..3) {
            0 => {
                let events = self.import("events", "events");
                vec![
                    format!("const {name} = new {events}();"),
                    format!("{events}.once({name}, 'go').then({callback});"),
                    format!("{later}(() => {name}.emit('go'));"),
                ]
            }
            1 => vec![
                format!("const {name} = AbortSignal.timeout({delay});"),
                format!("{name}.addEventListener('abort', {callback});"),
            ],
            _ => {
                let timers = self.import("timers", "timers/promises");
                let wait = format!("{timers}.setTimeout({delay}, 0, {{ signal: {name}.signal }})");
                vec![
                    format!("const {name} = new AbortController();"),
                    format!("{wait}.then({callback}, {});", self.callback()),
                    format!("{later}(() => {name}.abort());"),
                ]
            }
        };
        lines.join("\n") + "\n"
    }

    fn failure(&mut self) -> String {
        self.throws = true;
        let later = self.pick(&SCHEDULERS);
        let ending = self.pick(&[
            "throw new Error('boom')",
            "throw new Error('boom')",
            "Promise.reject(1)",
            "process.exit(2)",
        ]);
        format!("{later}(() => {{\n{}{ending};\n}});\n", self.body())
    }

    fn spin(&mut self) -> String {
        self.spins = true;
        format!("spin({});\n", self.pick(&[2, 5, 15, 60]))
    }
}

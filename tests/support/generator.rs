//! Seeded random programs over all that the engine models, apart from heavy work, to which the
//! sampler gives no time.

use std::collections::BTreeSet;

use fastrand::Rng;

pub struct Generated {
    pub name: &'static str,
    pub source: String,
}

struct Writer {
    random: Rng,
    /// Scheduling statements that may still be written.
    fuel: u32,
    names: u32,
    modules: BTreeSet<(&'static str, &'static str)>,
    /// Variables that hold a timer or an immediate, with the function that clears each.
    handles: Vec<(String, &'static str)>,
    spins: bool,
    throws: bool,
    /// Each program draws on a few areas only, so that their features meet often.
    areas: Vec<fn(&mut Writer) -> String>,
}

pub fn generate(seed: u64) -> Generated {
    let mut random = Rng::with_seed(seed);
    let is_module = random.u8(..5) == 0;
    let mut areas: Vec<fn(&mut Writer) -> String> =
        vec![Writer::timer, Writer::immediate, Writer::microtask];
    let extras: [fn(&mut Writer) -> String; 12] = [
        Writer::timer,
        Writer::control,
        Writer::asynchronous,
        Writer::asynchronous,
        Writer::file,
        Writer::file,
        Writer::pool,
        Writer::stream,
        Writer::handle,
        Writer::events,
        Writer::failure,
        Writer::spin,
    ];
    areas.extend((0..3).map(|_| extras[random.usize(..extras.len())]));
    let fuel = random.u32(3..=8);
    let (modules, handles) = Default::default();
    let mut writer = Writer {
        random,
        fuel,
        names: 0,
        modules,
        handles,
        spins: false,
        throws: false,
        areas,
    };

    let mut body = String::new();
    while writer.fuel > 0 {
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
    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn import(&mut self, name: &'static str, module: &'static str) -> &'static str {
        self.modules.insert((name, module));
        name
    }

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
        let often = if self.throws { 60 } else { 3 };
        let events = [
            ("uncaughtException", often),
            ("unhandledRejection", often / 2),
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
        self.fuel = self.fuel.saturating_sub(1);
        let area = self.areas[self.random.usize(..self.areas.len())];
        area(self)
    }

    fn body(&mut self) -> String {
        let mut text = self.log();
        while self.fuel > 0 && self.chance(40) {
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

    fn kept(&mut self, call: String, clear: &'static str) -> String {
        let name = self.name("handle");
        let unref = if self.chance(8) { ".unref()" } else { "" };
        self.handles.push((name.clone(), clear));
        format!("{name} = {call}{unref};\n")
    }

    fn timer(&mut self) -> String {
        if self.chance(15) {
            let (turns, log, limit) = (self.name("turns"), self.log(), self.pick(&[1, 2, 2, 3]));
            let stop = format!("if (++{turns} === {limit}) clearInterval(this);");
            return format!(
                "let {turns} = 0;\nsetInterval(function () {{\n{stop}\n{log}}}, {});\n",
                self.delay()
            );
        }
        let call = format!("setTimeout({}, {})", self.callback(), self.delay());
        self.kept(call, "clearTimeout")
    }

    fn immediate(&mut self) -> String {
        let call = format!("setImmediate({})", self.callback());
        self.kept(call, "clearImmediate")
    }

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
                format!(
                    "Promise.resolve().then({callback}).{link}.then({});\n",
                    self.callback()
                )
            }
        }
    }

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
        let mut text = format!(
            "(async () => {{\n{}",
            if self.chance(50) {
                self.log()
            } else {
                String::new()
            }
        );
        for _ in 0..self.random.u8(1..=2) {
            text += &format!("await {};\n{}", self.awaited(), self.body());
        }
        text + "})();\n"
    }

    fn file(&mut self) -> String {
        let (fs, callback) = (self.import("fs", "fs"), self.callback());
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
        let (fs, stream) = (self.import("fs", "fs"), self.name("stream"));
        let path = self.pick(&["__filename", "__filename", "__filename", "'missing.txt'"]);
        let mut text = format!(
            "const {stream} = {fs}.createReadStream({path}).on('error', () => {{ {} }});\n",
            self.log().trim()
        );
        for event in ["open", "data", "end", "close"] {
            if self.chance(55) {
                let destroy = if self.chance(15) {
                    format!("{stream}.destroy();\n")
                } else {
                    String::new()
                };
                text += &format!(
                    "{stream}.on('{event}', () => {{\n{destroy}{}}});\n",
                    self.body()
                );
            }
        }
        if self.chance(25) {
            format!("{text}{stream}.{}();\n", self.pick(&["close", "destroy"]))
        } else {
            text
        }
    }

    fn handle(&mut self) -> String {
        if self.chance(25) {
            let (net, server) = (self.import("net", "net"), self.name("server"));
            let (host, close) = (self.pick(&["", "'127.0.0.1', "]), self.callback());
            return format!(
                "const {server} = {net}.createServer().listen(0, {host}() => {{\n{server}.close({close});\n{}}});\n",
                self.body()
            );
        }
        let channel = self.name("channel");
        let (sender, receiver) = self.pick(&[("port1", "port2"), ("port2", "port1")]);
        let mut text = format!("const {channel} = new MessageChannel();\n");
        let (closer, watched) = (
            self.pick(&[sender, receiver]),
            self.pick(&[sender, receiver]),
        );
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
        let (name, later) = (
            self.name("source"),
            self.pick(&[
                "process.nextTick",
                "setImmediate",
                "queueMicrotask",
                "setTimeout",
            ]),
        );
        let (callback, delay) = (self.callback(), self.delay());
        match self.random.u8(..3) {
            0 => {
                let events = self.import("events", "events");
                format!(
                    "const {name} = new {events}();\n{events}.once({name}, 'go').then({callback});\n{later}(() => {name}.emit('go'));\n"
                )
            }
            1 => {
                format!(
                    "const {name} = AbortSignal.timeout({delay});\n{name}.addEventListener('abort', {callback});\n"
                )
            }
            _ => {
                let wait = format!(
                    "{}.setTimeout({delay}, 0, {{ signal: {name}.signal }})",
                    self.import("timers", "timers/promises")
                );
                format!(
                    "const {name} = new AbortController();\n{wait}.then({callback}, {});\n{later}(() => {name}.abort());\n",
                    self.callback()
                )
            }
        }
    }

    fn failure(&mut self) -> String {
        self.throws = true;
        let later = self.pick(&[
            "process.nextTick",
            "setImmediate",
            "queueMicrotask",
            "setTimeout",
            "Promise.resolve().then",
        ]);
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

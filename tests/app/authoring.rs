//! Writing, revising and moving exercises and lessons in the browser.

use loopquiz::course::files::{self, archive};

use crate::{
    school::{
        CHAIN, CLASS, RACE, RIGHT, School, WRONG, answer, draft, last_part, publish, send_draft,
    },
    server::{Browser, Server},
};

const CLOSE_TIMERS: &str =
    "setTimeout(() => console.log('a'), 5);\nsetTimeout(() => console.log('b'), 0);";

fn edit(author: &mut Browser, subject: &str, id: &str) -> String {
    author
        .submit(&format!("/teach/{subject}s/{id}/edit"), &[])
        .expect(200)
        .path
}

#[test]
fn every_bundled_item_goes_through_its_editor_unchanged() {
    let server = Server::start();
    let course = crate::bundled();
    let mut admin = server.admin();
    let items = course
        .lessons
        .iter()
        .map(|lesson| ("lesson", lesson.id.to_string()))
        .chain(
            course
                .exercises
                .iter()
                .map(|exercise| ("exercise", exercise.id.to_string())),
        );
    for (subject, id) in items {
        let page = admin
            .submit(&format!("/teach/{subject}s/{id}/edit"), &[])
            .expect(200)
            .without("notice wrong");
        admin.send(&page.form("[value=publish]")).expect(200);
    }
    let changed = "SELECT exercise_id FROM current_revisions WHERE bundled != fingerprint \
                UNION SELECT id FROM lessons WHERE bundled != fingerprint";
    assert_eq!(
        (server.sql(changed), server.sql("SELECT id FROM drafts")),
        (vec![], vec![])
    );
}

#[test]
fn a_bare_program_becomes_any_kind_with_no_key_typed() {
    let mut school = School::open();
    let fixable =
        "/*<*/setTimeout/*>*/(() => console.log('a'));\nsetImmediate(() => console.log('b'));";
    let mut guest = school.server.browser("ru");
    for (source, fields, right) in [
        (RACE, &[][..], &[("line", "b"), ("line", "a")][..]),
        (RACE, &[("kind", "type")], &[("text", "a\nb")]),
        (RACE, &[("kind", "race")], &[("choice", "race")]),
        (
            CHAIN,
            &[("kind", "race"), ("pair_first", "d"), ("pair_second", "c")],
            &[("choice", "second")],
        ),
        (
            "console.log(1)",
            &[("kind", "queues")],
            &[("choice", "sync")],
        ),
        (
            "console.log(1); setTimeout(console.log, 300, 2)",
            &[("kind", "timing")],
            &[("time", "300")],
        ),
        (
            fixable,
            &[
                ("kind", "fix"),
                ("slot", "process.nextTick"),
                ("target", "a\r\nb"),
            ],
            &[("choice", "1")],
        ),
        (
            "process.nextTick(console.log, 1); queueMicrotask(() => console.log(2))",
            &[("is_module", "true")],
            &[("line", "2"), ("line", "1")],
        ),
    ] {
        let id = publish(&mut school.owner, source, fields);
        guest
            .submit(&format!("/exercises/{id}"), right)
            .showing(RIGHT)
            .showing(&format!("Задача {id}"));
    }
    let id = publish(
        &mut school.owner,
        CHAIN,
        &[("kind", "select"), ("prompt_uk", "Лише *українською*")],
    );
    guest
        .open(&format!("/exercises/{id}"))
        .showing("Вариант 5")
        .showing("только на украинском")
        .showing("<em>українською</em>");
}

#[test]
fn the_preview_shows_orders_concepts_and_what_stands_in_the_way() {
    let mut school = School::open();
    let owner = &mut school.owner;
    let path = draft(owner, RACE);
    owner
        .open(&path)
        .showing("Перегони: 2 порядки")
        .showing("class=\"race\"")
        .showing("setTimeout і setImmediate")
        .showing("class=\"pool\"");
    let refused = "console.log(1);\nfetch('x')";
    send_draft(owner, &path, &[("source", refused), ("action", "publish")])
        .expect(422)
        .showing("data-faulty=\"2\"")
        .showing("<code>fetch</code>")
        .showing("console.log(1);");

    let reading = "require('fs').readFile('data.txt', 'utf8', (error, text) => console.log(error ? 'none' : text))";
    send_draft(owner, &path, &[("source", reading)])
        .showing("value=\"add-file:data.txt\"")
        .showing("<samp>none");
    send_draft(
        owner,
        &path,
        &[("source", reading), ("action", "add-file:data.txt")],
    )
    .showing("value=\"data.txt\" autocomplete")
    .without("value=\"add-file:");
    send_draft(
        owner,
        &path,
        &[
            ("source", reading),
            ("file_name", "data.txt"),
            ("file_text", "hello"),
        ],
    )
    .showing("<samp>hello");
    send_draft(
        owner,
        &path,
        &[("source", "alert(1)"), ("action", "repair:alert")],
    )
    .showing("<samp>1");
}

#[test]
fn an_unstable_program_is_stabilized_in_one_click_or_kept_from_the_kinds_that_it_would_spoil() {
    let mut school = School::open();
    let path = draft(&mut school.owner, CLOSE_TIMERS);
    for kind in ["race", "select"] {
        send_draft(
            &mut school.owner,
            &path,
            &[
                ("source", CLOSE_TIMERS),
                ("kind", kind),
                ("action", "publish"),
            ],
        )
        .expect(422);
    }
    send_draft(
        &mut school.owner,
        &path,
        &[("source", CLOSE_TIMERS), ("kind", "race")],
    )
    .showing("Рядок 1: 5 мс → 100 мс");
    let stabilized = send_draft(
        &mut school.owner,
        &path,
        &[
            ("source", CLOSE_TIMERS),
            ("kind", "race"),
            ("action", "stabilize:0"),
        ],
    )
    .without("value=\"stabilize:");
    let source = stabilized.form("#editor").values("source").concat();
    assert_eq!(source.replace('\r', ""), CLOSE_TIMERS.replace('5', "100"));
    send_draft(
        &mut school.owner,
        &path,
        &[("source", &source), ("kind", "race"), ("action", "publish")],
    )
    .expect(200);
    // Any valid order is accepted in this kind, so a rare one does no harm.
    publish(&mut school.owner, CLOSE_TIMERS, &[]);
}

#[test]
fn dropped_files_become_drafts() {
    let mut school = School::open();
    let in_1251 = encoding_rs::WINDOWS_1251
        .encode("console.log('Привіт, світе');\r\n")
        .0;
    let home = school
        .owner
        .upload(
            "/teach/exercises",
            &[
                ("files", "перша.js", &in_1251),
                ("files", "second.MJS", b"console.log(2)"),
            ],
        )
        .showing("перша");
    assert_eq!(home.all_after("href=\"/teach/drafts/").len(), 2);
    school
        .owner
        .open("/teach/drafts/1")
        .showing("<samp>Привіт, світе");
    school
        .owner
        .open("/teach/drafts/2")
        .showing("name=\"is_module\" value=\"true\" checked");
    let refused = school.owner.upload(
        "/teach/exercises",
        &[
            ("from", "", b"/teach"),
            ("source", "", b"typed()"),
            ("files", "a.js", b"1"),
            ("files", "notes.docx", b"PK"),
        ],
    );
    assert_eq!(
        refused
            .expect(422)
            .showing("notes.docx")
            .showing("typed()")
            .all_after("href=\"/teach/drafts/")
            .len(),
        2
    );
}

#[test]
fn neither_two_people_nor_two_windows_overwrite_each_other_unawares() {
    let mut school = School::open();
    let id = publish(&mut school.owner, RACE, &[]);
    let mine = edit(&mut school.owner, "exercise", &id);
    let theirs = edit(&mut school.admin, "exercise", &id);
    send_draft(
        &mut school.admin,
        &theirs,
        &[
            ("source", RACE),
            ("title_uk", "Від адміна"),
            ("action", "publish"),
        ],
    )
    .expect(200);
    let own = [("source", RACE), ("title_uk", "Моя назва")];
    let conflict = send_draft(
        &mut school.owner,
        &mine,
        &[own[0], own[1], ("action", "publish")],
    )
    .expect(409)
    .showing("Моя назва");
    school
        .owner
        .open(&format!("/exercises/{id}"))
        .showing("Від адміна");

    school
        .owner
        .submit(
            &mine,
            &[own[0], ("title_uk", "З іншого вікна"), ("version", "0")],
        )
        .expect(409)
        .showing("З іншого вікна")
        .showing("value=\"overwrite\"");
    school.owner.open(&mine).showing("Моя назва");
    send_draft(
        &mut school.owner,
        &mine,
        &[
            own[0],
            own[1],
            ("action", &conflict.values("[value^=publish-over]")[0]),
        ],
    )
    .expect(200);
    school
        .owner
        .open(&format!("/exercises/{id}"))
        .showing("Моя назва");
}

#[test]
fn old_attempts_keep_their_revision_until_a_regrade_that_shows_a_dry_run_first() {
    let mut school = School::open();
    let id = publish(&mut school.owner, CHAIN, &[]);
    let mut first = school.learner("Андрій", "first");
    let mut second = school.learner("Богдан", "second");
    let set = school.assign(&[("exercise", &id)]);
    let attempt = answer(&mut first, &set.questions[0], "abcde", &[])
        .showing(RIGHT)
        .path;
    answer(&mut second, &set.questions[0], "abdce", &[]).showing(WRONG);
    let path = edit(&mut school.owner, "exercise", &id);
    send_draft(
        &mut school.owner,
        &path,
        &[
            ("source", CHAIN),
            ("is_module", "true"),
            ("action", "publish"),
        ],
    )
    .showing("попередніми версіями вправи: 2");
    first.open(&attempt).showing(RIGHT).without("ES-модуль");

    let regrade = format!("/teach/exercises/{id}/regrade");
    let dry_run = school
        .owner
        .open(&regrade)
        .showing("100% → 60%")
        .showing("60% → 100%");
    assert_eq!(school.marks(&set), ["Андрій;1;1", "Богдан;0;0"]);
    school
        .owner
        .submit(
            &regrade,
            &[(
                "revision",
                dry_run.value_after("name=\"revision\" value=\""),
            )],
        )
        .expect(200)
        .without("попередніми версіями");
    assert_eq!(school.marks(&set), ["Андрій;0;0", "Богдан;1;1"]);
    first.open(&attempt).showing(WRONG).showing("ES-модуль");

    let path = edit(&mut school.owner, "exercise", &id);
    send_draft(
        &mut school.owner,
        &path,
        &[("source", CHAIN), ("kind", "race"), ("action", "publish")],
    )
    .expect(200);
    school
        .owner
        .open(&regrade)
        .showing("стало іншим</dt><dd>2")
        .showing("нову версію</dt><dd>1");
    school
        .owner
        .submit(
            &format!("/teach/exercises/{id}/archive"),
            &[("archived", "true")],
        )
        .expect(200);
    let path = edit(&mut school.owner, "exercise", &id);
    send_draft(
        &mut school.owner,
        &path,
        &[("source", RACE), ("action", "publish")],
    )
    .expect(200);
    school
        .server
        .browser("uk")
        .open(&format!("/exercises/{id}"))
        .expect(404);
    first.open(&attempt).expect(200);
}

#[test]
fn a_lesson_is_written_in_one_language_with_an_example() {
    let mut school = School::open();
    let path = school.owner.submit("/teach/lessons", &[]).path;
    let text = (
        "text_ru",
        "# Мой урок\r\n\r\nВступление.\r\n\r\n![](examples/race.js)",
    );
    send_draft(&mut school.owner, &path, &[text, ("action", "publish")])
        .expect(422)
        .showing("<code>race.js</code>");
    let example = |source| {
        [
            text,
            ("example_name", "race.js"),
            ("example_source", source),
            ("action", "publish"),
        ]
    };
    send_draft(&mut school.owner, &path, &example("\nfetch()"))
        .expect(422)
        .showing("<code>race.js</code>: Рядок 2");
    let lesson = last_part(&send_draft(&mut school.owner, &path, &example(RACE)).expect(200));
    let exercise = publish(&mut school.owner, CHAIN, &[("lesson", &lesson)]);
    let mut guest = school.server.browser("uk");
    guest
        .open(&format!("/lessons/{lesson}"))
        .showing("лише російською")
        .showing("Порядок 2")
        .showing(&exercise);

    school
        .owner
        .submit(&format!("/teach/lessons/{lesson}/up"), &[]);
    assert_eq!(
        school.server.get("/api/v1/lessons", "").json()[11]["id"],
        lesson
    );
    school.owner.submit(
        &format!("/teach/lessons/{lesson}/archive"),
        &[("archived", "true")],
    );
    guest.open("/").without("Мой урок").showing(&exercise);
}

#[test]
fn search_copes_with_case_letters_apostrophes_and_code() {
    let mut school = School::open();
    let id = publish(
        &mut school.owner,
        CHAIN,
        &[
            ("title_ru", "Зелёные таймеры"),
            ("title_uk", "З’єднання з пам'яттю"),
        ],
    );
    let race = publish(&mut school.owner, RACE, &[("kind", "race")]);
    let mut found = |query: &[(&str, &str)]| {
        let query = serde_html_form::to_string([query, &[("shelf", "mine")]].concat()).unwrap();
        school
            .owner
            .open(&format!("/teach/bank?{query}"))
            .expect(200)
            .all_after("href=\"/teach/exercises/")
    };
    for typed in [
        "ЗЕЛЕНЫЕ",
        "зелёные таймер",
        "таймерами",
        "з'єднання",
        "Зʼєднання памяттю",
        "process.nextTick",
        "PROCESS.NEXTTICK()",
    ] {
        assert_eq!(found(&[("q", typed)]), [id.as_str()], "{typed}");
    }
    assert_eq!(found(&[("q", "\"%_ OR *")]), [""; 0]);
    for filter in [
        ("kind", "race"),
        ("race", "true"),
        ("concept", "timeout-vs-immediate"),
    ] {
        assert_eq!(found(&[filter]), [race.as_str()], "{filter:?}");
    }
    assert_eq!(
        found(&[("race", "false"), ("kind", ""), ("concept", "")]),
        [id.as_str()]
    );
    school
        .server
        .browser("uk")
        .open("/search?q=unref")
        .showing("/lessons/intervals#unref");
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    archive::pack(
        &files
            .iter()
            .map(|(name, bytes)| (name.to_string(), bytes.to_vec()))
            .collect(),
    )
    .unwrap()
}

#[test]
fn an_exported_zip_imports_into_an_empty_site_as_the_same_course() {
    let mut school = School::open();
    let private = publish(
        &mut school.owner,
        CHAIN,
        &[
            ("private", "true"),
            ("decoys", "z"),
            ("file_name", "a.txt"),
            ("file_text", "x"),
        ],
    );
    publish(
        &mut school.owner,
        RACE,
        &[
            ("lesson", "timers"),
            ("wording_ru", "a"),
            ("wording_uk", "я"),
        ],
    );
    let zip = school.owner.open("/teach/files/course.zip").bytes;
    let other = Server::start();
    let mut admin = other.admin();
    admin
        .upload("/teach/files", &[("file", "course.zip", &zip)])
        .showing("Додано: 2, оновлено: 0");
    admin
        .upload("/teach/files", &[("file", "course.zip", &zip)])
        .showing("Додано: 0, оновлено: 0");
    let [sent, got] = [zip, admin.open("/teach/files/course.zip").bytes]
        .map(|zip| files::read(&archive::unpack(&zip).unwrap()).course);
    assert!(
        sent == got
            && sent
                .exercises
                .iter()
                .any(|exercise| *exercise.id == private && exercise.private)
    );
}

#[test]
fn a_zip_is_read_as_people_make_it_and_a_bad_one_changes_nothing() {
    let mut school = School::open();
    let (lesson, _, _) = encoding_rs::WINDOWS_1251
        .encode("# Мій урок про таймери\r\n\r\nЦей текст збережено в старому Блокноті.");
    let good: [(&str, &[u8]); 6] = [
        ("Мій курс/course.toml", b"\xef\xbb\xbfformat = 1\r\n"),
        ("Мій курс/1-mine/uk.md", &lesson),
        (
            "Мій курс\\1-mine\\1-one.js",
            b"\xef\xbb\xbfconsole.log(1)\r\n",
        ),
        ("Мій курс/1-mine/1-one.toml", b""),
        ("Мій курс/1-mine/Thumbs.db", b"\0"),
        ("__MACOSX/Мій курс/._course.toml", b"\0"),
    ];
    let bad: [(&str, &[u8]); 6] = [
        ("Мій курс/1-mine/2-two.js", b"\n\nalert(1)"),
        ("Мій курс/1-mine/2-two.toml", b""),
        ("Мій курс/1-mine/3-three.js", b"console.log(3)"),
        (
            "Мій курс/1-mine/3-three.toml",
            b"kind = 'order'\ndecoys = ['3']",
        ),
        ("Мій курс/top-level-pair.js", b"console.log(4)"),
        ("Мій курс/top-level-pair.toml", b""),
    ];
    let mut import = |zip: &[u8]| {
        school
            .owner
            .upload("/teach/files", &[("file", "a.zip", zip)])
    };
    import(&zipped(&[good, bad].concat()))
        .expect(422)
        .showing("2-two.js:3")
        .showing("3-three.toml:2")
        .showing("лише автор");
    import(b"not a zip").expect(422).showing("не ZIP");
    import(&zipped(&[("course.toml", &vec![b' '; 33 << 20])]))
        .expect(422)
        .showing("32 МБ");
    import(&zipped(&good)).showing("Додано: 2");
    school
        .owner
        .open("/lessons/mine")
        .showing("Мій урок про таймери");
}

#[test]
fn markup_and_formulas_stay_text_in_pages_and_exports() {
    const MARKUP: &str = "<img src=x>";
    let mut school = School::open();
    let formula = format!("=1+1{MARKUP}");
    let lesson = school.owner.submit("/teach/lessons", &[]).path;
    let text =
        format!("# A {MARKUP}\n\n{MARKUP} [link](javascript:alert(1))\n\n## {MARKUP} {{#a}}");
    let previewed = send_draft(&mut school.owner, &lesson, &[("text_uk", &text)]);
    let lesson = last_part(&send_draft(
        &mut school.owner,
        &lesson,
        &[("text_uk", &text), ("action", "publish")],
    ));
    let source = format!("console.log('{formula}'); console.log('</textarea>{MARKUP}')");
    let texts = [
        ("title_uk", formula.as_str()),
        ("prompt_uk", MARKUP),
        ("explanation_uk", MARKUP),
        ("lesson", &lesson),
    ];
    let id = publish(&mut school.owner, &source, &texts);
    school.owner.edit(
        &format!("{CLASS}/settings"),
        &[
            ("name", &format!("\"{formula}\r\nX: y")),
            ("time_zone", "UTC"),
            ("joinable", "true"),
        ],
    );
    let mut learner = school.learner(&formula, "-2+3");
    let set = school.assign(&[("exercise", &id), ("title", &formula)]);
    let room = school
        .owner
        .submit(&format!("/teach/exercises/{id}/present"), &[])
        .path;
    learner
        .submit(&room.replace("/teach/rooms", "/r"), &[("line", &formula)])
        .expect(200);
    let mut pages = vec![
        learner.open(&set.questions[0]),
        school.owner.submit(&room, &[("stage", "answer")]),
    ];
    for _ in 0..3 {
        pages.push(learner.submit(&set.questions[0], &[("line", MARKUP)]));
    }
    pages.extend(
        [
            "/",
            "/progress",
            "/account",
            "/search?q=img",
            &set.for_learner(),
            &format!("/lessons/{lesson}"),
        ]
        .map(|path| learner.open(path)),
    );
    let class = [
        "",
        "/members",
        "/members/1",
        "/gradebook",
        "/insight",
        "/settings",
    ]
    .map(|rest| format!("{CLASS}{rest}"));
    let assignment = ["", "/edit", "/members/1", "/preview/1"].map(|rest| set.for_owner(rest));
    let others = [
        "/teach".to_owned(),
        "/teach/bank?q=img".to_owned(),
        format!("/teach/exercises/{id}"),
        edit(&mut school.owner, "exercise", &id),
    ];
    pages.extend(
        class
            .iter()
            .chain(&assignment)
            .chain(&others)
            .map(|path| school.owner.open(path)),
    );
    pages.push(school.owner.upload(
        &format!("{CLASS}/roster"),
        &[("text", "", format!("ПІБ\n{MARKUP}").as_bytes())],
    ));
    for page in pages.into_iter().chain([previewed]) {
        page.expect(200)
            .showing("&lt;img src=x&gt;")
            .without(MARKUP)
            .without("href=\"javascript:");
    }

    let csv = school.owner.open(&format!("{CLASS}/gradebook.csv"));
    assert_eq!(
        csv.text,
        format!(
            "\u{feff}Прізвище та ім’я;Логін;'{formula} / 1;Разом / 1\r\n'{formula};'-2+3;0;0\r\n"
        )
    );
    assert!(
        csv.header("Content-Disposition")
            .starts_with("attachment; filename=\"__1_1_img src_x_ X_ y.csv\"")
    );
    use calamine::{Data, Reader};
    let mut workbook = calamine::Xlsx::new(std::io::Cursor::new(
        school.owner.open(&format!("{CLASS}/gradebook.xlsx")).bytes,
    ))
    .unwrap();
    assert_eq!(workbook.sheet_names().len(), 2);
    for sheet in workbook.sheet_names() {
        assert!(workbook.worksheet_formula(&sheet).unwrap().is_empty());
        assert_eq!(
            workbook
                .worksheet_range(&sheet)
                .unwrap()
                .rows()
                .nth(1)
                .unwrap()[..3],
            [
                Data::String(formula.clone()),
                Data::String("-2+3".to_owned()),
                Data::Float(0.0)
            ]
        );
    }
}

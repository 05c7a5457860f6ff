//! Rosters, the lecture room, and what a class's pages tell.

use crate::{
    school::{CHAIN, CLASS, RACE, School, answer, publish, shared_path},
    server::{Browser, PASSWORD, Reply},
};

fn preview(owner: &mut Browser, bytes: &[u8]) -> Reply {
    owner.upload(&format!("{CLASS}/roster"), &[("file", "list.csv", bytes)])
}

/// `name=login` for each row.
fn listed(preview: &Reply) -> Vec<String> {
    let names = preview.texts("#enrol .tick");
    let details = preview.texts("#enrol .muted");
    let logins = details
        .iter()
        .map(|detail| detail.split(" · ").next().unwrap());
    names
        .iter()
        .zip(logins)
        .map(|(name, login)| format!("{name}={login}"))
        .collect()
}

fn enrol(owner: &mut Browser, preview: &Reply) -> Reply {
    owner.send(&preview.form("#enrol")).expect(200)
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let mut school = School::open();
    let expected = ["Ґудзь Мар’яна=gudz", "Соловйов Єгор=yehor"];
    let clean = "Прізвище,Ім’я,Логін\nҐудзь,Мар’яна,gudz\nСоловйов,Єгор,yehor\n";
    let excel = clean.replace(',', ";").replace('\n', "\r\n");
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet();
    let sheet = workbook
        .add_worksheet()
        .write(0, 0, "Список групи")
        .unwrap()
        .write(1_000_000, 16_000, "x")
        .unwrap();
    (3..)
        .zip(clean.lines())
        .for_each(|(row, line)| drop(sheet.write_row(row, 2, line.split(','))));
    let files: [Vec<u8>; 14] = [
        clean.into(),
        format!("\u{feff}{excel}").into(),
        encoding_rs::WINDOWS_1251.encode(&excel).0.into(),
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!(
            "sep=;\r\nСписок групи, 2 курс, осінь;;\r\n;;\r\n{}\r\n;;\r\nРазом: 2;;\r\n",
            excel.replace("\r\n", "\r\n\r\n")
        )
        .into(),
        clean.replace('\n', "\r").into(),
        format!("```\n{clean}---\n```").into(),
        clean.replace('й', "и\u{306}").into(),
        format!("{clean}Прізвище,Ім’я,Логін\n").into(),
        "username,firstname,lastname,email\ngudz,Мар’яна,Ґудзь,a@example.org\nyehor,Єгор,Соловйов,b@example.org".into(),
        "№ п/п;ФИО студента;ЛОГИН\n1;\"Ґудзь\u{a0} Мар’яна \";gudz\n2;Соловйов Єгор; yehor".into(),
        "Имя пользователя;Имя;Фамилия;Группа\ngudz;Мар’яна;Ґудзь;А\nyehor;Єгор;Соловйов;А".into(),
        "\"Прізвище, ім'я, по батькові\",Логін\nҐудзь Мар’яна,gudz\nСоловйов Єгор,yehor".into(),
        workbook.save_to_buffer().unwrap(),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(
            listed(&preview(&mut school.owner, file).expect(200)),
            expected,
            "file {index}"
        );
    }
    for pasted in [
        "Ґудзь Мар’яна\nСоловйов Єгор",
        "1\tҐудзь\tМар’яна\t01.02.2009\r\n2\tСоловйов\tЄгор\t03.04.2009",
        "1. Ґудзь, Мар’яна\n2) Соловйов, Єгор",
    ] {
        let page = school.owner.upload(
            &format!("{CLASS}/roster"),
            &[("text", "", pasted.as_bytes())],
        );
        assert_eq!(
            listed(&page),
            ["Ґудзь Мар’яна=Ґудзь Мар’яна", "Соловйов Єгор=Соловйов Єгор"],
            "{pasted}"
        );
    }
    preview(
        &mut school.owner,
        "ПІБ\n\nҐудзь Мар’яна\nСоловйов ?гор".as_bytes(),
    )
    .expect(422)
    .showing("Рядок 4");
    preview(&mut school.owner, b"\xd0\xcf\x11\xe0\0\0\0")
        .expect(422)
        .showing("XLS");
    preview(&mut school.owner, "ПІБ\n".as_bytes()).expect(422);
    preview(&mut school.owner, "Учень\tОдин\n".repeat(5_001).as_bytes())
        .expect(422)
        .showing("5000");
    preview(&mut school.owner, &vec![b'a'; 9 << 20])
        .expect(413)
        .showing("8 МБ");
}

#[test]
fn a_roster_makes_accounts_once_and_takes_over_nobodys() {
    let mut school = School::open();
    school.server.account("stranger");
    let list =
        "ПІБ;Логін\nКоваль Олег;\nКоваль Олег;\nЧужий Логін;stranger\nЧужий Адмін;admin".as_bytes();
    let planned = preview(&mut school.owner, list);
    assert_eq!(
        listed(&planned),
        [
            "Коваль Олег=Коваль Олег",
            "Коваль Олег=Коваль Олег2",
            "Чужий Логін=stranger2",
            "Чужий Адмін=admin2"
        ]
    );
    assert_eq!(school.server.sql("SELECT count(*) FROM members"), ["0"]);
    let codes = enrol(&mut school.owner, &planned).all_after("class=\"code-word\">");
    let again = preview(&mut school.owner, list).showing("Нових студентів: 0");
    enrol(&mut school.owner, &again);
    assert_eq!(
        (
            codes.len(),
            school.server.sql("SELECT count(*) FROM members")
        ),
        (4, vec!["4".to_owned()])
    );

    // From paper, in lower case and in a Cyrillic layout where the letters look the same.
    let typed = codes[0]
        .replace('A', "А")
        .replace('C', "С")
        .replace('E', "Е")
        .replace('-', " ")
        .to_lowercase();
    let mut learner = school.server.browser("uk");
    let pass = learner
        .open(&format!(
            "/join?{}",
            serde_html_form::to_string([("code", typed)]).unwrap()
        ))
        .showing("value=\"Коваль Олег\"")
        .path;
    learner
        .submit(&pass, &[("password", PASSWORD)])
        .expect(200)
        .showing("Коваль Олег");
    school.server.browser("uk").open(&pass).expect(422);

    assert_eq!(
        school
            .owner
            .submit_and_confirm(&format!("{CLASS}/codes"), &[])
            .all_after("class=\"code-word\">")
            .len(),
        3
    );
    school
        .server
        .browser("uk")
        .open(&format!("/pass/{}", codes[1]))
        .expect(422);
}

#[test]
fn an_instructor_resets_only_learners_made_through_their_class() {
    let mut school = School::open();
    let mut made_here = school.learner("Свій", "insider");
    let mut outsider = school.server.browser("uk");
    outsider.submit("/sign-up", &[("login", "outsider"), ("password", PASSWORD)]);
    outsider
        .submit(
            &shared_path(&school.owner.open(CLASS)),
            &[("name", "Прийшлий")],
        )
        .expect(200);
    let reset = |owner: &mut Browser, member| {
        owner.submit(&format!("{CLASS}/members/{member}"), &[("action", "reset")])
    };
    reset(&mut school.owner, 2).expect(403);

    let link = shared_path(&reset(&mut school.owner, 1));
    school
        .server
        .browser("uk")
        .submit(&link, &[("password", "another long phrase")])
        .expect(200);
    assert!(made_here.open("/account").path.starts_with("/sign-in"));
    let link = shared_path(&reset(&mut school.owner, 1));
    school
        .admin
        .edit("/admin/users/3", &[("action", "save"), ("role", "admin")])
        .expect(200);
    school.server.browser("uk").open(&link).expect(422);
    reset(&mut school.owner, 1).expect(403);
}

#[test]
fn a_room_answers_as_guests_and_sees_the_tally_before_the_answer() {
    let mut school = School::open();
    let id = publish(&mut school.owner, CHAIN, &[("private", "true")]);
    let screen = school
        .owner
        .submit(&format!("/teach/exercises/{id}/present"), &[])
        .showing("class=\"qr\"")
        .without("class=\"queue");
    let vote = screen.path.replace("/teach/rooms", "/r");
    let mut guests = [(); 4].map(|()| school.server.browser("ru"));
    answer(&mut guests[0], &vote, "e", &[]);
    for (guest, letters) in guests.iter_mut().zip(["abdce", "abdce", "abdce", "abcde"]) {
        answer(guest, &vote, letters, &[])
            .showing("Ответ принят")
            .without("Верно");
    }
    school
        .owner
        .open(&screen.path)
        .showing("4 відповіді")
        .without("75%");
    school
        .owner
        .submit(&screen.path, &[("stage", "tally")])
        .showing("75%")
        .showing("25%")
        .without("class=\"mark\"");
    answer(&mut guests[0], &vote, "abcde", &[]).expect(403);
    school
        .owner
        .submit(&screen.path, &[("stage", "answer")])
        .showing("1 з 4")
        .showing(&format!("/teach/exercises/{id}/steps"));
    guests[3].open(&vote).showing("Верно!");
    assert_eq!(school.server.sql("SELECT count(*) FROM users"), ["2"]);
}

#[test]
fn insight_names_the_commonest_mistake_its_misconception_and_who_is_stuck() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[("title_uk", "Ланцюг")]);
    let race = publish(&mut school.owner, RACE, &[]);
    for (number, tries) in [
        &["abcde"][..],
        &["abdce", "abcde"],
        &["abdce", "abdce", "e"],
        &["edcab"],
    ]
    .iter()
    .enumerate()
    {
        let mut learner = school.learner(&format!("Учень {number}"), &format!("learner{number}"));
        tries.iter().for_each(|letters| {
            drop(answer(
                &mut learner,
                &format!("/exercises/{chain}"),
                letters,
                &[],
            ))
        });
        answer(&mut learner, &format!("/exercises/{race}"), "ab", &[]);
    }
    answer(
        &mut school.server.browser("uk"),
        &format!("/exercises/{chain}"),
        "abcde",
        &[],
    );
    let page = school
        .owner
        .open(&format!("/teach/exercises/{chain}"))
        .showing("1 з 4 (25%)")
        .showing("Проміси випереджають");
    assert_eq!(page.texts(".count strong"), ["50%", "25%"]);
    school
        .owner
        .open(&format!("/teach/exercises/{chain}?class=0"))
        .showing("2 з 5");
    let insight = school
        .owner
        .open(&format!("{CLASS}/insight"))
        .showing("допомога: 1")
        .showing("«Ланцюг»: 3 спроби")
        .showing("heat-1\">25<")
        .showing("heat-4\">100<");
    assert!(
        insight
            .text
            .split("Проміси випереджають")
            .nth(1)
            .unwrap()
            .split("</li>")
            .next()
            .unwrap()
            .contains("2 студенти")
    );
}

## Every page

language-name = Українська
language-label = Мова
site-tagline = Цикл подій Node.js на практиці
site-description = Читайте коротку програму й передбачайте її вивід. Зараховується будь-який порядок, який справді може видати Node, а кожну помилку можна розібрати покроково.
skip-to-content = До вмісту
nav-label = Розділи
nav-course = Курс
nav-playground = Пісочниця
nav-progress = Прогрес
nav-sign-in = Увійти
nav-sign-out = Вийти
in-other-language = російською
only-in-other-language = Цей текст є лише російською.
ms = мс
program = Програма
es-module = ES-модуль
output = Вивід
queue-sync = синхронно
queue-tick = nextTick
queue-microtask = мікрозадачі
queue-timers = timers
queue-poll = poll
queue-check = check
queue-close = close
queue-exit = на виході

## Accounts

sign-up-title = Реєстрація
sign-in-title = Вхід
sign-up-button = Зареєструватися
sign-in-button = Увійти
sign-up-other = Уже маєте обліковий запис?
sign-in-other = Ви тут уперше?
login = Логін
password = Пароль
login-help = Можна кирилицею. Пошта не потрібна.
password-help = Щонайменше { $count } { $count ->
    [one] символ
    [few] символи
   *[many] символів
}.
guest-note = Поки що ваші відповіді прив’язані до цього браузера. З обліковим записом вони будуть доступні звідусіль.
guest-progress-kept = Усе, що ви вже розв’язали, збережеться.

## The course and progress

lessons = Уроки
exercises = Вправи
lesson-number = Урок { $number }
start-course = Почати з першого уроку
try-exercise = Одразу до вправи
continue = Продовжити
exercise-count = { $count } { $count ->
    [one] вправа
    [few] вправи
   *[many] вправ
}
solved-of = Розв’язано { $solved } з { $total }
show-output = Передбачте, а тоді відкрийте вивід
standing-new = Вправа { $number }: не розпочато
standing-tried = Вправа { $number }: найкращий результат { $percent }%
standing-solved = Вправа { $number }: розв’язано
progress-title = Мій прогрес
no-attempts = Тут з’являться ваші результати. Відповідати можна одразу, без реєстрації.
figure-solved = { $count ->
    [one] вправу розв’язано
    [few] вправи розв’язано
   *[many] вправ розв’язано
}
figure-attempts = { $count ->
    [one] спроба
    [few] спроби
   *[many] спроб
}
all-solved = Курс пройдено: усі вправи розв’язано, усі теми опановано.
history = Останні спроби
older-attempts = Давніші спроби
removed-exercise = Вправа, якої вже немає в курсі
ring-label = Фази циклу по колу: timers, poll, check, close
diagram-script = скрипт
diagram-phases = Після скрипту цикл іде по колу, доки є робота. Коли робити нічого, він чекає в poll.
diagram-callback = скрипт або колбек
diagram-ticks = усі тіки nextTick
diagram-microtasks = усі мікрозадачі
diagram-next = наступний колбек
diagram-drain = Цикл бере наступний колбек лише тоді, коли обидві черги порожні.

## Questions

kind-order = упорядкувати рядки
kind-type = набрати вивід
kind-race = гарантія чи перегони
kind-select = вибрати порядки
kind-queues = назвати черги
kind-timing = оцінити час
kind-fix = виправити код
ask-order = У якому порядку з’являться рядки?
order-help = Натискайте рядки по черзі або перетягуйте їх сюди. Серед них можуть бути зайві.
move-up = Підняти вище:
take-out = Прибрати:
line-placed = місце
line-removed = прибрано з відповіді
undone = Дію скасовано
undo = Крок назад
check = Перевірити
choose = виберіть…
ask-ending = Як завершиться процес?
ending = { $code ->
    [0] Нормально, код завершення 0
    [1] З помилкою, код завершення 1
   *[other] З кодом завершення { $code }
}
crash-at = { $line ->
    [0] Необроблена помилка:
   *[other] Необроблена помилка в рядку { $line }:
}
ask-type = Що виведе програма?
type-help = Кожен рядок виводу пишіть із нового рядка. Пробіли по краях і порожні рядки не враховуються.
ask-race = Чи завжди вивід цієї програми однаковий?
ask-pair = Який із двох рядків з’явиться раніше?
choice-guaranteed = Так, порядок гарантовано
choice-race = Ні, це перегони
choice-pair-race = Буває по-різному: це перегони
always-before = завжди раніше, ніж
ask-select = Позначте всі порядки, які може видати Node
option = Варіант { $number }
ask-queues = З якої фази чи черги виводиться кожен рядок?
ask-timing = Через який найменший час після запуску може з’явитися цей рядок?
no-sooner-than = Не раніше ніж через
timing-help = Вважайте, що звичайний код виконується миттєво. Розбіжність до 5 мс припустима.
ask-fix = Виберіть варіанти в коді так, щоб вивід завжди був таким:
slot-label = Фрагмент { $number }, рядок { $line }
slot-empty = (нічого)

## Results

verdict-right = Правильно!
verdict-wrong = Поки що неправильно.
partial-credit = Зараховано { $percent }%
only-order = Ця програма має лише один можливий порядок.
one-of-orders = Це перегони: ваш порядок — один із { $count } { $count ->
    [one] можливого
    [few] можливих
   *[many] можливих
}.
several-orders = У програмі є перегони, звідси { $count } { $count ->
    [one] можливий порядок
    [few] можливі порядки
   *[many] можливих порядків
}.
pair-fixed-in-race = Перегони в програмі є, але цих двох рядків вони місцями не міняють.
fix-proved = Перевірено всі варіанти виконання: тепер можливий лише потрібний порядок.
your-answer = Ваша відповідь
mark-right = правильно
mark-wrong = помилка
ticked = позначено
not-ticked = не позначено
target-order = Потрібний вивід
counter-example = А Node може вивести так
read-about-it = Про це в уроці:
mistake-comes-from = Така відповідь виходить, якщо вважати так:
mistake-or-from = Або так:
in-fact = Це не так.
hint-button = { $stage ->
    [1] Підказка
    [2] Ще підказка
   *[3] Показати відповідь
}
hint-counts = Підказка: скільки рядків виводить кожна черга
hint-queues = Підказка: звідки який рядок (за абеткою)
line-count = { $count } { $count ->
    [one] рядок
    [few] рядки
   *[many] рядків
}
more-lines = і ще { $count } { $count ->
    [one] рядок
    [few] рядки
   *[many] рядків
}
solution = Розв’язок
explanation = Пояснення
valid-orders = { $count ->
    [1] Вивід програми
   *[other] Можливі порядки
}
your-order = Ваш порядок
order-number = Порядок { $number }
prints-nothing = Нічого не виводиться
orders-summary = Показано { $shown } з { $count }. Місцями міняються ці рядки:
rare-order = Рідкісний порядок: потрібна заминка близько { $ms } мс.
only-on-node = Лише в Node { $lines }.
retry = Спробувати ще раз
answer-again = Розв’язати знову
next-exercise = Наступна вправа
next-lesson = Наступний урок
step-through = Пройти покроково
step-to-mistake = Розібрати помилку покроково

## The stepper

stepper-title = Покрокове виконання
go-back = Повернутися
step-back = Назад
step-forward = Далі
play = Запустити
pause = Пауза
step-label = Крок
stepper-keys = Клавіші: ← і → — крок, пробіл — запуск і пауза, Home і End — початок і кінець.
clock = Минуло щонайменше
pool-and-poll = пул → poll
waiting-callback = { $api ->
    [step] крок ланцюжка
    [listener] обробник
    [internal] крок Node
   *[other] { $api }
}
you-expected = Із цього місця ваша відповідь розходиться з виводом Node: ви чекали на
your-answer-ends = Тут закінчуються рядки вашої відповіді.
fork = Перегони! Що з’явиться наступним?
fork-end = нічого, вихід

## The playground

playground-help = Вставте програму для Node.js
playground-run = Знайти всі порядки
playground-empty = Тут з’являться всі порядки, у яких Node може вивести її рядки.
playground-sample =
    const log = console.log;

    setTimeout(() => log('чай'), 0);
    setImmediate(() => log('кава'));
    process.nextTick(() => log('сік'));
    log('вода');
playground-one = Порядок гарантовано
playground-race = Перегони: { $count } { $count ->
    [one] порядок
    [few] порядки
   *[many] порядків
}
orders-found = Список неповний. Знайдено порядків: { $count }
all-orders = Показати всі порядки
more-orders = Наступні порядки
module-label = Тип модуля
module-auto = Тип модуля: за кодом
ran-as-module = Судячи із синтаксису, це ES-модуль; так його й виконано.
share = Отримати постійне посилання
share-link = Посилання на цю програму
repair-fences = Прибрати розмітку Markdown
repair-quotes = Виправити лапки й зайві символи
repair-alert = Замінити alert на console.log

## Errors

title-failure = { $status ->
    [401] Потрібно увійти
    [403] Зараз недоступно
    [404] Сторінку не знайдено
   *[other] Не вдалося
}
to-course = До списку уроків
error-not-found = За цією адресою нічого немає. Перевірте посилання, а якщо воно веде до вашої спроби, увійдіть в обліковий запис.
error-wrong-method = Ця адреса не приймає таких запитів.
error-bad-request = Не вдалося прочитати запит: у ньому бракує поля або значення не того типу.
error-too-large = Запит більший за 1 МБ. Скоротіть текст і надішліть його ще раз.
error-bad-token = Потрібен чинний токен у заголовку `Authorization: Bearer`.
error-unknown-language = Параметр `lang` може бути лише `uk` або `ru`.
error-internal = На сервері сталася помилка. Спробуйте ще раз.
error-database = Сервер не може записати дані: диск заповнений або база зайнята. Нічого не збережено. Не закривайте сторінку й надішліть ще раз за хвилину.
error-engine-busy = Рушій зараз зайнятий іншими програмами. Спробуйте ще раз за кілька секунд.
error-engine-died = Процес, що виконував програму, аварійно завершився. Спробуйте ще раз.
error-too-often = З вашої адреси забагато запитів. Зачекайте кілька секунд.
error-empty-program = Спершу вставте програму.
error-long-program = Пісочниця приймає програми розміром до 20 КБ.
error-login-length = Довжина логіна — від 2 до { $max_login } символів.
error-login-characters = У логіні можуть бути літери, цифри, пробіл, апостроф і знаки `. _ - + @`.
error-login-taken = Цей логін уже зайнято. Виберіть інший або увійдіть.
error-password-short = Пароль закороткий: потрібно щонайменше { $min_password } символів.
error-password-long = Пароль довший за 256 символів.
error-wrong-credentials = Неправильний логін або пароль. Перевірте розкладку клавіатури.
error-exercise-changed = Поки ви відповідали, вправа змінилася. Перечитайте програму й надішліть відповідь ще раз.
error-empty-answer = Відповідь поки що порожня.
error-answer-too-long = Відповідь задовга: понад 1000 рядків або 32 КБ.
error-choose-ending = Виберіть, як завершиться процес.
error-choose-one = Виберіть один із варіантів.
error-choose-some = Позначте принаймні один із варіантів.
error-choose-each = Зробіть вибір у кожному списку.
error-enter-time = Введіть кількість мілісекунд, наприклад 250.
error-enter-whole-time = Введіть ціле число мілісекунд або вкажіть секунди: «1500» чи «1,5 с».
error-cannot-grade = Цю вправу зараз не можна перевірити. Повідомте викладача.
error-upload-too-large = Файли, більші за 8 МБ, не приймаються.
error-sign-in-needed = Для цього потрібно увійти в обліковий запис.
error-role = Ваш обліковий запис не має доступу до цієї сторінки.
error-playground-closed = На цьому сайті пісочницю закрито.
error-playground-during-exam = Доки триває ваше завдання на час, пісочницю закрито.
error-too-many-links = На сервері більше немає місця для постійних посилань.
error-guest-limit = Без облікового запису можна дати до 1000 відповідей. Зареєструйтеся, і всі вони збережуться.

## Shared words

nav-practice = Практика
nav-teach = Викладачеві
save = Зберегти
saved = Збережено
done-saved = Збережено.
delete-for-good = Видалити назавжди
find = Знайти
nothing-found = Нічого не знайдено.
pages = Сторінки
page-previous = Назад
page-next = Далі
untitled = Вправа
other-exercises = Інші вправи
cheat-sheet = Шпаргалка
search-label = Пошук у курсі
address-unset = Адміністраторові: сайт працює через проксі, але параметр --public-url не задано. Без нього посилання будуть хибні, куки — незахищені, а всі відвідувачі матимуть одну IP-адресу.
address-differs = Сайт відкрито не за тією адресою, яку задано в --public-url, тому вхід і надсилання відповідей можуть не працювати. Правильна адреса:

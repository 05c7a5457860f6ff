## Every page

language-name = Русский
language-label = Язык
site-tagline = Цикл событий Node.js на практике
site-description = Читайте короткую программу и предсказывайте её вывод. Засчитывается любой порядок, который действительно может выдать Node, а каждая ошибка разбирается по шагам.
skip-to-content = К содержимому
nav-label = Разделы
nav-course = Курс
nav-playground = Песочница
nav-progress = Прогресс
nav-sign-in = Войти
nav-sign-out = Выйти
in-other-language = на украинском
only-in-other-language = Этот текст есть только на украинском.
ms = мс
program = Программа
es-module = ES-модуль
output = Вывод
queue-sync = синхронно
queue-tick = nextTick
queue-microtask = микрозадачи
queue-timers = timers
queue-poll = poll
queue-check = check
queue-close = close
queue-exit = при выходе

## Accounts

sign-up-title = Регистрация
sign-in-title = Вход
sign-up-button = Зарегистрироваться
sign-in-button = Войти
sign-up-other = Уже есть учётная запись?
sign-in-other = Вы здесь впервые?
login = Логин
password = Пароль
login-help = Можно кириллицей. Почта не нужна.
password-help = Не меньше { $count } { $count ->
    [one] символа
    [few] символов
   *[many] символов
}.
guest-note = Пока ваши ответы привязаны к этому браузеру. С учётной записью они будут доступны отовсюду.
guest-progress-kept = Всё, что вы уже решили, сохранится.

## The course and progress

lessons = Уроки
exercises = Задачи
lesson-number = Урок { $number }
start-course = Начать с первого урока
try-exercise = Сразу к задаче
continue = Продолжить
exercise-count = { $count } { $count ->
    [one] задача
    [few] задачи
   *[many] задач
}
solved-of = Решено { $solved } из { $total }
show-output = Предскажите, а потом откройте вывод
standing-new = Задача { $number }: не начата
standing-tried = Задача { $number }: лучший результат { $percent }%
standing-solved = Задача { $number }: решена
progress-title = Мой прогресс
no-attempts = Здесь появятся ваши результаты. Отвечать можно сразу, без регистрации.
figure-solved = { $count ->
    [one] задача решена
    [few] задачи решены
   *[many] задач решено
}
figure-attempts = { $count ->
    [one] попытка
    [few] попытки
   *[many] попыток
}
all-solved = Курс пройден: все задачи решены, все темы освоены.
history = Последние попытки
older-attempts = Более ранние попытки
removed-exercise = Задача, которой больше нет в курсе
ring-label = Фазы цикла по кругу: timers, poll, check, close
diagram-script = скрипт
diagram-phases = После скрипта цикл идёт по кругу, пока остаётся работа. Когда делать нечего, он ждёт в poll.
diagram-callback = скрипт или колбэк
diagram-ticks = все тики nextTick
diagram-microtasks = все микрозадачи
diagram-next = следующий колбэк
diagram-drain = Цикл берёт следующий колбэк, только когда обе очереди пусты.

## Questions

kind-order = расставить строки
kind-type = набрать вывод
kind-race = гарантия или гонка
kind-select = выбрать порядки
kind-queues = назвать очереди
kind-timing = оценить время
kind-fix = исправить код
ask-order = В каком порядке появятся строки?
order-help = Нажимайте на строки по порядку или перетаскивайте их сюда. Среди них могут быть лишние.
move-up = Поднять выше:
take-out = Убрать:
line-placed = место
line-removed = убрано из ответа
undone = Действие отменено
undo = Шаг назад
check = Проверить
choose = выберите…
ask-ending = Как завершится процесс?
ending = { $code ->
    [0] Нормально, код выхода 0
    [1] С ошибкой, код выхода 1
   *[other] С кодом выхода { $code }
}
crash-at = { $line ->
    [0] Необработанная ошибка:
   *[other] Необработанная ошибка в строке { $line }:
}
ask-type = Что выведет программа?
type-help = Каждую строку вывода пишите с новой строки. Пробелы по краям и пустые строки не учитываются.
ask-race = Вывод этой программы всегда одинаковый?
ask-pair = Какая из двух строк появится раньше?
choice-guaranteed = Да, порядок гарантирован
choice-race = Нет, это гонка
choice-pair-race = Бывает и так, и так: это гонка
always-before = всегда раньше, чем
ask-select = Отметьте все порядки, которые может выдать Node
option = Вариант { $number }
ask-queues = Из какой фазы или очереди выводится каждая строка?
ask-timing = Как скоро после запуска может появиться эта строка?
no-sooner-than = Не раньше чем через
timing-help = Считайте, что обычный код выполняется мгновенно. Расхождение до 5 мс допустимо.
ask-fix = Выберите варианты в коде так, чтобы вывод всегда был таким:
slot-label = Фрагмент { $number }, строка { $line }
slot-empty = (ничего)

## Results

verdict-right = Верно!
verdict-wrong = Пока неверно.
partial-credit = Засчитано { $percent }%
only-order = У этой программы только один возможный порядок.
one-of-orders = Это гонка: ваш порядок — один из { $count } { $count ->
    [one] возможного
    [few] возможных
   *[many] возможных
}.
several-orders = В программе есть гонка, отсюда { $count } { $count ->
    [one] возможный порядок
    [few] возможных порядка
   *[many] возможных порядков
}.
pair-fixed-in-race = Гонка в программе есть, но эти две строки она местами не меняет.
fix-proved = Проверены все варианты выполнения: теперь возможен только нужный порядок.
your-answer = Ваш ответ
mark-right = верно
mark-wrong = ошибка
ticked = отмечен
not-ticked = не отмечен
target-order = Нужный вывод
counter-example = А Node может вывести так
read-about-it = Об этом в уроке:
mistake-comes-from = Такой ответ получается, если думать так:
mistake-or-from = Или так:
in-fact = Это не так.
hint-button = { $stage ->
    [1] Подсказка
    [2] Ещё подсказка
   *[3] Показать ответ
}
hint-counts = Подсказка: сколько строк выводит каждая очередь
hint-queues = Подсказка: откуда какая строка (по алфавиту)
line-count = { $count } { $count ->
    [one] строка
    [few] строки
   *[many] строк
}
more-lines = и ещё { $count } { $count ->
    [one] строка
    [few] строки
   *[many] строк
}
solution = Решение
explanation = Разбор
valid-orders = { $count ->
    [1] Вывод программы
   *[other] Возможные порядки
}
your-order = Ваш порядок
order-number = Порядок { $number }
prints-nothing = Ничего не выводится
orders-summary = Показано { $shown } из { $count }. Местами меняются эти строки:
rare-order = Редкий порядок: нужна заминка около { $ms } мс.
only-on-node = Только в Node { $lines }.
retry = Попробовать снова
answer-again = Решить заново
next-exercise = Следующая задача
next-lesson = Следующий урок
step-through = Пройти по шагам
step-to-mistake = Разобрать ошибку по шагам

## The stepper

stepper-title = Выполнение по шагам
go-back = Вернуться
step-back = Назад
step-forward = Дальше
play = Запустить
pause = Пауза
step-label = Шаг
stepper-keys = Клавиши: ← и → — шаг, пробел — запуск и пауза, Home и End — начало и конец.
clock = Прошло не меньше
pool-and-poll = пул → poll
waiting-callback = { $api ->
    [step] шаг цепочки
    [listener] обработчик
    [internal] шаг Node
   *[other] { $api }
}
you-expected = С этого места ваш ответ расходится с выводом Node: вы ждали
your-answer-ends = Здесь заканчиваются строки вашего ответа.
fork = Гонка! Что появится следующим?
fork-end = ничего, выход

## The playground

playground-help = Вставьте программу для Node.js
playground-run = Найти все порядки
playground-empty = Здесь появятся все порядки, в которых Node может вывести её строки.
playground-sample =
    const log = console.log;

    setTimeout(() => log('чай'), 0);
    setImmediate(() => log('кофе'));
    process.nextTick(() => log('сок'));
    log('вода');
playground-one = Порядок гарантирован
playground-race = Гонка: { $count } { $count ->
    [one] порядок
    [few] порядка
   *[many] порядков
}
orders-found = Список неполный. Найдено порядков: { $count }
all-orders = Показать все порядки
more-orders = Следующие порядки
module-label = Тип модуля
module-auto = Тип модуля: по коду
ran-as-module = Судя по синтаксису, это ES-модуль; так он и выполнен.
share = Получить постоянную ссылку
share-link = Ссылка на эту программу
repair-fences = Убрать разметку Markdown
repair-quotes = Исправить кавычки и лишние символы
repair-alert = Заменить alert на console.log

## Errors

title-failure = { $status ->
    [401] Нужно войти
    [403] Сейчас недоступно
    [404] Страница не найдена
   *[other] Не получилось
}
to-course = К списку уроков
error-not-found = По этому адресу ничего нет. Проверьте ссылку, а если она ведёт к вашей попытке, войдите в учётную запись.
error-wrong-method = Этот адрес не принимает такие запросы.
error-bad-request = Не удалось прочитать запрос: в нём не хватает поля или значение не того типа.
error-too-large = Запрос больше 1 МБ. Сократите текст и отправьте его ещё раз.
error-bad-token = Нужен действующий токен в заголовке `Authorization: Bearer`.
error-unknown-language = Параметр `lang` может быть только `uk` или `ru`.
error-internal = На сервере произошла ошибка. Попробуйте ещё раз.
error-database = Сервер не может записать данные: диск заполнен или база занята. Ничего не сохранено. Не закрывайте страницу и отправьте ещё раз через минуту.
error-engine-busy = Движок сейчас занят другими программами. Попробуйте ещё раз через несколько секунд.
error-engine-died = Процесс, который выполнял программу, аварийно завершился. Попробуйте ещё раз.
error-too-often = С вашего адреса слишком много запросов. Подождите несколько секунд.
error-empty-program = Сначала вставьте программу.
error-long-program = Песочница принимает программы размером до 20 КБ.
error-login-length = Длина логина — от 2 до { $max_login } символов.
error-login-characters = В логине могут быть буквы, цифры, пробел, апостроф и знаки `. _ - + @`.
error-login-taken = Этот логин уже занят. Выберите другой или войдите.
error-password-short = Пароль слишком короткий: нужно не меньше { $min_password } символов.
error-password-long = Пароль длиннее 256 символов.
error-wrong-credentials = Неверный логин или пароль. Проверьте раскладку клавиатуры.
error-exercise-changed = Пока вы отвечали, задача изменилась. Перечитайте программу и отправьте ответ ещё раз.
error-empty-answer = Ответ пока пуст.
error-answer-too-long = Ответ слишком длинный: больше 1000 строк или 32 КБ.
error-choose-ending = Выберите, как завершится процесс.
error-choose-one = Выберите один из вариантов.
error-choose-some = Отметьте хотя бы один из вариантов.
error-choose-each = Сделайте выбор в каждом списке.
error-enter-time = Введите число миллисекунд, например 250.
error-enter-whole-time = Введите целое число миллисекунд или укажите секунды: «1500» или «1,5 с».
error-cannot-grade = Эту задачу сейчас нельзя проверить. Сообщите преподавателю.
error-upload-too-large = Файлы больше 8 МБ не принимаются.
error-sign-in-needed = Для этого нужно войти в учётную запись.
error-role = У вашей учётной записи нет доступа к этой странице.
error-playground-closed = На этом сайте песочница закрыта.
error-playground-during-exam = Пока идёт ваше задание на время, песочница закрыта.
error-too-many-links = На сервере больше нет места для постоянных ссылок.
error-guest-limit = Без учётной записи можно дать до 1000 ответов. Зарегистрируйтесь, и все они сохранятся.

## Shared words

nav-practice = Практика
nav-teach = Преподавателю
save = Сохранить
saved = Сохранено
done-saved = Сохранено.
delete-for-good = Удалить безвозвратно
find = Найти
nothing-found = Ничего не нашлось.
pages = Страницы
page-previous = Назад
page-next = Дальше
untitled = Задача
other-exercises = Другие задачи
cheat-sheet = Шпаргалка
search-label = Поиск по курсу
address-unset = Администратору: сайт работает через прокси, но параметр --public-url не задан. Без него ссылки будут неверными, куки — незащищёнными, а у всех посетителей окажется один IP-адрес.
address-differs = Сайт открыт не по тому адресу, который задан в --public-url, поэтому вход и отправка ответов могут не работать. Правильный адрес:

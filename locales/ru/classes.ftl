## Classes

teach-home = Группы и черновики
class = Группа
classes = Группы
no-classes = Создайте группу, чтобы выдавать задания и видеть, в чём студенты ошибаются.
new-class = Новая группа
class-name = Название группы
time-zone = Часовой пояс
make-class = Создать группу
settings = Настройки
join-code = Код группы:
join-link = Ссылка для вступления
qr-label = QR-код со ссылкой
joinable = Принимать в группу по коду и ссылке
renew-code = Сменить код
instructors = Преподаватели
colleague-login = Логин коллеги
add = Добавить
remove = Убрать
delete-class = Удалить группу
delete-class-help = Задания и журнал будут удалены. Учётные записи и попытки студентов останутся.
type-class-name = Для подтверждения введите название группы
done-code-renewed = Код изменён. Прежние код и ссылка больше не действуют.
done-class-deleted = Группа удалена.
demo-class = Демонстрация: смоделированная группа
demo-learner = Виртуальный студент
demo-assignment = Демонстрационное задание { $number }

## Members

members = Студенты
member-count = { $count } { $count ->
    [one] студент
    [few] студента
   *[many] студентов
}
member-name = Фамилия и имя
no-members = В группе пока никого нет. Дайте студентам код или загрузите список.
account-deleted = учётная запись удалена
member-removed = не в группе
never-signed-in = ни одного входа
rename = Переименовать
remove-member = Исключить из группы
removed-help = Студент исключён из группы. Если его восстановить, оценки вернутся в журнал.
import-roster = Загрузить список
roster-paste = Вставьте список из таблицы
roster-help = По одному человеку в строке. Подойдут столбцы «ФИО», «Фамилия», «Имя», «Логин», «Почта» или выгрузка из Moodle.
roster-file = Или выберите файл XLSX или CSV
roster-check = Проверить список
roster-preview = Новых студентов: { $count }
roster-preview-help = Пока ничего не изменилось. Снимите отметку с лишних строк.
enrolment-new-account = новая учётная запись
enrolment-new-login = логин из списка занят, будет выдан этот
enrolment-known-account = уже учится в другой вашей группе
enrolment-already-in = уже в группе
enrol = Добавить в группу
change-list = Изменить список
codes = Коды первого входа
codes-gone = Коды показываются только десять минут. Выданные по-прежнему действуют, а если вы не успели их сохранить, выдайте новые в разделе «Студенты».
codes-help = Распечатайте или сохраните эту страницу: через десять минут коды с неё исчезнут. Каждый действует 30 дней. Если код потеряется, выдайте новый в разделе «Студенты».
code-steps = Введите код на странице
print = Печать
waiting-members = Ещё не входили: { $count }.
reissue-codes = Выдать коды заново
done-no-new-codes = Готово. Новые коды никому не понадобились.

## Marks and insight

gradebook = Журнал
total = Итого
download = Скачать
insight = Аналитика
active-of = Отвечали: { $count } из { $size }.
who-is-stuck = Кому нужна помощь
nobody-stuck = Сейчас помощь никому не нужна.
stuck-on = «{ $title }»: { $count } { $count ->
    [one] попытка
    [few] попытки
   *[many] попыток
} без успеха
stuck-on-variant = Свой вариант, тема «{ $title }»: { $count } { $count ->
    [one] попытка
    [few] попытки
   *[many] попыток
} без успеха
stuck-missing = { $count } { $count ->
    [one] ошибка
    [few] ошибки
   *[many] ошибок
} подряд
hardest = Самые трудные задачи
no-misconceptions = Пока ни одного не замечено.
heat-map = Темы и заблуждения каждого студента
heat-map-help = Число — процент верных первых попыток, галочка — тема освоена. Столбцы с номерами — заблуждения из списка выше.
whole-class = Вся группа
whole-site = Весь сайт
show = Показать
how-they-answer = Как отвечают
no-answers-yet = Ответов пока нет.
first-try-success = С первой попытки: { $right } из { $count }
commonest-mistakes = Самые частые неверные ответы:
answer-count = { $count } { $count ->
    [one] ответ
    [few] ответа
   *[many] ответов
}
short-race = гонка
short-guaranteed = порядок гарантирован

## The lecture room

present = Показать аудитории
room-title = Вопрос аудитории
room-show-tally = Показать ответы
room-ask-again = Продолжить опрос
room-show-answer = Показать верный ответ
room-leave = Закрыть
room-tally = Как ответила аудитория
room-right = Верных ответов: { $right } из { $count }
vote-taken = Ответ принят
vote-wrong = Не совсем так
vote-watch = Разбор будет на экране.
vote-change = Изменить ответ
vote-refresh = Узнать результат

## Errors

error-name-empty = Введите имя или название.
error-name-long = Имя или название длиннее 120 символов.
error-time-zone = Выберите часовой пояс из списка.
error-class-closed = Приём в группу по коду закрыт.
error-class-full = В группе может быть до 20 000 студентов.
error-removed-from-class = Вас исключили из этой группы. Вернуть вас может преподаватель.
error-no-such-instructor = Преподавателя с таким логином нет. Эту роль назначает администратор.
error-last-instructor = У группы должен остаться хотя бы один преподаватель.
error-not-resettable = Эта учётная запись создана не через вашу группу. Сменить её пароль может администратор.
error-roster-empty = В списке не нашлось ни одного имени.
error-roster-twice = Выбран файл и вставлен текст. Оставьте что-то одно.
error-roster-unreadable = Не удалось прочитать файл. Сохраните его как XLSX или CSV; формат XLS и файлы с паролем не подходят.
error-roster-too-long = За один раз можно загрузить до 5000 строк.
error-roster-lost-letters = Строка { $row }: в имени «{ $name }» потеряны буквы. Сохраните список как XLSX или «CSV UTF-8».
error-roster-long-name = Строка { $row }: имя «{ $name }» длиннее 120 символов.
error-wrong-room-code = Опроса с таким кодом нет. Сверьте код с экраном.
error-voting-closed = Ответы больше не принимаются
error-room-full = В одном опросе может быть до 2000 ответов.
namesake = имя повторяется

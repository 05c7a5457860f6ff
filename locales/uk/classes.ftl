## Classes

teach-home = Групи та чернетки
class = Група
classes = Групи
no-classes = Створіть групу, щоб давати завдання й бачити, у чому студенти помиляються.
new-class = Нова група
class-name = Назва групи
time-zone = Часовий пояс
make-class = Створити групу
settings = Налаштування
join-code = Код групи:
join-link = Посилання для приєднання
qr-label = QR-код із посиланням
joinable = Приймати до групи за кодом і посиланням
renew-code = Змінити код
instructors = Викладачі
colleague-login = Логін колеги
add = Додати
remove = Прибрати
delete-class = Видалити групу
delete-class-help = Завдання та журнал буде видалено. Облікові записи й спроби студентів залишаться.
type-class-name = Щоб підтвердити, введіть назву групи
done-code-renewed = Код змінено. Попередні код і посилання вже не діють.
done-class-deleted = Групу видалено.
demo-class = Демонстрація: змодельована група
demo-learner = Віртуальний студент
demo-assignment = Демонстраційне завдання { $number }

## Members

members = Студенти
member-count = { $count } { $count ->
    [one] студент
    [few] студенти
   *[many] студентів
}
member-name = Прізвище та ім’я
no-members = У групі поки нікого немає. Дайте студентам код або додайте список.
account-deleted = обліковий запис видалено
member-removed = не в групі
never-signed-in = жодного входу
rename = Перейменувати
remove-member = Вилучити з групи
removed-help = Студента вилучено з групи. Якщо його відновити, оцінки повернуться до журналу.
import-roster = Додати список
roster-paste = Вставте список із таблиці
roster-help = По одній особі в рядку. Підійдуть стовпці «ПІБ», «Прізвище», «Ім’я», «Логін», «Пошта» або файл із Moodle.
roster-file = Або виберіть файл XLSX чи CSV
roster-check = Перевірити список
roster-preview = Нових студентів: { $count }
roster-preview-help = Поки нічого не змінилося. Зніміть позначку із зайвих рядків.
enrolment-new-account = новий обліковий запис
enrolment-new-login = логін зі списку зайнятий, буде видано цей
enrolment-known-account = уже навчається в іншій вашій групі
enrolment-already-in = уже в групі
enrol = Додати до групи
change-list = Змінити список
codes = Коди першого входу
codes-gone = Коди видно лише десять хвилин. Видані й далі діють, а якщо ви не встигли їх зберегти, видайте нові в розділі «Студенти».
codes-help = Роздрукуйте або збережіть цю сторінку: через десять хвилин коди з неї зникнуть. Кожен діє 30 днів. Якщо код загубиться, видайте новий у розділі «Студенти».
code-steps = Введіть код на сторінці
print = Друк
waiting-members = Ще не входили: { $count }.
reissue-codes = Видати нові коди
done-no-new-codes = Готово. Нові коди нікому не знадобилися.

## Marks and insight

gradebook = Журнал
total = Разом
download = Завантажити
insight = Аналітика
active-of = Відповідали: { $count } з { $size }.
who-is-stuck = Кому потрібна допомога
nobody-stuck = Зараз допомоги ніхто не потребує.
stuck-on = «{ $title }»: { $count } { $count ->
    [one] спроба
    [few] спроби
   *[many] спроб
} без успіху
stuck-on-variant = Власний варіант, тема «{ $title }»: { $count } { $count ->
    [one] спроба
    [few] спроби
   *[many] спроб
} без успіху
stuck-missing = { $count } { $count ->
    [one] помилка
    [few] помилки
   *[many] помилок
} поспіль
hardest = Найважчі вправи
no-misconceptions = Поки жодного не помічено.
heat-map = Теми й хибні уявлення кожного студента
heat-map-help = Число — відсоток правильних перших спроб, галочка — тему опановано. Стовпці з номерами — хибні уявлення зі списку вище.
whole-class = Уся група
whole-site = Увесь сайт
show = Показати
how-they-answer = Як відповідають
no-answers-yet = Відповідей поки немає.
first-try-success = З першої спроби: { $right } з { $count }
commonest-mistakes = Найчастіші неправильні відповіді:
answer-count = { $count } { $count ->
    [one] відповідь
    [few] відповіді
   *[many] відповідей
}
short-race = перегони
short-guaranteed = порядок гарантовано

## The lecture room

present = Показати аудиторії
room-title = Запитання до аудиторії
room-show-tally = Показати відповіді
room-ask-again = Продовжити опитування
room-show-answer = Показати правильну
room-leave = Закрити
room-tally = Як відповіла аудиторія
room-right = Правильних відповідей: { $right } з { $count }
vote-taken = Відповідь прийнято
vote-wrong = Не зовсім так
vote-watch = Пояснення буде на екрані.
vote-change = Змінити відповідь
vote-refresh = Дізнатися результат

## Errors

error-name-empty = Введіть ім’я або назву.
error-name-long = Ім’я або назва довші за 120 символів.
error-time-zone = Виберіть часовий пояс зі списку.
error-class-closed = Приєднатися до цієї групи за кодом уже не можна.
error-class-full = У групі може бути до 20 000 студентів.
error-removed-from-class = Вас вилучили з цієї групи. Повернути вас може викладач.
error-no-such-instructor = Викладача з таким логіном немає. Цю роль призначає адміністратор.
error-last-instructor = У групі має залишитися принаймні один викладач.
error-not-resettable = Цей обліковий запис створено не через вашу групу. Змінити його пароль може адміністратор.
error-roster-empty = У списку не знайдено жодного імені.
error-roster-twice = Вибрано файл і вставлено текст. Залиште щось одне.
error-roster-unreadable = Не вдалося прочитати файл. Збережіть його як XLSX або CSV; формат XLS і файли з паролем не підходять.
error-roster-too-long = За один раз можна додати до 5000 рядків.
error-roster-lost-letters = Рядок { $row }: в імені «{ $name }» втрачено літери. Збережіть список як XLSX або «CSV UTF-8».
error-roster-long-name = Рядок { $row }: ім’я «{ $name }» довше за 120 символів.
error-wrong-room-code = Опитування з таким кодом немає. Звірте код з екраном.
error-voting-closed = Відповідей більше не приймають
error-room-full = В одному опитуванні може бути до 2000 відповідей.
namesake = ім’я повторюється

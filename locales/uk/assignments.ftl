## For learners

my-assignments = Мої завдання
questions = Запитання
assignment-rules = Умови
opens-at = Відкривається
due-at = Термін здачі
time-limit = Час на роботу
tries-per-question = Спроб на запитання
unlimited = без обмеження
counts-best = зараховується найкраща
counts-first = зараховується перша
counts-last = зараховується остання
partial-answers = Частково правильна відповідь
partial-yes = дає частину балів
partial-no = балів не дає
feedback = Результати
feedback-at-once = одразу
feedback-later = після терміну здачі
minute-count = { $count } { $count ->
    [one] хвилина
    [few] хвилини
   *[many] хвилин
}
day-count = { $count } { $count ->
    [one] день
    [few] дні
   *[many] днів
}
time-left = Залишилося:
opens-in = До відкриття:
timed-warning = На роботу є { $count } хв. Відлік почнеться, коли ви натиснете кнопку, і зупинити його не можна.
due-sooner = Але термін здачі настане раніше:
start-assignment = Почати
stage-draft = Чернетка
stage-upcoming = Ще не відкрито
stage-waiting = Не розпочато
stage-open = Триває
stage-closed = Завершено
state-new = немає відповіді
state-saved = збережено, не надіслано
state-answered = відповідь прийнято
worth = Балів: { $points }
points-of = Бали: { $earned } з { $most }
answered-of = Є відповідь на { $answered } з { $count }
tries-left = Залишилося спроб: { $count }
last-result = Останній результат
send-answer = Відповісти
next-question = Наступне запитання
to-assignment = До завдання
give-up = Показати відповідь і відмовитися від решти спроб
hand-in-early = Здати роботу достроково
hand-in-help = Усе збережене буде надіслано, і змінити відповіді вже не вдасться.
hand-in = Здати роботу
marks-after-deadline = Бали й пояснення з’являться після терміну здачі.
autosave-help = Кожна дія зберігається. Те, чого ви не встигнете надіслати, буде надіслано автоматично, коли мине час.
ending-left-open = Рядки правильні, але не вибрано, як завершиться процес.
done-reserved = Ця вправа входить до вашого завдання, тому поки що розв’язувати її можна лише тут.
done-answer-taken = Відповідь прийнято.
done-handed-in = Роботу здано.
error-assignment-closed = Час минув або роботу вже здано. Усе, що було збережено доти, зараховано.
error-assignment-not-started = Завдання ще не розпочалося.
error-no-tries-left = Спроби для цього запитання вичерпано.
error-answer-revealed = Ви вже бачили відповідь, тому нові спроби не зараховуються.
error-answered-elsewhere = На це запитання щойно відповіли в іншому вікні. Перевірте відповідь і, якщо треба, надішліть її ще раз.
error-withheld = Результат і пояснення з’являться після терміну здачі завдання.
error-exercise-reserved = Ця вправа входить до вашого поточного завдання. Доки воно триває, вона доступна лише в ньому.
error-answer-guarded = Покрокове виконання показує відповідь. Воно відкриється, коли ви відповісте правильно або відмовитеся від решти спроб.

## For instructors

assignments = Завдання
assignment-count = { $count } { $count ->
    [one] завдання
    [few] завдання
   *[many] завдань
}
new-assignment = Нове завдання
no-assignments = Завдань поки немає.
minutes-field = Хвилин на роботу
blank-is-unlimited = Порожньо — без обмеження
counted-field = Зараховується спроба
counted-best = найкраща
counted-first = перша
counted-last = остання
partial-field = Давати частину балів за частково правильну відповідь
cheating-note = Будь-яку програму можна запустити в Node, а відкриту вправу — розв’язати без входу на сайт. Для контрольної беріть закриті вправи тих видів, де один запуск не дає відповіді: про гарантію чи перегони, з вибором порядків, про черги.
add-questions = Додати запитання
add-questions-help = Кожне нове запитання дає 1 бал. Бали й порядок можна змінити після збереження.
place-of = Номер запитання «{ $title }»
points = Бали
drop-question = не враховувати
variants = Власний варіант кожному
variants-help = Кожен студент отримає власну програму з вибраної теми, однакової складності.
variants-per-concept = Запитань на тему
save-draft = Зберегти чернетку
preview-as-learner = Очима студента
preview-note = Перегляд: відповіді не зберігаються
delete-assignment = Видалити завдання
full-marks = повний бал: { $right } з { $count }
sheet-help = Натисніть на ім’я, щоб побачити спроби, подовжити термін або змінити бали. Зірочкою позначено бали, виставлені вручну.
started-at = початок:
saw-answer = відповідь було відкрито
points-by-hand = Бали вручну
extension = Подовження
own-due-time = Особистий термін здачі
extra-minutes = Додаткові хвилини
extra-minutes-help = Загальний час відлічується від початку роботи
extension-help = Подовження знову відкриває здану роботу. Запитання, відповідь на які студент уже бачив, залишаться закритими.
done-assignment-drafted = Чернетку збережено. Студенти побачать завдання після публікації.
done-assignment-published = Завдання опубліковано. Студенти побачать його на головній сторінці.
done-assignment-deleted = Завдання видалено.
error-date = Укажіть дату й час, наприклад 31.05.2030 18:00.
error-due-before-opening = Термін здачі має бути пізнішим за відкриття.
error-tries = Кількість спроб — ціле число від 1 до 100.
error-minutes = Кількість хвилин — ціле число від 1 до 1440.
error-points = Бали — число від 0 до 1000, наприклад 1,5.
error-no-questions = Додайте принаймні одне запитання.
error-many-questions = У завданні може бути від 1 до 200 запитань.
error-no-such-exercise = Однієї з вибраних вправ уже немає в банку.
error-assignment-has-work = У цьому завданні вже є роботи студентів, тому видалити його не можна. Позначте його запитання «не враховувати».
error-extension-too-early = Особистий термін має бути пізнішим за загальний.

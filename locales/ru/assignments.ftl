## For learners

my-assignments = Мои задания
questions = Вопросы
assignment-rules = Условия
opens-at = Открывается
due-at = Срок сдачи
time-limit = Время на работу
tries-per-question = Попыток на вопрос
unlimited = без ограничения
counts-best = засчитывается лучшая
counts-first = засчитывается первая
counts-last = засчитывается последняя
partial-answers = Частично верный ответ
partial-yes = приносит часть баллов
partial-no = баллов не приносит
feedback = Результаты
feedback-at-once = сразу
feedback-later = когда все закончат
minute-count = { $count } { $count ->
    [one] минута
    [few] минуты
   *[many] минут
}
day-count = { $count } { $count ->
    [one] день
    [few] дня
   *[many] дней
}
time-left = Осталось:
opens-in = До открытия:
timed-warning = На работу даётся { $count } мин. Отсчёт начнётся, когда вы нажмёте кнопку. Остановить его может только преподаватель.
due-sooner = Но срок сдачи наступит раньше:
start-assignment = Начать
stage-draft = Черновик
stage-upcoming = Ещё не открыто
stage-waiting = Не начато
stage-open = Идёт
stage-closed = Завершено
state-new = нет ответа
state-saved = сохранено, не отправлено
state-answered = ответ принят
worth = Макс. балл: { $points }
points-of = Баллы: { $earned } из { $most }
answered-of = Ответов: { $answered } из { $count }
tries-left = Осталось попыток: { $count }
last-result = Последний результат
send-answer = Ответить
next-question = Следующий вопрос
to-assignment = К заданию
give-up = Показать ответ и отказаться от оставшихся попыток
hand-in-early = Сдать работу досрочно
marks-after-deadline = Баллы и объяснения появятся после срока сдачи, когда закончат все.
autosave-help = Каждое действие сохраняется. Когда время выйдет, неотправленные ответы будут проверены, и снизить ваш балл они не могут.
ending-left-open = Строки верны, но не выбрано, как завершится процесс.
done-reserved = Эта задача входит в ваше задание, поэтому пока решать её можно только здесь.
done-answer-taken = Ответ принят.
done-handed-in = Работа сдана.
error-assignment-closed = Время вышло или работа уже сдана. Всё, что было сохранено до этого, засчитано.
error-assignment-not-started = Задание ещё не началось.
error-no-tries-left = Попытки ответить на этот вопрос закончились.
error-answer-revealed = Вы уже видели ответ, поэтому новые попытки не засчитываются.
error-answered-elsewhere = Не сохранено: этот ответ уже изменили в другом окне или на другом устройстве.
error-withheld = Результат и объяснение появятся, когда задание закончат все.
error-exercise-reserved = Эта задача входит в ваше текущее задание. Пока оно идёт, она доступна только в нём.
error-answer-guarded = Выполнение по шагам выдаёт ответ. Оно откроется, когда вы ответите верно или откажетесь от оставшихся попыток.

## For instructors

assignments = Задания
assignment-count = { $count } { $count ->
    [one] задание
    [few] задания
   *[many] заданий
}
new-assignment = Новое задание
no-assignments = Заданий пока нет.
minutes-field = Минут на работу
blank-is-unlimited = Пусто — без ограничения
counted-field = Какая попытка идёт в зачёт
counted-best = лучшая
counted-first = первая
counted-last = последняя
partial-field = Давать часть баллов за частично верный ответ
cheating-note = Любую программу можно запустить в Node. Для контрольной берите виды вопросов, на которые один запуск не отвечает: «гарантия или гонка», «выбрать порядки», «назвать очереди».
add-questions = Добавить вопросы
add-questions-help = За каждый новый вопрос даётся 1 балл. Баллы и порядок можно изменить после сохранения.
place-of = Номер вопроса «{ $title }»
points = Баллы
drop-question = не учитывать
variants = Свой вариант каждому
variants-help = Каждый студент получит свою программу на выбранную тему. Сложность у всех одна.
variants-per-concept = Вопросов на тему
save-draft = Сохранить черновик
save-and-view = Сохранить и посмотреть глазами студента
preview-as-learner = Глазами студента
preview-note = Предпросмотр: ответы не сохраняются
delete-assignment = Удалить задание
full-marks = на полный балл: { $right } из { $count }
sheet-help = Нажмите на имя, чтобы увидеть попытки, продлить срок или изменить баллы. Звёздочкой отмечены баллы, выставленные вручную.
started-at = начало:
saw-answer = ответ показан
points-by-hand = Баллы вручную
extension = Продление
own-due-time = Личный срок сдачи
extra-minutes = Добавить минут
extra-minutes-help = К оставшемуся времени. Если оно уже вышло — с этой минуты
extension-help = Добавленное время снова открывает сданную работу, и студент продолжает с сохранённых ответов. Если он уже видел результат или правильный ответ, вопрос откроет только отметка «разрешить ответить снова».
done-assignment-drafted = Черновик сохранён. Студенты увидят задание после публикации.
done-assignment-published = Задание опубликовано. Студенты увидят его на главной странице.
done-assignment-deleted = Задание удалено.
error-date = Укажите дату и время, например 31.05.2030 18:00.
error-due-before-opening = Срок сдачи должен быть позже времени открытия.
error-tries = Попыток может быть от 1 до 100. Введите целое число.
error-minutes = Минут может быть от 1 до 1440. Введите целое число.
error-points = Баллы — число от 0 до 1000, например 1,5.
error-no-questions = Добавьте хотя бы один вопрос.
error-many-questions = В задании может быть от 1 до 200 вопросов.
error-no-such-exercise = Одной из выбранных задач больше нет в банке.
error-assignment-has-work = По этому заданию уже есть работы студентов, поэтому удалить его нельзя. Чтобы убрать баллы из журнала, отметьте у всех вопросов «не учитывать».
error-extension-too-early = Личный срок должен быть позже общего.
reopen-question = разрешить ответить снова
error-needed-elsewhere = Эта задача есть и в другом вашем задании, поэтому ответ пока показать нельзя.
error-extension-in-the-past = Срок сдачи уже прошёл. Укажите личный срок в будущем.
error-extension-lacks-minutes = Время на работу у студента уже вышло, поэтому нового срока мало. Укажите, сколько минут добавить.
done-on-to-the-next = Ответ принят. Вот следующий вопрос.
error-points-above-most = Ничего не сохранено: за вопрос нельзя поставить больше баллов, чем он стоит.
verdict-final = Неверно.
verdict-unfinished = Ответ не закончен.

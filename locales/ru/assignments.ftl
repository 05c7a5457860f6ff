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
feedback-later = после срока сдачи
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
timed-warning = На работу даётся { $count } мин. Отсчёт начнётся, когда вы нажмёте кнопку, и остановить его нельзя.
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
worth = Баллов: { $points }
points-of = Баллы: { $earned } из { $most }
answered-of = Есть ответ на { $answered } из { $count }
tries-left = Осталось попыток: { $count }
last-result = Последний результат
send-answer = Ответить
next-question = Следующий вопрос
to-assignment = К заданию
give-up = Показать ответ и отказаться от оставшихся попыток
hand-in-early = Сдать работу досрочно
hand-in-help = Всё сохранённое будет отправлено, и изменить ответы станет нельзя.
hand-in = Сдать работу
marks-after-deadline = Баллы и разбор появятся после срока сдачи.
autosave-help = Каждое действие сохраняется. Что вы не успеете отправить, будет отправлено само, когда выйдет время.
ending-left-open = Строки верны, но не выбрано, как завершится процесс.
done-reserved = Эта задача входит в ваше задание, поэтому пока решать её можно только здесь.
done-answer-taken = Ответ принят.
done-handed-in = Работа сдана.
error-assignment-closed = Время вышло или работа уже сдана. Всё, что было сохранено до этого, засчитано.
error-assignment-not-started = Задание ещё не началось.
error-no-tries-left = Попытки на этот вопрос закончились.
error-answer-revealed = Вы уже видели ответ, поэтому новые попытки не засчитываются.
error-answered-elsewhere = На этот вопрос только что ответили в другом окне. Проверьте ответ и, если нужно, отправьте его ещё раз.
error-withheld = Результат и разбор появятся после срока сдачи задания.
error-exercise-reserved = Эта задача входит в ваше текущее задание. Пока оно идёт, она доступна только в нём.
error-answer-guarded = Разбор по шагам показывает ответ. Он откроется, когда вы решите вопрос или откажетесь от оставшихся попыток.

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
counted-field = Засчитывается попытка
counted-best = лучшая
counted-first = первая
counted-last = последняя
partial-field = Давать часть баллов за частично верный ответ
cheating-note = Любую программу можно запустить в Node, а открытую задачу — решить без входа на сайт. Для контрольной берите закрытые задачи тех видов, где один запуск не даёт ответа: «гарантия или гонка», «выбрать порядки», «назвать очереди».
add-questions = Добавить вопросы
add-questions-help = Каждый новый вопрос стоит 1 балл. Баллы и порядок можно изменить после сохранения.
place-of = Номер вопроса «{ $title }»
points = Баллы
drop-question = не учитывать
variants = Свой вариант каждому
variants-help = Каждый студент получит свою программу на выбранную тему, одной и той же сложности.
variants-per-concept = Вопросов на тему
save-draft = Сохранить черновик
preview-as-learner = Глазами студента
preview-note = Предпросмотр: ответы не сохраняются
delete-assignment = Удалить задание
full-marks = полный балл: { $right } из { $count }
sheet-help = Нажмите на имя, чтобы увидеть попытки, продлить срок или изменить баллы. Звёздочкой отмечены баллы, выставленные вручную.
started-at = начало:
saw-answer = ответ был открыт
points-by-hand = Баллы вручную
extension = Продление
own-due-time = Личный срок сдачи
extra-minutes = Дополнительные минуты
extra-minutes-help = Общее время отсчитывается от начала работы
extension-help = Продление снова открывает сданную работу. Вопросы, ответ на которые студент уже видел, останутся закрытыми.
done-assignment-drafted = Черновик сохранён. Студенты увидят задание после публикации.
done-assignment-published = Задание опубликовано. Студенты увидят его на главной странице.
done-assignment-deleted = Задание удалено.
error-date = Укажите дату и время, например 31.05.2030 18:00.
error-due-before-opening = Срок сдачи должен быть позже открытия.
error-tries = Число попыток — целое, от 1 до 100.
error-minutes = Число минут — целое, от 1 до 1440.
error-points = Баллы — число от 0 до 1000, например 1,5.
error-no-questions = Добавьте хотя бы один вопрос.
error-many-questions = В задании может быть от 1 до 200 вопросов.
error-no-such-exercise = Одной из выбранных задач больше нет в банке.
error-assignment-has-work = В этом задании уже есть работы студентов, поэтому удалить его нельзя. Отметьте его вопросы «не учитывать».
error-extension-too-early = Личный срок должен быть позже общего.

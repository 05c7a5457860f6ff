## The bank

bank = Банк задач
bank-search = Название или фрагмент кода
concept = Тема
any-concept = Любая тема
any-kind = Любой вид
any-race = С гонкой и без
only-races = Только гонки
no-races = Без гонок
shelf = Чьи задачи
shelf-all = Все задачи
my-exercises = Мои задачи
private-tag = закрытая
archive = Архив
in-archive = в архиве
to-archive = В архив
restore = Восстановить
edit = Изменить
copy = Копировать
move-higher = Выше
solve-it = Решить
link-for-learners = Ссылка для студентов
archived-lesson-help = Задачи этих уроков остаются доступны в разделе «Другие задачи».
done-archived = Перенесено в архив. Попытки и оценки сохранены.
done-restored = Восстановлено из архива.

## Drafts

new-exercise = Новая задача
new-lesson = Новый урок
paste-program = Вставьте программу. Ответ писать не нужно
drop-files = Или перетащите сюда файлы .js
make-exercise = Создать задачу
drafts = Черновики
empty-draft = Пустой черновик
subject-exercise = Задача
subject-lesson = Урок
editing-exercise = Черновик задачи
editing-lesson = Черновик урока
draft-saved = Черновик сохранён
save-and-preview = Сохранить и проверить
publish = Опубликовать
discard-draft = Удалить черновик
keep-this-window = Оставить текст из этого окна
open-saved-draft = Открыть сохранённый
overtaken = Пока вы работали над черновиком, опубликована другая версия.
see-published = Посмотреть её
publish-over = Заменить её моей
done-drafts-made = Для каждого файла создан черновик.
done-draft-discarded = Черновик удалён.
done-published = Опубликовано.

## The editors

run-as-module = Запускать как ES-модуль (.mjs)
question-kind = Вид вопроса
decoys = Лишние строки
decoys-help = Необязательно. Они попадут в набор, хотя программа их не выводит.
pair-help = Укажите две строки, чтобы спросить о них. Если оставить поля пустыми, вопрос будет обо всей программе.
pair-first = Одна строка
pair-second = Другая строка
timed-line = О какой строке спросить (по умолчанию о последней)
slots-help = Отметьте в коде фрагменты, которые студент сможет заменить:
make-slot = Сделать выделенное фрагментом
slot-choices = Варианты фрагмента { $number }
slot-choices-help = По одному в строке. Пустой вариант обозначается знаком ∅.
target-help = Студент должен сделать его единственно возможным. По умолчанию это порядок 1.
delay-change = Строка { $line }: { $from } мс → { $to } мс
rescale = { $count ->
    [1] Заменить: порядок будет гарантирован
   *[other] Заменить: гонка, порядков: { $count }
}
missing-file = Программа обращается к файлу, которого в задаче нет:
add-file = Добавить файл
learner-view = Что увидит студент
texts = Тексты
texts-help = Всё необязательно, одного языка достаточно. Можно использовать Markdown.
version-uk = Украинский
version-ru = Русский
title = Название
prompt-field = Условие (над программой)
explanation-field = Разбор (после ответа)
wording = Перевод строк и комментариев программы
wording-help = По одной фразе в строке, в одном порядке. Каждый студент увидит программу на своём языке.
data-files = Файлы с данными
file-name = Имя файла
file-text = Содержимое
placement = Где показывать
no-lesson = Без урока
private-field = Закрытая задача: студенты увидят её только в заданиях
lesson-help = Пишите в Markdown, одного языка достаточно. Название, раздел, пример и две готовые схемы:
examples = Примеры программ
phrases-uk = Фразы по-украински
phrases-ru = Они же по-русски
no-text-yet = текста пока нет

## Regrading

outdated-attempts = Попыток, проверенных по прежним версиям задачи: { $count }.
see-regrade = Что изменит перепроверка
regrade = Перепроверка
regrade-help = Так изменятся результаты, если проверить прежние ответы по текущей версии задачи. Пока ничего не изменено.
regrade-raised = Результат вырастет
regrade-lowered = Результат снизится
regrade-same = Не изменится
regrade-skipped = Останутся как были: вопрос стал другим
regrade-apply = Перепроверить
done-regraded = Ответы перепроверены, журналы обновлены.

## Files

files = Импорт и экспорт
export = Экспорт
export-help = Все уроки и задачи, кроме архивных, в виде обычных файлов: Markdown, JavaScript и TOML.
download-zip = Скачать course.zip
import = Импорт
import-help = Архив того же вида. Новое добавится, изменённое обновится, остальное останется. При любой ошибке не меняется ничего.
zip-file = Файл ZIP
import-button = Импортировать
imported = Добавлено: { $added }, обновлено: { $changed }, без изменений: { $unchanged }.

## Errors

error-not-owner = Изменить это может только автор или администратор. Вы можете сделать копию.
error-many-drafts = У вас уже 500 черновиков. Опубликуйте или удалите часть из них.
error-many-files = За один раз можно загрузить до 100 файлов.
error-draft-changed = Этот черновик изменили в другом окне, поэтому текст отсюда не сохранён.
error-published-meanwhile = Не опубликовано: ваша версия заменила бы чужие правки. Черновик сохранён.
error-cannot-publish = Пока опубликовать нельзя, причина указана ниже. Черновик сохранён.
error-cannot-rescale = Программа изменилась, и эта замена задержек больше не подходит.
error-dry-run-outdated = Задачу снова изменили. Откройте перепроверку заново.
error-choose-file = Выберите файл.
error-not-a-zip = Файл повреждён или это не ZIP-архив.
error-zip-too-large = В архиве больше 10 000 файлов или больше 32 МБ после распаковки.
error-nothing-imported = Ничего не импортировано. Исправьте ошибки и загрузите архив снова.
not-a-program = Файл `{ $name }` — не программа: нужны файлы `.js`, `.mjs` или `.cjs`. Черновики не созданы.
program-too-large = Файл `{ $name }` больше 256 КБ. Черновики не созданы.

## The bank

bank = Банк вправ
bank-search = Назва або фрагмент коду
concept = Тема
any-concept = Будь-яка тема
any-kind = Будь-який вид
any-race = З перегонами й без
only-races = Лише перегони
no-races = Без перегонів
shelf = Чиї вправи
shelf-all = Усі вправи
my-exercises = Мої вправи
private-tag = закрита
archive = Архів
in-archive = в архіві
to-archive = В архів
restore = Відновити
edit = Змінити
copy = Копіювати
move-higher = Вище
solve-it = Розв’язати
link-for-learners = Посилання для студентів
archived-lesson-help = Вправи цих уроків залишаються доступні в розділі «Інші вправи».
done-archived = Перенесено в архів. Спроби й оцінки збережено.
done-restored = Відновлено з архіву.

## Drafts

new-exercise = Нова вправа
new-lesson = Новий урок
paste-program = Вставте програму. Відповідь писати не треба
drop-files = Або перетягніть сюди файли .js
make-exercise = Створити вправу
drafts = Чернетки
empty-draft = Порожня чернетка
subject-exercise = Вправа
subject-lesson = Урок
editing-exercise = Чернетка вправи
editing-lesson = Чернетка уроку
draft-saved = Чернетку збережено
save-and-preview = Зберегти й перевірити
publish = Опублікувати
discard-draft = Видалити чернетку
keep-this-window = Залишити текст із цього вікна
open-saved-draft = Відкрити збережену
overtaken = Поки ви працювали над чернеткою, опубліковано іншу версію.
see-published = Переглянути її
publish-over = Замінити її моєю
done-drafts-made = Для кожного файлу створено чернетку.
done-draft-discarded = Чернетку видалено.
done-published = Опубліковано.

## The editors

run-as-module = Запускати як ES-модуль (.mjs)
question-kind = Вид запитання
decoys = Зайві рядки
decoys-help = Необов’язково. Вони потраплять до набору, хоча програма їх не виводить.
pair-help = Укажіть два рядки, щоб запитати про них. Якщо залишити поля порожніми, запитання буде про всю програму.
pair-first = Один рядок
pair-second = Інший рядок
timed-line = Про який рядок запитати (типово про останній)
slots-help = Позначте в коді фрагменти, які студент зможе замінити:
make-slot = Зробити виділене фрагментом
slot-choices = Варіанти фрагмента { $number }
slot-choices-help = По одному в рядку. Порожній варіант позначають знаком ∅.
target-help = Студент має зробити його єдино можливим. Типово це порядок 1.
delay-change = Рядок { $line }: { $from } мс → { $to } мс
rescale = { $count ->
    [1] Замінити: порядок буде гарантовано
   *[other] Замінити: перегони, порядків: { $count }
}
missing-file = Програма звертається до файлу, якого у вправі немає:
add-file = Додати файл
learner-view = Що побачить студент
texts = Тексти
texts-help = Усе необов’язкове, однієї мови досить. Можна користуватися Markdown.
version-uk = Українська
version-ru = Російська
title = Назва
prompt-field = Умова (над програмою)
explanation-field = Пояснення (після відповіді)
wording = Переклад рядків і коментарів програми
wording-help = По одній фразі в рядку, в однаковому порядку. Кожен студент побачить програму своєю мовою.
data-files = Файли з даними
file-name = Ім’я файлу
file-text = Вміст
placement = Де показувати
no-lesson = Без уроку
private-field = Закрита вправа: студенти побачать її лише в завданнях
lesson-help = Пишіть у Markdown, однієї мови досить. Назва, розділ, приклад і дві готові схеми:
examples = Приклади програм
phrases-uk = Фрази українською
phrases-ru = Вони ж російською
no-text-yet = тексту поки немає

## Regrading

outdated-attempts = Спроб, перевірених за попередніми версіями вправи: { $count }.
see-regrade = Що змінить повторна перевірка
regrade = Повторна перевірка
regrade-help = Так зміняться результати, якщо перевірити попередні відповіді за поточною версією вправи. Поки нічого не змінено.
regrade-raised = Результат зросте
regrade-lowered = Результат знизиться
regrade-same = Не зміниться
regrade-skipped = Залишаться як були: запитання стало іншим
regrade-apply = Перевірити заново
done-regraded = Відповіді перевірено заново, журнали оновлено.

## Files

files = Імпорт та експорт
export = Експорт
export-help = Усі уроки та вправи, крім архівних, у вигляді звичайних файлів: Markdown, JavaScript і TOML.
download-zip = Завантажити course.zip
import = Імпорт
import-help = Архів такого самого вигляду. Нове буде додано, змінене оновлено, решта залишиться. Якщо є хоч одна помилка, не зміниться нічого.
zip-file = Файл ZIP
import-button = Імпортувати
imported = Додано: { $added }, оновлено: { $changed }, без змін: { $unchanged }.

## Errors

error-not-owner = Змінити це може лише автор або адміністратор. Ви можете зробити копію.
error-many-drafts = У вас уже 500 чернеток. Опублікуйте або видаліть частину з них.
error-many-files = За один раз можна додати до 100 файлів.
error-draft-changed = Цю чернетку змінили в іншому вікні, тому текст звідси не збережено.
error-published-meanwhile = Не опубліковано: ваша версія замінила б чужі правки. Чернетку збережено.
error-cannot-publish = Поки що опублікувати не можна, причину вказано нижче. Чернетку збережено.
error-cannot-rescale = Програма змінилася, і ця заміна затримок уже не підходить.
error-dry-run-outdated = Вправу знову змінили. Відкрийте повторну перевірку ще раз.
error-choose-file = Виберіть файл.
error-not-a-zip = Файл пошкоджений або це не ZIP-архів.
error-zip-too-large = В архіві понад 10 000 файлів або понад 32 МБ після розпакування.
error-nothing-imported = Нічого не імпортовано. Виправте помилки й надішліть архів знову.
not-a-program = Файл `{ $name }` — не програма: потрібні файли `.js`, `.mjs` або `.cjs`. Чернеток не створено.
program-too-large = Файл `{ $name }` більший за 256 КБ. Чернеток не створено.

## Concepts

concept-call-stack = Стек викликів
concept-timers = Таймери
concept-promises = Проміси
concept-async-await = async та await
concept-next-tick = nextTick
concept-phases = Фази циклу
concept-timeout-vs-immediate = setTimeout і setImmediate
concept-thread-pool = Файли та пул потоків
concept-intervals = Інтервали та скасування
concept-errors-and-exit = Помилки та завершення
concept-es-modules = ES-модулі
concept-fixing-races = Перегони й голодування

## Progress

continue-lesson = Продовжити: урок «{ $title }»
continue-exercise = Продовжити: { $title }
continue-misconception = Продовжити: робота над помилкою ({ $title })
continue-review = Продовжити: повторення ({ $title })
continue-unmastered = Продовжити: практика ({ $title })
figure-mastered = { $count ->
    [one] тему опановано
    [few] теми опановано
   *[many] тем опановано
}
mastery = Опанування тем
mastery-help = Враховується лише перша спроба в кожній вправі. Щоб опанувати тему, потрібно близько п’яти правильних відповідей поспіль, зокрема у вправах на типові хибні уявлення.
mastered = опановано
review-due = час повторити
misconceptions = Хибні уявлення
times-shown = { $count } { $count ->
    [one] раз
    [few] рази
   *[many] разів
}
overcome = подолано
activity = Останні чотири тижні
today = сьогодні
activity-help = { $count } { $count ->
    [one] відповідь
    [few] відповіді
   *[many] відповідей
} за { $days } { $days ->
    [one] день
    [few] дні
   *[many] днів
}. Зеленим позначено правильні.
course-map = Карта курсу
result-withheld = результат після терміну
learners-attempt = Це спроба вашого студента.
learners-answer = Відповідь студента
attempt-regraded = Вправу виправили, і цю відповідь перевірено заново за новою версією.

## Practice

practise = Потренуватися
practise-this = Ще вправи з цієї теми
another-problem = Ще одна вправа з цієї теми
practice-by-concept = Тренування за темою
practice-help = Щоразу нова програма. Якщо ви в чомусь помилялися, вправа буде саме на це.
difficulty = Складність
difficulty-auto = за моїм рівнем
quiz = Тест з усього курсу
quiz-help = { $count } нових вправ із різних тем. Наприкінці ви побачите свої слабкі місця й зможете одразу над ними попрацювати.
quiz-start = Почати тест
quiz-timed = На час: { $count } хвилин
quiz-again = Пройти новий тест
question-of = Запитання { $number } з { $count }
quiz-score = Правильно { $right } з { $count }
weak-concepts = Варто повторити:
no-weak-concepts = Слабких тем не виявлено.
drill = Потренуватися з цих тем
difficulty-level = { $difficulty ->
    [1] легка
    [2] середня
   *[3] складна
}
variant-title = Власний варіант: { $concept } ({ difficulty-level } вправа)

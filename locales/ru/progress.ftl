## Concepts

concept-call-stack = Стек вызовов
concept-timers = Таймеры
concept-promises = Промисы
concept-async-await = async и await
concept-next-tick = nextTick
concept-phases = Фазы цикла
concept-timeout-vs-immediate = setTimeout и setImmediate
concept-thread-pool = Файлы и пул потоков
concept-intervals = Интервалы и отмена
concept-errors-and-exit = Ошибки и завершение
concept-es-modules = ES-модули
concept-fixing-races = Гонки и голодание

## Progress

continue-lesson = Продолжить: урок «{ $title }»
continue-exercise = Продолжить: { $title }
continue-misconception = Продолжить: работа над ошибкой ({ $title })
continue-review = Продолжить: повторение ({ $title })
continue-unmastered = Продолжить: практика ({ $title })
figure-mastered = { $count ->
    [one] тема освоена
    [few] темы освоены
   *[many] тем освоено
}
mastery = Освоение тем
mastery-help = Учитывается только первая попытка в каждой задаче. Чтобы освоить тему, нужно примерно пять верных ответов подряд, в том числе в задачах на типичные заблуждения.
mastered = освоено
review-due = пора повторить
misconceptions = Заблуждения
times-shown = { $count } { $count ->
    [one] раз
    [few] раза
   *[many] раз
}
overcome = преодолено
activity = Последние четыре недели
today = сегодня
activity-help = { $count } { $count ->
    [one] ответ
    [few] ответа
   *[many] ответов
} за { $days } { $days ->
    [one] день
    [few] дня
   *[many] дней
}. Зелёным показаны верные.
course-map = Карта курса
result-withheld = результат после срока
learners-attempt = Это попытка вашего студента.
learners-answer = Ответ студента
attempt-regraded = Задачу исправили, и этот ответ перепроверен по новой версии.

## Practice

practise = Потренироваться
practise-this = Ещё задачи на эту тему
another-problem = Ещё одна задача на эту тему
practice-by-concept = Тренировка по теме
practice-help = Каждый раз новая программа. Если вы в чём-то ошибались, задача будет именно на это.
difficulty = Сложность
difficulty-auto = по моему уровню
quiz = Тест по всему курсу
quiz-help = { $count } новых задач на разные темы. В конце вы увидите свои слабые места и сможете сразу их проработать.
quiz-start = Начать тест
quiz-timed = На время: { $count } минут
quiz-again = Пройти новый тест
question-of = Вопрос { $number } из { $count }
quiz-score = Верно { $right } из { $count }
weak-concepts = Стоит подтянуть:
no-weak-concepts = Слабых тем не нашлось.
drill = Потренироваться по этим темам
difficulty-level = { $difficulty ->
    [1] лёгкая
    [2] средняя
   *[3] трудная
}
variant-title = Свой вариант: { $concept } ({ difficulty-level } задача)

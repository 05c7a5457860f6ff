// Times in the reader's time zone, which the server learns only from the cookie set here.
const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: 'medium',
  timeStyle: 'short',
});
for (const time of document.querySelectorAll('time')) {
  time.textContent = format.format(new Date(time.dateTime));
}

const reported = format.resolvedOptions().timeZone;
// Browsers still report this zone under its former name.
const zone = reported === 'Europe/Kiev' ? 'Europe/Kyiv' : reported;
document.cookie = `loopquiz_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
// A restored draft has the zone that its user chose.
for (const option of document.querySelectorAll('form:not([data-unsaved]) [data-guess-zone] option')) {
  if (option instanceof HTMLOptionElement && option.value === zone) option.selected = true;
}

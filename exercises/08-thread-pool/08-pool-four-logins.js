const { pbkdf2 } = require('node:crypto');
const fs = require('node:fs');

function login(user) {
  pbkdf2(user, 's', 1e6, 32, 'sha256', () => {
    console.log('вход');
  });
}

['ann', 'bob', 'eve', 'max'].forEach(login);
fs.stat(__filename, () => {
  console.log('аватар');
});

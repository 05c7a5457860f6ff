function cook(dish, ms) {
  setTimeout(() => console.log(dish), ms);
}

cook('рис', 500);
cook('омлет', 100);
cook('рыба', 300);
cook('гренки', 100);
console.log('салат');

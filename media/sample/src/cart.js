export function addItem(items, name, price, quantity = 1) {
  return [...items, { name, price, quantity }];
}

export function cartTotal(items) {
  let total = 0;
  for (const item of items) {
    total += item.price;
  }
  return total;
}

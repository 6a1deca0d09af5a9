import { cartTotal } from './cart.js';
import { shippingCost } from './shipping.js';

export function formatCents(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

export function receipt(items) {
  const goods = cartTotal(items);
  return `To pay: ${formatCents(goods + shippingCost(goods))}`;
}

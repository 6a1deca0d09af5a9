const FREE_FROM = 5000;
const FLAT_RATE = 495;

export function shippingCost(goods) {
  return goods === 0 || goods >= FREE_FROM ? 0 : FLAT_RATE;
}

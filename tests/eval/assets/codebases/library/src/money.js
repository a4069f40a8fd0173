export const CURRENCIES = ['EUR', 'GBP', 'USD'];

export function checkCurrency(currency) {
  if (!CURRENCIES.includes(currency)) throw new RangeError(`Unknown currency: ${currency}`);
}

/** `formatMoney(123450, 'EUR')` is `1,234.50 EUR`. */
export function formatMoney(amount, currency) {
  checkCurrency(currency);
  const size = Math.abs(amount);
  const whole = Math.floor(size / 100).toLocaleString('en-US');
  const fraction = `.${String(size % 100).padStart(2, '0')}`;
  return `${amount < 0 ? '-' : ''}${whole}${fraction} ${currency}`;
}

/** Reads what `formatMoney` writes. Commas and trailing zeros may be left out. */
export function parseMoney(text) {
  const match = /^(-?)(\d[\d,]*)(?:\.(\d+))? ([A-Z]{3})$/.exec(text.trim());
  if (!match) throw new RangeError(`Not an amount of money: ${text}`);
  const [, sign, whole, fraction = '', currency] = match;
  checkCurrency(currency);
  if (fraction.length > 2) throw new RangeError(`Too many decimals: ${text}`);
  const size = Number(whole.replaceAll(',', '') + fraction.padEnd(2, '0'));
  return { amount: sign ? -size : size, currency };
}

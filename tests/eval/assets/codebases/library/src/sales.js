/** What each product brought in before tax, in one currency, best first. */
export function salesByProduct(invoices, currency) {
  const sales = new Map();
  const sold = invoices.filter((each) => each.currency === currency).flatMap((each) => each.lines);
  for (const item of sold) {
    const before = sales.get(item.product) ?? { quantity: 0, net: 0 };
    sales.set(item.product, {
      quantity: before.quantity + item.quantity,
      net: before.net + item.unitPrice * item.quantity,
    });
  }
  return [...sales].map(([product, sums]) => ({ product, ...sums })).sort((a, b) => b.net - a.net);
}

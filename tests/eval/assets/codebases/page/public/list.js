// A list is an array of `{id, name, quantity, bought}`. No function here changes the one it is given.

export const newItem = (name, quantity) => ({
  id: crypto.randomUUID(),
  name: name.trim(),
  quantity,
  bought: false,
});

export function addItem(items, name, quantity) {
  if (name.trim() === '') return items;
  return [...items, newItem(name, quantity)];
}

export const toggleItem = (items, id) =>
  items.map((item) => (item.id === id ? { ...item, bought: !item.bought } : item));

export const removeItem = (items, id) => items.filter((item) => item.id !== id);

export const stillToBuy = (items) => items.filter((item) => !item.bought);

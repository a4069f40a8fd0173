import { addItem, removeItem, stillToBuy, toggleItem } from './list.js';
import { readLines } from './paste.js';
import { load, save } from './storage.js';

const find = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

let items = load();

function change(next) {
  items = next;
  save(items);
  draw();
}

function row({ id, name, quantity, bought }) {
  const label = make('label');
  label.append(
    make('input', {
      type: 'checkbox',
      checked: bought,
      onchange: () => change(toggleItem(items, id)),
    }),
    make('span', { textContent: `${quantity} x ${name}` }),
  );
  const remove = make('button', { textContent: 'Remove', ariaLabel: `Remove ${name}` });
  remove.onclick = () => change(removeItem(items, id));
  const element = make('li');
  element.append(label, ' ', remove);
  return element;
}

function draw() {
  find('items').replaceChildren(...items.map(row));
  find('left').textContent = `${stillToBuy(items).length} left to buy`;
}

function onSubmit(id, next) {
  find(id).onsubmit = (event) => {
    event.preventDefault();
    change(next(Object.fromEntries(new FormData(event.target))));
    event.target.reset();
  };
}

onSubmit('add', ({ product, quantity }) => addItem(items, product, Number(quantity)));
onSubmit('paste', ({ lines }) => [...items, ...readLines(lines)]);
find('clear').onclick = () => change(stillToBuy(items));
draw();

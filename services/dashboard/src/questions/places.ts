// The order of the cards in a list of open questions. A card that moved would take a click that was
// meant for another, so none ever does: an answered one keeps its place, and a new one comes last.
import type { Question } from '../api/resources.ts';
import { askerOf } from './answers-together.tsx';

/** One question, or several of one agent's. */
export type Card = [Question, ...Question[]];

export const keyOf = ({ project, id }: Question) => `${project} ${id}`;

/** `cards` itself, if no question is new. */
export function withArrivals(cards: Card[], open: Question[]): Card[] {
  const known = new Set(cards.flat().map(keyOf));
  const arrived = open.filter((question) => !known.has(keyOf(question)));
  if (arrived.length === 0) return cards;
  const isOpen = new Set(open.map(keyOf));
  // Only the last of the cards on show can grow, as none is below it.
  const [fixed, growing] = [cards.slice(0, -1), cards.slice(-1).map((card): Card => [...card])];
  for (const question of arrived) {
    const asker = askerOf(question);
    const isLast = (card: Card) => card === growing.at(-1) || !known.has(keyOf(card[0]));
    const mate = growing.find(
      (card) => asker && askerOf(card[0]) === asker && isOpen.has(keyOf(card[0])) && isLast(card),
    );
    if (mate) mate.push(question);
    else growing.push([question]);
  }
  return [...fixed, ...growing];
}

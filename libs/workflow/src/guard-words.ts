// A guard as a person would say it: `size(questions) > 0` is "there are questions".
import type { Graph } from '@bloom/contracts';
import { type ASTNode, parse } from '@marcbachmann/cel-js';

/** Conditions with words of their own, by their text: what their holding, and their failing, mean. */
export type Phrases = Record<string, [holds: string, fails: string]>;

type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

const COMPARISONS: Record<Comparison, { is: string; count: string; opposite: Comparison }> = {
  '==': { is: 'is', count: 'exactly', opposite: '!=' },
  '!=': { is: 'is not', count: 'other than', opposite: '==' },
  '<': { is: 'is under', count: 'fewer than', opposite: '>=' },
  '<=': { is: 'is at most', count: 'at most', opposite: '>' },
  '>': { is: 'is over', count: 'more than', opposite: '<=' },
  '>=': { is: 'is at least', count: 'at least', opposite: '<' },
};
const ARITHMETIC = { '+': 'plus', '-': 'minus', '*': 'times', '/': 'divided by' };

/** A part of a guard that would be no clearer in words. */
class Unwordable extends Error {}

const spaced = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
    .replace(/\bprd\b/, 'PRD');

/** `item` is the variable of the `exists` or `all` that the node lies in. */
function valueOf(node: ASTNode, item?: string): string {
  switch (node.op) {
    case 'value':
      return typeof node.args === 'string' ? `“${node.args}”` : String(node.args);
    case 'id':
      return node.args === item ? 'it' : spaced(node.args);
    case '.': {
      const [whole, field] = [valueOf(node.args[0], item), spaced(node.args[1])];
      if (whole === 'it') return `its ${field}`;
      return `${node.args[0].op === 'id' ? 'the ' : ''}${whole}’s ${field}`;
    }
    case 'list':
      return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
        node.args.map((each) => valueOf(each, item)),
      );
    case '+':
    case '-':
    case '*':
    case '/':
      // Words have no brackets.
      if (node.args.some(({ op }) => op in ARITHMETIC)) throw new Unwordable();
      return node.args.map((each) => valueOf(each, item)).join(` ${ARITHMETIC[node.op]} `);
    default: {
      const list = sized(node);
      if (list) return `the number of ${valueOf(list, item)}`;
      const [only] = node.op === 'call' && /^(int|double)$/.test(node.args[0]) ? node.args[1] : [];
      if (only) return valueOf(only, item);
      throw new Unwordable();
    }
  }
}

/** What `size(x)` or `x.size()` measures. */
function sized(node: ASTNode): ASTNode | undefined {
  if (node.op === 'call' && node.args[0] === 'size') return node.args[1][0];
  if (node.op === 'rcall' && node.args[0] === 'size') return node.args[1];
}

function compared(left: ASTNode, op: Comparison, right: ASTNode, item?: string): string {
  const limit = right.op === 'value' ? right.args : undefined;
  const list = sized(left);
  if (list && (typeof limit === 'bigint' || typeof limit === 'number')) {
    const [has, things] =
      list.op === '.'
        ? [`the ${valueOf(list.args[0], item)} has`, spaced(list.args[1])]
        : ['there are', valueOf(list, item)];
    const start = has.replace(/^the (?=it\b|its |the )/, '');
    if (Number(limit) === 0 && (op === '>' || op === '!=')) return `${start} ${things}`;
    if (Number(limit) === 0 && (op === '<=' || op === '==')) return `${start} no ${things}`;
    return `${start} ${COMPARISONS[op].count} ${limit} ${things}`;
  }
  const name = valueOf(left, item);
  if ((limit !== null && limit !== '') || (op !== '==' && op !== '!='))
    return `${name} ${COMPARISONS[op].is} ${valueOf(right, item)}`;
  if (left.op !== 'id') return `${name} is ${op === '==' ? 'empty' : 'given'}`;
  if (op === '==') return `there is no ${name}`;
  return `there is ${limit === '' ? '' : /^[aeiou]/.test(name) ? 'an ' : 'a '}${name}`;
}

function condition(node: ASTNode, phrases: Phrases, holds: boolean, item?: string): string {
  const text = node.input.slice(node.start, node.end);
  const phrase = Object.hasOwn(phrases, text) && phrases[text];
  if (phrase) return phrase[holds ? 0 : 1];
  switch (node.op) {
    case '!_':
      return condition(node.args, phrases, !holds, item);
    case '&&':
    case '||': {
      const word = (node.op === '&&') === holds ? 'and' : 'or';
      const sides = node.args.map((side) => {
        const words = condition(side, phrases, holds, item);
        return side.op !== node.op && / (and|or) /.test(words) ? `(${words})` : words;
      });
      return sides.join(` ${word} `);
    }
    case '==':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=': {
      const op = holds ? node.op : COMPARISONS[node.op].opposite;
      return compared(node.args[0], op, node.args[1], item);
    }
    case 'in': {
      const [one, many] = node.args;
      const among = many.op === 'list' ? '' : 'among ';
      return `${valueOf(one, item)} is ${holds ? '' : 'not '}${among}${valueOf(many, item)}`;
    }
    case 'rcall': {
      const [name, list, [variable, test]] = node.args;
      if (!/^(exists|all)$/.test(name) || variable?.op !== 'id' || !test || item)
        throw new Unwordable();
      const which = name === 'all' ? (holds ? 'each' : 'not all') : holds ? 'one' : 'none';
      return `for ${which} of ${valueOf(list)}, ${condition(test, phrases, true, variable.args)}`;
    }
    default:
      return `${valueOf(node, item)} is ${String(holds)}`;
  }
}

/** Each of a graph's guards that can be put in words, by its text. The graph has been checked. */
export function guardsInWords({ nodes }: Graph, phrases: Phrases): Record<string, string> {
  const guards = Object.values(nodes).flatMap(({ next }) => next.flatMap(({ when }) => when ?? []));
  return Object.fromEntries(
    guards.flatMap((guard) => {
      try {
        return [[guard, condition(parse(guard).ast, phrases, true)]];
      } catch (error) {
        if (error instanceof Unwordable) return [];
        throw error;
      }
    }),
  );
}

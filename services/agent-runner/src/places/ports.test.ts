import { expect, it } from 'vitest';
import { choosePorts } from './ports.ts';

it('hands out each range once, below the ports that systems pick, and then says what to do', () => {
  const taken = new Set();
  for (let count = 0; count < 600; count++) taken.add(choosePorts(`w${count % 7}`, taken));
  const ranges = Array.from({ length: 600 }, (_, index) => 20_000 + index * 20);
  expect([...taken].sort()).toEqual(ranges);
  expect(() => choosePorts('one more', taken)).toThrow('Lower BLOOM_AGENT_SLOTS');
});

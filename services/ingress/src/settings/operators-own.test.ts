import { expect, it } from 'vitest';
import { refuseOperatorsOwn } from './operators-own.ts';

it("lets an account send back the server's own agent, and no other", () => {
  const server = { agents: { script: { kind: 'command', argv: ['sh'], grants: undefined } } };
  const asking = (more) => () => {
    const script = { kind: 'command', argv: ['sh'], ...more };
    refuseOperatorsOwn({ settings: { agents: { script } } }, server);
  };
  expect(asking({})).not.toThrow();
  expect(asking({ argv: ['bash'] })).toThrow('command line');
  expect(asking({ grants: { read: ['/'] } })).toThrow('command line');
});

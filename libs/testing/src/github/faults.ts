import { operations } from './operations.ts';

/** Faults that a test plants for the API's callers. The actions of people never meet them. */
export function createFaults() {
  const planted = [];

  function plant(operation, fault) {
    if (operation !== '*' && !operations[operation])
      throw new Error(`The stand-in has no ${operation}`);
    planted.push({ operation, times: 1, ...fault });
  }

  return {
    take(operation) {
      const fault = planted.find(
        (each) => each.times > 0 && [operation, '*'].includes(each.operation),
      );
      if (fault) fault.times--;
      return fault;
    },

    /**
     * Fails the next `times` requests for an operation (`issues/create`, or `*`) with `status`, or
     * drops their connection if there is none. With `afterEffect`, the write is made first.
     * `retryAfter` is in seconds; `message` and `headers` are optional.
     */
    fail: (operation, fault) => plant(operation, fault),

    /**
     * Carries out the next such request and keeps its reply back. `reached` resolves at that point,
     * which is where to kill the caller. `release` sends the reply, and `drop` cuts the connection.
     */
    hold(operation) {
      const controls = {};
      const reached = new Promise((resolve) => (controls.reach = resolve));
      const verdict = new Promise((resolve) => (controls.decide = resolve));
      plant(operation, { afterEffect: true, wait: () => (controls.reach(), verdict) });
      return {
        reached,
        release: () => controls.decide('send'),
        drop: () => controls.decide('drop'),
      };
    },

    /** Runs `act` once, between the arrival of the next such request and its effect: a race. */
    before: (operation, act) => plant(operation, { act }),
  };
}

export function faultReply({ status, retryAfter, message, headers }) {
  const limited = status === 429 || retryAfter !== undefined;
  return {
    status,
    headers: { ...(retryAfter !== undefined && { 'retry-after': retryAfter }), ...headers },
    body: {
      message:
        message ?? (limited ? 'You have exceeded a secondary rate limit.' : 'Request failed'),
    },
  };
}

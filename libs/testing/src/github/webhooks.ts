import { createHmac, randomUUID } from 'node:crypto';
import { demand, userView } from './accounts.ts';
import { created, found, invalid, ok, paged } from './replies.ts';
import { repoView } from './views.ts';

/** Signs and sends events to the repos' hooks. Like GitHub, it never tries one again. */
export function createWebhooks() {
  const deliveries = [];
  let mode = 'deliver';
  let seed = 1;
  let waiting = [];
  let sending = Promise.resolve();
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  async function send({ id, event, payload, config }) {
    const json = JSON.stringify(payload);
    const form = config.content_type !== 'json';
    const body = form ? new URLSearchParams({ payload: json }).toString() : json;
    const headers = {
      'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json',
      'x-github-event': event,
      'x-github-delivery': id,
    };
    if (config.secret) {
      headers['x-hub-signature-256'] =
        `sha256=${createHmac('sha256', config.secret).update(body).digest('hex')}`;
    }
    const request = {
      method: 'POST',
      redirect: 'manual',
      headers,
      body,
      signal: AbortSignal.timeout(10_000),
    };
    const reply = await fetch(config.url, request).catch(() => undefined);
    await reply?.body?.cancel();
    deliveries.push({ id, event, payload, status: reply?.status ?? 'unreachable' });
  }

  async function sendWaiting() {
    // Events that come close together are then there to be shuffled.
    if (mode === 'double-and-shuffle' && waiting.length > 0)
      await new Promise((resolve) => setTimeout(resolve, 50));
    while (waiting.length > 0) {
      const index = mode === 'deliver' ? 0 : Math.floor(random() * waiting.length);
      await send(waiting.splice(index, 1)[0]);
    }
  }

  function emit(repo, sender, event, fields, hooks = repo.hooks) {
    for (const { active, events, config } of hooks) {
      if (!active || !(event === 'ping' || events.includes(event) || events.includes('*')))
        continue;
      const payload = structuredClone({
        ...fields,
        repository: repoView(repo),
        sender: userView(sender),
      });
      const delivery = { id: randomUUID(), event, payload, config };
      if (mode === 'drop') deliveries.push({ id: delivery.id, event, payload, status: 'dropped' });
      else waiting.push(...(mode === 'deliver' ? [delivery] : [delivery, delivery]));
      sending = sending.then(sendWaiting);
    }
  }

  return {
    emit,
    /** Each with the receiver's status, `dropped` or `unreachable`. */
    deliveries,
    /** `deliver`, `drop` or `double-and-shuffle`. */
    setMode(next, options = { seed: 1 }) {
      [mode, seed] = [next, options.seed];
    },
    /** Resolves when all events so far have been sent. */
    settled: () => sending,
    stop() {
      [mode, waiting] = ['drop', []];
    },
  };
}

const hookView = (hook) => ({
  ...hook,
  config: { ...hook.config, secret: hook.config.secret && '********' },
});

function checkAddress({ url }) {
  if (['127.0.0.1', 'localhost'].includes(new URL(url).hostname)) return;
  throw new Error(`The stand-in sends webhooks to loopback only, not to ${url}`);
}

export const hookOperations = {
  'repos/list-webhooks'(request) {
    demand(request, 'admin', 'repository_hooks');
    return paged(request.repo.hooks, hookView);
  },

  'repos/create-webhook'(request) {
    demand(request, 'admin', 'repository_hooks');
    const { world, repo, caller, body } = request;
    checkAddress(body.config);
    if (repo.hooks.some((hook) => hook.config.url === body.config.url)) {
      invalid({
        resource: 'Hook',
        code: 'custom',
        message: 'Hook already exists on this repository',
      });
    }
    const hook = { id: world.nextId(), name: 'web', active: true, events: ['push'], ...body };
    repo.hooks.push(hook);
    world.emit(repo, caller.login, 'ping', { hook_id: hook.id, hook: hookView(hook) }, [hook]);
    return created(hookView(hook));
  },

  'repos/update-webhook'(request) {
    demand(request, 'admin', 'repository_hooks');
    if (request.body.config) checkAddress(request.body.config);
    const hook = found(request.repo.hooks.find(({ id }) => id === request.hook_id));
    return ok(hookView(Object.assign(hook, request.body)));
  },
};

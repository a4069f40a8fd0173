import type { Model } from './model.ts';

/** No model at all: it answers with the request's own script, for nothing. */
export function fakeModel(): Model {
  return {
    async ask(request, { spend }) {
      const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      await spend({ provider: 'fake', model: 'fake', tokens, usd: 0 });
      return { outcome: 'answered', json: await request.scripted() };
    },
  };
}

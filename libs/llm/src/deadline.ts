import type { Model, Tool } from './model.ts';

/** For one call. The SDKs' own timeouts end with the headers, so a stream that stalls needs another. */
export const DEADLINE_MS = 30 * 60_000;

/** Ends a call that takes too long. Tools have limits of their own, so their time does not count. */
export const withDeadline = (model: Model): Model => ({
  async ask(request, call) {
    const late = new AbortController();
    let running = 0;
    const timer = setTimeout(() => {
      if (running > 0) return void timer.refresh();
      late.abort(new Error(`The model did not finish in ${DEADLINE_MS / 60_000} minutes.`));
    }, DEADLINE_MS);

    const timed = (tool: Tool): Tool => ({
      ...tool,
      async run(input) {
        running++;
        const result = await tool.run(input);
        running--;
        timer.refresh();
        return result;
      },
    });
    const toolset = request.toolset && {
      ...request.toolset,
      tools: request.toolset.tools.map(timed),
    };
    try {
      const signal = AbortSignal.any([call.signal, late.signal]);
      return await model.ask({ ...request, toolset }, { ...call, signal });
    } finally {
      clearTimeout(timer);
    }
  },
});

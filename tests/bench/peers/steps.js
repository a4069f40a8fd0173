// Arguments: the peer, a database's URL, projects, steps. Prints how long they took, once warm.
const [peer, url, projects, steps] = process.argv.slice(2);

/** Each gives a function that runs one project of so many steps. */
const peers = {
  async langgraph() {
    const { Annotation, END, START, StateGraph } = await import('@langchain/langgraph');
    const { PostgresSaver } = await import('@langchain/langgraph-checkpoint-postgres');
    const checkpointer = PostgresSaver.fromConnString(url);
    await checkpointer.setup();
    const graph = new StateGraph(Annotation.Root({ left: Annotation() }))
      .addNode('step', ({ left }) => ({ left: left - 1 }))
      .addEdge(START, 'step')
      .addConditionalEdges('step', ({ left }) => (left > 0 ? 'step' : END))
      .compile({ checkpointer });
    return (id, left) =>
      graph.invoke(
        { left },
        { configurable: { thread_id: id }, durability: 'sync', recursionLimit: left + 2 },
      );
  },

  async dbos() {
    const { DBOS } = await import('@dbos-inc/dbos-sdk');
    const job = DBOS.registerWorkflow(async (left) => left - 1, { name: 'job' });
    DBOS.setConfig({ name: 'bench', systemDatabaseUrl: url, logLevel: 'error' });
    await DBOS.launch();
    await DBOS.registerQueue('jobs', { minPollingIntervalMs: 10 });
    return async (_, left) => {
      while (left > 0) {
        const queued = await DBOS.startWorkflow(job, { queueName: 'jobs' })(left);
        left = await queued.getResult({ pollingIntervalMs: 10 });
      }
    };
  },
};

const project = await peers[peer]();
const run = (name) =>
  Promise.all(Array.from({ length: +projects }, (_, at) => project(`${name}-${at}`, +steps)));

await run('warm');
const began = performance.now();
await run('timed');
console.log(JSON.stringify({ ms: performance.now() - began }));
process.exit();

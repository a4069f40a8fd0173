import { resolve } from 'node:path';
import { Command } from 'commander';
import { startModelServer } from './server.ts';

await new Command('npm run model-server --')
  .description("Serve Anthropic's Messages API on loopback, with replies that you write as files.")
  .argument('<folder>', 'where requests are written and replies are read')
  .option('--port <port>', 'the port; by default, a free one', Number, 0)
  .action(async (named, { port }, command) => {
    // npm runs a script from the package's root, and names the caller's folder in INIT_CWD.
    const folder = resolve(process.env.INIT_CWD ?? '.', named);
    const options = { port, log: console.log, atEnd: () => {} };
    const { url } = await startModelServer(folder, options).catch((error) =>
      command.error(`The model server did not start: ${error.message}`),
    );
    console.log(`No model is behind this server: it waits for your replies in ${folder}.`);
    console.log(`export ANTHROPIC_BASE_URL=${url} ANTHROPIC_API_KEY=made-up-key`);
  })
  .parseAsync();

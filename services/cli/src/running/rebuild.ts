import { connect } from '../client/index.ts';
import { print } from '../terminal/output.ts';
import { counted } from '../terminal/text.ts';

export async function rebuild(): Promise<void> {
  const result = await (await connect()).call('rebuild', {});
  print(result, `Rebuilt the read models from ${counted(result.events, 'event')}.`);
}

import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import { Card } from '../controls/card.tsx';
import { Copyable } from '../controls/copyable.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Switch } from '../controls/form.tsx';
import { Failure, Notice } from '../controls/states.tsx';

const CLIENTS = { claude: 'Claude Code', codex: 'Codex' };
const TRANSPORTS = { stdio: 'On Bloom’s machine', http: 'On another' };

/** The command holds the token, so it is on the screen only when it is asked for. */
export function Mcp() {
  const [client, setClient] = useState<keyof typeof CLIENTS>('claude');
  const connect = useWrite((transport: keyof typeof TRANSPORTS | undefined) =>
    result(api.POST('/api/mcp/connect', { body: { transport } })),
  );
  const { data } = connect;
  const shown = data?.clients[client];
  return (
    <Card title="MCP" about="Drive Bloom from an agent in your own terminal.">
      {data && shown && (
        <>
          <div className="row wrap spread">
            <Switch label="Client" labels={CLIENTS} value={client} onChange={setClient} />
            {data.socket && (
              <Switch
                label="Where it runs"
                labels={TRANSPORTS}
                value={data.transport}
                onChange={connect.mutate}
              />
            )}
          </div>
          <Copyable text={shown.command} />
          <Notice tone="warn">
            <p className="as-typed">{shown.warning}</p>
          </Notice>
        </>
      )}
      <Failure error={connect.error} />
      <div className="row wrap end">
        <ConfirmButton
          label="Regenerate token"
          title="Regenerate the MCP token?"
          act={() => result(api.POST('/api/mcp/regenerate', { body: {} }))}
          onDone={() => connect.mutate(data?.transport)}
        >
          Every client that has the old one is refused at once. Remove Bloom from each, and run the
          new command.
        </ConfirmButton>
        {!data && (
          <button aria-busy={connect.isPending} onClick={() => connect.mutate(undefined)}>
            Show the command
          </button>
        )}
      </div>
    </Card>
  );
}

import { useQuery } from '@tanstack/react-query';
import { useWrite } from '../api/cache.ts';
import { api, at, removal, result } from '../api/client.ts';
import { session, useAccount } from '../api/session.ts';
import { Card } from '../controls/card.tsx';
import { Copyable } from '../controls/copyable.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Failure } from '../controls/states.tsx';
import { Time, useNow } from '../controls/time.tsx';
import { inWords } from '../controls/wording.ts';

const WATCH_MS = 3000;

export function ChatLinks() {
  const { chatApps, chatUsers } = useAccount();
  const made = useWrite(async () => ({
    ...(await result(api.POST('/api/link-codes', { body: {} }))),
    linked: chatUsers.length,
  }));
  const now = useNow();
  const unused = made.data && made.data.linked >= chatUsers.length;
  const code = unused && Date.parse(made.data.expiresAt) > now ? made.data : null;
  // A link leaves no event, so the account is watched while a code is out.
  useQuery({ ...session, refetchInterval: code ? WATCH_MS : false });

  return (
    <Card
      title="Chat apps"
      about="Talk to your projects, and answer their questions, from Telegram, Slack or Discord."
      actions={
        chatApps.length > 0 &&
        !code && (
          <button aria-busy={made.isPending} onClick={() => made.isPending || made.mutate()}>
            Link a chat app
          </button>
        )
      }
    >
      <Failure error={made.error} />
      {code && (
        <div className="stack tight" role="status">
          <Copyable text={`/link ${code.code}`} />
          <small>
            Send this to Bloom’s bot in {chatApps.map(inWords).join(' or ')}
            {chatApps.includes('slack') && (
              <>
                ; in Slack, write <code>/bloom link {code.code}</code>
              </>
            )}
            . It works once, and expires <Time at={code.expiresAt} />.
          </small>
        </div>
      )}
      {chatApps.length === 0 && (
        <p className="muted">
          This Bloom has no bot in any of them yet. Its operator can set one up.
        </p>
      )}
      {chatApps.length > 0 && chatUsers.length === 0 && !code && (
        <p className="muted">None is linked.</p>
      )}
      {chatUsers.length > 0 && (
        <ul className="rows">
          {chatUsers.map(({ channel, user, name }) => (
            <li key={channel + user} className="row">
              <span className="grow">
                <strong>{inWords(channel)}</strong> <span className="muted">{name}</span>
              </span>
              <ConfirmButton
                label="Unlink"
                title={`Unlink ${inWords(channel)}?`}
                act={() =>
                  removal(api.DELETE('/api/chat-users/{channel}/{user}', at({ channel, user })))
                }
              >
                {name ?? 'That user'} can no longer talk to your projects, or answer their
                questions, from {inWords(channel)}.
              </ConfirmButton>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

import { WEBHOOK_EVENTS } from '@bloom/contracts';
import { z } from 'zod';
import { type Api, Ignored } from './api.ts';

const Hook = z.object({ id: z.number(), config: z.object({ url: z.string().optional() }) });

export async function ensureWebhook(api: Api, { url, secret }: { url: string; secret: string }) {
  const settings = {
    active: true,
    events: WEBHOOK_EVENTS,
    config: { url, secret, content_type: 'json', insecure_ssl: '0' },
  };
  const found = (await api.list('/hooks', Hook)).find((hook) => hook.config.url === url);
  if (!found) return { id: (await api.write('POST /hooks', Hook, settings)).id, created: true };
  // GitHub never shows the secret, so there is no telling whether it is current.
  await api.write('PATCH /hooks/{hook_id}', Ignored, { hook_id: found.id, ...settings });
  return { id: found.id, created: false };
}

import { token } from '@bloom/contracts';
import { z } from 'zod';
import { readSealed, replaceSealed, type Vault } from '../credentials/store.ts';
import { announceLoss } from '../losses.ts';
import { sameSecret } from '../secrets.ts';
import { mint, slotIn } from '../tokens.ts';

// Sealed, where other tokens are hashed, since each further client is given the same one. It lies
// apart from those, so nothing that takes them can take this.

const Held = z.object({ account: z.string(), token: z.string() });
const heldIn = (text: string) => Held.parse(JSON.parse(text));
const storeOf = (slot: string) => `mcp.${slot}`;

async function keep(
  vault: Vault,
  account: string,
  choose: (fresh: string, old?: string) => string,
) {
  const slot = token(`mcp ${account}`);
  const fresh = JSON.stringify({ account, token: mint(slot) });
  return heldIn(await replaceSealed(vault, storeOf(slot), (old) => choose(fresh, old))).token;
}

/** The account's one MCP token, made the first time that it is asked for. */
export const mcpTokenOf = (vault: Vault, account: string) =>
  keep(vault, account, (fresh, old) => old ?? fresh);

export async function regenerateMcpToken(vault: Vault, account: string): Promise<string> {
  const issued = await keep(vault, account, (fresh) => fresh);
  announceLoss(vault.log);
  return issued;
}

/** Null for any text that is not an MCP token in force. */
export async function accountOfMcpToken(vault: Vault, presented: string): Promise<string | null> {
  const slot = slotIn(presented);
  const text = slot && (await readSealed(vault, storeOf(slot)));
  const held = text ? heldIn(text) : null;
  return held && sameSecret(held.token, presented) ? held.account : null;
}

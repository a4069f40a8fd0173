import { z } from 'zod';

export const httpUrl = z.url({
  protocol: /^https?$/,
  error: 'Give an address that starts with http:// or https://',
});

/** One that was read from a file, as a Kubernetes Secret often is, ends in a newline. */
export const secret = z.string().trim().optional();

const PORT = 'Give a port, from 0 to 65535';
export const port = z.coerce.number(PORT).int(PORT).min(0, PORT).max(65_535, PORT);

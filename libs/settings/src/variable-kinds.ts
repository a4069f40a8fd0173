import { z } from 'zod';

export const httpUrl = z.url({
  protocol: /^https?$/,
  error: 'Give an address that starts with http:// or https://',
});

export const secret = z.string().trim().optional();

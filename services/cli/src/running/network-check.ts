import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { proxyFor, proxyProblems } from '@bloom/network';
import type { Finding } from './checks.ts';

/** Node passes over a file that it cannot use, and every call then fails far from the cause. */
function authorityProblems(file = process.env.NODE_EXTRA_CA_CERTS): string[] {
  if (!file) return [];
  try {
    // As text, so that DER fails here as it does in Node.
    new X509Certificate(readFileSync(file, 'utf8'));
    return [];
  } catch {
    return [`NODE_EXTRA_CA_CERTS names ${file}, which is not a readable file of PEM certificates.`];
  }
}

/** `bloom doctor` on proxies and private authorities. It connects to nothing. */
export function checkNetwork(): Finding {
  const problems = [...proxyProblems(), ...authorityProblems()];
  if (problems.length > 0) return { status: 'warning', detail: problems.join('\n') };
  const proxy = proxyFor('https://outside.example');
  const way = proxy ? `through the proxy at ${proxy.host}` : 'directly';
  return { status: 'ok', detail: `Outside services are reached ${way}.` };
}

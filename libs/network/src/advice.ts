/** OpenSSL's codes for a certificate that leads to no known authority. */
const UNKNOWN_AUTHORITY =
  /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT(_LOCALLY)?)|SELF_SIGNED_CERT_IN_CHAIN|DEPTH_ZERO_SELF_SIGNED_CERT)$/;
const REFUSED_TUNNEL = /^Proxy response \((\d+)\)/;
const MOST_CAUSES = 8;

export function proxyRefusal(status: number): string {
  const remedy = [401, 407].includes(status) ? 'the user and password in HTTPS_PROXY' : 'its rules';
  return `The proxy answered ${status}. Check ${remedy}.`;
}

/**
 * What to do about a private authority or a proxy, if either is behind this error. Client libraries
 * bury the cause under "Connection error", each in a field of its own.
 */
function networkAdvice(error: unknown): string | null {
  for (let depth = 0; error instanceof Error && depth < MOST_CAUSES; depth++) {
    const fields = error as NodeJS.ErrnoException & { error?: unknown; original?: unknown };
    if (UNKNOWN_AUTHORITY.test(String(fields.code))) {
      return "The server's certificate is from an unknown authority. If that is yours, name its file in NODE_EXTRA_CA_CERTS.";
    }
    const [, status] = REFUSED_TUNNEL.exec(error.message) ?? [];
    if (status) return proxyRefusal(Number(status));
    error = fields.cause ?? fields.error ?? fields.original;
  }
  return null;
}

/** An error's message, with that advice. */
export function withNetworkAdvice(error: Error): string {
  const advice = networkAdvice(error);
  return advice && !error.message.includes(advice) ? `${error.message} (${advice})` : error.message;
}

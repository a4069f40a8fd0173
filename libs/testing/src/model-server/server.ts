import { onTestFinished } from 'vitest';
import { keepWaiting, sendError, sendJson, startMessagesServer } from '../messages-server.ts';
import { RequestFolder } from './folder.ts';
import { readReply } from './reply.ts';
import { fingerprintOf, problemWithRequest } from './request.ts';
import { describeRequest, sectionsOf } from './request-text.ts';
import { inputUsage, promptTokens, withinMaxTokens } from './tokens.ts';

/** Polled, since shared folders send no events. */
const POLL_MS = 100;

/**
 * A Messages API whose replies a person or a model writes: each request becomes a file in `path`,
 * and its client waits until the reply's file is there. tests/README.md has the files.
 */
export async function startModelServer(
  path,
  { port = 0, pingMs = 10_000, log = (line) => void line, atEnd = onTestFinished } = {},
) {
  const folder = new RequestFolder(path);
  /** Requests with no reply yet, by fingerprint, so that a retry gets the number it had. */
  const unanswered = new Map();
  /** What each answered request held, to tell what a later one adds. */
  const answered = [];

  function receive(request, response) {
    const problem = problemWithRequest(request);
    if (problem) {
      log(`Refused a request, as the real API would: ${problem}`);
      return { status: 400, error: problem };
    }
    const fingerprint = fingerprintOf(request);
    const entry = unanswered.get(fingerprint) ?? { number: folder.add(request) };
    unanswered.set(fingerprint, entry);
    if (!entry.clients?.size) show(entry, request);
    keepWaiting(request, response, { usage: entry.usage, everyMs: pingMs });
    return new Promise((deliver) => {
      entry.clients.add(deliver);
      response.on('close', () => {
        if (!entry.clients.delete(deliver) || entry.clients.size > 0) return;
        folder.putAway(entry.number, 'abandoned');
        log(`${entry.number} is abandoned: its client has gone.`);
      });
    });
  }

  function show(entry, request) {
    const sections = sectionsOf(request, (source) => folder.attach(source));
    const earlier = continued(sections, answered);
    const usage = inputUsage(request, earlier?.tokens);
    Object.assign(entry, { request, sections, usage, clients: new Set(), refused: undefined });
    const texts = describeRequest({ request, sections, earlier, number: entry.number, folder });
    log(`${entry.number} waits: ${folder.show(entry.number, texts)}`);
  }

  function lookForReply(entry, fingerprint) {
    const { number, request, sections, usage, clients } = entry;
    const bytes = clients?.size ? folder.reply(number) : undefined;
    if (!bytes) return;
    const { reply, problem } = readReply(bytes, request);
    if (problem) return refuse(entry, bytes, problem);
    unanswered.delete(fingerprint);
    answered.push({ number, sections, tokens: promptTokens(request) });
    folder.putAway(number, 'answered');
    log(`${number} is answered.`);
    for (const deliver of clients) deliver(withinMaxTokens(reply, request, usage));
    clients.clear();
  }

  /** A file that is still changing is being written, so it is no mistake yet. */
  function refuse(entry, bytes, problem) {
    if (!entry.refused?.bytes.equals(bytes)) {
      entry.refused = { bytes, isReported: false };
      folder.clearProblem(entry.number);
    } else if (!entry.refused.isReported) {
      entry.refused.isReported = true;
      folder.reportProblem(entry.number, problem);
      log(`${entry.number} still waits. ${problem}`);
    }
  }

  const { url } = await startMessagesServer(receive, { port, atEnd, intercept });
  // Only now: a second server that finds its port taken must leave the first one's files alone.
  for (const { number, request } of folder.open()) {
    unanswered.set(fingerprintOf(request), { number });
  }
  const timer = setInterval(() => unanswered.forEach(lookForReply), POLL_MS);
  atEnd(() => {
    clearInterval(timer);
    for (const { clients } of unanswered.values()) clients?.clear();
  });
  return { url };
}

function intercept({ method, url, headers }, body, response) {
  if (method !== 'POST') return false;
  if (!headers['x-api-key'] && !headers.authorization) {
    sendError(response, { status: 401, error: 'The request has no API key' });
    return true;
  }
  if (!body || !url.startsWith('/v1/messages/count_tokens')) return false;
  sendJson(response, 200, { input_tokens: promptTokens(body) });
  return true;
}

/** The answered request whose conversation this one carries furthest, and the latest of equals. */
function continued({ messages }, answered) {
  let best;
  let most = 1;
  for (const earlier of answered) {
    const differs = earlier.sections.messages.findIndex((text, index) => text !== messages[index]);
    const shared = differs === -1 ? earlier.sections.messages.length : differs;
    if (shared >= most && shared < messages.length) [best, most] = [earlier, shared];
  }
  return best;
}

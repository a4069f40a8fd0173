import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { App } from 'octokit';
import { expect, it, onTestFinished } from 'vitest';
import { startGitHub } from './index.ts';

async function start() {
  const github = await startGitHub();
  const repo = github.createRepo('acme/shop', { collaborators: { ada: 'admin' } });
  const send = (method, path, body = undefined, headers = {}) =>
    fetch(`${github.apiUrl}/repos/acme/shop${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `token ${github.tokenFor('ada')}`,
        'x-github-api-version': '2022-11-28',
        ...headers,
      },
    });
  return { github, repo, send, ada: repo.as('ada') };
}

it.each([
  ['POST', '/issues', { body: 'No title' }, "required property 'title'"],
  ['POST', '/issues', { title: 'A', lables: [] }, 'lables'],
  ['PUT', '/pulls/1/merge', { merge_method: 'octopus' }, 'allowed values'],
  ['GET', '/issues?status=all', undefined, 'status is not a parameter'],
  ['GET', '/issues/one', undefined, 'must be integer'],
  ['GET', '/tickets', undefined, 'no such operation'],
  ['GET', '/releases', undefined, 'the stand-in lacks'],
])('holds %s %s %j against the test', async (method, path, body, fault) => {
  const { github, send } = await start();
  expect((await send(method, path, body)).status).toBe(400);
  expect(github.violations.splice(0)).toEqual([expect.stringContaining(fault)]);
});

it('pages by 30, and charges nothing for a 304', async () => {
  const { github, send, ada } = await start();
  for (let count = 0; count < 31; count++) ada.openIssue({ title: 'An issue' });
  const first = await send('GET', '/issues');
  expect(await first.json()).toHaveLength(30);
  expect(first.headers.get('link')).toContain('page=2');
  expect(
    (await send('GET', '/issues', undefined, { 'if-none-match': first.headers.get('etag') }))
      .status,
  ).toBe(304);
  expect(github.quotaUsed('ada')).toBe(1);
  expect((await send('GET', '', undefined, { authorization: 'token unknown' })).status).toBe(401);
});

it('refuses what GitHub refuses', async () => {
  const { repo, ada } = await start();
  ada.push('change', { 'a.txt': 'one\n' });
  const number = ada.openPullRequest({ head: 'change' });
  const reason = (text) =>
    expect.objectContaining({ status: 422, errors: [expect.stringContaining(text)] });
  expect(() => ada.review(number, 'APPROVE')).toThrow(reason('your own'));
  expect(() =>
    ada.review(number, 'COMMENT', '', [{ path: 'a.txt', line: 2, body: 'Hm.' }]),
  ).toThrow(reason('Line'));
  repo.protect('main', { checks: ['test'] });
  expect(() => ada.merge(number)).toThrow('"test" is expected');
  expect(() => ada.push('main', { 'b.txt': 'b' })).toThrow('GH006');
});

it('signs its webhooks, and drops or doubles and shuffles them when told', async () => {
  const { github, ada } = await start();
  const { webhooks: verifier } = new App({
    appId: 1,
    privateKey: 'unused',
    webhooks: { secret: 'shh' },
  });
  const receiver = createServer(async (request, response) => {
    const signed = await verifier.verify(
      await text(request),
      request.headers['x-hub-signature-256'],
    );
    response.writeHead(signed ? 202 : 401).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close());
  const config = {
    url: `http://127.0.0.1:${receiver.address().port}`,
    secret: 'shh',
    content_type: 'json',
  };

  async function deliveries(
    mode,
    act = () => [...'abcd'].forEach((title) => ada.openIssue({ title })),
  ) {
    github.webhooks.setMode(mode);
    act();
    await github.webhooks.settled();
    return github.webhooks.deliveries.splice(0);
  }
  const titles = (list) => list.map(({ payload }) => payload.issue.title);

  const hook = () => ada.call('repos/create-webhook', {}, { config, events: ['issues'] });
  expect(await deliveries('deliver', hook)).toMatchObject([{ event: 'ping', status: 202 }]);
  expect(titles(await deliveries('deliver')).join('')).toBe('abcd');
  expect((await deliveries('drop')).map(({ status }) => status)).toEqual(Array(4).fill('dropped'));
  const doubled = await deliveries('double-and-shuffle');
  expect(titles(doubled).join('')).not.toBe('aabbccdd');
  expect(titles(doubled).sort().join('')).toBe('aabbccdd');
  expect(new Set(doubled.map(({ id, status }) => `${id} ${status}`)).size).toBe(4);
});

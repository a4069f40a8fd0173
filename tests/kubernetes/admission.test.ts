import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VARIABLE_NAMES } from '@bloom/settings';
import { describeWith } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { K8S, ownOverlay, sharedApiServer } from './fixtures/api-server.ts';
import { componentOf, podsOf, selects, valuesOf, WORKLOADS } from './fixtures/workloads.ts';

const COMPONENTS = readdirSync(join(K8S, 'components'));
const ENFORCE = 'pod-security.kubernetes.io/enforce';

async function render(folder) {
  const { stdout, stderr } = await execa('kustomize', ['build', folder]);
  expect(stderr).toBe('');
  return parseAllDocuments(stdout).map((document) => document.toJS());
}

const ofKind = (objects, wanted) => objects.filter(({ kind }) => kind === wanted);
const settingsIn = (objects) =>
  ofKind(objects, 'ConfigMap').find(({ metadata }) => metadata.name.startsWith('bloom-settings'))
    .data;
const containersOf = (pods) =>
  pods.flatMap((pod) => pod.spec.containers.map((container) => ({ ...container, pod })));

describeWith('kube-apiserver', 'a real API server, with Pod Security enforced', () => {
  const api = sharedApiServer();

  async function installed(args, namespace, variables = {}) {
    const { exitCode, stderr } = await api.install(args, variables);
    expect(exitCode, stderr).toBe(0);
    const objects = await api.list(namespace, `${WORKLOADS},netpol,pdb,cm,secrets,ingresses`);
    return { objects, pods: podsOf(objects), stderr };
  }

  // A workload only draws a warning. It is its Pods that are refused.
  async function expectRestricted(pods) {
    const namespace = await api.kubectl(['get', 'ns', pods[0].metadata.namespace, '-o', 'json']);
    expect(JSON.parse(namespace.stdout).metadata.labels[ENFORCE]).toBe('restricted');
    const { stderr, stdout } = await api.submit(pods);
    expect(stderr).toBe('');
    expect(stdout.match(/^pod\/\S+ created$/gm)).toHaveLength(pods.length);
  }

  /** Leaves the namespace at `restricted`, under which only agent-runner is refused. */
  async function expectSandboxed({ objects, pods, stderr }) {
    const { namespace } = pods[0].metadata;
    expect(stderr.match(/would violate PodSecurity/g)).toHaveLength(1);
    expect(settingsIn(objects).BLOOM_SANDBOX).toBe('required');
    expect(await api.submit(pods, '--dry-run=server')).toMatchObject({ exitCode: 0 });

    await api.kubectl(['label', '--overwrite', 'ns', namespace, `${ENFORCE}=restricted`]);
    const refusals = (await api.submit(pods)).stderr.split('\n');
    expect(refusals.map((line) => /pods "(\S+)" is forbidden/.exec(line)?.[1])).toEqual(
      pods.filter((pod) => componentOf(pod) === 'hosts').map(({ metadata }) => metadata.name),
    );
    expect(refusals[0]).toContain('container "agent-runner"');
    expect(refusals[0]).not.toContain('git-worker');
  }

  it('takes the small overlay, keeps its secrets at the next install, and refuses a bad pod', async () => {
    const key = { ANTHROPIC_API_KEY: 'sk-ant-test-key' };
    const first = await installed(['small'], 'bloom', key);
    expect(first.stderr).toMatch(/^Warning: would violate PodSecurity.*$/);
    expect(first.pods).toHaveLength(7);
    await expectSandboxed(first);

    const bad = structuredClone(first.pods[0]);
    bad.metadata.name = 'bad';
    bad.spec.containers[0].securityContext.allowPrivilegeEscalation = true;
    expect((await api.submit([bad])).stderr).toMatch(/Forbidden.*violates PodSecurity "restricted/);

    const second = await installed(['small', '--registry', 'example.com:5000/team/'], 'bloom');
    const secrets = ofKind(first.objects, 'Secret');
    expect(ofKind(second.objects, 'Secret')).toEqual(secrets);
    const values = secrets.flatMap((secret) => Object.values(valuesOf(secret)));
    expect(new Set(values).size).toBe(values.length);
    expect(values).toContain(key.ANTHROPIC_API_KEY);
    const { version } = JSON.parse(readFileSync(join(K8S, '../package.json'), 'utf8'));
    const images = containersOf(second.pods).flatMap(({ args, image }) => (args ? [image] : []));
    expect(new Set(images)).toEqual(
      new Set(['bloom', 'bloom-host'].map((name) => `example.com:5000/team/${name}:${version}`)),
    );

    const stopped = await installed(['small', '--stopped'], 'bloom');
    expect(stopped.pods.map(componentOf)).toEqual(['hosts', 'nats', 'postgres']);
    stopped.pods[0].metadata.name = 'stopped';
    expect(await api.submit(stopped.pods.slice(0, 1))).toMatchObject({ exitCode: 0, stderr: '' });
    expect((await installed(['small'], 'bloom')).pods).toEqual(first.pods);

    const grown = await api.install(['highly-available']);
    expect(grown).toMatchObject({ exitCode: 1, stdout: '' });
    expect(grown.stderr).toContain('NATS has 1 node(s) in bloom, and this overlay has 3');
    for (const args of [[], ['tiny'], ['small', '--registry', "a'b"], ['small', '--force']]) {
      expect(await api.install(args)).toMatchObject({ exitCode: 2, stdout: '' });
    }
  });

  it('takes the highly available overlay, which gives each pod only what it needs', async () => {
    const folder = ownOverlay('highly-available', { namespace: 'ha' });
    const { objects, pods, stderr } = await installed([folder], 'ha');
    await expectSandboxed({ objects, pods, stderr });

    const counts = {};
    for (const name of pods.map(componentOf)) counts[name] = (counts[name] ?? 0) + 1;
    const two = { ingress: 2, orchestrator: 2, notifier: 2, projection: 2, hosts: 2 };
    expect(counts).toEqual({ ...two, nats: 3, postgres: 1 });
    const budgets = ofKind(objects, 'PodDisruptionBudget');
    const unguarded = pods.filter(
      (pod) => !budgets.some(({ spec }) => selects(spec.selector, pod)),
    );
    expect(unguarded.map(componentOf)).toEqual(['postgres']);

    const held = {};
    for (const { pod, name, args, env, envFrom = [], ...container } of containersOf(pods)) {
      const files = container.volumeMounts
        .map((mount) => pod.spec.volumes.find((volume) => volume.name === mount.name))
        .flatMap((volume) => volume.projected?.sources ?? [volume]);
      held[args?.[1] ?? name] = [
        ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
        ...envFrom.map(({ secretRef }) => secretRef?.name),
        ...files.map(({ secret }) => secret?.name ?? secret?.secretName),
      ].filter(Boolean);
      expect(Object.keys(container.resources.requests), name).toEqual(['cpu', 'memory']);
      expect(container.resources.limits.memory, name).toBeDefined();
      expect(container.securityContext.readOnlyRootFilesystem, name).toBe(true);
      expect(pod.spec.automountServiceAccountToken, name).toBe(false);
    }
    const { nats, ...others } = held;
    expect(nats.filter((name) => !name.startsWith('nats-'))).toEqual([]);
    expect(others).toEqual({
      ingress: ['nats-ingress', 'owner-token', 'secret-key', 'bloom-ingress', 'bloom-chat'],
      orchestrator: ['nats-orchestrator'],
      notifier: ['nats-notifier', 'bloom-chat'],
      projection: ['nats-projection', 'database'],
      'agent-runner': ['nats-agent-runner', 'secret-key', 'bloom-model'],
      'git-worker': ['nats-git-worker', 'secret-key', 'bloom-model', 'bloom-github', 'bloom-git'],
      postgres: ['database'],
    });

    const variables = [
      ...ofKind(objects, 'ConfigMap').flatMap(({ data }) => Object.keys(data)),
      ...containersOf(pods).flatMap(({ env }) => env.map(({ name }) => name)),
    ].filter((name) => name.startsWith('BLOOM_'));
    expect(variables.filter((name) => !VARIABLE_NAMES.includes(name))).toEqual([]);

    // No network plugin runs here, so this reads the policies as one would.
    const allows = (direction, side, pod, peer, port) =>
      ofKind(objects, 'NetworkPolicy')
        .filter(({ spec }) => selects(spec.podSelector, pod))
        .flatMap(({ spec }) => spec[direction] ?? [])
        .filter((rule) => rule.ports?.some((each) => each.port === port) ?? true)
        .some((rule) => rule[side]?.some(({ podSelector: s }) => s && selects(s, peer)) ?? true);
    const ports = { nats: 4222, postgres: 5432, ingress: 7420, projection: 40_000, hosts: 20_000 };
    const one = (name) => pods.find((pod) => componentOf(pod) === name);
    const reachedBy = Object.entries(ports).map(([to, port]) => [
      to,
      Object.keys(counts).filter(
        (from) =>
          allows('egress', 'to', one(from), one(to), port) &&
          allows('ingress', 'from', one(to), one(from), port),
      ),
    ]);
    expect(Object.fromEntries(reachedBy)).toEqual({
      nats: ['ingress', 'notifier', 'orchestrator', 'projection', 'hosts'],
      postgres: ['projection'],
      ingress: ['hosts'],
      projection: ['ingress'],
      hosts: [],
    });
  });

  it.each(['small', 'highly-available'])('takes %s with every component', async (overlay) => {
    const namespace = `${overlay}-components`;
    const folder = ownOverlay(overlay, {
      namespace,
      components: COMPONENTS.filter((name) => !['sandbox', 'stopped'].includes(name)),
      settings: { BLOOM_PUBLIC_URL: 'https://po.example.com/', HTTPS_PROXY: 'http://proxy:3128' },
      maps: [{ name: 'bloom-ca', literals: ['ca-certificates.crt=authorities'] }],
    });
    expect((await api.install([folder])).stderr).toContain('Make the Secret database');
    await api.kubectl([
      '-n',
      namespace,
      'create',
      'secret',
      'generic',
      'database',
      '--from-literal=url=postgres://db',
    ]);
    const { objects, pods } = await installed([folder], namespace);
    await expectRestricted(pods);
    expect(settingsIn(objects).BLOOM_SANDBOX).toBe('required');

    const [{ spec }] = ofKind(objects, 'Ingress');
    expect([spec.rules[0].host, ...spec.tls[0].hosts]).toEqual([
      'po.example.com',
      'po.example.com',
    ]);
    expect(objects.filter(({ metadata }) => metadata.name === 'postgres')).toEqual([]);
    const data = (name) => objects.find(({ metadata }) => metadata.name === name).data;
    for (const { pod, envFrom, volumeMounts } of containersOf(pods).filter(({ args }) => args)) {
      expect(data(envFrom[0].configMapRef.name).http_proxy).toBe('http://proxy:3128');
      const { name } = volumeMounts.find(({ mountPath }) => mountPath.startsWith('/etc/ssl/'));
      const { configMap } = pod.spec.volumes.find((volume) => volume.name === name);
      expect(data(configMap.name)).toEqual({ 'ca-certificates.crt': 'authorities' });
    }
  });

  it('takes the example, whose sandbox gives more to agent-runner and to nothing else', async () => {
    const folder = ownOverlay('example', { namespace: 'example' });
    await expectSandboxed(await installed([folder], 'example'));
  });
});

describeWith('kustomize', 'Kustomize', () => {
  it.each(readdirSync(join(K8S, 'overlays')))('renders %s, with no secret', async (overlay) => {
    const objects = await render(join(K8S, 'overlays', overlay));
    expect(ofKind(objects, 'Secret')).toEqual([]);
    const outside = objects.filter(({ metadata }) => metadata.namespace !== 'bloom');
    expect(outside).toMatchObject([{ kind: 'Namespace', metadata: { name: 'bloom' } }]);
  });

  it('renders the same for an overlay that names the sandbox itself', async () => {
    const small = (components) => render(ownOverlay('small', { namespace: 'bloom', components }));
    expect(await small(['sandbox'])).toEqual(await small([]));
  });

  it.each([
    ['ingress', 'BLOOM_PUBLIC_URL'],
    ['proxy', 'HTTPS_PROXY'],
  ])('names the setting that %s lacks', async (component, setting) => {
    const folder = ownOverlay('small', { namespace: 'bloom', components: [component] });
    await expect(render(folder)).rejects.toThrow(setting);
  });
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, scratchFolder, SERVICES } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { alerts, panelQueries, shipped } from './fixtures/prometheus.ts';

const REQUESTS =
  'http_server_request_duration_seconds_count{bloom_service="ingress",http_response_status_code=';
const CALLS = 'gen_ai_client_operation_duration_seconds_count{gen_ai_provider_name="anthropic"';
const STEPS = 'bloom_step_duration_seconds_bucket';
const steady = (value) => `${value}+0x120`;
const rising = (step) => `0+${step}x120`;

/** Two hours of a busy Bloom in good health, a sample a minute. */
const HEALTHY = {
  ...Object.fromEntries(
    SERVICES.map((name) => [`bloom_ready{bloom_service="${name}"}`, steady(1)]),
  ),
  'bloom_ready{bloom_service="ingress",instance="draining"}': steady(0),
  [`${REQUESTS}"200"}`]: rising(100),
  [`${REQUESTS}"503"}`]: rising(1),
  [`${CALLS}}`]: rising(10),
  [`${CALLS},error_type="limit"}`]: rising(1),
  [`${STEPS}{le="1"}`]: rising(100),
  [`${STEPS}{le="5"}`]: rising(100),
  [`${STEPS}{le="+Inf"}`]: rising(100),
  // Two orchestrators report one backlog, which must not be added up.
  'bloom_consumer_lag{stream="INBOX",consumer="partition",instance="1"}': steady(60),
  'bloom_consumer_lag{stream="INBOX",consumer="partition",instance="2"}': steady(60),
  'bloom_consumer_lag{stream="JOBS",consumer="turn"}': '0+0x89 3+0x30',
  bloom_dead_letters: steady(0),
  bloom_projection_lag: steady(3),
  bloom_spend_usd_total: rising(0.5),
};

const FAULTS = {
  BloomServiceMissing: { 'bloom_ready{bloom_service="notifier"}': '1+0x60' },
  BloomServiceNotReady: { 'bloom_ready{bloom_service="projection"}': steady(0) },
  BloomRequestsFailing: { [`${REQUESTS}"503"}`]: rising(20) },
  BloomDeadLetters: { bloom_dead_letters: steady(1) },
  BloomDecisionsBehind: { 'bloom_consumer_lag{stream="LOG",consumer="relay"}': rising(5) },
  BloomStepsSlow: { [`${STEPS}{le="1"}`]: rising(50) },
  BloomJobsWaiting: { 'bloom_consumer_lag{stream="JOBS",consumer="git"}': steady(1) },
  BloomSlotsFull: { 'bloom_consumer_lag{stream="JOBS",consumer="turn"}': steady(3) },
  BloomReadModelsBehind: { bloom_projection_lag: rising(5) },
  BloomModelCallsFailing: { [`${CALLS},error_type="limit"}`]: rising(20) },
  BloomSpendingFast: { bloom_spend_usd_total: rising(1) },
};

const story = (fault, firing) => ({
  interval: '1m',
  input_series: Object.entries({ ...HEALTHY, ...fault }).map(([series, values]) => ({
    series,
    values,
  })),
  promql_expr_test: [
    {
      expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
      eval_time: '2h',
      exp_samples: firing.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
    },
  ],
});

describeWith('promtool', 'what Prometheus makes of deploy/observability', (promtool) => {
  async function check(command, content) {
    const file = join(scratchFolder(), 'input.yaml');
    writeFileSync(file, JSON.stringify(content));
    const { exitCode, all } = await execa(promtool, [command, 'rules', file], {
      reject: false,
      all: true,
    });
    expect(exitCode, all).toBe(0);
  }

  it('fires no alert in good health, and for each fault its own alone', async () => {
    expect(Object.keys(FAULTS)).toEqual(alerts().map(({ alert }) => alert));
    const faults = Object.entries(FAULTS).map(([name, fault]) => story(fault, [name]));
    await check('test', {
      rule_files: [shipped('alerts.yaml')],
      tests: [story({}, []), ...faults],
    });
  });

  it("reads each of the dashboard's queries", async () => {
    const rules = panelQueries().map((expr, index) => ({ record: `panel:${index}`, expr }));
    await check('check', { groups: [{ name: 'dashboard', rules }] });
  });
});

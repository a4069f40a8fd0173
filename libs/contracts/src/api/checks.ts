import { z } from 'zod';
import { CheckName, MAX_CHECK_CHARACTERS, proofCommands } from '../proof.ts';
import { ReportView } from './report.ts';
import {
  forTester,
  List,
  None,
  page,
  Read,
  read,
  Stream,
  streamed,
  write,
  Written,
} from './route.ts';
import { TranscriptView } from './steps.ts';

const project = '/api/projects/:id';
const checks = `${project}/checks` as const;

export const checkRoutes = {
  getReport: read(`${project}/report`, 'Read what was built and what is proven', Read, ReportView),
  listReports: read('/api/reports', "List every project's report", List, page(ReportView)),
  getCheckFile: {
    ...read(
      `${project}/check-files/:hash`,
      "Read a check's text or a file of evidence, by the hash that ends its name. A PNG, JPEG, GIF or WebP image has its own type",
      Read,
      z.string(),
    ),
    file: 'application/octet-stream',
  },
  streamTester: streamed(
    read(`${project}/tester/transcript`, 'Stream what the tester did', Stream, TranscriptView),
  ),
  addCheck: forTester({
    ...write(
      checks,
      'Hand in a check for a requirement',
      proofCommands.AddCheck.pick({ requirement: true }).extend({
        name: CheckName.describe("Its file's name. It replaces a check of that name."),
        text: z
          .string()
          .max(
            MAX_CHECK_CHARACTERS,
            'A check may have 200,000 characters. Have it make its own data',
          ),
        stays: z.boolean().default(false).describe('It is for behaviour that must not change.'),
      }),
    ),
    response: Written.extend({
      outcome: z
        .enum(['added', 'replaced', 'unchanged'])
        .describe('`unchanged`: the requirement had this very check.'),
    }),
  }),
  skipRequirement: forTester({
    ...write(
      `${checks}/skip`,
      'Say why a requirement is not checked. From the owner, this retires its checks',
      proofCommands.SkipRequirement,
    ),
    response: Written.extend({ retired: z.int().describe('How many checks this retired.') }),
  }),
  runChecks: write(`${checks}/run`, "Run the checks on the target's head", None),
} as const;

import type { ProjectSettings, QuestionView } from '@bloom/contracts';
import { exitCodeFor, follow } from '../progress/index.ts';
import { sendAnswer } from '../questions/answer.ts';
import { openProject, writeBack } from '../tasks/open-project.ts';
import { CliError, print, tell, UsageError } from '../terminal/index.ts';
import { projectStanding } from './describe.ts';

/** A decision's draft, or something to confirm: a script's `bloom approve` cannot have meant it. */
const isAnsweredByName = ({ purpose }: QuestionView) =>
  purpose === 'decision' || purpose === 'confirm';

interface Options {
  wait?: boolean;
  deliver?: ProjectSettings['deliver'];
}

/** A plan's approval offers the way that is not the project's own, so a yes means the other. */
function answerFor(approval: QuestionView, { deliver }: Options): string {
  if (!deliver) return 'yes';
  const { purpose, choices, project } = approval;
  const offered = choices.find((choice) => choice === 'tasks' || choice === 'feature');
  if (purpose === 'lifecycle' && offered) return offered === deliver ? deliver : 'yes';
  throw new UsageError(
    `--deliver goes with the approval of a project's first plan, and this waits: ${subjectOf(approval)}\n` +
      `Nothing was approved. Leave it out, or first run \`bloom config set deliver ${deliver} --project ${project}\`.`,
  );
}

export async function approve(name: string | undefined, options: Options) {
  const { wait } = options;
  const opened = await openProject({ project: name });
  const { client, project } = opened;
  const open = await client.all('listQuestions', { id: project.id });
  const approvals = open.filter(
    (question) => question.type === 'approval' && !isAnsweredByName(question),
  );
  const byName = open.filter(isAnsweredByName).map(answerLine);
  const [approval, another] = approvals;
  if (!approval && byName.length > 0) {
    const refusal = '`bloom approve` never saves a decision, archives or deletes. To agree:';
    throw new CliError([refusal, ...byName].join('\n  '));
  }
  if (!approval) {
    const hint = open.length > 0 ? ' `bloom questions` shows what is asked.' : '';
    throw new CliError(`Nothing waits for approval. ${projectStanding(project)}${hint}`);
  }
  if (another) {
    const lines = approvals.map(answerLine);
    throw new UsageError(['Several things wait for approval. Say which:', ...lines].join('\n  '));
  }

  const { answered } = await sendAnswer(opened, approval.id, answerFor(approval, options));
  const said = `Approved: ${subjectOf(approval)}`;
  if (wait) {
    tell(said);
    // The approval's own commit may hold the last word, as the final report.
    const { outcome } = await follow(client, project.id, client.position);
    process.exitCode = exitCodeFor(outcome);
    await writeBack(opened);
  }
  const now = await client.call('getProject', { id: project.id });
  print(answered, wait ? projectStanding(now) : `${said}\n${projectStanding(now)}`);
}

const answerLine = (question: QuestionView) =>
  `bloom answer ${question.id} yes   # ${subjectOf(question)}`;

function subjectOf({ document, text, task }: QuestionView): string {
  const title = /^#+ (.+)/m.exec(document ?? '')?.[1] ?? task;
  const [question = ''] = text.split('\n');
  return title ? `${title} (${question})` : question;
}

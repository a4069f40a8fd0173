import { blocksOf } from '../messages-server.ts';
import { replyRules } from './reply.ts';
import { systemBlocks } from './request.ts';

/** Prompts are Markdown themselves, so a Markdown heading would not stand out from them. */
const section = (title, text) => `======== ${title} ========\n\n${text}\n`;

/** A request as text, in parts. `attach` saves an image or a PDF, and returns its path. */
export function sectionsOf(request, attach) {
  const textOf = (content) => blocksOf(content).map(blockText).filter(Boolean).join('\n\n');
  function blockText(block) {
    if (block.type === 'text') return block.text;
    if (block.type === 'thinking') return block.thinking;
    if (block.type === 'tool_use') {
      return `[call ${block.id}: ${block.name}]\n${JSON.stringify(block.input, null, 2)}`;
    }
    if (block.type === 'tool_result') {
      const outcome = block.is_error ? 'error from' : 'result of';
      return `[${outcome} ${block.tool_use_id}]\n${textOf(block.content)}`;
    }
    if (block.source?.type === 'base64') return `[${block.type}: ${attach(block.source)}]`;
    return JSON.stringify({ ...block, cache_control: undefined });
  }

  const { schema } = replyRules(request);
  const system = textOf(systemBlocks(request));
  return {
    setting: [
      ...(system ? [section('SYSTEM PROMPT', system)] : []),
      ...(request.tools ?? []).map(({ name, description = '', input_schema: input }) =>
        section(`TOOL ${name}`, `${description}\n\nInput: ${JSON.stringify(input)}`),
      ),
      ...(schema ? [section('SCHEMA OF THE REPLY', JSON.stringify(schema))] : []),
    ],
    messages: request.messages.map(({ role, content }, index) =>
      section(`MESSAGE ${index + 1}, ${role}`, textOf(content)),
    ),
  };
}

/** The `whole` request and, where it continues an earlier one, what it has `added`. */
export function describeRequest({ request, sections, earlier, number, folder }) {
  const all = [...sections.setting, ...sections.messages];
  const help = section('HOW TO REPLY', howToReply(request, number, folder));
  const title = `Request ${number}, to ${request.model}. You are the model: write its next message.`;
  if (!earlier) return { whole: [`${title}\n`, help, ...all].join('\n') };

  const seen = new Set([...earlier.sections.setting, ...earlier.sections.messages]);
  const continues = `${title}\nIt continues request ${earlier.number}.`;
  return {
    whole: [
      `${continues} What is new since then is also in ${number}.new.md.\n`,
      help,
      ...all,
    ].join('\n'),
    added: [
      `${continues} This is only what is new: all of it is in ${number}.request.md.\n`,
      help,
      ...all.filter((text) => !seen.has(text)),
    ].join('\n'),
  };
}

function howToReply(request, number, folder) {
  const { schema, tools, mustCall } = replyRules(request);
  const answer = schema
    ? '{"json": VALUE} is your answer. VALUE must fit SCHEMA OF THE REPLY.'
    : '{"text": "..."} is your answer, and ends your turn.';
  const calls = [
    '{"tools": [{"name": "...", "input": {...}}]} calls one tool or several, and may have "text" too.',
    `The results come in a new request. Each tool has a TOOL section in ${number}.request.md.`,
  ];
  return [
    `Write one JSON object to ${folder.file(number, 'reply.json')}`,
    ...(mustCall ? [] : [answer]),
    ...(tools.length > 0 ? calls : []),
    `Once it is sent, these files move to answered/. If it cannot be, ${number}.problem.txt says why.`,
  ].join('\n');
}
